package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// returned is a call on its way back. Either end may be missing.
type returned struct {
	called *wire.Call // as the model made it
	call   *wire.Call // as the client got it
	client.Dispatch
}

func (t *turnFacts) readReturns() {
	calls := t.clientReply.Reply.Calls
	var paired []*wire.Call
	if t.upstreamReply != nil {
		paired = matchCalls(t.upstreamReply.Calls, calls)
		for i, call := range paired {
			t.returns = append(t.returns, returned{called: &t.upstreamReply.Calls[i], call: call})
		}
	}
	for i := range calls {
		if !slices.Contains(paired, &calls[i]) {
			t.returns = append(t.returns, returned{call: &calls[i]})
		}
	}
	for i := range t.returns {
		if r := &t.returns[i]; r.call != nil {
			r.Dispatch = t.Client.Dispatch(t.declared, r.call)
		}
	}
}

func (r *returned) ref() wire.Ref { return wire.OutputRef(r.call.Item) }

// returnCheck follows each of the model's calls to the tool that runs.
type returnCheck struct{ *turnFacts }

func (t returnCheck) run(all []*turnFacts) {
	defer t.checkExtraRuns()
	for i := range t.returns {
		switch r := &t.returns[i]; {
		case t.upstreamReply == nil:
			t.checkWithoutUpstreamReply(r)
		case t.upstreamReply.Ending != wire.Completed:
			t.checkHalfCall(r)
		case r.call == nil:
			t.checkLostCall(r)
		case r.called == nil:
			t.reportClient(callRepeated, Finding{
				At: r.ref(), Expected: nothing, Actual: t.outcomeLine(r),
				Message: fmt.Sprintf("the client got a call to %s that the model did not make, or made only once", spell(r.call.Tool)),
			})
		case r.Handling == notRun:
			t.reportNotRun(r)
		case r.Handling == client.Dropped:
			t.reportClient(callUnreadable, Finding{
				At: r.ref(), Tool: t.calledTool(r), Expected: "an item with " + r.Why, Actual: quote(r.call.Raw),
				Message: "the client drops the call in silence: it lacks " + r.Why,
			})
		case isNameless(*r.called) && isNameless(*r.call):
			t.reportClient(quirkRelayed, Finding{
				At: r.ref().Member("name"), Expected: "no such call, or a failed turn", Actual: quote(r.call.Raw),
				Message: "the provider's call has no name, and the client will replay it in requests that providers refuse",
			})
		default:
			t.checkReturnedName(r, all)
			t.checkCallID(r, t.returns[:i])
			t.checkOrder(r, t.returns[:i])
		}
	}
}

// checkOrder sees that a call comes after the one that the model made before it, since Codex starts them in turn.
func (t returnCheck) checkOrder(r *returned, earlier []returned) {
	if len(earlier) == 0 || !t.traits.CallsInMessage && !t.live {
		return
	}
	if before := earlier[len(earlier)-1]; before.call != nil && before.called != nil && before.call.Item > r.call.Item {
		t.reportClient(itemsReordered, Finding{
			At: r.ref(), Tool: t.calledTool(r), Expected: "after the call to " + spell(before.call.Tool), Actual: "before it",
			Message: "the client got the model's calls in another order",
		})
	}
}

func (t returnCheck) calledTool(r *returned) wire.ToolID {
	if owner := t.aliases.owner(r.called.Tool); owner != nil {
		return owner.ID
	}
	return wire.ToolID{}
}

// outcomeLine says what the client makes of the call.
func (t toolNames) outcomeLine(r *returned) string {
	if r.Handling == client.Runs {
		return t.line(r.Tool.ID)
	}
	return fmt.Sprintf("%s: %s %s", r.Handling, r.call.Kind.CallType(), r.call.Tool)
}

// checkWithoutUpstreamReply judges a call from a log that lacks the model's side.
func (t returnCheck) checkWithoutUpstreamReply(r *returned) {
	likely := t.resolve(r.call.Tool).likely
	switch {
	case r.Handling == client.Aborted:
		t.reportKind(r)
	case r.Handling == client.Unsupported && likely != nil:
		t.reportNotRestored(r, likely.ID)
	case r.Handling != client.Runs:
		t.note("the call to %s does not run (%s), and without the model's reply it cannot be told why", spell(r.call.Tool), r.Handling)
	}
}

func (t returnCheck) checkHalfCall(r *returned) {
	if r.call == nil || r.Handling == client.Dropped {
		return
	}
	// Unless the upstream says itself which calls are whole, whole arguments are JSON.
	whole := r.called != nil && (t.traits.MarksCallsDone || wire.Validate(r.called.Payload) == nil)
	if !whole {
		t.reportClient(halfCall, Finding{
			At: r.ref(), Expected: "no finished call", Actual: quote(spell(r.call.Tool) + " " + r.call.Payload),
			Message: fmt.Sprintf("the upstream stopped inside a call to %s, and the client got it as done", spell(r.call.Tool)),
		})
	}
}

func (t returnCheck) checkLostCall(r *returned) {
	// If the turn failed, that is the finding, or an allowed refusal.
	if t.clientReply.Failure != "" || t.becameAnswer(*r.called) || isNameless(*r.called) {
		return
	}
	loss := "the reply's output lacks the call"
	if t.clientRequest.Stream {
		loss = "no output_item.done carried the call; Codex takes calls from no other event"
	}
	t.reportClient(callLost, Finding{
		At: theOutput, Tool: t.calledTool(r), Expected: t.lineAs(t.aliases.owner(r.called.Tool), r.called.Tool), Actual: nothing,
		Message: fmt.Sprintf("the model called %s, and %s", spell(r.called.Tool), loss),
	})
}

func (t returnCheck) checkReturnedName(r *returned, all []*turnFacts) {
	name := r.called.Tool
	owner := t.aliases.owner(name)
	switch {
	case !t.aliases.isOffered(name):
		t.checkUnofferedName(r, all)
	case owner == nil && r.Handling == client.Unsupported && t.unidentifiedTools() >= max(len(t.aliases.unclaimed), 1): // so the translator added none
		t.reportClient(notRestored, Finding{
			At: r.ref(), Expected: "a declared tool", Actual: t.outcomeLine(r),
			Message: fmt.Sprintf("a call to %s came back as %s, which the client does not know", spell(name), r.call.Tool),
		})
	case owner == nil && r.Handling == client.Unsupported && t.live:
		t.reportClient(addedToolReturned, Finding{
			At: r.ref(), Expected: "a tool that the translator runs itself, or none", Actual: t.outcomeLine(r),
			Message: fmt.Sprintf("the translator offered %s, which the client did not declare, and passed its call on to the client", spell(name)),
		})
	case owner == nil: // one that a log does not identify
	case r.Handling == client.Unsupported:
		t.reportNotRestored(r, owner.ID)
		if owner.Latest().Kind == r.call.Kind { // the name hides no fault in the arguments
			t.checkPayload(r, owner.Latest())
		}
	case !t.aliases.owns(t.declared.Exact(r.Tool.ID), name):
		t.reportClient(wrongDispatch, Finding{
			At: r.ref(), Tool: owner.ID, Expected: t.line(owner.ID), Actual: t.line(r.Tool.ID),
			Message: fmt.Sprintf("the model called %s, and the client dispatches to %s", t.name(owner.ID), t.name(r.Tool.ID)),
		})
	case r.Handling == client.Aborted:
		t.reportKind(r)
	default:
		t.checkPayload(r, r.Tool)
	}
}

func (t returnCheck) reportNotRestored(r *returned, tool wire.ToolID) {
	t.reportClient(notRestored, Finding{
		At: r.ref(), Tool: tool, Expected: t.line(tool), Actual: t.outcomeLine(r),
		Message: fmt.Sprintf("a call to %s came back as %s, which the client does not know", t.name(tool), r.call.Tool),
	})
}

func (t returnCheck) reportKind(r *returned) {
	t.reportClient(kindChanged, Finding{
		At: r.ref().Member("type"), Tool: r.Tool.ID, Expected: r.Tool.Kind.CallType(), Actual: r.call.Kind.CallType(),
		Message: fmt.Sprintf("%s is a %s tool, and the client aborts a %s to it", t.name(r.Tool.ID), r.Tool.Kind, r.call.Kind.CallType()),
	})
}

func (t returnCheck) checkUnofferedName(r *returned, all []*turnFacts) {
	name := r.called.Tool
	resolved := t.resolve(name)
	f := Finding{Side: ClientSide, At: r.ref(), Expected: t.lineAs(nil, name)}
	switch {
	case r.Tool != nil && resolved.allows(t.declared.Exact(r.Tool.ID)):
	case r.Tool != nil && r.Tool.Kind == wire.KindCustom && strings.Contains(r.call.Payload, "tools."+name.Joined()+"("):
		t.note("the model called the nested tool %s directly, and the translator put that call in a script, as allowed", spell(name))
	case r.call.Tool.Canonical() == name.Canonical():
		f.Message, f.Expected = fmt.Sprintf("the model called %s, which it was not offered", spell(name)), ""
		t.blameOther(ByProvider, unofferedCall, f)
		if r.call.Kind == r.called.Kind && !t.sameArguments(r.called.Payload, r.call.Payload) && strings.TrimSpace(r.called.Payload) != "" {
			t.reportPayload(r, name, r.called.Payload, r.call.Payload)
		}
	case r.Tool != nil:
		f.Tool, f.Expected, f.Actual = r.Tool.ID, t.allowedLines(resolved), t.line(r.Tool.ID)
		f.Message = fmt.Sprintf("the model called %s, and the client dispatches to %s", spell(name), t.name(r.Tool.ID))
		t.reportClient(nameGuessed, f)
	// A name that is only split tells nothing of another request.
	case !slices.Contains(client.JoinedNames(r.call.Tool), name.Name) && slices.ContainsFunc(all, func(other *turnFacts) bool {
		return other.clientRequest != nil && other.declared.Exact(r.call.Tool) != nil
	}):
		f.Actual = t.lineAs(nil, r.call.Tool)
		f.Message = fmt.Sprintf("%s came back as %s, a tool that only another request declares", spell(name), r.call.Tool)
		t.reportClient(foreignRestored, f)
	default:
		f.Actual = t.lineAs(nil, r.call.Tool)
		f.Message = fmt.Sprintf("the model called %s, which nothing declares, and it came back as %s", spell(name), r.call.Tool)
		t.reportClient(nameInvented, f)
	}
}

func (t returnCheck) checkPayload(r *returned, tool *wire.Tool) {
	want, got := r.called.Payload, r.call.Payload
	switch {
	case tool.Kind == wire.KindSearch:
		if gjson.Get(r.call.Raw, "arguments").IsObject() && wire.SameJSON(cmp.Or(want, "{}"), got) {
			return
		}
		got = gjson.Get(r.call.Raw, "arguments").Raw
		if got == r.called.RawPayload && r.called.Kind == wire.KindSearch {
			t.reportClient(quirkRelayed, Finding{
				At: r.ref().Member("arguments"), Tool: tool.ID, Expected: "an object", Actual: quote(got),
				Message: "the provider's search has its arguments in a string, with which Codex finds nothing",
			})
			return
		}
	case tool.Kind == wire.KindCustom && r.called.Kind == wire.KindFunction:
		members := gjson.Get(want, "@values").Array()
		if wire.Validate(want) != nil || len(members) != 1 || members[0].Type != gjson.String {
			return // no one way to read it
		}
		want = members[0].Str
	case t.sameArguments(want, got):
		return
	}
	if got != want || tool.Kind == wire.KindSearch {
		t.reportPayload(r, tool.ID, want, got)
	}
}

// sameArguments asks for the same bytes, unless the API has arguments only as a value.
func (t *attempt) sameArguments(want, got string) bool {
	return got == want || strings.TrimSpace(want) == "" && got == "{}" || t.traits.ObjectArguments && wire.SameValue(want, got)
}

func (t returnCheck) reportPayload(r *returned, tool wire.ToolID, want, got string) {
	t.reportClient(argumentsChanged, Finding{
		At: r.ref(), Tool: tool, Expected: quote(want), Actual: quote(got),
		Message: fmt.Sprintf("the call to %s came back with other arguments or input than the model wrote", t.name(tool)),
	})
}

func (t returnCheck) checkCallID(r *returned, earlier []returned) {
	want, got := r.called.CallID, r.call.CallID
	f := Finding{At: r.ref().Member("call_id"), Tool: t.calledTool(r), Expected: quote(want), Actual: quote(cmp.Or(got, nothing))}
	shared := slices.ContainsFunc(earlier, func(other returned) bool { return other.call != nil && other.call.CallID == got })
	switch {
	case t.traits.LooseCallIDs && got != "" && !shared:
	case want != "" && got != want:
		f.Message = fmt.Sprintf("the model's call %s came back as %s", want, f.Actual)
		t.reportClient(callIDChanged, f)
	case want == "" && (got == "" || shared) && t.traits.OptionalCallID:
		f.Expected, f.Message = "an id of its own", "the model's call had no id, and came back with an empty or shared one"
		t.reportClient(callIDMissing, f)
	}
}
