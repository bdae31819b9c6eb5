package provider

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// choiceShape takes from the rule's lists the hosted tools that a choice may name, and the word "any".
func (c *checker) choiceShape() {
	choice := &c.req.Choice
	refuse := func(expected string) { c.report(problem{at: theChoice, expected: expected, actual: choice.Raw}) }
	switch {
	case choice.Mode == wire.ChoiceInvalid, choice.Raw == `"any"` && !c.rule.Permits("any"),
		choice.Mode == wire.ChoiceHosted && !c.rule.Permits(gjson.Get(choice.Raw, "type").Str):
		refuse(`"auto", "none", "required" or ` + c.form(wire.KindFunction))
	case choice.Mode == wire.ChoiceAllowed && choice.Inner != "" && choice.Inner != wire.ChoiceAuto && choice.Inner != wire.ChoiceRequired:
		refuse(`allowed_tools with the mode "auto" or "required"`)
	}
	for i, chosen := range choice.Tools {
		if !c.knows(chosen.Kind) || chosen.Kind.Named() && chosen.ID.Name == "" {
			c.report(problem{at: choice.Ref(i), tool: chosen.ID, expected: c.form(wire.KindFunction), actual: chosen.Raw})
		}
	}
	c.reportProblems(wire.PartChosen)
}

var theChoice = wire.Ref{Part: wire.PartChoice}

func (c *checker) choiceNull() {
	if c.req.Choice.Raw == "null" {
		c.report(problem{at: theChoice, expected: "a tool choice, or no such member", actual: "null"})
	}
}

// refusedMode reports whether there is a choice, of a mode that the rule's lists
// do not permit. A rule without lists permits none.
func (c *checker) refusedMode() bool {
	return c.rule.refusesMode(c.req.Choice.Mode)
}

func (r *Rule) refusesMode(mode wire.ChoiceMode) bool {
	return mode != "" && (r.Allow == nil && r.Deny == nil || !r.Permits(string(mode)))
}

// Supports reports whether the provider takes a choice of that mode.
func (p *Profile) Supports(api wire.API, mode wire.ChoiceMode) bool {
	return !slices.ContainsFunc(p.Rules, func(rule Rule) bool { return rule.covers(ChoiceUnsupported, api) && rule.refusesMode(mode) })
}

func (c *checker) choiceWithoutTools() {
	if c.declaresNothing() && c.refusedMode() {
		c.report(problem{at: theChoice, expected: "no tool choice without tools", actual: c.req.Choice.Raw + " and no tools"})
	}
}

func (c *checker) choiceUnsupported() {
	if mode := c.req.Choice.Mode; mode != wire.ChoiceInvalid && c.refusedMode() {
		word := string(mode)
		if mode == wire.ChoiceNamed {
			word = "specified"
		}
		c.report(problem{at: theChoice, value: word, expected: c.rule.permitted("a choice"), actual: c.req.Choice.Raw})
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
		if chosen.Kind.Named() && chosen.ID.Name != "" && chosen.ID.Namespace == "" && !offered.has(scopes[chosen.Kind], chosen.ID.Name) {
			c.report(problem{at: c.req.Choice.Ref(i).With(wire.DetailName), tool: chosen.ID, expected: "the name of a flat " + string(chosen.Kind) + " tool that the request offers", actual: strconv.Quote(chosen.ID.Name)})
		}
	}
}
