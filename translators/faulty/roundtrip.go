package faulty

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// unrestored gives a returned call its alias back.
func unrestored(t *translation, call gjson.Result) string {
	return identify(wire.ToolID{Name: t.names.Upstream(identity(call).Canonical())})(call)
}

// asFunction turns a returned custom call into the function call that stood for it.
func asFunction(call gjson.Result) string {
	return steps(put("type", wire.ItemFunctionCall), put("arguments", `{"input":`+call.Get("input").Raw+`}`), drop("input"))(call)
}

// onArguments edits the arguments of returned calls, which then come without deltas.
func onArguments(e func(t *translation, call gjson.Result, arguments string) string) change {
	return together(withoutDeltas, onCalls(func(t *translation, call gjson.Result) string {
		return only(`arguments%"{*"`, text("arguments", func(arguments string) string { return e(t, call, arguments) }))(call)
	}))
}

var withoutDeltas = together(onEvents("_arguments.delta", remove), onEvents("_arguments.done", remove))

func onFunctions(e edit) change { return upstreamEdit(each("tools", at("function", e))) }

func roundTrip() []Translator {
	return slices.Concat(namingFaults("round-trip", []Translator{{
		Name: "no-restore", Rule: "name-not-restored", Summary: "returns calls under their aliases",
		change: onCalls(unrestored),
	}, {
		Name: "flat-no-restore", Rule: "name-not-restored", Style: flat, Summary: "flattens on Responses, and returns calls under their aliases",
		change: onCalls(unrestored),
	}, {
		Name: "restores-only-streams", Rule: "name-not-restored", Summary: "forgets to restore names in unstreamed replies",
		change: when(unstreamed, onCalls(unrestored)),
	}, {
		Name: "restores-all-but-done", Rule: "name-not-restored", Style: flat, Summary: "restores names everywhere but in output_item.done",
		change: func(t *translation) {
			onEvents(responses.EventItemDone, at("item", only("name", t.bind(unrestored))))(t)
		},
	}, {
		Name: "restores-only-functions", Rule: "name-not-restored", Style: flat, Summary: "returns custom calls under their aliases",
		change: func(t *translation) { onItems(ofType(wire.ItemCustomCall, t.bind(unrestored)))(t) },
	}, {
		Name: "restores-bare-name", Rule: "name-not-restored", Summary: "returns a call's local name without its namespace",
		change: onCalls(always(drop("namespace"))),
	}, {
		Name: "strips-returned-namespace", Rule: "name-not-restored", Style: keeping, Summary: "keeps namespaces on the way up, and strips them from returned calls",
		change: onCalls(always(drop("namespace"))),
	}, {
		Name: "restores-first-namespace", Rule: "wrong-dispatch", Summary: "looks a returned call's namespace up by its local name",
		change: named(scheme{spell: tail, restore: func(t *table, name string) []wire.ToolID {
			return t.matching(func(id wire.ToolID) bool { return t.taken(name) && id.Name == t.owners[name][0].Name })
		}}),
	}, {
		Name: "trims-namespace", Rule: "name-not-restored", Summary: "returns a namespace without its closing underscores",
		change: onCalls(always(text("namespace", func(name string) string { return strings.TrimSuffix(name, "__") }))),
	}, {
		Name: "drops-namespaces", Rule: "tool-lost", Summary: "offers flat tools only",
		change: onRequest(eachNamespace(remove)),
	}, {
		Name: "first-child-only", Rule: "tool-lost", Summary: "offers one tool for each namespace",
		change: onRequest(eachNamespace(at("tools", func(tools gjson.Result) string { return "[" + tools.Get("0").Raw + "]" }))),
	}, {
		Name: "drops-additional-tools", Rule: "tool-lost", Summary: "reads only the top-level list when there is one",
		change: when(has("tools"), onInputItems(wire.ItemAdditionalTools, remove)),
	}, {
		Name: "forwards-namespace-type", Rule: "tool-type", Summary: "sends namespaces on to Chat Completions as they are",
		change: together(onRequest(each("tools", ofType("namespace", remove))), onUpstream(func(t *translation, body gjson.Result) string {
			for _, namespace := range t.asked.Field("tools").Get(`#(type=="namespace")#`).Array() {
				body = gjson.Parse(putRaw("tools.-1", namespace.Raw)(body))
			}
			return body.Raw
		})),
	}}), madeFor("round-trip", core, []Translator{{
		Name: "drops-custom-tools", Rule: "tool-lost", Summary: "offers functions only",
		change: onRequest(everyTool(ofType("custom", remove))),
	}, {
		Name: "custom-as-function", Rule: "kind-changed", Summary: "returns a custom tool's call as a function call",
		change: onItems(ofType(wire.ItemCustomCall, asFunction)),
	}, {
		Name: "unwrapped-tools", Rule: "tool-shape", Summary: "sends functions to Chat Completions in the Responses shape",
		change: upstreamEdit(each("tools", func(tool gjson.Result) string { return put("type", "function")(tool.Get("function")) })),
	}, {
		Name: "last-sentence-only", Rule: "description-changed", Summary: "shortens descriptions to their last sentence",
		change: onFunctions(text("description", func(s string) string { return s[strings.LastIndex(s, ".")+1:] })),
	}, {
		Name: "drops-enums", Rule: "schema-changed", Summary: "leaves enum out of schemas",
		change: onFunctions(at("parameters", everywhere(drop("enum")))),
	}, {
		Name: "drops-nested-required", Rule: "schema-changed", Summary: "leaves required out of nested objects",
		change: onFunctions(at("parameters.properties", everywhere(drop("required")))),
	}, {
		Name: "new-call-ids", Rule: "call-id-changed", Summary: "returns calls under ids of its own",
		change: onCalls(always(text("call_id", func(id string) string { return "call_" + first(digest(id), 24) }))),
	}, {
		Name: "lowers-call-ids", Rule: "call-id-changed", Summary: "returns call ids in lower case",
		change: onCalls(always(text("call_id", strings.ToLower))),
	}, {
		Name: "prefixes-call-ids", Rule: "call-id-changed", Summary: "puts call_ in front of a call id that lacks it",
		change: onCalls(always(text("call_id", func(id string) string { return "call_" + strings.TrimPrefix(id, "call_") }))),
	}, {
		Name: "schema-by-local-name", Rule: "schema-changed", Summary: "gives children of one name each other's schema",
		change: func(t *translation) {
			onRequest(eachTool(func(id wire.ToolID, tool gjson.Result) string {
				if other := namesake(t.asked, id); other != nil && other.Schema != "" {
					return at("parameters", func(gjson.Result) string { return other.Schema })(tool)
				}
				return tool.Raw
			}))(t)
		},
	}, {
		Name: "reencodes-arguments", Rule: "arguments-changed", Summary: "parses arguments and writes them again",
		change: onArguments(func(_ *translation, _ gjson.Result, arguments string) string { return wire.Canonical(arguments) }),
	}, {
		Name: "replaces-alias-in-text", Rule: "arguments-changed", Style: flat, Summary: "restores names by replacing text, also inside arguments",
		change: onArguments(func(t *translation, call gjson.Result, arguments string) string {
			return strings.ReplaceAll(arguments, t.names.Upstream(identity(call).Canonical()), call.Get("name").Str)
		}),
	}, {
		Name: "cumulative-deltas", Rule: "deltas-differ", Summary: "sends all the arguments so far in each delta",
		change: func(t *translation) {
			var sum string
			onEvents("_arguments.delta", text("delta", func(delta string) string { sum += delta; return sum }))(t)
		},
	}, {
		Name: "call-id-as-id", Rule: "call-unreadable", Summary: "returns calls with an id and no call_id",
		change: onCalls(always(drop("call_id"))),
	}, {
		Name: "no-done-event", Rule: "call-lost", Summary: "streams calls without output_item.done",
		change: onEvents(responses.EventItemDone, only("item.call_id", remove)),
	}}))
}
