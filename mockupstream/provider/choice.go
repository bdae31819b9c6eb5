package provider

import (
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

const choiceKey = "tool_choice"

// chosenPath is the JSON path of the object that names the choice's i-th tool.
func (c *checker) chosenPath(i int) string {
	switch choice := &c.req.Choice; {
	case choice.Mode != wire.ChoiceAllowed:
		return choiceKey
	case choice.Dialect == wire.Chat:
		return choiceKey + ".allowed_tools.tools[" + strconv.Itoa(i) + "]"
	}
	return choiceKey + ".tools[" + strconv.Itoa(i) + "]"
}

func (c *checker) chosenNamePath(i int) string {
	if chosen := &c.req.Choice.Tools[i]; chosen.Wrapped {
		return c.chosenPath(i) + "." + string(chosen.Kind) + ".name"
	}
	return c.chosenPath(i) + ".name"
}

// namespaceMember is the path of a namespace member in a call or a choice, or is empty.
func namespaceMember(object string, kind wire.Kind) string {
	switch {
	case hasMember(object, "namespace"):
		return ".namespace"
	case kind == wire.KindFunction && hasMember(object, "function.namespace"):
		return ".function.namespace"
	case kind == wire.KindCustom && hasMember(object, "custom.namespace"):
		return ".custom.namespace"
	}
	return ""
}

// choiceShape takes from the rule's lists the hosted tools that a choice may name.
func (c *checker) choiceShape() {
	choice := &c.req.Choice
	refuse := func(expected string) { c.report(breach{path: choiceKey, expected: expected, actual: choice.Raw}) }
	switch {
	case choice.Mode == wire.ChoiceInvalid, choice.Mode == wire.ChoiceHosted && !c.rule.Permits(gjson.Get(choice.Raw, "type").Str):
		refuse(`"auto", "none", "required" or ` + c.form(wire.KindFunction))
	case choice.Mode == wire.ChoiceAllowed && choice.Dialect != c.req.API:
		refuse("allowed_tools in the shape of this endpoint")
	case choice.Mode == wire.ChoiceAllowed && choice.Inner != wire.ChoiceAuto && choice.Inner != wire.ChoiceRequired:
		refuse(`allowed_tools with the mode "auto" or "required"`)
	default:
		for i := range choice.Tools {
			c.chosenShape(i)
		}
	}
}

func (c *checker) chosenShape(i int) {
	chosen := &c.req.Choice.Tools[i]
	switch member := namespaceMember(chosen.Raw, chosen.Kind); {
	case !c.knows(chosen.Kind):
		c.report(breach{path: c.chosenPath(i), tool: chosen.ID, expected: c.form(wire.KindFunction), actual: chosen.Raw})
	case c.misshapen(&wire.Tool{ID: chosen.ID, Kind: chosen.Kind, Wrapped: chosen.Wrapped, Raw: chosen.Raw}) != "":
		c.report(breach{path: c.chosenPath(i), tool: chosen.ID, expected: c.form(chosen.Kind), actual: chosen.Raw})
	case member != "":
		c.report(breach{path: c.chosenPath(i) + member, tool: chosen.ID, expected: "no namespace in a tool choice", actual: chosen.Raw})
	}
}

func (c *checker) choiceNull() {
	if c.req.Choice.Raw == "null" {
		c.report(breach{path: choiceKey, expected: "a tool choice, or no such member", actual: "null"})
	}
}

// refusedMode reports whether there is a choice, of a mode that the rule's lists
// do not permit. A rule without lists permits none.
func (c *checker) refusedMode() bool {
	mode := string(c.req.Choice.Mode)
	return mode != "" && (c.rule.Allow == nil && c.rule.Deny == nil || !c.rule.Permits(mode))
}

func (c *checker) choiceWithoutTools() {
	if c.declaresNothing() && c.refusedMode() {
		c.report(breach{path: choiceKey, expected: "no tool choice without tools", actual: c.req.Choice.Raw + " and no tools"})
	}
}

func (c *checker) choiceUnsupported() {
	if mode := c.req.Choice.Mode; mode != wire.ChoiceInvalid && c.refusedMode() {
		word := string(mode)
		if mode == wire.ChoiceNamed {
			word = "specified"
		}
		c.report(breach{path: choiceKey, value: word, expected: c.rule.permitted("a choice"), actual: c.req.Choice.Raw})
	}
}

func (c *checker) choiceUndeclared() {
	if len(c.req.Choice.Tools) == 0 || c.declaresNothing() {
		return
	}
	scopes := map[wire.Kind]int{wire.KindFunction: 1, wire.KindCustom: 2}
	offered := c.emptySet()
	for _, tool := range c.tools {
		if tool.ID.Canonical().Namespace == "" {
			offered.add(scopes[tool.Kind], tool.ID.Name)
		}
	}
	for i, chosen := range c.req.Choice.Tools {
		// A namespace member is a fault of shape, and reported as one.
		if named(chosen.Kind) && chosen.ID.Namespace == "" && !offered.has(scopes[chosen.Kind], chosen.ID.Name) {
			c.report(breach{path: c.chosenNamePath(i), tool: chosen.ID, expected: "the name of a flat " + string(chosen.Kind) + " tool that the request offers", actual: strconv.Quote(chosen.ID.Name)})
		}
	}
}
