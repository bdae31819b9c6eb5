package reference

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/gemini"
)

// byOwner indexes violations by the tool, item, call or result that each is in.
func byOwner(broken []provider.Violation) map[wire.Ref][]provider.Violation {
	owners := map[wire.Ref][]provider.Violation{}
	for _, v := range broken {
		owners[v.At.Owner()] = append(owners[v.At.Owner()], v)
	}
	return owners
}

func editItem(item *wire.Item, changes ...string) wire.Edit {
	return wire.Edit{Offset: item.Offset, Old: item.Raw, New: rawjson.With(item.Raw, changes...)}
}

// dropHostedTools drops the tools that the provider would have to run and does not have.
func dropHostedTools(x *exchange, out *wire.Request, broken []provider.Violation) string {
	dropped, refused := map[wire.Place]string{}, byOwner(broken)
	for i := range out.Tools {
		if tool := &out.Tools[i]; refused[tool.Ref()] != nil && !tool.Kind.Callable() {
			x.unsupported("tool", string(tool.Kind))
			dropped[tool.At] = ""
		}
	}
	return replaceEntries(out, dropped)
}

func dropIdleToolMembers(_ *exchange, out *wire.Request, _ []provider.Violation) string {
	if len(out.Tools) == 0 && !demandsCall(&out.Choice) {
		return rawjson.With(out.Raw, "tools", "", "tool_choice", "", "parallel_tool_calls", "")
	}
	return rawjson.With(out.Raw, "tool_choice", rawjson.Present(out.Field("tool_choice")))
}

func describeNamespaces(_ *exchange, out *wire.Request, _ []provider.Violation) string {
	var edits []wire.Edit
	for _, ns := range out.Namespaces {
		if ns.Description.Str == "" {
			edits = append(edits, wire.Edit{Offset: ns.Offset, Old: ns.Raw, New: rawjson.With(ns.Raw, "description", rawjson.Quote("The "+ns.Name+" tools."))})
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
		for _, v := range refused[tool.Ref()] {
			key := v.At.Below.String()
			x.unsupported("member", key)
			raw = rawjson.With(raw, key, "")
		}
		edits = append(edits, wire.Edit{Offset: tool.Offset, Old: tool.Raw, New: raw})
	}
	return wire.Splice(out.Raw, edits)
}

// replaceParts tells the model of an image or a file that it cannot be shown. A refusal would end the
// session for good, since the part stays in the history.
func replaceParts(x *exchange, out *wire.Request, broken []provider.Violation) string {
	rule, _ := x.Profile.Rule(provider.PartRefused, out.API)
	asText := textPart
	if out.API == chat.API {
		asText = chatTextPart
	}
	var edits []wire.Edit
	refused := byOwner(broken)
	for i, item := range out.Items {
		if refused[wire.ItemRef(i)] == nil {
			continue
		}
		parts := lists.Map(contentParts(item.Content), func(part gjson.Result) string {
			if kind := part.Get("type").Str; kind != "" && !rule.Permits(kind) {
				return asText(x.leftOut(part))
			}
			return part.Raw
		})
		edits = append(edits, wire.Edit{Offset: item.Offset, Old: item.Raw, New: strings.Replace(item.Raw, string(item.Content), rawjson.Array(parts...), 1)})
	}
	return wire.Splice(out.Raw, edits)
}

// rearrangeInput is for the responses style. The others always arrange their history.
func rearrangeInput(_ *exchange, out *wire.Request, _ []provider.Violation) string {
	if !out.Field("input").IsArray() {
		return out.Raw
	}
	return rawjson.With(out.Raw, "input", rawjson.Array(inputItems(out, verbatim{})...))
}

// qualifyCalls gives a bare name in the history its namespace, if it has only one owner.
func qualifyCalls(_ *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	bare, tools := byOwner(broken), newToolset(out, KeepTail, func(string) bool { return true })
	for i := range out.Calls {
		call := &out.Calls[i]
		alias, _ := tools.upstream(call.Tool, call.Kind)
		if owner := tools.byAlias[alias]; owner != nil && bare[call.Ref()] != nil {
			edits = append(edits, editItem(&out.Items[call.Item], "name", rawjson.Quote(owner.ID.Name), "namespace", rawjson.OptionalQuote(owner.ID.Namespace)))
		}
	}
	return wire.Splice(out.Raw, edits)
}

func dropItemIDs(_ *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	for i := range out.Items {
		if refused[wire.ItemRef(i)] != nil {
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
	if out.API == chat.API {
		callKey, resultKey = "id", "tool_call_id"
	}
	var (
		edits    []wire.Edit
		refused  = byOwner(broken)
		taken    = map[string]bool{}
		attempts = map[string]int{}
		results  = answers(out)
	)
	for _, call := range out.Calls {
		taken[call.CallID] = true
	}
	for i := range out.Calls {
		call, result := &out.Calls[i], results[i]
		if refused[call.Ref()] == nil && (result == nil || refused[result.Ref()] == nil) {
			continue
		}
		id := call.CallID
		for ; taken[id]; attempts[call.CallID]++ {
			sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", attempts[call.CallID], call.CallID))
			id = base32.StdEncoding.EncodeToString(sum[:])[:portableIDLength]
		}
		taken[id] = true
		edits = append(edits, wire.Edit{Offset: call.Offset, Old: call.Raw, New: rawjson.With(call.Raw, callKey, rawjson.Quote(id))})
		if result != nil {
			edits = append(edits, editItem(&out.Items[result.Item], resultKey, rawjson.Quote(id)))
		}
	}
	return wire.Splice(out.Raw, edits)
}

const (
	noReasoning = `"No reasoning was recorded for these calls."`
	noSignature = `{"google":{"thought_signature":"` + gemini.StandIn + `"}}`
)

// standInReasoning is for calls that came without reasoning, as from another model.
func standInReasoning(x *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	rule, _ := x.Profile.Rule(provider.ReasoningReplay, out.API)
	for _, call := range out.Calls {
		switch item := &out.Items[call.Item]; {
		case refused[call.Ref()] != nil:
			content := rawjson.Array(rawjson.Object("type", `"reasoning_text"`, "text", noReasoning))
			reasoning := rawjson.Object("type", `"reasoning"`, "summary", "[]", "content", content)
			edits = append(edits, wire.Edit{Offset: item.Offset, New: reasoning + ","})
		case call.Index > 0 || refused[wire.ItemRef(call.Item)] == nil:
		case strings.HasSuffix(rule.Field, "thought_signature"):
			edits = append(edits, wire.Edit{Offset: call.Offset, Old: call.Raw, New: rawjson.With(call.Raw, "extra_content", noSignature)})
		default:
			edits = append(edits, editItem(item, rule.Field, noReasoning))
		}
	}
	return wire.Splice(out.Raw, edits)
}
