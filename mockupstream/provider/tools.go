package provider

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

// Offered returns the tools that the model would really get. It leaves out
// entries of a type or shape that the endpoint does not have, and the children
// of namespaces that are refused, ignored or malformed. A tool whose only fault
// is its name, its schema or being a duplicate stays.
func (p *Profile) Offered(req *wire.Request) []wire.Tool {
	tools := p.checker(req).tools
	return lists.Map(tools, func(tool *wire.Tool) wire.Tool { return *tool })
}

func (p *Profile) checker(req *wire.Request) *checker {
	c := &checker{profile: p, req: req, tools: make([]*wire.Tool, 0, len(req.Tools))}
	for i := range p.Rules {
		if p.Rules[i].covers(ToolType, req.API) {
			c.typeRules = append(c.typeRules, &p.Rules[i])
		}
	}
	offer := func(tools []wire.Tool) {
		for i := range tools {
			if c.knows(tools[i].Kind) && tools[i].Malformed == "" {
				c.tools = append(c.tools, &tools[i])
			}
		}
	}
	next := 0
	for i := range req.Namespaces {
		ns := &req.Namespaces[i]
		offer(req.Tools[next:ns.First])
		next = ns.End
		if ns.Malformed == "" && c.readsNamespaces() {
			c.namespaces = append(c.namespaces, ns)
			offer(req.Children(ns))
		}
	}
	offer(req.Tools[next:])
	return c
}

// knows reports whether the endpoint has this type of tool.
func (c *checker) knows(kind wire.Kind) bool {
	return !slices.ContainsFunc(c.typeRules, func(rule *Rule) bool { return !rule.Permits(string(kind)) })
}

func (c *checker) readsNamespaces() bool {
	return !c.profile.IgnoresNamespaces && c.knows(wire.KindNamespace)
}

// form is how the endpoint spells a tool or a choice of this kind.
func (c *checker) form(kind wire.Kind) string { return fmt.Sprintf(c.traits.ToolForm, kind) }

func (c *checker) toolType() {
	check := func(at wire.Ref, id wire.ToolID) {
		kind := string(at.Kind)
		if !c.rule.Permits(kind) && (at.Kind != wire.KindNamespace || !c.profile.IgnoresNamespaces) {
			c.report(problem{at: at.Member("type"), tool: id, value: kind, expected: c.rule.permitted("a tool type"), actual: "the type " + strconv.Quote(kind)})
		}
	}
	for i := range c.req.Tools {
		if tool := &c.req.Tools[i]; tool.At.Child == wire.None {
			check(tool.Ref(), tool.ID)
		}
	}
	for _, ns := range c.req.Namespaces {
		check(ns.Ref(), wire.ToolID{Namespace: ns.Name})
	}
}

// permitted words the rule's lists for a violation's Expected.
func (r *Rule) permitted(what string) string {
	const mostListed = 4 // more do not fit on a line
	switch {
	case r.Allow == nil:
		return what + " other than " + strings.Join(r.Deny, " or ")
	case len(r.Allow) > mostListed:
		return what + " that the endpoint has"
	}
	return strings.Join(r.Allow, " or ")
}

func (c *checker) toolShape() {
	if list := c.req.Field("tools"); list.Type != gjson.Null && !list.IsArray() {
		c.report(problem{at: theTools, expected: "a list", actual: list.Raw})
	}
	for i := range c.req.Tools {
		if tool := &c.req.Tools[i]; tool.Malformed != "" && tool.At.Child == wire.None {
			c.report(problem{at: tool.Ref(), tool: tool.ID, expected: c.form(tool.Kind), actual: tool.Malformed})
		}
	}
	for _, ns := range c.req.Namespaces {
		if ns.Malformed != "" && c.readsNamespaces() {
			c.report(problem{at: ns.Ref(), tool: wire.ToolID{Namespace: ns.Name}, expected: "a namespace with a name and a list of function or custom tools", actual: "a malformed one: " + ns.Malformed})
		}
	}
}

var theTools = wire.Ref{Part: wire.PartTools}

func (c *checker) toolField() {
	for _, tool := range c.tools {
		if !c.rule.Permits(string(tool.Kind)) && hasMember(tool.Raw, c.rule.Field) {
			c.report(problem{at: tool.Ref().Member(c.rule.Field), tool: tool.ID, expected: "this member only on " + c.rule.permitted("a tool type"), actual: "it on " + string(tool.Kind)})
		}
	}
}

// hasMember reports whether an object has a member that is not null.
func hasMember(object, path string) bool { return gjson.Get(object, path).Type != gjson.Null }

func (c *checker) duplicateNamespace() {
	seen := c.emptySet()
	for _, ns := range c.namespaces {
		if !seen.add(0, ns.Name) {
			c.report(problem{at: ns.Ref(), tool: wire.ToolID{Namespace: ns.Name}, expected: "each namespace once", actual: "a repeat of " + ns.Name})
		}
	}
}

func (c *checker) duplicateTool() {
	seen := c.emptySet()
	// Each occurrence of a namespace is a scope: that it repeats is a violation of its own.
	occurrence, current := 0, wire.Place{Index: wire.None}
	for _, tool := range c.tools {
		scope := 0
		if tool.At.Child != wire.None {
			if tool.At.Item != current.Item || tool.At.Index != current.Index {
				occurrence, current = occurrence+1, tool.At
			}
			scope = occurrence
		}
		if tool.Kind.Named() && !seen.add(scope, tool.ID.Name) {
			c.report(problem{at: tool.Ref().With(wire.DetailName), tool: tool.ID, expected: "each tool name once", actual: "a repeat of " + tool.ID.Name})
		}
	}
}

func (c *checker) reservedNamespace() {
	for _, ns := range c.namespaces {
		if !c.rule.Permits(ns.Name) {
			c.report(problem{at: ns.Ref().Member("name"), tool: wire.ToolID{Namespace: ns.Name}, value: c.req.Children(ns)[0].ID.Name, expected: c.rule.permitted("a namespace"), actual: ns.Name})
		}
	}
}

// The provider offers its hosted tool to the model under the very name that Codex gives its own.
func (c *checker) hostedConflict() {
	const hosted, namespace = "image_generation", "image_gen"
	if !slices.ContainsFunc(c.namespaces, func(ns *wire.Namespace) bool { return ns.Name == namespace }) {
		return
	}
	for _, tool := range c.tools {
		if tool.Kind == hosted {
			c.report(problem{at: tool.Ref(), expected: "no " + hosted + " beside the namespace " + namespace, actual: "both"})
		}
	}
}

func (c *checker) namespaceDescription() {
	for _, ns := range c.namespaces {
		if ns.Description.Str == "" {
			c.report(problem{at: ns.Ref().Member("description"), tool: wire.ToolID{Namespace: ns.Name}, expected: "a description", actual: "none, or an empty one"})
		}
	}
}

func (c *checker) customUnsupported() {
	for _, tool := range c.tools {
		if tool.Kind == wire.KindCustom && !c.rule.Permits(tool.ID.Name) {
			c.report(problem{at: tool.Ref(), tool: tool.ID, expected: "no custom tool but " + c.rule.permitted("one"), actual: "the custom tool " + tool.ID.Name})
		}
	}
}

func (c *checker) toolCount() { c.atMost(len(c.tools), "tools", theTools) }

func (c *checker) atMost(count int, things string, at wire.Ref) {
	if limit := c.rule.Limit; count > limit {
		c.report(problem{at: at, count: count, limit: limit, expected: fmt.Sprintf("at most %d %s", limit, things), actual: fmt.Sprintf("%d %s", count, things)})
	}
}

func (c *checker) declaresNothing() bool { return len(c.req.Tools)+len(c.req.Namespaces) == 0 }

func (c *checker) emptyTools() {
	if c.declaresNothing() && c.req.Field("tools").IsArray() {
		c.report(problem{at: theTools, expected: "at least one tool, or no list", actual: "an empty list"})
	}
}

func (c *checker) parallelWithoutTools() {
	if c.declaresNothing() && c.req.Field("parallel_tool_calls").Type != gjson.Null {
		c.report(problem{at: wire.MemberRef("parallel_tool_calls"), expected: "no parallel_tool_calls without tools", actual: "parallel_tool_calls and no tools"})
	}
}

func (c *checker) deferredWithoutSearch() {
	if slices.ContainsFunc(c.tools, func(tool *wire.Tool) bool { return tool.Kind == wire.KindSearch }) {
		return
	}
	for _, tool := range c.tools {
		// What an earlier search found keeps its flag in the history.
		if tool.Deferred && tool.At.Item == wire.None {
			c.report(problem{at: tool.Ref().Member("defer_loading"), tool: tool.ID, expected: "a tool_search tool beside deferred tools", actual: "none"})
		}
	}
}
