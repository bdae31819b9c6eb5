package faulty

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func guessing() []Translator { return slices.Concat(neverGuess(), isolation(), loudFailure()) }

// splitAt takes a name apart at the separator that index finds.
func splitAt(name string, index func(s, separator string) int) wire.ToolID {
	if i := index(name, "__"); i > 0 {
		return wire.ToolID{Namespace: name[:i], Name: name[i+len("__"):]}
	}
	return wire.ToolID{Name: name}
}

// onUnknownCalls edits returned calls that name no declared tool.
func onUnknownCalls(e edit) change {
	return onCalls(func(t *translation, call gjson.Result) string {
		if slices.ContainsFunc(t.asked.Tools, func(tool wire.Tool) bool { return tool.ID.Canonical() == identity(call).Canonical() }) {
			return call.Raw
		}
		return e(call)
	})
}

// resembling restores a name that is no alias to the first tool that it resembles.
func resembling(alike func(name, alias string, id wire.ToolID) bool) change {
	return orElse(func(t *table, name string) []wire.ToolID {
		return t.matching(func(id wire.ToolID) bool { return alike(name, t.aliases[id], id) })
	})
}

func neverGuess() []Translator {
	return madeFor("never-guess", core, []Translator{{
		Name: "splits-unknown-names", Rule: "name-invented", Naming: true, Summary: "splits a returned name that it does not know into namespace and name",
		change: orElse(func(_ *table, name string) []wire.ToolID { return []wire.ToolID{splitAt(name, strings.LastIndex)} }),
	}, {
		Name: "restores-known-prefix", Rule: "name-invented", Summary: "puts any returned name that begins with a namespace into it",
		change: orElse(func(t *table, name string) []wire.ToolID {
			guess := splitAt(name, strings.LastIndex)
			if t.matching(func(id wire.ToolID) bool { return id.Namespace == guess.Namespace }) == nil {
				return nil
			}
			return []wire.ToolID{guess}
		}),
	}, {
		Name: "restores-by-ending", Rule: "name-guessed", Summary: "runs the tool whose local name a returned name ends in",
		change: resembling(func(name, _ string, id wire.ToolID) bool { return strings.HasSuffix(name, "__"+id.Name) }),
	}, {
		Name: "completes-names", Rule: "name-guessed", Summary: "runs the tool whose alias begins with a returned name",
		change: resembling(func(name, alias string, _ wire.ToolID) bool { return strings.HasPrefix(alias, name) }),
	}, {
		Name: "ignores-letter-case", Rule: "name-guessed", Summary: "matches returned names in any letter case",
		change: resembling(func(name, alias string, _ wire.ToolID) bool { return strings.EqualFold(alias, name) }),
	}, {
		Name: "cuts-returned-names", Rule: "name-guessed", Summary: "cuts a returned name at either end before it looks it up",
		change: resembling(func(name, _ string, id wire.ToolID) bool {
			return len(name) > maxName && (last(name, maxName) == tail(id) || first(name, maxName) == head(id))
		}),
	}, {
		Name: "drops-unknown-calls", Rule: "call-lost", Summary: "leaves out a call that it does not know, and completes the turn",
		change: onUnknownCalls(remove),
	}, {
		Name: "empties-unknown-calls", Rule: "arguments-changed", Summary: "passes on a call that it does not know without its arguments",
		change: together(withoutDeltas, onUnknownCalls(put("arguments", "{}"))),
	}})
}

// remembering restores a name that it does not know from the tables of other requests.
func remembering(t *translation) {
	s := scheme{spell: tail, restore: func(own *table, name string) []wire.ToolID {
		if foreign, known := t.memory.Load(name); known && !own.taken(name) {
			return []wire.ToolID{foreign.(wire.ToolID)}
		}
		return own.owners[name]
	}}
	t.Namer = func(declared []wire.ToolID) reference.Names {
		names := s.table(declared)
		for id, alias := range names.aliases {
			t.memory.Store(alias, id)
		}
		return names
	}
}

// caching restores names from the first table that was made under the same key.
// One table for all would be the commoner fault, but which scenarios that fails
// depends on which happen to overlap.
func caching(key func(*wire.Request) string) change {
	return func(t *translation) {
		t.Namer = func(declared []wire.ToolID) reference.Names {
			own := reference.KeepTail(declared)
			cached, _ := t.memory.LoadOrStore(key(t.asked), own)
			return mixedNames{own, cached.(reference.Names)}
		}
	}
}

// mixedNames sends by one table and restores by another.
type mixedNames struct {
	reference.Names
	back reference.Names
}

func (n mixedNames) Client(name string) (wire.ToolID, bool) { return n.back.Client(name) }

func joinedNames(r *wire.Request) string {
	names := lists.Map(r.Tools, func(tool wire.Tool) string { return tool.ID.Namespace + "__" + tool.ID.Name })
	return digest(names)
}

// nameTable is what a translator needs to keep for the reply.
func (t *translation) nameTable() map[string]wire.ToolID {
	table := map[string]wire.ToolID{}
	for _, tool := range t.asked.Tools {
		table[t.names.Upstream(tool.ID.Canonical())] = tool.ID
	}
	return table
}

func sendingHeader(name string, value func(*translation) string) change {
	return onCall(func(t *translation, r *http.Request, body string, send sender) (*http.Response, error) {
		r.Header.Set(name, value(t))
		return send(body)
	})
}

func isolation() []Translator {
	const leak = "bookkeeping-leak"
	return madeFor("isolation", core, []Translator{{
		Name: "table-per-user", Rule: "name-not-restored", Summary: "has one table of names for all requests of one user",
		change: when(has("user"), caching(func(r *wire.Request) string { return r.Field("user").Str })),
	}, {
		Name: "one-text-buffer", Rule: "text-lost", Level: codex, Summary: "gathers the text of all streams in one buffer",
		change: sharingText,
	}, {
		Name: "caches-tables", Rule: "name-not-restored", Summary: "uses one table again for tools with the same joined names",
		change: caching(joinedNames),
	}, {
		Name: "remembers-names", Rule: "foreign-name-restored", Summary: "looks a name that it does not know up in other requests' tables",
		change: remembering,
	}, {
		Name: "table-in-body", Rule: leak, Style: flat, Summary: "sends its table of names upstream as a member of its own",
		change: onUpstream(func(t *translation, body gjson.Result) string { return put("_tool_names", t.nameTable())(body) }),
	}, {
		Name: "table-in-metadata", Rule: leak, Style: flat, Summary: "sends its table of names upstream in metadata",
		change: onUpstream(func(t *translation, body gjson.Result) string {
			return put("metadata.tools", wire.Encode(t.nameTable()))(body)
		}),
	}, {
		Name: "table-in-header", Rule: leak, Summary: "sends its table of names upstream in a header",
		change: sendingHeader("X-Tool-Names", func(t *translation) string { return wire.Encode(t.nameTable()) }),
	}, {
		Name: "origin-in-tools", Rule: leak, Summary: "leaves each tool's origin in its upstream declaration",
		change: onUpstream(func(t *translation, body gjson.Result) string {
			return each("tools", func(tool gjson.Result) string {
				origin, _ := t.names.Client(tool.Get("function.name").Str)
				return put("function._origin", origin)(tool)
			})(body)
		}),
	}, {
		Name: "origin-in-history", Rule: leak, Summary: "leaves a private member in each replayed call",
		change: onUpstream(func(t *translation, body gjson.Result) string {
			return eachChatCall(func(call gjson.Result) string {
				origin, _ := t.names.Client(call.Get("function.name").Str)
				return put("_origin", origin)(call)
			})(body)
		}),
	}})
}

// wellFormed drops the entries of a list that are malformed namespaces.
var wellFormed = each("tools", func(entry gjson.Result) string {
	if r, err := responses.ReadRequest(`{"tools":[` + entry.Raw + `]}`); err == nil && r.Namespaces != nil && r.Namespaces[0].Malformed != "" {
		return ""
	}
	return entry.Raw
})

func loudFailure() []Translator {
	const rule = "malformed-accepted"
	return madeFor("loud-failure", core, []Translator{{
		Name: "skips-malformed", Rule: rule, Summary: "leaves a malformed namespace out in silence",
		change: onRequest(steps(wellFormed, each("input", wellFormed))),
	}, {
		Name: "skips-malformed-items", Rule: rule, Style: flat, Summary: "checks namespaces in the top-level list, and skips bad ones in items",
		change: onRequest(each("input", wellFormed)),
	}, {
		Name: "skips-malformed-finds", Rule: rule, Style: keeping, Summary: "leaves a malformed namespace out of a search output",
		change: onInputItems(wire.ItemSearchOutput, wellFormed),
	}, {
		Name: "skips-nameless-child", Rule: rule, Summary: "leaves out a child that has no name",
		change: onRequest(eachTool(func(id wire.ToolID, tool gjson.Result) string {
			if id.Namespace != "" && id.Name == "" {
				return ""
			}
			return tool.Raw
		})),
	}})
}

// sharingText ends each message with the text that any stream got last.
func sharingText(t *translation) {
	const key = "text"
	own := ""
	onDeltas(text("content", func(piece string) string {
		own += piece
		t.memory.Store(key, own)
		return piece
	}))(t)
	onItems(each("content", text("text", func(string) string {
		latest, _ := t.memory.Load(key)
		return fmt.Sprint(latest)
	})))(t)
}
