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

func (t *trial) readReturns() {
	calls := t.got.Reply.Calls
	var paired []*wire.Call
	if t.sent != nil {
		paired = matchCalls(t.sent.Calls, calls)
		for i, call := range paired {
			t.returns = append(t.returns, returned{called: &t.sent.Calls[i], call: call})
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

// checkReturns follows each of the model's calls to the tool that runs.
func (t *trial) checkReturns(all []*trial) {
	for i := range t.returns {
		switch r := &t.returns[i]; {
		case t.sent == nil:
			t.checkUnwitnessed(r)
		case t.sent.Ending != wire.Completed:
			t.checkHalfCall(r)
		case r.call == nil:
			t.checkLostCall(r)
		case r.called == nil:
			t.client(callRepeated, Finding{
				Path: t.returnPath(r), Expected: nothing, Actual: t.outcomeLine(r),
				Message: fmt.Sprintf("the client got a call to %s that the model did not make, or made only once", spell(r.call.Tool)),
			})
		case r.Fate == notRun:
			t.reportNotRun(r)
		case r.Fate == client.Dropped:
			t.client(callDropped, Finding{
				Path: t.returnPath(r), Tool: t.calledTool(r), Expected: "an item with " + r.Why, Actual: quote(r.call.Raw),
				Message: "the client drops the call in silence: it lacks " + r.Why,
			})
		default:
			t.checkReturnedName(r, all)
			t.checkCallID(r, t.returns[:i])
		}
	}
	if t.sent != nil && t.got.Failure == "" && !t.upstreamFailed() && !containsWords(t.got.Reply.Text, t.sent.Text) && t.turn.Live {
		t.client(textLost, Finding{
			Path: "output", Expected: quote(t.sent.Text), Actual: quote(cmp.Or(t.got.Reply.Text, nothing)),
			Message: "the model's text did not reach the client in a finished message",
		})
	}
}

func (t *trial) returnPath(r *returned) string { return fmt.Sprintf("output[%d]", r.call.Item) }

func (t *trial) calledTool(r *returned) wire.ToolID {
	if owner := t.aliases.owner(r.called.Tool); owner != nil {
		return owner.ID
	}
	return wire.ToolID{}
}

// outcomeLine says what the client makes of the call.
func (t *trial) outcomeLine(r *returned) string {
	if r.Fate == client.Runs {
		return t.line(r.Tool.ID)
	}
	return fmt.Sprintf("%s: %s %s", r.Fate, r.call.Kind.CallType(), r.call.Tool)
}

// checkUnwitnessed judges a call from a log that lacks the model's side.
func (t *trial) checkUnwitnessed(r *returned) {
	likely := t.backing(r.call.Tool).likely
	switch {
	case r.Fate == client.Aborted:
		t.reportKind(r)
	case r.Fate == client.Unsupported && likely != nil:
		t.reportNotRestored(r, likely.ID)
	case r.Fate != client.Runs:
		t.note("the call to %s does not run (%s), and without the model's reply it cannot be told why", spell(r.call.Tool), r.Fate)
	}
}

func (t *trial) checkHalfCall(r *returned) {
	if r.call == nil || r.Fate == client.Dropped {
		return
	}
	// A Responses upstream says itself which calls are whole; on Chat, whole arguments are JSON.
	whole := r.called != nil && (t.seen.API == wire.Responses || wire.Validate(r.called.Payload) == nil)
	if !whole {
		t.client(halfCall, Finding{
			Path: t.returnPath(r), Expected: "no finished call", Actual: quote(spell(r.call.Tool) + " " + r.call.Payload),
			Message: fmt.Sprintf("the upstream stopped inside a call to %s, and the client got it as done", spell(r.call.Tool)),
		})
	}
}

func (t *trial) checkLostCall(r *returned) {
	// If the turn failed, that is the finding, or an allowed refusal.
	if t.got.Failure == "" {
		t.client(callLost, Finding{
			Path: "output", Tool: t.calledTool(r), Expected: t.lineAs(t.aliases.owner(r.called.Tool), r.called.Tool), Actual: nothing,
			Message: fmt.Sprintf("the model called %s, and no output_item.done or output item carried the call", spell(r.called.Tool)),
		})
	}
}

func (t *trial) checkReturnedName(r *returned, all []*trial) {
	name := r.called.Tool
	owner := t.aliases.owner(name)
	switch {
	case !t.aliases.isOffered(name):
		t.checkUnofferedName(r, all)
	case owner == nil && r.Fate == client.Unsupported && t.untoldTools() >= max(len(t.aliases.unclaimed), 1): // so the translator added none
		t.client(notRestored, Finding{
			Path: t.returnPath(r), Expected: "a declared tool", Actual: t.outcomeLine(r),
			Message: fmt.Sprintf("a call to %s came back as %s, which the client does not know", spell(name), r.call.Tool),
		})
	case owner == nil: // the translator's own tool, or one that a log does not identify
	case r.Fate == client.Unsupported:
		t.reportNotRestored(r, owner.ID)
	case !t.aliases.owns(t.declared.Exact(r.Tool.ID), name):
		t.client(wrongDispatch, Finding{
			Path: t.returnPath(r), Tool: owner.ID, Expected: t.line(owner.ID), Actual: t.line(r.Tool.ID),
			Message: fmt.Sprintf("the model called %s, and the client dispatches to %s", t.name(owner.ID), t.name(r.Tool.ID)),
		})
	case r.Fate == client.Aborted:
		t.reportKind(r)
	default:
		t.checkPayload(r)
	}
}

func (t *trial) reportNotRestored(r *returned, tool wire.ToolID) {
	t.client(notRestored, Finding{
		Path: t.returnPath(r), Tool: tool, Expected: t.line(tool), Actual: t.outcomeLine(r),
		Message: fmt.Sprintf("a call to %s came back as %s, which the client does not know", t.name(tool), r.call.Tool),
	})
}

func (t *trial) reportKind(r *returned) {
	t.client(kindChanged, Finding{
		Path: t.returnPath(r) + ".type", Tool: r.Tool.ID, Expected: r.Tool.Kind.CallType(), Actual: r.call.Kind.CallType(),
		Message: fmt.Sprintf("%s is a %s tool, and the client aborts a %s to it", t.name(r.Tool.ID), r.Tool.Kind, r.call.Kind.CallType()),
	})
}

func (t *trial) checkUnofferedName(r *returned, all []*trial) {
	name := r.called.Tool
	backed := t.backing(name)
	f := Finding{Side: ClientSide, Path: t.returnPath(r), Expected: t.lineAs(nil, name)}
	switch {
	case r.Tool != nil && backed.allows(t.declared.Exact(r.Tool.ID)):
	case r.call.Tool.Canonical() == name.Canonical():
		f.Message, f.Expected = fmt.Sprintf("the model called %s, which it was not offered", spell(name)), ""
		t.excuse(ByProvider, unofferedCall, f)
		if r.call.Kind == r.called.Kind && r.call.Payload != r.called.Payload && strings.TrimSpace(r.called.Payload) != "" {
			t.reportPayload(r, name, r.called.Payload, r.call.Payload)
		}
	case r.Tool != nil:
		f.Tool, f.Expected, f.Actual = r.Tool.ID, t.allowedLines(backed), t.line(r.Tool.ID)
		f.Message = fmt.Sprintf("the model called %s, and the client dispatches to %s", spell(name), t.name(r.Tool.ID))
		t.client(nameGuessed, f)
	case slices.ContainsFunc(all, func(other *trial) bool { return other.request != nil && other.declared.Exact(r.call.Tool) != nil }):
		f.Actual = t.lineAs(nil, r.call.Tool)
		f.Message = fmt.Sprintf("%s came back as %s, a tool that only another request declares", spell(name), r.call.Tool)
		t.client(foreignRestored, f)
	default:
		f.Actual = t.lineAs(nil, r.call.Tool)
		f.Message = fmt.Sprintf("the model called %s, which nothing declares, and it came back as %s", spell(name), r.call.Tool)
		t.client(nameInvented, f)
	}
}

func (t *trial) checkPayload(r *returned) {
	want, got := r.called.Payload, r.call.Payload
	switch {
	case r.Tool.Kind == wire.KindSearch:
		if gjson.Get(r.call.Raw, "arguments").IsObject() && wire.SameJSON(cmp.Or(want, "{}"), got) {
			return
		}
		got = gjson.Get(r.call.Raw, "arguments").Raw
	case r.Tool.Kind == wire.KindCustom && r.called.Kind == wire.KindFunction:
		members := gjson.Get(want, "@values").Array()
		if wire.Validate(want) != nil || len(members) != 1 || members[0].Type != gjson.String {
			return // no one way to read it
		}
		want = members[0].Str
	case strings.TrimSpace(want) == "" && got == "{}":
		return
	}
	if got != want || r.Tool.Kind == wire.KindSearch {
		t.reportPayload(r, r.Tool.ID, want, got)
	}
}

func (t *trial) reportPayload(r *returned, tool wire.ToolID, want, got string) {
	t.client(argumentsChanged, Finding{
		Path: t.returnPath(r), Tool: tool, Expected: quote(want), Actual: quote(got),
		Message: fmt.Sprintf("the call to %s came back with other arguments or input than the model wrote", t.name(tool)),
	})
}

func (t *trial) checkCallID(r *returned, earlier []returned) {
	want, got := r.called.CallID, r.call.CallID
	f := Finding{Path: t.returnPath(r) + ".call_id", Tool: t.calledTool(r), Expected: quote(want), Actual: quote(cmp.Or(got, nothing))}
	shared := slices.ContainsFunc(earlier, func(other returned) bool { return other.call != nil && other.call.CallID == got })
	switch {
	case want != "" && got != want:
		f.Message = fmt.Sprintf("the model's call %s came back as %s", want, f.Actual)
		t.client(callIDChanged, f)
	case want == "" && (got == "" || shared) && t.seen.API == wire.Chat:
		f.Expected, f.Message = "an id of its own", "the model's call had no id, and came back with an empty or shared one"
		t.client(callIDMissing, f)
	}
}
