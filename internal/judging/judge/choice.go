package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// choiceCheck sees that the model is held to what the client asked.
type choiceCheck struct{ requestPair }

func (t choiceCheck) run() {
	asked, passed := t.clientRequest.Choice, t.upstreamRequest.Choice
	switch asked.Mode {
	case wire.ChoiceNamed:
		t.checkNamedChoice(asked.Tools[0].ID)
	case wire.ChoiceAllowed:
		t.checkAllowedTools()
	case wire.ChoiceRequired:
		if !passed.Forces() && len(t.declared.Entries) > 0 {
			t.reportWeakened(wire.ToolID{}, asked.Raw)
		}
	case wire.ChoiceNone:
		if passed.Mode != wire.ChoiceNone && len(t.aliases.of) > 0 {
			t.reportWeakened(wire.ToolID{}, asked.Raw)
		}
	case wire.ChoiceAuto, "":
		t.checkFreeChoice()
	}
}

// checkFreeChoice sees that the model may both call a tool and answer. A
// translator may force a call if it adds a tool of its own to answer with.
func (t choiceCheck) checkFreeChoice() {
	passed := t.upstreamRequest.Choice
	mayAnswer := !passed.Forces() || slices.ContainsFunc(t.allowedNames(), func(name wire.ToolID) bool { return t.aliases.owner(name) == nil })
	if len(t.aliases.of) > 0 && (passed.Mode == wire.ChoiceNone || !mayAnswer) {
		t.reportUpstream(choiceImposed, Finding{
			At: theChoice, Expected: `"auto", or no tool_choice`, Actual: quote(passed.Raw),
			Message: "the client left it to the model whether to call a tool, and the upstream got the choice " + passed.Raw,
		})
	}
}

// allowedNames are the names that the upstream's choice leaves to the model.
func (t *attempt) allowedNames() []wire.ToolID {
	names := lists.Map(t.upstreamRequest.Choice.Tools, func(chosen wire.Chosen) wire.ToolID { return chosen.ID })
	if names == nil {
		for name := range t.aliases.owners {
			names = append(names, name)
		}
	}
	return names
}

// forcedName is the one name that the model must call. Offering one tool and
// requiring a call is as good as naming it.
func (t *attempt) forcedName() (wire.ToolID, bool) {
	if names := t.allowedNames(); t.upstreamRequest.Choice.Forces() && len(names) == 1 {
		return t.upstreamName(names[0]), true
	}
	return wire.ToolID{}, false
}

func (t choiceCheck) checkNamedChoice(id wire.ToolID) {
	resolved := t.resolve(id)
	name, forced := t.forcedName()
	owner := t.aliases.owner(name)
	expected := t.allowedLines(resolved)
	if resolved.exact != nil {
		expected = t.line(id)
	}
	switch {
	case !forced:
		if t.upstreamRequest.Choice.Mode != wire.ChoiceInvalid || !t.violates(provider.ChoiceShape) {
			t.reportWeakened(id, expected)
		}
	case t.aliases.owns(resolved.exact, name) || resolved.allows(owner):
	case owner != nil:
		f := Finding{At: theChoice, Tool: owner.ID, Expected: expected, Actual: t.line(owner.ID)}
		f.Message = fmt.Sprintf("a choice of %s forces %s, which is %s", t.name(id), spell(name), t.name(owner.ID))
		if resolved.claimed || name != id.Canonical() {
			t.reportUpstream(choiceWrongTool, f)
		}
	case t.aliases.Of(id) != nil && !t.violates(provider.ChoiceUndeclared) && (!t.keepsNamespaces || name.Name != id.Name):
		t.reportWeakened(id, expected)
	}
}

func (t choiceCheck) reportWeakened(tool wire.ToolID, expected string) {
	actual := quote(cmp.Or(t.upstreamRequest.Choice.Raw, "no tool_choice"))
	t.reportUpstream(choiceWeakened, Finding{
		At: theChoice, Tool: tool, Expected: expected, Actual: actual,
		Message: fmt.Sprintf("the client sent the choice %s, and the upstream got %s", t.clientRequest.Choice.Raw, actual),
	})
}

func (t choiceCheck) checkAllowedTools() {
	if t.choiceUnresolved() || t.violates(provider.ChoiceShape) {
		return
	}
	asked := lists.Map(t.clientRequest.Choice.Tools, func(chosen wire.Chosen) *client.Entry { return t.declared.Exact(chosen.ID) })
	passed := lists.Map(t.allowedNames(), func(name wire.ToolID) *client.Entry { return t.aliases.owner(t.upstreamName(name)) })
	expected, actual := t.allowedText(t.clientRequest.Choice.Forces(), asked), t.allowedText(t.upstreamRequest.Choice.Forces(), passed)
	if expected != actual {
		t.reportUpstream(allowedToolsChanged, Finding{
			At: theChoice, Expected: expected, Actual: actual,
			Message: "the allowed tools, or their mode, are not those of the client's allowed_tools",
		})
	}
}

// allowedText words a set of allowed tools and its mode, in a form that can be compared.
func (t choiceCheck) allowedText(required bool, entries []*client.Entry) string {
	var lines []string
	for _, entry := range entries {
		if entry != nil {
			lines = append(lines, t.line(entry.ID))
		}
	}
	slices.Sort(lines)
	mode := "may call"
	if required {
		mode = "must call"
	}
	return mode + "\n" + strings.Join(slices.Compact(lines), "\n")
}

// choiceUnresolved reports whether the choice names something that is not, exactly, a declared tool.
func (t *declarations) choiceUnresolved() bool {
	return slices.ContainsFunc(t.clientRequest.Choice.Tools, func(c wire.Chosen) bool {
		entry := t.declared.Exact(c.ID)
		return c.Kind.Callable() && (entry == nil || t.mergeTarget(entry) != nil)
	})
}

func (t *declarations) choiceNamespaced() bool {
	return slices.ContainsFunc(t.clientRequest.Choice.Tools, func(c wire.Chosen) bool { return c.ID.Namespace != "" })
}
