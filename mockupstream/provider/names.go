package provider

import (
	"fmt"
	"strconv"

	"github.com/toolcert/toolcert/wire"
)

// eachName applies test to every name in the tools and, unless the rule is in them alone, in the history and the choice.
// A name is a child's if it has a namespace, or if it leaves out the default one.
func (c *checker) eachName(test func(id wire.ToolID, child bool) (problem, bool)) {
	check := func(id wire.ToolID, child bool, index int, at wire.Ref) {
		if b, broken := test(id, child); broken {
			b.at, b.tool, b.item = at.With(wire.DetailName), id, index
			c.report(b)
		}
	}
	defaults := c.emptySet()
	for _, tool := range c.tools {
		if tool.Kind.Named() {
			check(tool.ID, tool.ID.Namespace != "", tool.At.Index, tool.Ref())
		}
		if tool.ID.Namespace == wire.DefaultNamespace {
			defaults.add(0, tool.ID.Name)
		}
	}
	if c.rule.In == "tools" {
		return
	}
	isChild := func(id wire.ToolID) bool { return id.Namespace != "" || defaults.has(0, id.Name) }
	for i := range c.req.Calls {
		if call := &c.req.Calls[i]; call.Kind.Named() && (call.Tool.Namespace == "" || !c.profile.IgnoresNamespaces) {
			check(call.Tool, isChild(call.Tool), call.Item, call.Ref())
		}
	}
	for i, chosen := range c.req.Choice.Tools {
		if chosen.Kind.Named() && chosen.ID.Name != "" { // else it is a fault of shape
			check(chosen.ID, isChild(chosen.ID), i, c.req.Choice.Ref(i))
		}
	}
}

func (c *checker) nameLength() {
	c.eachName(func(id wire.ToolID, child bool) (problem, bool) {
		name, limit := id.Name, c.rule.Limit
		if child {
			limit = max(limit, c.rule.ChildLimit)
		}
		if c.rule.Joined {
			name = id.Canonical().Joined()
		}
		switch {
		case id.Name == "":
			return problem{unworded: true, expected: "at least 1 byte", actual: "an empty name"}, true
		case len(name) > limit:
			return problem{count: len(name), limit: limit, expected: fmt.Sprintf("at most %d bytes", limit), actual: fmt.Sprintf("%d bytes: %s", len(name), name)}, true
		}
		return problem{}, false
	})
}

func (c *checker) namePattern() {
	c.eachName(func(id wire.ToolID, _ bool) (problem, bool) {
		if c.rule.Characters.Holds(id.Name) {
			return problem{}, false
		}
		return problem{expected: "only the characters " + c.rule.Characters.String(), actual: strconv.Quote(id.Name)}, true
	})
}

func (c *checker) nameStart() {
	c.eachName(func(id wire.ToolID, child bool) (problem, bool) {
		if child || id.Name == "" || c.rule.Characters.Holds(id.Name[:1]) {
			return problem{}, false
		}
		return problem{expected: "a name that starts with one of " + c.rule.Characters.String(), actual: strconv.Quote(id.Name)}, true
	})
}
