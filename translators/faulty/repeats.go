package faulty

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// unmerged sends the client's request on as it came.
var unmerged = onUpstream(func(t *translation, _ gjson.Result) string { return t.asked.Raw })

// repeating reports whether a test holds for two occurrences of one namespace.
func repeating(test func(r *wire.Request, earlier, later *wire.Namespace) bool) func(*wire.Request) bool {
	return func(r *wire.Request) bool {
		for i := range r.Namespaces {
			for j := range i {
				if r.Namespaces[j].Name == r.Namespaces[i].Name && test(r, &r.Namespaces[j], &r.Namespaces[i]) {
					return true
				}
			}
		}
		return false
	}
}

// differing is a test for repeating: whether a child of both is declared differently.
func differing(differ func(a, b *wire.Tool) bool) func(*wire.Request, *wire.Namespace, *wire.Namespace) bool {
	return func(r *wire.Request, earlier, later *wire.Namespace) bool {
		return slices.ContainsFunc(r.Children(earlier), func(a wire.Tool) bool {
			return slices.ContainsFunc(r.Children(later), func(b wire.Tool) bool { return a.ID == b.ID && differ(&a, &b) })
		})
	}
}

var anyRepeat = repeating(func(*wire.Request, *wire.Namespace, *wire.Namespace) bool { return true })

func inAdditionalTools(r *wire.Request, ns *wire.Namespace) bool {
	return ns.At.Item != wire.None && r.Items[ns.At.Item].Type == wire.ItemAdditionalTools
}

// onOccurrences edits each occurrence of a namespace, given those before and after it.
func onOccurrences(e func(ns gjson.Result, before, after []gjson.Result) string) change {
	return func(t *translation) {
		all, passed := map[string][]gjson.Result{}, map[string]int{}
		for _, ns := range t.asked.Namespaces {
			all[ns.Name] = append(all[ns.Name], gjson.Parse(ns.Raw))
		}
		onRequest(eachNamespace(func(ns gjson.Result) string {
			name := ns.Get("name").Str
			passed[name]++
			return e(ns, all[name][:passed[name]-1], all[name][passed[name]:])
		}))(t)
	}
}

// firstWins replaces a tool's later declarations with its first, if a member differs.
func firstWins(member string) change {
	return func(t *translation) {
		firsts := map[wire.ToolID]gjson.Result{}
		onRequest(eachTool(func(id wire.ToolID, tool gjson.Result) string {
			if !firsts[id].Exists() {
				firsts[id] = tool
			} else if firsts[id].Get(member).Raw != tool.Get(member).Raw {
				return firsts[id].Raw
			}
			return tool.Raw
		}))(t)
	}
}

// onSearchOutputs edits the search outputs of a request that was merged.
func onSearchOutputs(e edit) change {
	return when(anyRepeat, upstreamEdit(each("input", ofType(wire.ItemSearchOutput, e))))
}

func repeats() []Translator {
	const tag = "duplicate-namespace"
	return slices.Concat(namingFaults(tag, []Translator{{
		Name: "forwards-repeats", Rule: tag, Style: keeping, Summary: "forwards repeated namespaces as they are",
		change: unmerged,
	}, {
		Name: "merges-only-searches", Rule: tag, Style: keeping, Summary: "does not merge a namespace of the top-level list",
		change: when(repeating(func(_ *wire.Request, earlier, _ *wire.Namespace) bool { return earlier.At.Item == wire.None }), unmerged),
	}, {
		Name: "skips-additional-tools", Rule: tag, Style: keeping, Summary: "does not merge a namespace of an additional_tools item",
		change: when(repeating(func(r *wire.Request, earlier, later *wire.Namespace) bool {
			return inAdditionalTools(r, earlier) || inAdditionalTools(r, later)
		}), unmerged),
	}, {
		Name: "description-is-conflict", Rule: tag, Style: keeping, Summary: "does not merge when a tool's description has changed",
		change: when(repeating(differing(func(a, b *wire.Tool) bool { return a.Description() != b.Description() })), unmerged),
	}, {
		Name: "drops-repeats", Rule: "tool-lost", Style: keeping, Summary: "keeps a namespace's first occurrence, and drops the rest",
		change: onOccurrences(func(ns gjson.Result, before, _ []gjson.Result) string {
			if len(before) > 0 {
				return ""
			}
			return ns.Raw
		}),
	}, {
		Name: "last-repeat-wins", Rule: "tool-lost", Summary: "flattens only a namespace's last occurrence",
		change: onOccurrences(func(ns gjson.Result, _, after []gjson.Result) string {
			if len(after) > 0 {
				return ""
			}
			return ns.Raw
		}),
	}, {
		Name: "flattens-repeats", Rule: "duplicate-tool", Summary: "offers a tool again when it is declared again",
		change: offeringRepeats(steps()),
	}, {
		Name: "union-at-last", Rule: "union-misplaced", Style: keeping, Summary: "puts a merged namespace at its last occurrence",
		change: onOccurrences(func(ns gjson.Result, before, after []gjson.Result) string {
			if len(after) > 0 {
				return ""
			}
			return putRaw("tools", childrenOf(append(slices.Clone(before), ns)))(ns)
		}),
	}, {
		Name: "union-at-end-of-list", Rule: "union-misplaced", Style: keeping, Summary: "moves a merged namespace to the end of the top-level list",
		change: when(repeating(func(_ *wire.Request, _, later *wire.Namespace) bool { return later.At.Item == wire.None }), upstreamEdit(at("tools", reversed))),
	}}), madeFor(tag, core, []Translator{{
		Name: "drops-emptied-searches", Rule: "search-record-changed", Style: keeping, Summary: "drops a search that merging leaves empty",
		change: when(anyRepeat, onUpstream(func(_ *translation, body gjson.Result) string {
			for _, id := range body.Get(`input.#(tools.#==0)#.call_id`).Array() {
				body = gjson.Parse(each("input", only("call_id=="+id.Raw, remove))(body))
			}
			return body.Raw
		})),
	}, {
		Name: "rebuilds-search-outputs", Rule: "search-record-changed", Style: keeping, Summary: "writes merged search outputs without their execution",
		change: onSearchOutputs(drop("execution")),
	}, {
		Name: "renumbers-search-outputs", Rule: "search-record-changed", Style: keeping, Summary: "gives merged search outputs new ids",
		change: onSearchOutputs(text("id", func(id string) string { return "tso_" + first(digest(id), 16) })),
	}, {
		Name: "empties-look-alikes", Rule: "search-record-changed", Style: keeping, Summary: "removes repeats from any list called tools, however deep",
		change: when(anyRepeat, onRequest(each("input", each("arguments.tools", remove)))),
	}, {
		Name: "merges-look-alikes", Rule: "step-unmet", Style: keeping, Summary: "takes children from any list called tools, however deep",
		change: func(t *translation) {
			for _, ns := range gjson.Get(t.body, "input.#.arguments.tools|@flatten").Array() {
				onRequest(eachNamespace(only("name=="+ns.Get("name").Raw, putRaw("tools.-1", ns.Get("tools.0").Raw))))(t)
			}
		},
	}, {
		Name: "reverses-children", Rule: "namespace-changed", Style: keeping, Summary: "turns a namespace's children round in each pass",
		change: upstreamEdit(eachNamespace(at("tools", reversed))),
	}, {
		Name: "settles-schema-conflict", Rule: "conflict-settled", Style: keeping, Summary: "keeps the first of two schemas",
		change: firstWins("parameters.properties"),
	}, {
		Name: "settles-kind-conflict", Rule: "conflict-settled", Style: keeping, Summary: "keeps the first of two kinds",
		change: firstWins("type"),
	}, {
		Name: "settles-metadata-conflict", Rule: "conflict-settled", Style: keeping, Summary: "merges namespaces whatever their own members say",
		change: onOccurrences(func(ns gjson.Result, before, _ []gjson.Result) string {
			return putRaw("tools", ns.Get("tools").Raw)(append(slices.Clone(before), ns)[0])
		}),
	}}))
}

func childrenOf(namespaces []gjson.Result) string {
	children := gjson.Parse("[]")
	for _, ns := range namespaces {
		children = gjson.Parse(putRaw("-1", ns.Get("tools").Raw)(children))
	}
	return children.Get("@flatten").Raw
}

func reversed(list gjson.Result) string {
	if !list.IsArray() {
		return list.Raw
	}
	return list.Get("@reverse").Raw
}
