package reference

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// byOwner indexes violations by the path of the object whose member each is about.
func byOwner(broken []provider.Violation) map[string][]string {
	members := map[string][]string{}
	for _, v := range broken {
		if dot := strings.LastIndexByte(v.Path, '.'); dot >= 0 {
			members[v.Path[:dot]] = append(members[v.Path[:dot]], v.Path[dot+1:])
		}
	}
	return members
}

func editItem(item *wire.Item, changes ...string) wire.Edit {
	return wire.Edit{Offset: item.Offset, Old: item.Raw, New: with(item.Raw, changes...)}
}

func dropIdleToolMembers(_ *exchange, out *wire.Request, _ []provider.Violation) string {
	if len(out.Tools) == 0 && !demandsCall(&out.Choice) {
		return with(out.Raw, "tools", "", "tool_choice", "", "parallel_tool_calls", "")
	}
	return with(out.Raw, "tool_choice", present(out.Field("tool_choice")))
}

func describeNamespaces(_ *exchange, out *wire.Request, _ []provider.Violation) string {
	var edits []wire.Edit
	for _, ns := range out.Namespaces {
		if ns.Description.Str == "" {
			edits = append(edits, wire.Edit{Offset: ns.Offset, Old: ns.Raw, New: with(ns.Raw, "description", quote("The "+ns.Name+" tools."))})
		}
	}
	return wire.Splice(out.Raw, edits)
}

// dropToolMembers drops hints that the provider refuses, such as defer_loading with no search.
func dropToolMembers(x *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	for _, tool := range out.Tools {
		raw := tool.Raw
		for _, key := range refused[tool.At.Path()] {
			x.unsupported("member", key)
			raw = with(raw, key, "")
		}
		edits = append(edits, wire.Edit{Offset: tool.Offset, Old: tool.Raw, New: raw})
	}
	return wire.Splice(out.Raw, edits)
}

// rearrangeInput is for the responses style. The others always arrange their history.
func rearrangeInput(_ *exchange, out *wire.Request, _ []provider.Violation) string {
	if !out.Field("input").IsArray() {
		return out.Raw
	}
	return with(out.Raw, "input", array(inputItems(out, verbatim{})...))
}

// qualifyCalls gives a bare name in the history its namespace, if it has only one owner.
func qualifyCalls(_ *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	bare, tools := byOwner(broken), newToolset(out, KeepTail, func(string) bool { return true })
	for i := range out.Calls {
		call := &out.Calls[i]
		alias, _ := tools.upstream(call.Tool, call.Kind)
		if owner := tools.byAlias[alias]; owner != nil && bare[out.CallPath(call)] != nil {
			edits = append(edits, editItem(&out.Items[call.Item], "name", quote(owner.ID.Name), "namespace", optionalQuote(owner.ID.Namespace)))
		}
	}
	return wire.Splice(out.Raw, edits)
}

func dropItemIDs(_ *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	for i := range out.Items {
		if refused[out.ItemPath(i)] != nil {
			edits = append(edits, editItem(&out.Items[i], "id", ""))
		}
	}
	return wire.Splice(out.Raw, edits)
}

// Nine letters and digits is the one form of call id that every provider takes.
const portableIDLength = 9

// replaceCallIDs gives a call and its result one new id. It is made from the
// old one, so that it stays the same from turn to turn and prompt caches hold.
func replaceCallIDs(_ *exchange, out *wire.Request, broken []provider.Violation) string {
	callKey, resultKey := "call_id", "call_id"
	if out.API == wire.Chat {
		callKey, resultKey = "id", "tool_call_id"
	}
	var (
		edits    []wire.Edit
		refused  = byOwner(broken)
		taken    = map[string]bool{}
		attempts = map[string]int{}
		results  = answers(out)
		offsets  = callOffsets(out)
	)
	for _, call := range out.Calls {
		taken[call.CallID] = true
	}
	for i := range out.Calls {
		call, result := &out.Calls[i], results[i]
		if refused[out.CallPath(call)] == nil && (result == nil || refused[out.ItemPath(result.Item)] == nil) {
			continue
		}
		id := call.CallID
		for ; taken[id]; attempts[call.CallID]++ {
			sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", attempts[call.CallID], call.CallID))
			id = base32.StdEncoding.EncodeToString(sum[:])[:portableIDLength]
		}
		taken[id] = true
		edits = append(edits, wire.Edit{Offset: offsets[i], Old: call.Raw, New: with(call.Raw, callKey, quote(id))})
		if result != nil {
			edits = append(edits, editItem(&out.Items[result.Item], resultKey, quote(id)))
		}
	}
	return wire.Splice(out.Raw, edits)
}

// callOffsets returns where each call stands in the request.
func callOffsets(out *wire.Request) []int {
	var offsets []int
	for _, call := range out.Calls {
		switch item := &out.Items[call.Item]; call.Index {
		case wire.None:
			offsets = append(offsets, item.Offset)
		case 0:
			for _, entry := range gjson.Get(item.Raw, "tool_calls").ForEach {
				offsets = append(offsets, item.Offset+entry.Index)
			}
		}
	}
	return offsets
}

const (
	noReasoning = `"No reasoning was recorded for these calls."`
	// The value that Gemini takes for a call that it did not make.
	noSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

// standInReasoning is for calls that came without reasoning, as from another model.
func standInReasoning(x *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused, offsets := map[string]bool{}, callOffsets(out)
	for _, v := range broken {
		item, _, _ := strings.Cut(v.Path, ".")
		refused[item] = true
	}
	rule, _ := x.Profile.Rule(provider.ReasoningReplay, out.API)
	for i, call := range out.Calls {
		switch item := &out.Items[call.Item]; {
		case call.Index > 0 || !refused[out.ItemPath(call.Item)]:
		case out.API == wire.Responses:
			reasoning := object("type", `"reasoning"`, "summary", "[]", "content", array(object("type", `"reasoning_text"`, "text", noReasoning)))
			edits = append(edits, wire.Edit{Offset: item.Offset, New: reasoning + ","})
		case strings.HasSuffix(rule.Field, "thought_signature"):
			edits = append(edits, wire.Edit{Offset: offsets[i], Old: call.Raw, New: with(call.Raw, "extra_content", noSignature)})
		default:
			edits = append(edits, editItem(item, rule.Field, noReasoning))
		}
	}
	return wire.Splice(out.Raw, edits)
}
