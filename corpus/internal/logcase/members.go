package logcase

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// isUnknownMember tells the name that redaction gives a member that it does not know. No client sends such a one.
func isUnknownMember(key string) bool {
	number, found := strings.CutPrefix(key, "key_")
	return found && number != "" && strings.Trim(number, "0123456789") == ""
}

// rest returns an object's members but the given ones.
func rest(object string, but ...string) (kept rawjson.Members) {
	in := rawjson.NewCursor(object, 0)
	for rawKey := range in.RawKeys {
		if !slices.Contains(but, rawjson.Unquote(rawKey)) {
			kept = withMember(kept, rawKey, in.Raw())
		}
	}
	return kept
}

// withMember adds a member, unless it is an unknown one.
func withMember(members rawjson.Members, rawKey, raw string) rawjson.Members {
	key := rawjson.Unquote(rawKey)
	if isUnknownMember(key) {
		return members
	}
	return append(members, rawKey[1:len(rawKey)-1], known(key, gjson.Parse(raw)))
}

// known is a member's value without the unknown members of an object one level down.
func known(key string, value gjson.Result) string {
	if !value.IsObject() || key == "arguments" || key == "parameters" || !strings.Contains(value.Raw, `"key_`) {
		return value.Raw
	}
	return rawjson.Map(value, func(key string, inner gjson.Result) string {
		if isUnknownMember(key) {
			return ""
		}
		return inner.Raw
	})
}

// whole is an entry or an item that no table or step can hold.
func whole(raw string) string {
	return rawjson.Object(rest(raw, "internal_chat_message_metadata_passthrough")...)
}

// The run sets the first four. The others name an account, a session, or state that only the logged provider had.
var notOptions = strings.Fields(`model stream input tools
	metadata client_metadata user safety_identifier prompt_cache_key previous_response_id conversation prompt background`)

// options carries over the choice, the dialect and the other top-level members.
func (v *conversion) options() {
	request, c := v.Request, &v.out.Case
	if c.Dialect == "" && (request.Field("client_metadata").Exists() || request.Field("prompt_cache_key").Exists()) {
		c.Dialect = play.Common
	}
	if request.Field("previous_response_id").Str != "" {
		v.note("The request went on from an earlier response, which is left out.")
	}
	var kept rawjson.Members
	for _, field := range request.Fields {
		switch key, value := field.Key, field.Value; {
		case slices.Contains(notOptions, key), value.Type == gjson.Null, key == "store" && !value.Bool(), key == "tool_choice" && v.choice():
		case key == "include" && c.Dialect != "" && wire.SameJSON(value.Raw, `["reasoning.encrypted_content"]`):
		default:
			kept = withMember(kept, rawjson.Quote(key), value.Raw)
		}
	}
	c.Members = objectOf(kept)
}

// choice reports whether the case's own field can hold the choice.
func (v *conversion) choice() bool {
	choice := v.Request.Choice
	odd := slices.ContainsFunc(choice.Tools, func(c wire.Chosen) bool {
		return c.ID.Name == "" || c.Kind == wire.KindSearch || !c.Kind.Callable()
	})
	switch {
	case odd, choice.Mode == wire.ChoiceHosted, choice.Mode == wire.ChoiceInvalid, choice.Mode == wire.ChoiceAllowed && choice.Inner != wire.ChoiceRequired:
		return false
	case choice.Mode == wire.ChoiceAuto && v.out.Dialect != "": // the dialect sends it
		return true
	}
	v.out.Choice.Mode = choice.Mode
	v.out.Choice.Tools = lists.Map(choice.Tools, func(chosen wire.Chosen) wire.Chosen { return wire.Chosen{ID: chosen.ID, Kind: chosen.Kind} })
	return true
}

// objectOf is empty for no members.
func objectOf(members rawjson.Members) string {
	if members == nil {
		return ""
	}
	return rawjson.Object(members...)
}
