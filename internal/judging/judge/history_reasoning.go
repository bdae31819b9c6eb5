package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// checkReasoningLeads sees that reasoning stays before what it led to, as OpenAI demands.
func (t historyCheck) checkReasoningLeads() {
	before, after := followersOfReasoning(t.clientRequest), followersOfReasoning(t.upstreamRequest)
	for i, item := range t.upstreamRequest.Items {
		if was, now := before[item.ID], after[item.ID]; was != "" && now != was && now != roleAssistant {
			t.reportUpstream(itemsReordered, Finding{
				At: wire.ItemRef(i), Expected: "before: " + was, Actual: "before: " + cmp.Or(now, "another item"),
				Message: "a reasoning item no longer stands before the message or call that it led to",
			})
		}
	}
}

// checkReasoningAttached sees that reasoning, where it is a member of a message, is one of the message that it led to.
func (t historyCheck) checkReasoningAttached() {
	items, next := t.clientRequest.Items, 0
	for i := 1; i < len(items) && t.applies(itemsReordered); i++ {
		if items[i-1].Type != wire.ItemReasoning || items[i].Role != roleAssistant {
			continue
		}
		thought := responses.ReasoningText(gjson.Parse(items[i-1].Raw))
		if len(thought) < minDistinct {
			continue
		}
		found := slices.IndexFunc(t.upstreamRequest.Items[next:], func(item wire.Item) bool {
			return item.Role == roleAssistant && strings.Contains(t.reasoningIn(item), thought)
		})
		if found < 0 {
			return // the translator replays none
		}
		next += found
		if holder := t.upstreamRequest.Items[next]; !containsWords(holder.Content.Text(), items[i].Content.Text()) {
			t.reportUpstream(itemsReordered, Finding{
				At: wire.ItemRef(next), Expected: "with: " + quote(items[i].Content.Text()), Actual: "with: " + quote(holder.Content.Text()),
				Message: "reasoning went back with another message than the one that it led to",
			})
		}
	}
}

// followersOfReasoning says, by the id of each reasoning item, whether the model's message or its call comes next.
func followersOfReasoning(request *wire.Request) map[string]string {
	followers := map[string]string{}
	for i := 1; i < len(request.Items); i++ {
		switch reasoning, next := request.Items[i-1], request.Items[i]; {
		case reasoning.Type != wire.ItemReasoning || reasoning.ID == "":
		case next.Role == roleAssistant:
			followers[reasoning.ID] = roleAssistant
		case strings.HasSuffix(next.Type, "_call"):
			followers[reasoning.ID] = "a call"
		}
	}
	return followers
}

// reasoningIn is the reasoning that a message of the upstream's request holds, where the API has a member for that.
func (t *attempt) reasoningIn(message wire.Item) string {
	if t.traits.ReasoningKey == "" {
		return ""
	}
	return gjson.Get(message.Raw, t.traits.ReasoningKey).Str
}
