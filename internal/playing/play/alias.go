package play

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
)

// Unicode's annotation characters, which no real name holds.
const aliasOpen, aliasClose = "\uFFF9", "\uFFFB"

// AliasOf is a placeholder for the name under which the translator offered the
// tool with that handle, in the latest turn that declared it.
func AliasOf(handle string) string { return aliasOpen + handle + aliasClose }

// ReplaceAliases replaces each placeholder in text with what alias returns for its handle.
func ReplaceAliases(text string, alias func(handle string) string) string {
	if !strings.Contains(text, aliasOpen) {
		return text
	}
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, aliasOpen)
		handle, after, closed := strings.Cut(rest, aliasClose)
		if !closed {
			return out.String() + text
		}
		out.WriteString(before + alias(handle))
		text = after
	}
}

// MapNames returns a copy of the case in which every identity has gone through
// rename. It shares no list with the original.
func (c Case) MapNames(rename func(wire.ToolID) wire.ToolID) Case {
	tools := func(tools []Tool) []Tool {
		return mapped(tools, func(tool *Tool) { tool.ID = rename(tool.ID) })
	}
	calls := func(calls []Call) []Call {
		return mapped(calls, func(call *Call) { call.To = rename(call.To) })
	}
	c.Tools, c.Answer.Calls = tools(c.Tools), calls(c.Answer.Calls)
	c.History = mapped(c.History, func(item *Item) { item.Tools, item.Calls = tools(item.Tools), calls(item.Calls) })
	c.Choice.Tools = mapped(c.Choice.Tools, func(chosen *wire.Chosen) { chosen.ID = rename(chosen.ID) })
	c.Handles = mapped(c.Handles, func(handle *judge.Handle) { handle.Tool = rename(handle.Tool) })
	c.Expect = mapped(c.Expect, func(e *judge.Expectation) {
		e.Tools = mapped(e.Tools, func(id *wire.ToolID) { *id = rename(*id) })
	})
	return c
}

func mapped[T any](list []T, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}

// resolve fills in the placeholders in names. It returns the handle of an alias that is not known.
func (c Case) resolve(aliases map[string]string) (resolved Case, unknown string) {
	resolved = c.resolveWith(func(handle string) string {
		if aliases[handle] == "" {
			unknown = cmp.Or(unknown, handle)
		}
		return aliases[handle]
	})
	return resolved, unknown
}

func (c Case) resolveWith(alias func(handle string) string) Case {
	resolved := c.MapNames(func(id wire.ToolID) wire.ToolID {
		return wire.ToolID{Namespace: ReplaceAliases(id.Namespace, alias), Name: ReplaceAliases(id.Name, alias)}
	})
	for _, item := range resolved.History {
		for i, call := range item.Calls {
			if call.Payload != nil {
				item.Calls[i].Payload = new(ReplaceAliases(*call.Payload, alias))
			}
		}
	}
	return resolved
}

func judgeHandle(tool Tool) judge.Handle { return judge.Handle{Name: tool.Handle, Tool: tool.ID} }

func (c *Case) handles() []judge.Handle {
	handles := slices.Clone(c.Handles)
	seen := map[string]bool{"": true}
	for _, handle := range handles {
		seen[handle.Name] = true
	}
	for _, tool := range c.Declared() {
		if !seen[tool.Handle] {
			seen[tool.Handle], handles = true, append(handles, judgeHandle(tool))
		}
	}
	return handles
}

// HoldsAlias reports whether a text has a placeholder in it, and so differs by translator.
func HoldsAlias(text string) bool { return strings.Contains(text, aliasOpen) }
