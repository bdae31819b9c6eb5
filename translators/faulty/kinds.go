package faulty

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func toolKinds() []Translator { return slices.Concat(customTools(), lite(), toolSearch(), splitting()) }

// onInput edits the input of returned custom calls, which then come without deltas.
func onInput(e func(string) string) change {
	return together(onEvents("_input.delta", remove), onEvents("_input.done", remove), onItems(text("input", e)))
}

// unadapted leaves a request as it would be for any provider.
func unadapted(t *translation) { t.Profile = nil }

func customTools() []Translator {
	return madeFor("custom-tools", codex, []Translator{{
		Name: "patch-as-function", Rule: "kind-changed", Summary: "returns apply_patch as a function call",
		change: onItems(only(`name=="apply_patch"`, asFunction)),
	}, {
		Name: "unescapes-by-hand", Rule: "arguments-changed", Summary: "unwraps a custom tool's input by hand, and leaves tabs escaped",
		change: onInput(func(input string) string { return strings.ReplaceAll(input, "\t", `\t`) }),
	}, {
		Name: "unwraps-twice", Rule: "arguments-changed", Summary: "unwraps a custom tool's input for as long as it looks wrapped",
		change: onInput(func(input string) string { return cmp.Or(gjson.Parse(input).Map()["input"].Str, input) }),
	}, {
		Name: "trims-input", Rule: "arguments-changed", Summary: "trims the white space around a custom tool's input",
		change: onInput(strings.TrimSpace),
	}, {
		Name: "overlooks-default-namespace", Rule: "history-wrong-tool", Summary: "gives a bare call to a child of that name, and not to the tool in functions",
		change: when(has(`tools.#(name=="functions")`), func(t *translation) {
			onRequest(each("input", only("name", func(call gjson.Result) string {
				if other := namesake(t.asked, identity(call)); other != nil && identity(call).Namespace == "" {
					return identify(other.ID)(call)
				}
				return call.Raw
			})))(t)
		}),
	}, {
		Name: "keeps-custom-tools", Rule: "custom-unsupported", Style: flat, Profile: "deepseek", Level: core,
		Summary: "sends custom tools to a provider that takes only apply_patch",
		change: when(func(r *wire.Request) bool {
			return slices.ContainsFunc(r.Tools, func(tool wire.Tool) bool { return tool.Kind == wire.KindCustom })
		}, unadapted),
	}})
}

// afterFirst edits every value but the first that it is given.
func afterFirst(e edit) edit {
	seen := false
	return func(value gjson.Result) string {
		if seen {
			return e(value)
		}
		seen = true
		return value.Raw
	}
}

func lite() []Translator {
	return madeFor("lite", codex, []Translator{{
		Name: "tools-item-as-message", Rule: "tools-as-message", Summary: "also takes an additional_tools item for a message, as it has a role",
		change: onInputItems(wire.ItemAdditionalTools, func(item gjson.Result) string {
			return item.Raw + `,{"role":"developer","content":""}`
		}),
	}, {
		Name: "first-tools-item-only", Rule: "tool-lost", Summary: "reads only the first additional_tools item",
		change: func(t *translation) {
			onInputItems(wire.ItemAdditionalTools, afterFirst(remove))(t)
		},
	}, {
		Name: "drops-default-namespace", Rule: "tool-lost", Summary: "leaves out the functions namespace",
		change: onRequest(eachNamespace(only(`name=="functions"`, remove))),
	}})
}

func onSearchCalls(e edit) change { return onItems(ofType(wire.ItemSearchCall, e)) }

func toolSearch() []Translator {
	return madeFor("tool-search", codex, []Translator{{
		Name: "drops-tool-search", Rule: "search-lost", Summary: "leaves out tool_search, as it has no name",
		change: onRequest(each("tools", ofType("tool_search", remove))),
	}, {
		Name: "search-as-function", Rule: "kind-changed", Summary: "returns a search as a function call",
		change: onSearchCalls(steps(put("type", wire.ItemFunctionCall), put("name", "tool_search"), at("arguments", stringified))),
	}, {
		Name: "search-arguments-as-string", Rule: "arguments-changed", Style: flat, Summary: "returns a search's arguments as a string",
		change: onSearchCalls(at("arguments", stringified)),
	}, {
		Name: "search-without-execution", Rule: "call-unreadable", Summary: "does not say that the client runs a search",
		change: onSearchCalls(drop("execution")),
	}, {
		Name: "drops-found-tools", Rule: "tool-lost", Level: core, Summary: "does not offer what a search found",
		change: onInputItems(wire.ItemSearchOutput, each("tools", remove)),
	}, {
		Name: "drops-empty-search-result", Rule: "call-unanswered", Summary: "sends no result for a search that found nothing",
		change: upstreamEdit(each("messages", only(`content%"*:[]}"`, remove))),
	}, {
		Name: "deferred-stays-hidden", Rule: "tool-lost", Summary: "hides a tool that is declared as deferred, even once it is found",
		change: func(t *translation) {
			onRequest(eachTool(func(id wire.ToolID, tool gjson.Result) string {
				if slices.ContainsFunc(t.asked.Tools, func(d wire.Tool) bool { return d.ID == id && d.Deferred && d.At.Item == wire.None }) {
					return ""
				}
				return tool.Raw
			}))(t)
		},
	}, {
		Name: "keeps-defer-loading", Rule: "deferred-without-search", Style: flat, Profile: "openai", Level: core,
		Summary: "leaves defer_loading on the tools that it lifts from a search output",
		change: onUpstream(func(t *translation, body gjson.Result) string {
			return each("tools", func(tool gjson.Result) string {
				if id, _ := t.names.Client(tool.Get("name").Str); declaredIn(t.asked, wire.ItemSearchOutput, id) {
					return put("defer_loading", true)(tool)
				}
				return tool.Raw
			})(body)
		}),
	}})
}

func stringified(value gjson.Result) string { return wire.Encode(value.Raw) }

// splittingCalls restores a call by taking its joined name apart.
func splittingCalls(index func(s, separator string) int) change {
	return onCalls(func(_ *translation, call gjson.Result) string {
		return identify(splitAt(identity(call).Joined(), index))(call)
	})
}

// afterServer finds the separator that follows mcp__server.
func afterServer(name, separator string) int {
	rest := strings.TrimPrefix(name, "mcp__")
	if i := strings.Index(rest, separator); i >= 0 {
		return len(name) - len(rest) + i
	}
	return -1
}

func splitting() []Translator {
	return namingFaults("splitting", []Translator{{
		Name: "splits-at-last", Rule: "name-not-restored", Summary: "has no table, and splits a returned name at its last separator",
		change: splittingCalls(strings.LastIndex),
	}, {
		Name: "splits-at-hyphen", Rule: "name-not-restored", Level: codex, Summary: "takes a hyphen in a returned name for its separator",
		change: onCalls(func(_ *translation, call gjson.Result) string {
			namespace, name, found := strings.Cut(call.Get("name").Str, "-")
			if !found || call.Get("namespace").Exists() {
				return call.Raw
			}
			return identify(wire.ToolID{Namespace: namespace, Name: name})(call)
		}),
	}, {
		Name: "splits-after-server", Rule: "name-not-restored", Summary: "has no table, and splits a returned name after mcp__server",
		change: splittingCalls(afterServer),
	}, {
		Name: "one-tool-per-local-name", Rule: "tool-lost", Summary: "takes children of one name in two namespaces for one tool",
		change: dropping(func(id, other wire.ToolID, earlier bool) bool { return earlier && id.Name == other.Name }),
	}})
}
