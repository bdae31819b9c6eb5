package faulty

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func hazards() []Translator {
	return slices.Concat(hazard1(), choices(), hazard2(), hazard3(), hazard4(), hazard5(), hazard6())
}

// count returns how many turns the translator has seen, this one included.
func (t *translation) count() int64 {
	counter, _ := t.memory.LoadOrStore("turns", new(atomic.Int64))
	return counter.(*atomic.Int64).Add(1)
}

func choiceBecomes(mode wire.ChoiceMode, e edit) change {
	return when(choosing(mode), upstreamEdit(only("tools", e)))
}

func hazard1() []Translator {
	return namingFaults("hazard-1", slices.Concat([]Translator{{
		Name: "bare-history", Rule: "history-misnamed", Summary: "replays calls under their local names",
		change: replayedAs(wire.KindFunction, func(id wire.ToolID) string { return tail(wire.ToolID{Name: id.Name}) }),
	}, {
		Name: "bare-custom-history", Rule: "history-misnamed", Summary: "replays custom calls under their local names",
		change: replayedAs(wire.KindCustom, bare),
	}, {
		Name: "history-cut-at-other-end", Rule: "history-misnamed", Style: flat, Summary: "keeps a name's tail in tools, and its head in the history",
		change: replayedAs(wire.KindFunction, head),
	}, {
		Name: "choice-cut-at-other-end", Rule: "choice-undeclared", Summary: "keeps a name's tail in tools, and its head in the choice",
		change: chosenAs(head),
	}, {
		Name: "choice-ignores-namespace", Rule: "choice-wrong-tool", Summary: "gives the choice to the first tool with its local name",
		change: when(choosing(wire.ChoiceNamed), func(t *translation) {
			chosen := t.asked.Choice.Tools[0].ID
			if i := slices.IndexFunc(t.asked.Tools, func(tool wire.Tool) bool { return tool.ID.Name == chosen.Name }); i >= 0 {
				onRequest(at("tool_choice", identify(t.asked.Tools[i].ID)))(t)
			}
		}),
	}, {
		Name: "strips-choice-namespace", Rule: "choice-wrong-tool", Style: keeping, Summary: "keeps namespaces, and strips the one in the choice",
		change: upstreamEdit(drop("tool_choice.namespace")),
	}, {
		Name: "salted-aliases", Rule: "alias-unstable", Summary: "gives a long name another suffix in each request",
		change: func(t *translation) {
			salt := t.count()
			named(scheme{spell: func(id wire.ToolID) string {
				if len(id.Joined()) > maxName {
					return hashSuffix(head(id), id, int(salt))
				}
				return head(id)
			}})(t)
		},
	}}, headAndTail(Translator{
		Name: "history-cut-apart", Rule: "history-misnamed", Summary: "cuts replayed names without the suffixes that the tools got",
	}, scheme{guess: func(t *table, id wire.ToolID) string {
		if t.aliases[id] == "" {
			return ""
		}
		return t.spell(id)
	}})))
}

func choices() []Translator {
	return madeFor("hazard-1", core, []Translator{{
		Name: "choice-in-responses-shape", Rule: "choice-shape", Summary: "sends a named choice to Chat Completions as it came",
		change: when(choosing(wire.ChoiceNamed), onUpstream(func(t *translation, body gjson.Result) string {
			return putRaw("tool_choice", t.asked.Choice.Raw)(body)
		})),
	}, {
		Name: "choice-becomes-required", Rule: "choice-weakened", Summary: `turns a named choice into "required"`,
		change: choiceBecomes(wire.ChoiceNamed, put("tool_choice", "required")),
	}, {
		Name: "drops-custom-choice", Rule: "choice-weakened", Summary: "leaves out a choice that names a custom tool",
		change: onRequest(at("tool_choice", ofType("custom", remove))),
	}, {
		Name: "required-becomes-auto", Rule: "choice-weakened", Summary: `turns the choice "required" into "auto"`,
		change: choiceBecomes(wire.ChoiceRequired, put("tool_choice", "auto")),
	}, {
		Name: "drops-choice-none", Rule: "choice-weakened", Summary: `leaves out the choice "none"`,
		change: choiceBecomes(wire.ChoiceNone, drop("tool_choice")),
	}, {
		Name: "auto-becomes-none", Rule: "choice-imposed", Summary: `turns the choice "auto" into "none"`,
		change: choiceBecomes(wire.ChoiceAuto, put("tool_choice", "none")),
	}, {
		Name: "drops-custom-history", Rule: "history-lost", Summary: "leaves replayed custom calls out, with their results",
		change: onRequest(each("input", only(`type%"custom_tool_call*"`, remove))),
	}, {
		Name: "history-without-arguments", Rule: "history-changed", Summary: "replays calls with empty arguments",
		change: upstreamEdit(eachChatCall(put("function.arguments", "{}"))),
	}})
}

// dropping leaves out a tool when a test holds for it and another, which comes earlier or not.
func dropping(loses func(id, other wire.ToolID, earlier bool) bool) change {
	return func(t *translation) {
		onRequest(eachTool(func(id wire.ToolID, tool gjson.Result) string {
			earlier := true
			for _, other := range t.asked.Tools {
				if other.ID == id {
					earlier = false
				} else if loses(id, other.ID, earlier) {
					return ""
				}
			}
			return tool.Raw
		}))(t)
	}
}

func hazard2() []Translator {
	return namingFaults("hazard-2", slices.Concat(headAndTail(Translator{
		Name: "no-suffix", Rule: "alias-shared", Summary: "lets tools that are cut alike share the name",
	}, scheme{on: cutAlike, yields: never}), headAndTail(Translator{
		Name: "one-suffix", Rule: "alias-shared", Summary: "has one suffix, so that a third tool shares the second's name",
	}, scheme{on: cutAlike, yields: firstServed, suffix: countSuffix, hasty: true}), headAndTail(Translator{
		Name: "suffix-past-cap", Rule: "name-length", Summary: "adds a suffix after the cut",
	}, scheme{suffix: func(name string, id wire.ToolID, n int) string { return name + "_" + first(digest(id, n), 4) }}), []Translator{{
		Name: "tail-no-strip", Rule: "name-start", Summary: "keeps a name's tail, whatever that begins with",
		change: named(scheme{spell: func(id wire.ToolID) string { return last(uncut(id), maxName) }}),
	}, {
		Name: "tail-keeps-hyphen", Rule: "name-start", Summary: "keeps a name's tail, and strips underscores from it but not hyphens",
		change: named(scheme{spell: func(id wire.ToolID) string { return strings.TrimLeft(last(uncut(id), maxName), "_") }}),
	}, {
		Name: "suffix-cut-no-strip", Rule: "name-start", Summary: "cuts a tail again to make room for a suffix, and does not strip it again",
		change: named(scheme{spell: tail, suffix: func(_ string, id wire.ToolID, n int) string {
			return last(uncut(id), maxName-7) + "_" + first(digest(id, n), 6)
		}}),
	}, {
		Name: "suffix-from-local-name", Rule: "alias-shared", Summary: "makes a suffix from the child's name alone",
		change: named(scheme{spell: tail, hasty: true, suffix: func(name string, id wire.ToolID, n int) string {
			return hashSuffix(name, wire.ToolID{Name: id.Name}, n)
		}}),
	}, {
		Name: "suffix-within-one-list", Rule: "alias-shared", Summary: "looks for clashes within the top-level list only",
		change: when(has(`input.#(tools)`), named(scheme{spell: tail, on: cutAlike, yields: never})),
	}, {
		Name: "renames-repeats", Rule: "tool-repeated", Summary: "takes a tool that is declared twice for two tools",
		change: offeringRepeats(text("function.name", func(name string) string { return withSuffix(name, "_2") })),
	}, {
		Name: "joined-alike-share", Rule: "alias-shared", Summary: "lets tools that join to one name share it",
		change: named(scheme{spell: tail, on: joinedAlike, yields: never}),
	}, {
		Name: "joined-alike-first-wins", Rule: "tool-lost", Summary: "drops the second of two namespaced tools that join to one name",
		change: dropping(func(id, other wire.ToolID, earlier bool) bool { return earlier && id.Joined() == other.Joined() }),
	}, {
		Name: "joined-alike-last-wins", Rule: "tool-lost", Summary: "lets a later tool replace an earlier one with its joined name",
		change: dropping(func(id, other wire.ToolID, earlier bool) bool { return !earlier && id.Joined() == other.Joined() }),
	}}))
}

// offeringRepeats offers a tool again, edited, if it is declared more than once.
func offeringRepeats(again edit) change {
	return onUpstream(func(t *translation, body gjson.Result) string {
		declarations := map[wire.ToolID]int{}
		for _, tool := range t.asked.Tools {
			declarations[tool.ID.Canonical()]++
		}
		return each("tools", func(tool gjson.Result) string {
			if id, _ := t.names.Client(tool.Get("function.name").Str); declarations[id] > 1 {
				return tool.Raw + "," + again(tool)
			}
			return tool.Raw
		})(body)
	})
}

// asAlias takes a bare name that is some tool's alias for that tool.
func asAlias(t *table, id wire.ToolID) string {
	if id.Namespace != "" {
		return ""
	}
	return t.aliasOf(t.owners[id.Name])
}

// asAliasIfClaimed does that only for a name that some tool has as its own.
func asAliasIfClaimed(t *table, id wire.ToolID) string {
	if t.claimants(id) == nil {
		return ""
	}
	return asAlias(t, id)
}

// sharingOriginals lets a long tool be cut to the name of a short one that passes a test.
func sharingOriginals(overlooked func(*wire.Tool) bool) change {
	return func(t *translation) {
		named(scheme{spell: tail, on: original, yields: func(names *table, id wire.ToolID) bool {
			name := names.spell(id)
			return name != id.Joined() && !slices.ContainsFunc(t.asked.Tools, func(tool wire.Tool) bool { return tool.ID.Joined() == name && overlooked(&tool) })
		}})(t)
	}
}

func hazard3() []Translator {
	return namingFaults("hazard-3", slices.Concat(headAndTail(Translator{
		Name: "displaces-original", Rule: "history-wrong-tool", Summary: "lets a long tool take the name of a short one that is declared later",
	}, scheme{on: original, yields: firstServed, guess: asAliasIfClaimed}), headAndTail(Translator{
		Name: "displaces-earlier", Rule: "history-wrong-tool", Summary: "lets a long tool take the name of a short one that is declared earlier",
	}, scheme{on: original, yields: lastServed, guess: asAliasIfClaimed}), headAndTail(Translator{
		Name: "shares-original", Rule: "alias-shared", Summary: "checks cut names against each other, and not against short ones",
	}, scheme{on: original, yields: never}), headAndTail(Translator{
		Name: "suffix-unchecked", Rule: "alias-shared", Summary: "does not look whether a name with a suffix is free",
	}, scheme{hasty: true}), []Translator{{
		Name: "choice-displaced", Rule: "choice-wrong-tool", Summary: "renames a short tool for a later long one's sake, but not in the choice",
		change: when(choosing(wire.ChoiceNamed), named(scheme{spell: tail, on: original, yields: lastServed, guess: asAliasIfClaimed})),
	}, {
		Name: "reserves-only-flat-names", Rule: "alias-shared", Summary: "keeps cut names off flat tools, and not off short joined names",
		change: sharingOriginals(func(tool *wire.Tool) bool { return tool.ID.Namespace != "" }),
	}, {
		Name: "reserves-only-top-level", Rule: "alias-shared", Summary: "keeps cut names off the short ones of the top-level list only",
		change: sharingOriginals(func(tool *wire.Tool) bool { return tool.At.Item != wire.None }),
	}}))
}

// unbacked guesses only about names that no declaration has a claim to.
func unbacked(guess func(*table, wire.ToolID) string) func(*table, wire.ToolID) string {
	return func(t *table, id wire.ToolID) string {
		if t.claimants(id) != nil {
			return ""
		}
		return guess(t, id)
	}
}

// blindCut cuts a name that is too long, wherever that lands.
func blindCut(t *table, id wire.ToolID) string {
	if len(id.Joined()) <= maxName {
		return ""
	}
	return t.spell(id)
}

func firstLocal(t *table, id wire.ToolID) string { return t.aliasOf(t.local[id.Name]) }

func hazard4() []Translator {
	const rule = "history-guessed"
	return namingFaults("hazard-4", slices.Concat(headAndTail(Translator{
		Name: "blind-cut", Rule: rule, Summary: "cuts an undeclared name even onto a declared tool's alias",
	}, scheme{guess: unbacked(blindCut)}), []Translator{{
		Name: "blind-cut-on-custom-calls", Rule: rule, Summary: "cuts the names of replayed custom calls without looking at the tools",
		change: replayedAs(wire.KindCustom, tail),
	}, {
		Name: "blind-cut-in-choice", Rule: "choice-wrong-tool", Summary: "cuts an undeclared choice even onto a declared tool's alias",
		change: when(choosing(wire.ChoiceNamed), named(scheme{spell: head, guess: unbacked(blindCut)})),
	}, {
		Name: "ignores-unknown-namespace", Rule: rule, Summary: "goes by the local name when the namespace is unknown",
		change: named(scheme{spell: tail, guess: unbacked(firstLocal)}),
	}, {
		Name: "nearest-history-name", Rule: rule, Summary: "takes a removed tool for the declared one that its name begins with",
		change: named(scheme{spell: tail, guess: unbacked(func(t *table, id wire.ToolID) string {
			return t.aliasOf(t.matching(func(other wire.ToolID) bool { return strings.HasPrefix(id.Joined(), other.Joined()) }))
		})}),
	}, {
		Name: "adopts-alias", Rule: "history-adopted", Level: hardened, Summary: "takes a removed flat tool for the tool that has its name as an alias",
		change: named(scheme{spell: tail, guess: unbacked(asAlias)}),
	}}))
}

// orElse restores a name that is no alias by a guess.
func orElse(guess func(t *table, name string) []wire.ToolID) change {
	return named(scheme{spell: tail, restore: func(t *table, name string) []wire.ToolID {
		if t.taken(name) {
			return t.owners[name]
		}
		return guess(t, name)
	}})
}

func hazard5() []Translator {
	const rule = "history-guessed"
	return namingFaults("hazard-5", slices.Concat(headAndTail(Translator{
		Name: "takes-local-name", Rule: rule, Summary: "cuts a long tool down to another's local name",
	}, scheme{on: localName, yields: never, guess: asAliasIfClaimed}), []Translator{{
		Name: "tail-awards-shared-name", Rule: rule, Summary: "keeps a name's tail, and awards a shared 64-byte local name to its first owner",
		change: named(scheme{spell: tail, on: cutAlike, yields: firstServed, guess: asAliasIfClaimed}),
	}, {
		Name: "first-local-owner", Rule: rule, Summary: "gives a shared local name to its first owner",
		change: named(scheme{spell: head, guess: func(t *table, id wire.ToolID) string { return t.aliasOf(t.claimants(id)) }}),
	}, {
		Name: "forgets-earlier-local-names", Rule: rule, Summary: "keeps a cut off the local names of later tools, and not of earlier ones",
		change: named(scheme{spell: head, on: localName, guess: asAliasIfClaimed, yields: func(t *table, id wire.ToolID) bool {
			return t.aliasOf(t.local[t.spell(id)]) == ""
		}}),
	}, {
		Name: "restores-first-owner", Rule: "name-guessed", Summary: "runs the first owner of a returned local name",
		change: orElse(func(t *table, name string) []wire.ToolID { return t.local[name] }),
	}, {
		Name: "bare-name-to-first-child", Rule: rule, Summary: "finds a bare name's namespace, and then takes its first child",
		change: named(scheme{spell: tail, guess: func(t *table, id wire.ToolID) string {
			owners := t.claimants(id)
			if len(owners) != 1 || owners[0] == id || t.joined[id.Name] != nil {
				return ""
			}
			return t.aliasOf(t.matching(func(other wire.ToolID) bool { return other.Namespace == owners[0].Namespace }))
		}}),
	}}))
}

// soleLocal gives a bare name that is not a flat tool's to the one tool whose local name is key(name).
func soleLocal(key spelling) func(*table, wire.ToolID) string {
	return func(t *table, id wire.ToolID) string {
		if owners := t.local[key(id)]; id.Namespace == "" && t.aliases[id] == "" && len(owners) == 1 {
			return t.aliasOf(owners)
		}
		return ""
	}
}

func hazard6() []Translator {
	return namingFaults("hazard-6", slices.Concat(headAndTail(Translator{
		Name: "local-first", Rule: "history-guessed", Summary: "looks a name up as a local name before it does as a joined one",
	}, scheme{guess: soleLocal(bare)}), []Translator{{
		Name: "local-first-in-choice", Rule: "choice-wrong-tool", Style: flat, Summary: "looks the choice up as a local name first",
		change: when(choosing(wire.ChoiceNamed), named(scheme{spell: tail, guess: soleLocal(bare)})),
	}, {
		Name: "restores-local-first", Rule: "wrong-dispatch", Summary: "looks a returned name up as a local name first",
		change: named(scheme{spell: tail, restore: func(t *table, name string) []wire.ToolID {
			if len(t.local[name]) == 1 {
				return t.local[name]
			}
			return t.owners[name]
		}}),
	}, {
		Name: "cuts-before-lookup", Rule: "history-guessed", Level: hardened, Summary: "cuts a long joined name, and then looks it up as a local name",
		change: named(scheme{spell: tail, guess: soleLocal(func(id wire.ToolID) string {
			if len(id.Name) <= maxName {
				return ""
			}
			return tail(id)
		})}),
	}}))
}
