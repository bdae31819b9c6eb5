package provider

import (
	"fmt"
	"strconv"

	"github.com/toolcert/toolcert/wire"
)

func (c *checker) callID() {
	rule := c.rule
	check := func(id string, tool wire.ToolID, at wire.Ref) {
		if id == "" || wire.IsMadeUp(id) || len(id) >= rule.Minimum && len(id) <= rule.Limit && rule.Characters.Holds(id) {
			return
		}
		expected := fmt.Sprintf("at most %d bytes", rule.Limit)
		if rule.Minimum == rule.Limit {
			expected = fmt.Sprintf("exactly %d bytes", rule.Limit)
		}
		if rule.Characters != nil {
			expected += " of " + rule.Characters.String()
		}
		c.report(problem{at: at.With(wire.DetailCallID), tool: tool, value: id, count: len(id), limit: rule.Limit, expected: expected, actual: fmt.Sprintf("%d bytes: %s", len(id), id)})
	}
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		check(call.CallID, call.Tool, call.Ref())
	}
	for i := range c.req.Results {
		result := &c.req.Results[i]
		check(result.CallID, wire.ToolID{}, result.Ref())
	}
}

func (c *checker) callIDPattern() {
	for i := range c.req.Calls {
		if call := &c.req.Calls[i]; !c.rule.Characters.Holds(call.CallID) {
			expected := "only the characters " + c.rule.Characters.String()
			c.report(problem{at: call.Ref().With(wire.DetailCallID), tool: call.Tool, value: call.CallID, expected: expected, actual: strconv.Quote(call.CallID)})
		}
	}
}

func (c *checker) duplicateCallID() {
	seen := c.emptySet()
	for i := range c.req.Calls {
		if call := &c.req.Calls[i]; call.CallID != "" && !seen.add(0, call.CallID) {
			c.report(problem{at: call.Ref().With(wire.DetailCallID), tool: call.Tool, value: call.CallID, item: call.Item, expected: "each call id once", actual: "a repeat of " + call.CallID})
		}
	}
}

// duplicateResult lets a later turn use an id again where calls stand in a message.
func (c *checker) duplicateResult() {
	seen, stretch := c.emptySet(), c.stretches()
	for i := range c.req.Results {
		if result := &c.req.Results[i]; result.CallID != "" && !seen.add(stretch(result.Item), result.CallID) {
			c.report(problem{at: result.Ref().With(wire.DetailCallID), value: result.CallID, item: result.Item, expected: "one result for each call", actual: "another for " + result.CallID})
		}
	}
}

func (c *checker) resultWithoutID() {
	for i := range c.req.Results {
		if result := &c.req.Results[i]; result.CallID == "" && result.Kind != wire.KindSearch {
			c.report(problem{at: result.Ref().With(wire.DetailCallID), item: result.Item, expected: "a call id", actual: "none"})
		}
	}
}

// stretches numbers the items so that a call and a result can pair only if they
// have the same number. It returns a function that must be given items in order.
func (c *checker) stretches() func(item int) int {
	next, stretch := 0, 0
	return func(item int) int {
		for ; c.adjacent() && next <= item; next++ {
			if kind := c.req.Items[next].Type; kind == wire.ItemMessage || kind == wire.ItemReasoning {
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
	if c.adjacent() {
		expected += " before any other message"
	}
	stretch = c.stretches()
	for i := range c.req.Calls {
		call := &c.req.Calls[i]
		if call.CallID == "" && call.Kind == wire.KindSearch {
			continue // the provider ran this search itself
		}
		if call.CallID == "" || !answered.has(stretch(call.Item), call.CallID) {
			c.report(problem{at: call.Ref(), tool: call.Tool, value: call.CallID, item: call.Item, expected: expected, actual: "none for " + strconv.Quote(call.CallID)})
		}
	}
}

func (c *checker) resultOrphan() {
	if c.req.Continues {
		return
	}
	expected := "an earlier call with its call id"
	if c.traits.CallsInMessage {
		expected = "a call with its call id in the assistant message just before it"
	}
	called, calls := c.emptySet(), c.req.Calls
	stretch := c.stretches()
	for _, result := range c.req.Results {
		for ; len(calls) > 0 && calls[0].Item < result.Item; calls = calls[1:] {
			called.add(stretch(calls[0].Item), calls[0].CallID)
		}
		if result.CallID == "" && c.traits.OptionalResultID && result.Kind != wire.KindCustom {
			continue
		}
		if result.CallID == "" || !called.has(stretch(result.Item), result.CallID) {
			c.report(problem{at: result.Ref(), value: result.CallID, item: result.Item, expected: expected, actual: "none for " + strconv.Quote(result.CallID)})
		}
	}
}

// adjacent reports whether no other message may stand between a call and its result.
func (c *checker) adjacent() bool { return c.traits.CallsInMessage || c.rule.Adjacent }
