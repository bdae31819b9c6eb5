package shrink

import (
	"slices"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// declared is the identities that a case declares, in raw JSON too.
func declared(c *play.Case) map[wire.ToolID]bool {
	ids := map[wire.ToolID]bool{}
	raw := play.Case{Request: c.Request, Members: c.Members} // only this much needs rendering
	for _, tool := range c.Declared() {
		if tool.Raw == "" {
			ids[tool.ID.Canonical()] = true
		} else {
			raw.Tools = append(raw.Tools, tool)
		}
	}
	for _, item := range c.History {
		if item.Kind == play.RawItem {
			raw.History = append(raw.History, item)
		}
	}
	if request, err := raw.Preview(play.AliasOf); err == nil {
		for _, tool := range request.Tools {
			ids[tool.ID.Canonical()] = true
		}
	}
	return ids
}

// withDependents makes a pass also remove whatever refers to the tools that it removed. A
// call that lost its declaration would make another case, and one that may be refused.
func withDependents(p pass) pass {
	return func(c *play.Case, selected func() bool) {
		before := declared(c)
		p(c, selected)
		after := declared(c)
		gone := func(id wire.ToolID) bool { return before[id.Canonical()] && !after[id.Canonical()] }
		keepCalls(c, func(call play.Call) bool { return call.Verbatim || !gone(call.To) })
		c.Handles = slices.DeleteFunc(c.Handles, func(handle judge.Handle) bool { return gone(handle.Tool) })
		c.Expect = slices.DeleteFunc(c.Expect, func(e judge.Expectation) bool { return slices.ContainsFunc(e.Tools, gone) })
		chosen := len(c.Choice.Tools)
		c.Choice.Tools = slices.DeleteFunc(c.Choice.Tools, func(tool wire.Chosen) bool { return gone(tool.ID) })
		if chosen > 0 && len(c.Choice.Tools) == 0 || len(before) > 0 && len(after) == 0 {
			c.Choice = play.Choice{}
		}
	}
}

func keepCalls(c *play.Case, keep func(play.Call) bool) {
	drop := func(call play.Call) bool { return !keep(call) }
	for i := range c.History {
		c.History[i].Calls = slices.DeleteFunc(c.History[i].Calls, drop)
	}
	c.History = slices.DeleteFunc(c.History, func(item play.Item) bool {
		return item.Kind == play.Calls && len(item.Calls) == 0 || item.Kind == play.Additional && len(item.Tools) == 0
	})
	c.Answer.Calls = slices.DeleteFunc(c.Answer.Calls, drop)
}

// playable reports whether each placeholder has its tool, and each search the tool_search tool.
func playable(c play.Case) bool {
	known := map[string]bool{}
	for _, tool := range c.Declared() {
		known[tool.Handle] = true
	}
	ok := true
	need := func(handle string) string {
		ok = ok && known[handle]
		return handle
	}
	for _, call := range c.Answer.Calls {
		if call.Payload != nil {
			play.ReplaceAliases(*call.Payload, need)
		}
	}
	for _, handle := range c.NeededAliases() {
		need(handle)
	}
	searches := slices.ContainsFunc(c.History, func(item play.Item) bool { return item.Kind == play.Search })
	return ok && (!searches || declared(&c)[wire.SearchID])
}
