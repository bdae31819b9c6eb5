package judge

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// checkHistory follows each replayed call to the upstream.
func (t *trial) checkHistory() {
	for i, replay := range t.replays {
		call := &t.request.Calls[i]
		switch {
		case call.Kind == wire.KindSearch: // it may be dropped once its tools are offered
		case replay != nil:
			t.checkReplayedName(call, replay)
			t.checkReplayedPayload(call, replay)
		case t.declared.Exact(call.Tool) != nil && t.answered(call):
			t.upstream(historyLost, Finding{
				Path: t.seen.ItemsKey(), Tool: call.Tool, Expected: "a call to " + t.line(call.Tool), Actual: nothing,
				Message: fmt.Sprintf("the call to %s at %s did not reach the upstream", t.name(call.Tool), t.request.CallPath(call)),
			})
		}
	}
}

// answered reports whether a call has its result. One that has none may be dropped.
func (t *trial) answered(call *wire.Call) bool {
	if t.full(historyLost) {
		return false
	}
	for _, result := range t.request.Results {
		if result.CallID == call.CallID {
			return true
		}
	}
	return false
}

func (t *trial) checkReplayedName(call, replay *wire.Call) {
	if t.Style == wire.StyleResponsesFlat && replay.Tool.Namespace != "" && t.turn.Live {
		t.upstream(namespaceLeft, Finding{
			Path: t.seen.CallPath(replay) + ".namespace", Expected: nothing, Actual: quote(replay.Tool.Namespace),
			Message: fmt.Sprintf("the replayed call to %s still has its namespace member", t.name(call.Tool)),
		})
	}
	name, backed := t.upstreamName(replay.Tool), t.backing(call.Tool)
	owner := t.aliases.owner(name)
	if t.aliases.owns(backed.exact, name) || backed.allows(owner) || owner == nil && t.isSharedLocalName(call.Tool) {
		return
	}
	f := Finding{Path: t.seen.CallNamePath(replay), Actual: t.lineAs(owner, name)}
	switch offered := t.aliases.Of(call.Tool); {
	case backed.exact != nil && owner != nil:
		f.Tool, f.Expected, f.Actual = call.Tool, t.line(call.Tool), t.line(owner.ID)
		f.Message = fmt.Sprintf("an earlier call to %s is replayed as %s, which is %s", t.name(call.Tool), spell(name), t.name(owner.ID))
		t.upstream(historyWrongTool, f)
	case offered != nil:
		f.Tool, f.Expected = call.Tool, t.lineAs(backed.exact, offered.ID)
		f.Message = fmt.Sprintf("%s is offered as %s and replayed as %s", t.name(call.Tool), spell(offered.ID), spell(name))
		t.upstream(historyMisnamed, f)
	case owner != nil:
		f.Tool, f.Expected = owner.ID, t.allowedLines(backed)
		f.Message = fmt.Sprintf("an earlier call to %s is replayed as %s, which is %s", spell(call.Tool), spell(name), t.name(owner.ID))
		if backed.claimed || name != call.Tool.Canonical() {
			t.upstream(historyGuessed, f)
		} else if t.Client == client.Codex {
			// The name went through untouched. Other clients replay aliases as a matter of course.
			t.upstream(historyAdopted, f)
		}
	}
}

func (t *trial) allowedLines(b backing) string {
	if b.likely == nil {
		return noTool
	}
	return t.line(b.likely.ID) + ", or " + noTool
}

func (t *trial) checkReplayedPayload(call, replay *wire.Call) {
	switch {
	case wire.SameJSON(call.Payload, replay.Payload):
	case call.Kind == wire.KindCustom && wraps(replay.Payload, call.Payload):
	case call.Kind == wire.KindFunction && wire.Validate(call.Payload) != nil: // strict providers need it mended
	default:
		t.upstream(historyChanged, Finding{
			Path: t.seen.CallPath(replay), Tool: call.Tool, Expected: quote(call.Payload), Actual: quote(replay.Payload),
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
