package judge

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// historyCheck follows each replayed call to the upstream.
type historyCheck struct {
	requestPair
	model client.Model
}

func (t historyCheck) run() {
	for i, replay := range t.replays {
		call := &t.clientRequest.Calls[i]
		switch {
		case call.Kind == wire.KindSearch: // it may be dropped once its tools are offered
		case replay != nil:
			t.checkReplayedName(call, replay)
			t.checkReplayedPayload(call, replay)
		case t.declared.Exact(call.Tool) != nil && t.answered(call):
			t.reportUpstream(historyLost, Finding{
				At: theItems, Tool: call.Tool, Expected: "a call to " + t.line(call.Tool), Actual: nothing,
				Message: fmt.Sprintf("the call to %s at %s did not reach the upstream", t.name(call.Tool), t.clientRequest.Spell(call.Ref())),
			})
		}
	}
}

// answered reports whether a call has its result. One that has none may be dropped.
func (t historyCheck) answered(call *wire.Call) bool {
	if t.full(historyLost) {
		return false
	}
	for _, result := range t.clientRequest.Results {
		if result.CallID == call.CallID {
			return true
		}
	}
	return false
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
	case wire.SameJSON(call.Payload, replay.Payload):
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
	for _, value := range gjson.Parse(arguments).ForEach {
		if value.Type == gjson.String && strings.TrimSpace(value.Str) == strings.TrimSpace(input) {
			return true
		}
	}
	return false
}
