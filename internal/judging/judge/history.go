package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// historyCheck follows each replayed call to the upstream.
type historyCheck struct {
	requestPair
	model client.Model
}

func (t historyCheck) run() {
	t.checkReplayedOnce()
	t.checkReasoningLeads()
	t.checkReasoningAttached()
	t.checkRetypedIDs()
	for i, replay := range t.replays {
		call := &t.clientRequest.Calls[i]
		switch {
		case call.Kind == wire.KindSearch:
			t.checkReplayedSearch(call, replay)
		case replay != nil:
			t.checkReplayedName(call, replay)
			t.checkReplayedPayload(call, replay)
		case t.declared.Exact(call.Tool) != nil && !t.full(historyLost) && t.hasResult(call):
			t.reportUpstream(historyLost, Finding{
				At: theItems, Tool: call.Tool, Expected: "a call to " + t.line(call.Tool), Actual: nothing,
				Message: fmt.Sprintf("the call to %s at %s did not reach the upstream", t.name(call.Tool), t.clientRequest.Spell(call.Ref())),
			})
		}
	}
}

// checkReplayedSearch lets a search be dropped, once its tools are offered.
func (t historyCheck) checkReplayedSearch(call, replay *wire.Call) {
	offered := t.aliases.Of(wire.SearchID)
	if replay == nil || replay.CallID != call.CallID || offered == nil || t.counts[recordChanged.ID] > 0 {
		return
	}
	if replay.Tool != offered.ID || !wire.SameJSON(call.Payload, replay.Payload) {
		t.reportUpstream(anyHistoryChanged, Finding{
			At: replay.Ref(), Tool: wire.SearchID, Expected: quote(spell(offered.ID) + " " + call.Payload), Actual: quote(spell(replay.Tool) + " " + replay.Payload),
			Message: "an earlier search is replayed under another name, or with other arguments",
		})
	}
}

// checkReplayedOnce looks for calls and items that the upstream got more often than the client sent them.
func (t historyCheck) checkReplayedOnce() {
	report := func(at wire.Ref, id string) {
		t.reportUpstream(anyHistoryChanged, Finding{At: at, Expected: "once", Actual: "again: " + quote(id), Message: "an item of the history reached the upstream more than once"})
	}
	matched, callIDs := map[*wire.Call]bool{}, map[string]bool{}
	for _, replay := range t.replays {
		if replay != nil {
			matched[replay], callIDs[replay.CallID] = true, true
		}
	}
	for i := range t.upstreamRequest.Calls {
		// A translator that keeps the conversation adds the calls of earlier turns.
		if call := &t.upstreamRequest.Calls[i]; !matched[call] && callIDs[call.CallID] && !t.clientRequest.Continues {
			report(call.Ref(), call.CallID)
		}
	}
	results, calls := usesLeft{}, usesLeft{}
	for _, result := range t.clientRequest.Results {
		results[result.CallID]++
	}
	// A call without a result may get a placeholder.
	for _, call := range t.clientRequest.Calls {
		calls[call.CallID]++
		if calls[call.CallID] > 1 {
			results[call.CallID]++
		}
	}
	for _, result := range t.upstreamRequest.Results {
		if results.usedTooOften(result.CallID) && !t.violates(provider.DuplicateResult) && !t.clientRequest.Continues {
			report(result.Ref(), result.CallID)
		}
	}
	items := usesLeft{}
	for _, item := range t.clientRequest.Items {
		items[item.ID]++
	}
	for i, item := range t.upstreamRequest.Items {
		if items.usedTooOften(item.ID) && item.Type != wire.ItemMessage {
			report(wire.ItemRef(i), item.ID)
		}
	}
}

// usesLeft says how often each of the client's ids may still turn up.
type usesLeft map[string]int

// usedTooOften counts one use of an id, and reports whether that is one too many.
func (a usesLeft) usedTooOften(id string) bool {
	if _, sent := a[id]; !sent || id == "" {
		return false
	}
	a[id]--
	return a[id] < 0
}

// checkRetypedIDs sees that a call or result which became a function's does not keep the id of its old type.
// https://github.com/duolahypercho/codex-router/issues/780
func (t historyCheck) checkRetypedIDs() {
	if !t.applies(itemIDRetyped) {
		return
	}
	types := map[string]string{}
	for _, item := range t.clientRequest.Items {
		types[item.ID] = item.Type
	}
	for i, item := range t.upstreamRequest.Items {
		retyped := item.ID != "" && types[item.ID] != "" && types[item.ID] != item.Type
		if retyped && strings.HasPrefix(item.Type, wire.ItemFunctionCall) && !strings.HasPrefix(item.ID, "fc") {
			t.reportUpstream(itemIDRetyped, Finding{
				At: wire.ItemRef(i).Member("id"), Expected: "fc…, or no id", Actual: quote(item.ID),
				Message: fmt.Sprintf("a %s became a %s and kept its id, which OpenAI refuses", types[item.ID], item.Type),
			})
		}
	}
}

// hasResult reports whether the client sent one. A call that has none may be dropped.
func (t historyCheck) hasResult(call *wire.Call) bool {
	return slices.ContainsFunc(t.clientRequest.Results, func(r wire.Result) bool { return r.CallID == call.CallID })
}

func (t historyCheck) checkReplayedName(call, replay *wire.Call) {
	if !t.keepsNamespaces && replay.Tool.Namespace != "" && t.live {
		t.reportUpstream(namespaceLeft, Finding{
			At: replay.Ref().Member("namespace"), Expected: nothing, Actual: quote(replay.Tool.Namespace),
			Message: fmt.Sprintf("the replayed call to %s still has its namespace member", t.name(call.Tool)),
		})
	}
	name, resolved := t.upstreamName(replay.Tool), t.resolve(call.Tool)
	owner := t.aliases.owner(name)
	if t.aliases.owns(resolved.exact, name) || resolved.allows(owner) || owner == nil && t.isSharedLocalName(call.Tool) {
		return
	}
	f := Finding{At: replay.Ref().With(wire.DetailName), Actual: t.lineAs(owner, name)}
	switch offered := t.aliases.Of(call.Tool); {
	case resolved.exact != nil && owner != nil:
		f.Tool, f.Expected, f.Actual = call.Tool, t.line(call.Tool), t.line(owner.ID)
		f.Message = fmt.Sprintf("an earlier call to %s is replayed as %s, which is %s", t.name(call.Tool), spell(name), t.name(owner.ID))
		t.reportUpstream(historyWrongTool, f)
	case offered != nil:
		f.Tool, f.Expected = call.Tool, t.lineAs(resolved.exact, offered.ID)
		f.Message = fmt.Sprintf("%s is offered as %s and replayed as %s", t.name(call.Tool), spell(offered.ID), spell(name))
		t.reportUpstream(historyMisnamed, f)
	case owner != nil:
		f.Tool, f.Expected = owner.ID, t.allowedLines(resolved)
		f.Message = fmt.Sprintf("an earlier call to %s is replayed as %s, which is %s", spell(call.Tool), spell(name), t.name(owner.ID))
		if resolved.claimed || name != call.Tool.Canonical() {
			t.reportUpstream(historyGuessed, f)
		} else if t.model == client.Codex {
			// The name went through untouched. Other clients replay aliases as a matter of course.
			t.reportUpstream(historyAdopted, f)
		}
	}
}

func (t toolNames) allowedLines(r resolution) string {
	if r.likely == nil {
		return noTool
	}
	return t.line(r.likely.ID) + ", or " + noTool
}

func (t historyCheck) checkReplayedPayload(call, replay *wire.Call) {
	switch {
	// https://github.com/MetaFARS/codex-relay/issues/57
	case call.Kind == wire.KindFunction && replay.Payload == "" && t.traits.CallsInMessage && !t.traits.ObjectArguments && t.applies(emptyArguments):
		t.reportUpstream(emptyArguments, Finding{
			At: replay.Ref(), Tool: call.Tool, Expected: "{}", Actual: `""`,
			Message: fmt.Sprintf("an earlier call to %s is replayed with empty arguments, which providers that parse them refuse", t.name(call.Tool)),
		})
	case wire.SameJSON(call.Payload, replay.Payload) && !t.traits.ObjectArguments:
	case t.traits.ObjectArguments && wire.SameValue(call.Payload, cmp.Or(replay.Payload, "{}")):
	case t.traits.ObjectArguments && call.Kind == wire.KindFunction && !wire.IsObject(call.Payload): // the API has no form for them
	case call.Kind == wire.KindCustom && wraps(replay.Payload, call.Payload):
	case call.Kind == wire.KindFunction && wire.Validate(call.Payload) != nil: // strict providers need it mended
	default:
		t.reportUpstream(historyChanged, Finding{
			At: replay.Ref(), Tool: call.Tool, Expected: quote(call.Payload), Actual: quote(replay.Payload),
			Message: fmt.Sprintf("an earlier call to %s is replayed with other arguments", t.name(call.Tool)),
		})
	}
}

// wraps reports whether arguments carry a custom tool's input in a string member.
func wraps(arguments, input string) bool {
	if wire.Validate(arguments) != nil {
		return false
	}
	for _, value := range gjson.Parse(arguments).ForEach {
		if value.Type == gjson.String && strings.TrimSpace(value.Str) == strings.TrimSpace(input) {
			return true
		}
	}
	return false
}
