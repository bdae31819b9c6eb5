package faulty

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// namesake returns the first other tool with the local name of id.
func namesake(r *wire.Request, id wire.ToolID) *wire.Tool {
	i := slices.IndexFunc(r.Tools, func(tool wire.Tool) bool { return tool.ID.Name == id.Name && tool.ID.Canonical() != id.Canonical() })
	if i < 0 {
		return nil
	}
	return &r.Tools[i]
}

func replaysJoinedName(r *wire.Request) bool {
	return slices.ContainsFunc(r.Calls, func(call wire.Call) bool {
		return slices.ContainsFunc(r.Tools, func(tool wire.Tool) bool {
			return tool.ID.Namespace != "" && call.Tool == wire.ToolID{Name: tool.ID.Joined()}
		})
	})
}

// namesakes are faults that take one tool or spelling for another of the same name.
func namesakes() []Translator {
	return slices.Concat(namingFaults("hazard-1", []Translator{{
		Name: "yields-to-history", Rule: "history-misnamed", Summary: "renames a tool whose joined name is in the history, but not its own calls",
		change: when(replaysJoinedName, together(
			named(scheme{spell: func(id wire.ToolID) string { return hashSuffix(head(id), id, 0) }}), replayedAs(wire.KindFunction, tail))),
	}, {
		Name: "custom-history-by-local-name", Rule: "history-wrong-tool", Summary: "looks a replayed custom call up by its local name",
		change: func(t *translation) {
			onInputItems(wire.ItemCustomCall, func(call gjson.Result) string {
				if other := namesake(t.asked, identity(call)); other != nil {
					return identify(other.ID)(call)
				}
				return call.Raw
			})(t)
		},
	}, {
		Name: "custom-history-top-level-only", Rule: "history-misnamed", Summary: "finds a replayed custom call's namespace in the top-level list only",
		change: when(has(`input.#(tools)`), replayedAs(wire.KindCustom, func(id wire.ToolID) string { return tail(wire.ToolID{Name: id.Name}) })),
	}, {
		Name: "namesake-blocks-choice", Rule: "refused", Summary: "refuses the choice of a flat tool when a child has its name",
		change: when(func(r *wire.Request) bool {
			return r.Choice.Mode == wire.ChoiceNamed && namesake(r, r.Choice.Tools[0].ID) != nil
		}, refusing("ambiguous tool_choice")),
	}}), namingFaults("hazard-5", []Translator{{
		Name: "forgets-merged-owner", Rule: "history-guessed", Summary: "merges a child into a flat tool, and then takes its local name for another's alone",
		change: mergingJoinedAlike,
	}}), namingFaults("round-trip", []Translator{{
		Name: "kind-by-local-name", Rule: "kind-changed", Summary: "returns a call as a custom one when a custom tool has its local name",
		change: onCalls(func(t *translation, call gjson.Result) string {
			if other := namesake(t.asked, identity(call)); other != nil && other.Kind == wire.KindCustom && call.Get("arguments").Exists() {
				return steps(put("type", wire.ItemCustomCall), put("input", call.Get("arguments").Str))(call)
			}
			return call.Raw
		}),
	}}), madeFor("lite", codex, []Translator{{
		Name: "joins-default-namespace", Rule: "history-misnamed", Summary: "offers a tool in functions by its own name, and replays it as functions__name",
		change: onRequest(each("input", only(`namespace=="`+wire.DefaultNamespace+`"`, func(call gjson.Result) string {
			return identify(wire.ToolID{Name: identity(call).Joined()})(call)
		}))),
	}}))
}
