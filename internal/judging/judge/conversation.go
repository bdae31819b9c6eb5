package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// checkConversation holds a turn to those before it.
func (t *trial) checkConversation(earlier []*trial) {
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(other *trial) bool { return other.seen == nil })
	if i := slices.IndexFunc(earlier, t.asksTheSame); i >= 0 {
		for _, entry := range t.declared.Entries {
			t.compareAlias(aliasUnstable, earlier[i], entry.ID)
		}
	}
	if len(earlier) == 0 {
		return
	}
	if previous := earlier[len(earlier)-1]; previous.sent != nil && previous.got != nil {
		t.checkReasoningReplayed(previous)
		t.checkRemembered(previous)
	}
}

// asksTheSame reports whether two requests give a namer the same input.
func (t *trial) asksTheSame(other *trial) bool {
	a, b := t.request, other.request
	return a.Choice.Raw == b.Choice.Raw &&
		slices.EqualFunc(a.Tools, b.Tools, func(x, y wire.Tool) bool { return x.ID == y.ID && x.Raw == y.Raw }) &&
		slices.EqualFunc(a.Calls, b.Calls, func(x, y wire.Call) bool { return x.Tool == y.Tool })
}

func (t *trial) compareAlias(r *Rule, earlier *trial, id wire.ToolID) {
	before, now := earlier.aliases.Of(id), t.aliases.Of(id)
	if before != nil && now != nil && before.ID != now.ID {
		t.upstream(r, Finding{
			Path: now.NamePath(), Tool: id, Expected: spell(before.ID), Actual: spell(now.ID),
			Message: fmt.Sprintf("%s was offered as %s in turn %d, and now as %s", t.name(id), spell(before.ID), earlier.index+1, spell(now.ID)),
		})
	}
}

func (t *trial) checkReasoningReplayed(previous *trial) {
	_, wanted := t.Profile.Rule(provider.ReasoningReplay, t.seen.API)
	reasoning := previous.sent.Reasoning
	if !wanted || reasoning == "" || !t.turn.Live || t.violates(provider.ReasoningReplay) || !t.continues(previous) {
		return
	}
	if !strings.Contains(t.seen.Raw, strings.Trim(wire.Encode(reasoning), `"`)) {
		t.upstream(reasoningLost, Finding{
			Path: t.seen.ItemsKey(), Expected: quote(reasoning), Actual: nothing,
			Message: "the reasoning that came with the replayed call did not go back to the provider",
		})
	}
}

// continues reports whether the history replays a call of the previous turn.
func (t *trial) continues(previous *trial) bool {
	calls := previous.got.Reply.Calls
	return len(calls) > 0 && slices.ContainsFunc(t.request.Calls, func(c wire.Call) bool { return c.CallID == calls[0].CallID })
}

func (t *trial) checkRemembered(previous *trial) {
	const key = "previous_response_id"
	id := t.request.Field(key).Str
	if id == "" || id != previous.got.Reply.Response.Get("id").Str || t.seen.Field(key).Str != "" {
		return
	}
	for i, replay := range matchCalls(previous.sent.Calls, t.seen.Calls) {
		if replay == nil {
			t.upstream(conversationLost, Finding{
				Path: t.seen.ItemsKey(), Expected: "the earlier call to " + spell(previous.sent.Calls[i].Tool), Actual: nothing,
				Message: "the request continues an earlier response, and the upstream got neither its id nor its items",
			})
		}
	}
}
