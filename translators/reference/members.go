package reference

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// dropMembers drops the hints that the provider has no place for. What the model needs stays, and is refused.
func dropMembers(x *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	for i := range out.Items {
		var changes rawjson.Members
		for _, v := range refused[wire.ItemRef(i)] {
			changes = append(changes, withoutItemMember(&out.Items[i], v.Member)...)
		}
		if changes != nil {
			edits = append(edits, editItem(&out.Items[i], changes...))
		}
	}
	var changes rawjson.Members
	for _, v := range refused[wire.Ref{Part: wire.PartBody}] {
		switch v.Member {
		case "model", "messages", "input", "instructions", "tools", "tool_choice", "stream", responses.PreviousID, "conversation", "prompt":
		case "max_tokens":
			changes = append(changes, v.Member, "", "max_completion_tokens", out.Field(v.Member).Raw)
		default:
			x.unsupported("member", v.Member)
			changes = append(changes, v.Member, "")
		}
	}
	return rawjson.With(wire.Splice(out.Raw, edits), changes...)
}

func withoutItemMember(item *wire.Item, key string) rawjson.Members {
	switch {
	case key != "content":
		return rawjson.Members{key, ""}
	case item.Type != wire.ItemReasoning:
		return nil
	case gjson.Get(item.Raw, "summary.0").Exists():
		return rawjson.Members{key, ""}
	}
	return rawjson.Members{key, "", "summary", rawjson.Array(rawjson.Texts("type", "summary_text", "text", item.Content.Text()))}
}

func setRequiredValues(x *exchange, out *wire.Request, broken []provider.Violation) string {
	body := out.Raw
	for _, rule := range x.Profile.Rules {
		isBroken := func(v provider.Violation) bool { return v.Check == rule.Check && v.Member == rule.Field }
		if slices.ContainsFunc(broken, isBroken) {
			body = withValue(body, rule.Field, rule.Allow[0])
		}
	}
	return body
}

// withValue sets a member to a word of a profile, which is a string unless it is JSON.
func withValue(body, path, word string) string {
	if wire.Validate(word) != nil {
		word = rawjson.Quote(word)
	}
	return withRaw(body, path, word)
}

// withRaw sets the member at a gjson path. A bad path changes nothing, so a request that needed the change is refused.
func withRaw(object, path, raw string) string {
	changed, err := sjson.SetRaw(object, path, raw)
	if err != nil {
		return object
	}
	return changed
}

// replaceValues asks for the nearest thing that the provider has, in place of an output schema or of an effort.
func replaceValues(x *exchange, out *wire.Request, broken []provider.Violation) string {
	body := askForJSON(out, broken)
	for _, v := range broken {
		value := out.At(v.At).Str
		switch {
		case (value == "xhigh" || value == "max") && x.Profile.Takes(x.api, v.Member, "high"):
			body = withValue(body, v.Member, "high")
		case strings.HasSuffix(v.Member, "effort"):
			x.unsupported("member", v.Member)
			body, _ = sjson.Delete(body, v.Member) // the check has found a value there
		}
	}
	return body
}

// askForJSON puts an output schema into a last message, for a Chat provider that has only a JSON mode.
func askForJSON(out *wire.Request, broken []provider.Violation) string {
	schema := out.Field("response_format").Get("json_schema.schema")
	if !schema.Exists() || !slices.ContainsFunc(broken, func(v provider.Violation) bool { return v.Member == "response_format.type" }) {
		return out.Raw
	}
	request := rawjson.Texts("role", "user", "content", "Give your final answer as JSON that fits this schema: "+schema.Raw)
	messages := append(rawjson.Elements(out.Field("messages")), request)
	return rawjson.With(out.Raw, "messages", rawjson.Array(messages...), "response_format", `{"type":"json_object"}`)
}
