package faulty

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

func uncut(id wire.ToolID) string { return trim(legal(id.Joined())) }

// cutOnly caps the names of some tools, and leaves the rest as long as they are.
func cutOnly(cuts func(*wire.Request, wire.ToolID) bool) change {
	return func(t *translation) {
		named(scheme{spell: func(id wire.ToolID) string {
			if cuts(t.asked, id) {
				return tail(id)
			}
			return uncut(id)
		}})(t)
	}
}

// declaredIn reports whether an input item of that type declares the tool.
func declaredIn(r *wire.Request, itemType string, id wire.ToolID) bool {
	return slices.ContainsFunc(r.Tools, func(tool wire.Tool) bool {
		return tool.ID.Canonical() == id && tool.At.Item != wire.None && r.Items[tool.At.Item].Type == itemType
	})
}

// replayedAs names the replayed calls of one kind without asking the table.
func replayedAs(kind wire.Kind, spell spelling) change {
	return onUpstream(func(t *translation, body gjson.Result) string {
		rename := func(idPath, namePath string) edit {
			return func(replay gjson.Result) string {
				i := slices.IndexFunc(t.asked.Calls, func(c wire.Call) bool { return c.Kind == kind && c.CallID == replay.Get(idPath).Str })
				if i < 0 {
					return replay.Raw
				}
				return text(namePath, func(string) string { return spell(t.asked.Calls[i].Tool.Canonical()) })(replay)
			}
		}
		return steps(eachChatCall(rename("id", "function.name")), each("input", rename("call_id", "name")))(body)
	})
}

func choosing(mode wire.ChoiceMode) func(*wire.Request) bool {
	return func(r *wire.Request) bool { return r.Choice.Mode == mode }
}

// chosenAs names the chosen tool without asking the table.
func chosenAs(spell spelling) change {
	return when(choosing(wire.ChoiceNamed), onUpstream(func(t *translation, body gjson.Result) string {
		return put("tool_choice.function.name", spell(t.asked.Choice.Tools[0].ID.Canonical()))(body)
	}))
}

func nameLength() []Translator {
	const rule = "name-length"
	return namingFaults("name-length", []Translator{{
		Name: "no-cap", Rule: rule, Summary: "joins namespace and name, however long that gets",
		change: named(scheme{spell: uncut}),
	}, {
		Name: "flat-no-cap", Rule: rule, Style: flat, Summary: "flattens on Responses, however long a name gets",
		change: named(scheme{spell: uncut}),
	}, {
		Name: "tail-cap-65", Rule: rule, Summary: "keeps a name's last 65 bytes",
		change: named(scheme{spell: func(id wire.ToolID) string { return trim(last(uncut(id), maxName+1)) }}),
	}, {
		Name: "head-cap-65", Rule: rule, Summary: "keeps a name's first 65 bytes",
		change: named(scheme{spell: func(id wire.ToolID) string { return first(uncut(id), maxName+1) }}),
	}, {
		Name: "two-limits", Rule: "name-not-restored", Summary: "cuts names past 62 bytes, and maps back only those past 64",
		change: named(scheme{
			spell: func(id wire.ToolID) string { return first(uncut(id), maxName-2) },
			restore: func(t *table, name string) []wire.ToolID {
				return slices.DeleteFunc(slices.Clone(t.owners[name]), func(id wire.ToolID) bool {
					return len(id.Joined()) > maxName-2 && len(id.Joined()) <= maxName
				})
			},
		}),
	}, {
		Name: "no-cap-on-flat-tools", Rule: rule, Summary: "caps only the names that it joins",
		change: cutOnly(func(_ *wire.Request, id wire.ToolID) bool { return id.Namespace != "" }),
	}, {
		Name: "caps-only-namespace", Rule: rule, Summary: "cuts into the namespace, and never into the child's name",
		change: named(scheme{spell: func(id wire.ToolID) string { return trim(last(uncut(id), max(maxName, len(id.Name)))) }}),
	}, {
		Name: "no-cap-in-additional-tools", Rule: rule, Summary: "does not cap the tools of an additional_tools item",
		change: cutOnly(func(r *wire.Request, id wire.ToolID) bool { return !declaredIn(r, wire.ItemAdditionalTools, id) }),
	}, {
		Name: "no-cap-in-search-outputs", Rule: rule, Summary: "does not cap the tools that a search found",
		change: cutOnly(func(r *wire.Request, id wire.ToolID) bool { return !declaredIn(r, wire.ItemSearchOutput, id) }),
	}, {
		Name: "no-cap-on-custom-tools", Rule: rule, Summary: "caps functions, and not custom tools",
		change: cutOnly(func(r *wire.Request, id wire.ToolID) bool {
			return !slices.ContainsFunc(r.Tools, func(tool wire.Tool) bool { return tool.ID == id && tool.Kind == wire.KindCustom })
		}),
	}, {
		Name: "no-cap-on-removed-tools", Rule: rule, Summary: "does not cap a replayed name that is no longer declared",
		change: cutOnly(func(r *wire.Request, id wire.ToolID) bool {
			return slices.ContainsFunc(r.Tools, func(tool wire.Tool) bool { return tool.ID.Canonical() == id })
		}),
	}, {
		Name: "no-cap-in-choice", Rule: rule, Summary: "does not cap the name in tool_choice",
		change: chosenAs(uncut),
	}})
}

func namesInPrompts() []Translator {
	return madeFor("name-length", hardened, []Translator{{
		Name: "lists-uncut-names", Rule: "prompt-misnames-tool", Summary: "lists the tools in a prompt by their names from before the cut",
		change: listing(func(t *translation) []string {
			return lists.Map(t.asked.Tools, func(tool wire.Tool) string { return tool.ID.Canonical().Joined() })
		}),
	}})
}
