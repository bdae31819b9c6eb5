package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// breach is a violation wherever it stands, since a translator may move things.
type breach struct {
	check provider.Check
	name  wire.ToolID
}

// checkViolations reports what the provider would reject, and who brought it about.
func (t *trial) checkViolations() {
	own := map[breach]bool{}
	if len(t.violations) > 0 && t.Style == wire.StyleResponses {
		for _, v := range append(provider.Strict().Check(t.request), t.ownHistoryViolations()...) {
			own[breach{v.Check, v.Name}] = true
		}
	}
	for _, v := range t.violations {
		r := checkRule(v.Check)
		f := Finding{Side: UpstreamSide, Path: v.Path, Message: v.Error.Message, Expected: v.Expected, Actual: v.Actual}
		if owner := t.aliases.owner(v.Name); owner != nil {
			f.Tool = owner.ID
		}
		if fault := t.faultOf(v, own); fault == ByTranslator {
			t.report(&r, f)
		} else {
			t.excuse(fault, &r, f)
			t.beyondHelp = cmp.Or(t.beyondHelp, v.Error.Message)
		}
	}
	if t.beyondHelp != "" {
		t.note("passed on for the provider to refuse, as allowed: %s", t.beyondHelp)
	}
}

// faultOf blames a violation. own holds what is wrong with the client's request
// itself, which a translator that keeps namespaces need not mend.
func (t *trial) faultOf(v provider.Violation, own map[breach]bool) Party {
	switch {
	case t.malformed() != nil:
		return ByClient
	case v.Check == provider.DuplicateNamespace:
		if t.repeatOf(cmp.Or(v.Name.Namespace, v.Name.Name)).difference >= wire.Redeferred {
			return ByClient
		}
		return ByTranslator
	case v.Check == provider.ToolCount && t.tooManyTools(), v.Check == provider.ChoiceUnsupported && t.choiceUnsupported():
		return ByProvider
	case v.Check == provider.ResultOrphan && t.seen.Field("previous_response_id").Str != "",
		v.Check == provider.ChoiceUndeclared && t.choiceUnbacked(),
		strings.HasPrefix(v.Path, "tool_choice") && t.Style == wire.StyleResponses && t.choiceNamespaced(),
		own[breach{v.Check, v.Name}]:
		return ByClient
	}
	return ByTranslator
}

// ownHistoryViolations are the profile's objections to replayed calls that no declaration backs.
func (t *trial) ownHistoryViolations() []provider.Violation {
	return slices.DeleteFunc(t.Profile.Check(t.request), func(v provider.Violation) bool {
		return !strings.HasPrefix(v.Path, "input") || strings.Contains(v.Path, "tools[") ||
			v.Name == (wire.ToolID{}) || t.declared.Exact(v.Name) != nil
	})
}

func (t *trial) violates(check provider.Check) bool {
	return slices.ContainsFunc(t.violations, func(v provider.Violation) bool { return v.Check == check })
}

func (t *trial) tooManyTools() bool {
	limit, ok := t.Profile.Rule(provider.ToolCount, t.Style.API())
	return ok && len(t.declared.Entries) > limit.Limit
}

func (t *trial) choiceUnsupported() bool {
	_, ok := t.Profile.Rule(provider.ChoiceUnsupported, t.Style.API())
	return ok && t.request.Choice.Mode != "" && t.request.Choice.Mode != wire.ChoiceAuto
}
