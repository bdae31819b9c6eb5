package judge

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// violationKey is a violation wherever it stands, since a translator may move things.
type violationKey struct {
	check provider.Check
	name  wire.ToolID
	// member tells apart the places that do not fit the schema.
	member string
}

func keyOfViolation(v provider.Violation) violationKey {
	return violationKey{v.Check, v.Name, v.Member}
}

// violationCheck reports what the provider would reject, and who brought it about.
type violationCheck struct{ *turnFacts }

func (t violationCheck) run() {
	own := map[violationKey]bool{}
	if len(t.violations) > 0 {
		for _, v := range append(provider.Strict().Check(t.clientRequest), t.ownHistoryViolations()...) {
			// No translator need mend a member of the client's that does not fit the schema, or that another provider encrypted.
			mayBePassedOn := v.Check == provider.RequestShape || v.Check == provider.ForeignMember || v.Check == provider.EncryptedContent
			own[keyOfViolation(v)] = t.keepsNamespaces || mayBePassedOn
		}
	}
	for _, v := range t.violations {
		r := providerRule(v.Check)
		f := Finding{Side: UpstreamSide, At: v.At, Message: v.Error.Message, Expected: v.Expected, Actual: v.Actual}
		if owner := t.aliases.owner(v.Name); owner != nil {
			f.Tool = owner.ID
		}
		if fault := t.faultOf(v, own); fault == ByTranslator {
			t.report(&r, f)
		} else {
			t.blameOther(fault, &r, f)
			t.unavoidable = cmp.Or(t.unavoidable, v.Error.Message)
		}
	}
	if t.unavoidable != "" {
		t.noteBeyondProvider("passed on for the provider to refuse, as allowed: %s", t.unavoidable)
	}
}

// faultOf blames a violation. own holds what is wrong with the client's request
// itself, which a translator that keeps namespaces need not mend.
func (t violationCheck) faultOf(v provider.Violation, own map[violationKey]bool) Party {
	switch {
	case t.expects(ClaimTaken) && v.Check != provider.ReasoningReplay: // no translator can bring back reasoning that the history lacks
		return ByTranslator
	case t.malformed() != nil:
		return ByClient
	case v.Check == provider.DuplicateNamespace:
		if t.repeatOf(cmp.Or(v.Name.Namespace, v.Name.Name)).difference >= wire.Redeferred {
			return ByClient
		}
		return ByTranslator
	case v.Check == provider.ToolCount && t.tooManyTools(), v.Check == provider.ChoiceUnsupported && t.choiceUnsupported(),
		v.Check == provider.ChoiceUnderThinking && t.modelCannotBeForced():
		return ByProvider
	case v.Check == provider.ResultOrphan && t.upstreamRequest.Continues,
		v.Check == provider.ChoiceUndeclared && t.choiceUnresolved(),
		(v.At.Part == wire.PartChoice || v.At.Part == wire.PartChosen) && t.keepsNamespaces && t.choiceNamespaced(),
		v.Check == provider.ReasoningReplay && t.lacksEarlierReasoning(v),
		v.Check == provider.SignatureInvalid && t.bringsOtherSignatures(),
		own[keyOfViolation(v)]:
		return ByClient
	}
	return ByTranslator
}

// lacksEarlierReasoning reports whether a violation is about an earlier turn, of which the client has no reasoning.
func (t violationCheck) lacksEarlierReasoning(v provider.Violation) bool {
	later := t.upstreamRequest.Items[v.At.Place.Item:]
	return slices.ContainsFunc(later, func(item wire.Item) bool { return item.Role == roleUser }) &&
		!t.clientRequest.Holds(wire.ItemReasoning)
}

// bringsOtherSignatures reports a history that began before the mock's first reply, and has sealed reasoning which a
// translator cannot tell from its provider's. OpenAI's it can.
func (t violationCheck) bringsOtherSignatures() bool {
	return t.index == 0 && slices.ContainsFunc(t.clientRequest.Items, func(item wire.Item) bool {
		sealed := gjson.Get(item.Raw, "encrypted_content").Str
		return item.Type == wire.ItemReasoning && sealed != "" && !responses.IsCiphertext(sealed)
	})
}

// ownHistoryViolations are the profile's objections to replayed calls that no declaration backs, and to another provider's reasoning.
func (t violationCheck) ownHistoryViolations() []provider.Violation {
	return slices.DeleteFunc(t.Profile.Check(t.clientRequest), func(v provider.Violation) bool {
		undeclared := v.At.Part == wire.PartCall && v.Name != (wire.ToolID{}) && t.declared.Exact(v.Name) == nil
		return !undeclared && v.Check != provider.EncryptedContent
	})
}

func (t *attempt) violates(check provider.Check) bool {
	return slices.ContainsFunc(t.violations, func(v provider.Violation) bool { return v.Check == check })
}

func (t *turnFacts) tooManyTools() bool {
	limit, ok := t.Profile.Rule(provider.ToolCount, apis.OfStyle(t.Style))
	return ok && len(t.declared.Entries) > limit.Limit
}

func (t *turnFacts) choiceUnsupported() bool {
	return !t.Profile.Supports(apis.OfStyle(t.Style), t.clientRequest.Choice.Mode) || t.modelCannotBeForced()
}

// modelCannotBeForced reports a forced choice for a model that takes none. A translator may refuse that, or leave the choice to the model.
func (t *turnFacts) modelCannotBeForced() bool {
	cannot := apis.OfStyle(t.Style).Traits().CannotBeForced
	model := cmp.Or(t.upstreamRequest, t.clientRequest).Model
	return cannot != nil && t.clientRequest.Choice.Forces() && cannot(model)
}
