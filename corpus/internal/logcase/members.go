package logcase

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// What redaction calls a member that it does not know. Sent on, it would be one that no client sends.
var unknownMember = regexp.MustCompile(`^key_\d+$`)

// rest returns an object's members but the given ones.
func rest(object string, but ...string) (kept rawjson.Members) {
	for key, value := range gjson.Parse(object).ForEach {
		if key.Type == gjson.String && !slices.Contains(but, key.Str) && !unknownMember.MatchString(key.Str) {
			kept = append(kept, key.Raw[1:len(key.Raw)-1], known(key.Str, value))
		}
	}
	return kept
}

// known is a member's value without the unknown members of an object one level down.
func known(key string, value gjson.Result) string {
	if !value.IsObject() || key == "arguments" || key == "parameters" || !strings.Contains(value.Raw, `"key_`) {
		return value.Raw
	}
	return rawjson.Map(value, func(key string, inner gjson.Result) string {
		if unknownMember.MatchString(key) {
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
	dropped := slices.Clone(notOptions)
	for _, field := range request.Fields {
		switch key, value := field.Key, field.Value; {
		case value.Type == gjson.Null, key == "store" && !value.Bool(), key == "tool_choice" && v.choice(),
			key == "include" && c.Dialect != "" && wire.SameJSON(value.Raw, `["reasoning.encrypted_content"]`):
			dropped = append(dropped, key)
		}
	}
	c.Members = objectOf(rest(request.Raw, dropped...))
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

// renumber redacts the case's raw JSON once more. Placeholders are then numbered
// by their place in the case, and not by how much text the log had around them.
func renumber(c *play.Case) {
	var (
		places []*string
		parts  []string
	)
	add := func(place *string, key, raw string) {
		places, parts = append(places, place), append(parts, `{"`+key+`":`+raw+`}`)
	}
	object := func(place *string, key string) {
		if *place != "" {
			add(place, key, *place)
		}
	}
	each := func(tools []play.Tool, calls []play.Call) {
		for i := range tools {
			object(&tools[i].Raw, "item")
			object(&tools[i].Schema, "parameters")
			object(&tools[i].Members, "item")
		}
		for i, call := range calls {
			if call.Payload != nil {
				calls[i].Payload = new(*call.Payload)
				add(calls[i].Payload, "arguments", wire.Encode(*call.Payload))
			}
		}
	}
	each(c.Tools, nil)
	for i := range c.History {
		each(c.History[i].Tools, c.History[i].Calls)
		if c.History[i].Kind == play.RawItem {
			object(&c.History[i].Text, "item")
		}
	}
	each(nil, c.Answer.Calls)
	object(&c.Members, "item")
	var turn cassette.Turn
	turn.Client.Request = &wire.Message{Body: rawjson.Array(parts...)}
	for i, part := range gjson.Parse(redact.Turn(turn, false).Client.Request.Body).Array() {
		*places[i] = part.Get("@values.0").String()
	}
}

// objectOf is empty for no members.
func objectOf(members rawjson.Members) string {
	if members == nil {
		return ""
	}
	return rawjson.Object(members...)
}
