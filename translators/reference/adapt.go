package reference

import (
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// A profile says what a provider refuses. The outgoing request is checked
// against it, in any style, and is changed only where it breaks a rule.

// repair mends the given violations, with the request's meaning kept, and returns the new body.
type repair func(x *exchange, out *wire.Request, broken []provider.Violation) string

// repairs are for OpenAI's APIs, which many providers copy. They run in this order, each at most once. There is none for too many
// tools or an unsupported choice: all that could be done is to offer less.
var repairs = []struct {
	run    repair
	checks []provider.Check
}{
	{dropHostedTools, []provider.Check{provider.ToolType, provider.HostedConflict}},
	{dropIdleToolMembers, []provider.Check{provider.ChoiceWithoutTools, provider.ParallelWithoutTools, provider.EmptyTools, provider.ChoiceNull}},
	{setRequiredValues, []provider.Check{provider.ValueRequired}},
	{listInput, []provider.Check{provider.InputList}},
	{describeNamespaces, []provider.Check{provider.NamespaceDescription}},
	{dropToolMembers, []provider.Check{provider.ToolField, provider.DeferredWithoutSearch}},
	{repairSchemas, []provider.Check{provider.SchemaRoot, provider.SchemaRecursive, provider.SchemaRefType, provider.SchemaItems}},
	{replaceValues, []provider.Check{provider.ValueRefused}},
	{dropItems, []provider.Check{provider.ItemType}},
	{swapPromptRoles, []provider.Check{provider.ItemShape}},
	{wrapArguments, []provider.Check{provider.CallArguments}},
	{joinResultParts, []provider.Check{provider.ResultText}},
	{dropForeignSeals, []provider.Check{provider.EncryptedContent}},
	{dropMembers, []provider.Check{provider.MemberRefused}},
	{replaceParts, []provider.Check{provider.PartRefused}},
	{rearrangeInput, []provider.Check{provider.CallUnanswered, provider.ResultOrphan, provider.ResultWithoutID, provider.DuplicateResult}},
	{qualifyCalls, []provider.Check{provider.CallNamespace}},
	{dropItemIDs, []provider.Check{provider.ItemIDPrefix}},
	{replaceCallIDs, []provider.Check{provider.CallID, provider.DuplicateCallID, provider.DuplicateResult}},
	{standInReasoning, []provider.Check{provider.ReasoningReplay}},
}

// adapt returns a body that the profile's provider takes, or a refusal.
func (x *exchange) adapt(out *wire.Request, body string) (string, error) {
	var violations []provider.Violation
	check := func(body string) (err error) {
		if body != out.Raw || out.API != x.api {
			out, err = x.api.ReadRequest(&wire.Message{Body: body})
			if err != nil {
				return err
			}
		}
		violations = x.Profile.Check(out)
		return nil
	}
	err := check(body)
	for _, repair := range repairs {
		broken := lists.Only(violations, func(v provider.Violation) bool { return slices.Contains(repair.checks, v.Check) })
		if err == nil && len(broken) > 0 && x.native == nil {
			err = check(repair.run(x, out, broken))
		}
	}
	switch {
	case err != nil:
		return "", err
	case len(violations) > 0:
		v := violations[0]
		return "", refuse(v.Path, "The provider (%s) cannot take this request: it needs %s, and would get %s (%s)", x.Profile.Name, v.Expected, v.Actual, v.Check)
	case x.Profile.IgnoresNamespaces && len(out.Namespaces) > 0:
		return "", refuse(out.Spell(out.Namespaces[0].Ref()), "The provider (%s) would drop this namespace. Run the proxy in a style that flattens", x.Profile.Name)
	}
	return out.Raw, nil
}

// NamerFor returns KeepTail, or where a name may not begin with a digit one that is like it. The profile may be nil.
func NamerFor(style wire.Style, profile *provider.Profile) Namer {
	if native := styleNamed(style).native; native != nil && native.letterFirst {
		return keepTailLetterFirst
	}
	if profile != nil {
		if rule, _ := profile.Rule(provider.NameStart, apis.OfStyle(style)); !rule.Characters.Holds("0") {
			return keepTailLetterFirst
		}
	}
	return KeepTail
}

func (x *exchange) keepsCustom(alias string) bool {
	if x.Profile == nil {
		return true
	}
	types, _ := x.Profile.Rule(provider.ToolType, responses.API)
	names, _ := x.Profile.Rule(provider.CustomUnsupported, responses.API)
	return types.Permits(string(wire.KindCustom)) && names.Permits(alias) && x.Profile.TakesInItem(responses.API, wire.ItemCustomCall, "input")
}
