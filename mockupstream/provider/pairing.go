package provider

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func (c *checker) callIDPath(call *wire.Call) string {
	if c.req.API == wire.Chat {
		return c.req.CallPath(call) + ".id"
	}
	return c.req.CallPath(call) + ".call_id"
}

func (c *checker) resultIDPath(result *wire.Result) string {
	if c.req.API == wire.Chat {
		return c.req.ItemPath(result.Item) + ".tool_call_id"
	}
	return c.req.ItemPath(result.Item) + ".call_id"
}

func (c *checker) callID() {
	rule := c.rule
	check := func(id string, tool wire.ToolID, path func() string) {
		if id == "" || len(id) >= rule.Minimum && len(id) <= rule.Limit && rule.Characters.Holds(id) {
			return
		}
		expected := fmt.Sprintf("at most %d bytes", rule.Limit)
		if rule.Minimum == rule.Limit {
			expected = fmt.Sprintf("exactly %d bytes", rule.Limit)
		}
		if rule.Characters != nil {
			expected += " of " + rule.Characters.String()
		}
		c.report(breach{path: path(), tool: tool, value: id, count: len(id), limit: rule.Limit, expected: expected, actual: fmt.Sprintf("%d bytes: %s", len(id), id)})
	}
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		check(call.CallID, call.Tool, func() string { return c.callIDPath(call) })
	}
	for i := range c.req.Results {
		result := &c.req.Results[i]
		check(result.CallID, wire.ToolID{}, func() string { return c.resultIDPath(result) })
	}
}

func (c *checker) duplicateCallID() {
	seen := c.emptySet()
	for i := range c.req.Calls {
		if call := &c.req.Calls[i]; call.CallID != "" && !seen.add(0, call.CallID) {
			c.report(breach{path: c.callIDPath(call), tool: call.Tool, value: call.CallID, item: call.Item, expected: "each call id once", actual: "a repeat of " + call.CallID})
		}
	}
}

func (c *checker) duplicateResult() {
	seen := c.emptySet()
	for i := range c.req.Results {
		if result := &c.req.Results[i]; result.CallID != "" && !seen.add(0, result.CallID) {
			c.report(breach{path: c.resultIDPath(result), value: result.CallID, item: result.Item, expected: "one result for each call", actual: "another for " + result.CallID})
		}
	}
}

func (c *checker) resultWithoutID() {
	for i := range c.req.Results {
		if result := &c.req.Results[i]; result.CallID == "" && result.Kind != wire.KindSearch {
			c.report(breach{path: c.resultIDPath(result), item: result.Item, expected: "a call id", actual: "none"})
		}
	}
}

// stretches numbers the items so that a call and a result can pair only if they
// have the same number. It returns a function that must be given items in order.
func (c *checker) stretches() func(item int) int {
	chat, next, stretch := c.req.API == wire.Chat, 0, 0
	return func(item int) int {
		for ; (chat || c.rule.Adjacent) && next <= item; next++ {
			if it := &c.req.Items[next]; chat && it.Role != "tool" || !chat && (it.Type == wire.ItemMessage || it.Type == wire.ItemReasoning) {
				stretch++
			}
		}
		return stretch
	}
}

func (c *checker) callUnanswered() {
	answered, stretch := c.emptySet(), c.stretches()
	for _, result := range c.req.Results {
		answered.add(stretch(result.Item), result.CallID)
	}
	expected := "a result with its call id"
	if c.req.API == wire.Chat || c.rule.Adjacent {
		expected += " before any other message"
	}
	stretch = c.stretches()
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		if call.CallID == "" && call.Kind == wire.KindSearch {
			continue // the provider ran this search itself
		}
		if call.CallID == "" || !answered.has(stretch(call.Item), call.CallID) {
			c.report(breach{path: c.req.CallPath(call), tool: call.Tool, value: call.CallID, item: call.Item, expected: expected, actual: "none for " + strconv.Quote(call.CallID)})
		}
	}
}

func (c *checker) resultOrphan() {
	chat := c.req.API == wire.Chat
	if !chat && c.continuesStoredItems() {
		return
	}
	called, stretch := c.emptySet(), c.stretches()
	for i := range c.req.Calls {
		called.add(stretch(c.req.Calls[i].Item), c.req.Calls[i].CallID)
	}
	expected := "a call with its call id"
	if chat {
		expected += " in the assistant message just before it"
	}
	stretch = c.stretches()
	for _, result := range c.req.Results {
		if result.CallID == "" && !chat && result.Kind != wire.KindCustom {
			continue // Responses makes the id optional on these
		}
		if result.CallID == "" || !called.has(stretch(result.Item), result.CallID) {
			c.report(breach{path: c.req.ItemPath(result.Item), value: result.CallID, item: result.Item, expected: expected, actual: "none for " + strconv.Quote(result.CallID)})
		}
	}
}

// continuesStoredItems reports whether a result's call may be held by the provider.
func (c *checker) continuesStoredItems() bool {
	return c.req.Field("previous_response_id").Str != "" || c.req.Field("conversation").Type != gjson.Null ||
		slices.ContainsFunc(c.req.Items, func(item wire.Item) bool { return item.Type == "item_reference" })
}
