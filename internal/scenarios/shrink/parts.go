package shrink

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// without takes elements from a list.
func without[T any](list []T, take func() bool) []T {
	return slices.DeleteFunc(list, func(T) bool { return take() })
}

// reset takes a value back to its default.
func reset[T comparable](value *T, take func() bool) {
	var zero T
	if *value != zero && take() {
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

func items(c *play.Case, take func() bool) { c.History = without(c.History, take) }

// identities takes a tool wherever it is declared. A raw entry is a part of its own.
func identities(c *play.Case, take func() bool) {
	taken := map[wire.ToolID]bool{}
	for _, list := range toolLists(c) {
		*list = slices.DeleteFunc(*list, func(tool play.Tool) bool {
			id := tool.ID.Canonical()
			if _, asked := taken[id]; !asked || tool.Raw != "" {
				taken[id] = take()
			}
			return taken[id]
		})
	}
}

func calls(c *play.Case, take func() bool) { keepCalls(c, func(play.Call) bool { return !take() }) }

// declarations takes single declarations, and then moves those of an item to the top-level list.
func declarations(c *play.Case, take func() bool) {
	for _, list := range toolLists(c) {
		*list = without(*list, take)
	}
	c.History = slices.DeleteFunc(c.History, func(item play.Item) bool {
		// Beside a top-level declaration of their namespace they would be a new repeat.
		if len(item.Tools) == 0 || slices.ContainsFunc(item.Tools, func(tool play.Tool) bool {
			return slices.ContainsFunc(c.Tools, func(top play.Tool) bool {
				return top.ID == tool.ID || top.ID.Namespace != "" && top.ID.Namespace == tool.ID.Namespace
			})
		}) || !take() {
			return false
		}
		c.Tools = append(c.Tools, item.Tools...)
		return true
	})
}

// traits takes back whatever differs from the plainest case.
func traits(c *play.Case, take func() bool) {
	if c.Choice.Mode != "" && take() {
		c.Choice = play.Choice{}
	}
	if len(c.Choice.Tools) > 1 {
		c.Choice.Tools = append(c.Choice.Tools[:1], without(c.Choice.Tools[1:], take)...)
	}
	reset(&c.Request, take)
	reset(&c.Dialect, take)
	reset(&c.Zstd, take)
	c.Members = members(c.Members, take)
	answer := &c.Answer
	answer.Shapes = without(answer.Shapes, take)
	reset(&answer.Speaks, take)
	reset(&answer.Text, take)
	reset(&answer.Reasons, take)
	reset(&answer.Fails, take)
	reset(&answer.Pauses, take)
	callTraits(answer.Calls, take)
	for i := range c.History {
		item := &c.History[i]
		if item.Kind != play.RawItem {
			reset(&item.Text, take)
		}
		reset(&item.Parts, take)
		reset(&item.Size, take)
		reset(&item.ImageSize, take)
		reset(&item.Between, take)
		reset(&item.NoID, take)
		callTraits(item.Calls, take)
	}
	toolTraits(c, take)
}

func callTraits(calls []play.Call, take func() bool) {
	for i := range calls {
		reset(&calls[i].Payload, take)
		reset(&calls[i].Size, take)
		reset(&calls[i].IDLength, take)
		reset(&calls[i].Result, take)
		reset(&calls[i].Output, take)
		reset(&calls[i].OutputSize, take)
		reset(&calls[i].ReusesID, take)
	}
}

// toolTraits changes equal values alike, so that it makes no conflict between
// repeats and splits no namespace in two.
func toolTraits(c *play.Case, take func() bool) {
	type trait struct {
		owner       wire.ToolID
		name, value string
	}
	changed := map[trait]string{}
	change := func(owner wire.ToolID, name string, value *string, simplify func(string, func() bool) string) {
		key := trait{owner, name, *value}
		if _, asked := changed[key]; !asked {
			changed[key] = simplify(*value, take)
		}
		*value = changed[key]
	}
	whole := func(value string, take func() bool) string {
		reset(&value, take)
		return value
	}
	for _, list := range toolLists(c) {
		for i := range *list {
			tool := &(*list)[i]
			change(tool.ID, "description", &tool.Description, whole)
			if tool.DescriptionSize > 0 && !isRepeated(c, tool.ID) {
				reset(&tool.DescriptionSize, take)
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

// members takes members from a raw object.
func members(object string, take func() bool) string {
	if object == "" {
		return ""
	}
	kept := rawjson.Map(gjson.Parse(object), func(_ string, value gjson.Result) string {
		if take() {
			return ""
		}
		return value.Raw
	})
	return strings.TrimPrefix(kept, "{}")
}
