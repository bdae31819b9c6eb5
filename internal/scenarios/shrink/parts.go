package shrink

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// without removes elements from a list.
func without[T any](list []T, selected func() bool) []T {
	return slices.DeleteFunc(list, func(T) bool { return selected() })
}

// reset sets a value to its default.
func reset[T comparable](value *T, selected func() bool) {
	var zero T
	if *value != zero && selected() {
		*value = zero
	}
}

func toolLists(c *play.Case) []*[]play.Tool {
	all := []*[]play.Tool{&c.Tools}
	for i := range c.History {
		all = append(all, &c.History[i].Tools)
	}
	return all
}

func items(c *play.Case, selected func() bool) { c.History = without(c.History, selected) }

// identities removes a tool wherever it is declared. A raw entry is a part of its own.
func identities(c *play.Case, selected func() bool) {
	removed := map[wire.ToolID]bool{}
	for _, list := range toolLists(c) {
		*list = slices.DeleteFunc(*list, func(tool play.Tool) bool {
			id := tool.ID.Canonical()
			if _, asked := removed[id]; !asked || tool.Raw != "" {
				removed[id] = selected()
			}
			return removed[id]
		})
	}
}

func calls(c *play.Case, selected func() bool) {
	keepCalls(c, func(play.Call) bool { return !selected() })
}

// declarations removes single declarations, and then moves those of an item to the top-level list.
func declarations(c *play.Case, selected func() bool) {
	for _, list := range toolLists(c) {
		*list = without(*list, selected)
	}
	c.History = slices.DeleteFunc(c.History, func(item play.Item) bool {
		// Beside a top-level declaration of their namespace they would be a new repeat.
		if len(item.Tools) == 0 || slices.ContainsFunc(item.Tools, func(tool play.Tool) bool {
			return slices.ContainsFunc(c.Tools, func(top play.Tool) bool {
				return top.ID == tool.ID || top.ID.Namespace != "" && top.ID.Namespace == tool.ID.Namespace
			})
		}) || !selected() {
			return false
		}
		c.Tools = append(c.Tools, item.Tools...)
		return true
	})
}

// traits resets whatever differs from the plainest case.
func traits(c *play.Case, selected func() bool) {
	if c.Choice.Mode != "" && selected() {
		c.Choice = play.Choice{}
	}
	if len(c.Choice.Tools) > 1 {
		c.Choice.Tools = append(c.Choice.Tools[:1], without(c.Choice.Tools[1:], selected)...)
	}
	reset(&c.Request, selected)
	reset(&c.Dialect, selected)
	reset(&c.Zstd, selected)
	c.Members = members(c.Members, selected)
	answer := &c.Answer
	answer.Shapes = without(answer.Shapes, selected)
	reset(&answer.Speaks, selected)
	reset(&answer.Text, selected)
	reset(&answer.Reasons, selected)
	reset(&answer.Fails, selected)
	reset(&answer.Recovers, selected)
	reset(&answer.Pauses, selected)
	callTraits(answer.Calls, selected)
	for i := range c.History {
		item := &c.History[i]
		if item.Kind != play.RawItem {
			reset(&item.Text, selected)
		}
		reset(&item.Parts, selected)
		reset(&item.Size, selected)
		reset(&item.ImageSize, selected)
		reset(&item.Between, selected)
		reset(&item.NoID, selected)
		callTraits(item.Calls, selected)
	}
	toolTraits(c, selected)
}

func callTraits(calls []play.Call, selected func() bool) {
	for i := range calls {
		reset(&calls[i].Payload, selected)
		reset(&calls[i].Size, selected)
		reset(&calls[i].IDLength, selected)
		reset(&calls[i].Result, selected)
		reset(&calls[i].Output, selected)
		reset(&calls[i].OutputSize, selected)
		reset(&calls[i].ReusesID, selected)
	}
}

// toolTraits changes equal values alike, so that it makes no conflict between
// repeats and splits no namespace in two.
func toolTraits(c *play.Case, selected func() bool) {
	type trait struct {
		owner       wire.ToolID
		name, value string
	}
	changed := map[trait]string{}
	change := func(owner wire.ToolID, name string, value *string, simplify func(string, func() bool) string) {
		key := trait{owner, name, *value}
		if _, asked := changed[key]; !asked {
			changed[key] = simplify(*value, selected)
		}
		*value = changed[key]
	}
	whole := func(value string, selected func() bool) string {
		reset(&value, selected)
		return value
	}
	for _, list := range toolLists(c) {
		for i := range *list {
			tool := &(*list)[i]
			change(tool.ID, "description", &tool.Description, whole)
			if tool.DescriptionSize > 0 && !isRepeated(c, tool.ID) {
				reset(&tool.DescriptionSize, selected)
			}
			change(tool.ID, "schema", &tool.Schema, whole)
			change(tool.ID, "members", &tool.Members, members)
			change(wire.ToolID{Namespace: tool.ID.Namespace}, "namespace", &tool.NamespaceMembers, members)
		}
	}
}

func isRepeated(c *play.Case, id wire.ToolID) bool {
	return len(slices.DeleteFunc(c.Declared(), func(tool play.Tool) bool { return tool.ID != id })) > 1
}

// members removes members from a raw object.
func members(object string, selected func() bool) string {
	if object == "" {
		return ""
	}
	kept := rawjson.Map(gjson.Parse(object), func(_ string, value gjson.Result) string {
		if selected() {
			return ""
		}
		return value.Raw
	})
	return strings.TrimPrefix(kept, "{}")
}
