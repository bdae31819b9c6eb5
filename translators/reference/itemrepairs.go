package reference

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// editRefusedItems replaces each item that breaks a rule. An empty replacement removes it.
func editRefusedItems(out *wire.Request, broken []provider.Violation, replace func(*wire.Item) string) string {
	if !out.Field("input").IsArray() {
		return out.Raw
	}
	refused := byOwner(broken)
	var items []string
	for i := range out.Items {
		raw := out.Items[i].Raw
		if refused[wire.ItemRef(i)] != nil {
			raw = replace(&out.Items[i])
		}
		if raw != "" {
			items = append(items, raw)
		}
	}
	return rawjson.With(out.Raw, "input", rawjson.Array(items...))
}

func listInput(_ *exchange, out *wire.Request, _ []provider.Violation) string {
	return rawjson.With(out.Raw, "input", rawjson.Array(responses.RawItems(out)...))
}

// dropItems drops the records of what another provider ran. Any other item stays, and is refused.
func dropItems(x *exchange, out *wire.Request, broken []provider.Violation) string {
	return editRefusedItems(out, broken, func(item *wire.Item) string {
		ranOnClient := item.Type == wire.ItemFunctionCall || item.Type == wire.ItemCustomCall || item.Type == wire.ItemSearchCall
		if ranOnClient || !strings.HasSuffix(item.Type, "_call") {
			return item.Raw
		}
		x.unsupported("item", item.Type)
		return ""
	})
}

var otherPromptRole = map[string]string{"developer": "system", "system": "developer"}

func swapPromptRoles(_ *exchange, out *wire.Request, broken []provider.Violation) string {
	return editRefusedItems(out, broken, func(item *wire.Item) string {
		if role := otherPromptRole[item.Role]; role != "" {
			return rawjson.With(item.Raw, "role", rawjson.Quote(role))
		}
		return item.Raw
	})
}

// dropForeignSeals keeps what can be read of another provider's reasoning, and tells the model of a summary that cannot.
func dropForeignSeals(x *exchange, out *wire.Request, broken []provider.Violation) string {
	return editRefusedItems(out, broken, func(item *wire.Item) string {
		x.unsupported("item", item.Type)
		switch {
		case item.Type == wire.ItemCompaction:
			return userMessage(summaryLost)
		case item.Content == "" && !gjson.Get(item.Raw, "summary.0").Exists():
			return ""
		}
		return rawjson.With(item.Raw, "id", "", "encrypted_content", "")
	})
}

// joinResultParts makes one text of a result, and tells the model of each image or file that is left out.
func joinResultParts(x *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	for _, result := range out.Results {
		if refused[result.Ref()] == nil {
			continue
		}
		var joined chatContent
		for _, part := range contentParts(result.Output) {
			text := partText(part)
			if text == "" {
				text = x.leftOut(part)
			}
			joined.addText(text)
		}
		item := &out.Items[result.Item]
		edits = append(edits, wire.Edit{Offset: item.Offset, Old: item.Raw, New: strings.Replace(item.Raw, string(result.Output), joined.text(), 1)})
	}
	return wire.Splice(out.Raw, edits)
}

// wrapArguments keeps what a model once wrote in place of an object, in a member of one.
func wrapArguments(_ *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	for _, call := range out.Calls {
		if refused[call.Ref()] != nil {
			wrapped := rawjson.Quote(rawjson.Object("arguments", rawjson.OptionalQuote(call.Payload)))
			path := out.API.Path(wire.Ref{Kind: call.Kind, Detail: wire.DetailPayload})
			edits = append(edits, wire.Edit{Offset: call.Offset, Old: call.Raw, New: withRaw(call.Raw, string(path), wrapped)})
		}
	}
	return wire.Splice(out.Raw, edits)
}
