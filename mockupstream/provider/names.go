package provider

import (
	"fmt"
	"strconv"

	"github.com/toolcert/toolcert/wire"
)

// eachName applies test to every name in the tools, the history and the choice.
// A name is a child's if it has a namespace, or if it leaves out the default one.
func (c *checker) eachName(test func(id wire.ToolID, child bool) (breach, bool)) {
	check := func(id wire.ToolID, child bool, index int, path func() string) {
		if b, broken := test(id, child); broken {
			b.path, b.tool, b.item = path(), id, index
			c.report(b)
		}
	}
	defaults := c.emptySet()
	for _, tool := range c.tools {
		if named(tool.Kind) {
			check(tool.ID, tool.ID.Namespace != "", tool.At.Index, tool.NamePath)
		}
		if tool.ID.Namespace == wire.DefaultNamespace {
			defaults.add(0, tool.ID.Name)
		}
	}
	isChild := func(id wire.ToolID) bool {
		return c.req.API == wire.Responses && id.Namespace != "" || defaults.has(0, id.Name)
	}
	for i := range c.req.Calls {
		if call := &c.req.Calls[i]; named(call.Kind) && (call.Tool.Namespace == "" || !c.profile.IgnoresNamespaces) {
			check(call.Tool, isChild(call.Tool), call.Item, func() string { return c.req.CallNamePath(call) })
		}
	}
	for i, chosen := range c.req.Choice.Tools {
		if named(chosen.Kind) {
			check(chosen.ID, isChild(chosen.ID), i, func() string { return c.chosenNamePath(i) })
		}
	}
}

func (c *checker) nameLength() {
	c.eachName(func(id wire.ToolID, child bool) (breach, bool) {
		name, limit := id.Name, c.rule.Limit
		if child {
			limit = max(limit, c.rule.ChildLimit)
		}
		if c.rule.Joined {
			name = id.Canonical().Joined()
		}
		switch {
		case id.Name == "":
			return breach{limit: limit, expected: "at least 1 byte", actual: "an empty name"}, true
		case len(name) > limit:
			return breach{count: len(name), limit: limit, expected: fmt.Sprintf("at most %d bytes", limit), actual: fmt.Sprintf("%d bytes: %s", len(name), name)}, true
		}
		return breach{}, false
	})
}

func (c *checker) namePattern() {
	c.eachName(func(id wire.ToolID, _ bool) (breach, bool) {
		if c.rule.Characters.Holds(id.Name) {
			return breach{}, false
		}
		return breach{expected: "only the characters " + c.rule.Characters.String(), actual: strconv.Quote(id.Name)}, true
	})
}

func (c *checker) nameStart() {
	c.eachName(func(id wire.ToolID, child bool) (breach, bool) {
		if child || id.Name == "" || c.rule.Characters.Holds(id.Name[:1]) {
			return breach{}, false
		}
		return breach{expected: "a name that starts with one of " + c.rule.Characters.String(), actual: strconv.Quote(id.Name)}, true
	})
}
