package client

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Codex takes a lone CR for a line end, and a byte-order mark inside a stream for part of a field's name.
var asCodexSplits = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\n\uFEFF", "\n?")

// readableEvents returns the events that Codex's parser makes of a stream. It skips the others in silence.
func readableEvents(body string) []wire.Event {
	if strings.Contains(body, "\r") || strings.Contains(body, "\uFEFF") {
		body = asCodexSplits.Replace(body)
	}
	var events []wire.Event
	for _, event := range wire.Events(body) {
		switch {
		case !utf8.ValidString(event.Data):
			return events // the stream fails here
		case isReadable(event.Data):
			event.Data = asFailure(event.Data)
			events = append(events, event)
		}
	}
	return events
}

// SkippedEnd returns the data of a response.completed that Codex skips, and why it does. Both are empty if there is none.
func SkippedEnd(body string) (data, why string) {
	for _, event := range wire.Events(body) {
		switch kind := gjson.Get(event.Data, "type").Str; {
		case kind != responses.EventCompleted && event.Name != responses.EventCompleted:
		case event.Unterminated:
			return event.Data, "no blank line follows it"
		case wire.Validate(event.Data) != nil:
			return event.Data, "its data is not JSON"
		case kind != responses.EventCompleted:
			return event.Data, "its data lacks that type"
		case !isReadable(event.Data):
			return event.Data, "it has no response, or a member that Codex cannot parse"
		}
	}
	return "", ""
}

// eventMembers are those members of an event that Codex parses, with their types. Each may be null.
var eventMembers = map[string]gjson.Type{
	"type": gjson.String, "item_id": gjson.String, "call_id": gjson.String, "delta": gjson.String, "text": gjson.String,
	"content_index": gjson.Number, "summary_index": gjson.Number,
}

func isReadable(data string) bool {
	seen := make([]string, 0, len(eventMembers))
	for key, value := range gjson.Parse(data).ForEach {
		if want, parsed := eventMembers[key.Str]; parsed {
			if value.Type != want && value.Type != gjson.Null || slices.Contains(seen, key.Str) {
				return false
			}
			seen = append(seen, key.Str)
		}
	}
	endsWithoutResponse := gjson.Get(data, "type").Str == responses.EventCompleted && gjson.Get(data, "response").Type == gjson.Null
	return !endsWithoutResponse && !hasLoneSurrogate(data)
}

func hasLoneSurrogate(json string) bool {
	mayHave := strings.Contains(json, `\ud`) || strings.Contains(json, `\uD`)
	return mayHave && !jsontext.Value(json).IsValid(jsontext.AllowDuplicateNames(true))
}

// asFailure turns an error event that ends the turn into the failed response that it amounts to. Codex ignores any other.
func asFailure(data string) string {
	if gjson.Get(data, "type").Str != responses.EventError {
		return data
	}
	failure := gjson.Get(data, "error")
	if kind := KindOfStreamError(failure.Get("code").Str); kind == Passing || kind == RateLimit {
		return data
	}
	return rawjson.Object("type", rawjson.Quote(responses.EventFailed), "response", rawjson.Object("error", failure.Raw))
}

func isStringOrNull(value gjson.Result) bool {
	return value.Type == gjson.String || value.Type == gjson.Null
}

// shownText is the text of the messages that the client can parse. It drops the others in silence.
func shownText(items []gjson.Result) string {
	var text strings.Builder
	for _, item := range items {
		if item.Get("type").Str == wire.ItemMessage && IsReadableMessage(item) {
			text.WriteString(responses.MessageText(item))
		}
	}
	return text.String()
}

// IsReadableMessage reports whether the client keeps a message item.
func IsReadableMessage(item gjson.Result) bool {
	unknown := func(part gjson.Result) bool {
		return !slices.Contains([]string{"output_text", "input_text", "input_image"}, part.Get("type").Str)
	}
	phase, content := item.Get("phase"), item.Get("content")
	knownPhase := phase.Type == gjson.Null || phase.Str == "commentary" || phase.Str == "final_answer"
	return knownPhase && item.Get("role").Type == gjson.String && isStringOrNull(item.Get("id")) && content.IsArray() && !slices.ContainsFunc(content.Array(), unknown)
}

// IsReadableReasoning reports whether the client keeps a reasoning item.
func IsReadableReasoning(item gjson.Result) bool {
	allOfType := func(list gjson.Result, types ...string) bool {
		return list.IsArray() && !slices.ContainsFunc(list.Array(), func(part gjson.Result) bool {
			return !slices.Contains(types, part.Get("type").Str) || part.Get("text").Type != gjson.String
		})
	}
	content := item.Get("content")
	return allOfType(item.Get("summary"), "summary_text") && (content.Type == gjson.Null || allOfType(content, "reasoning_text", "text")) &&
		isStringOrNull(item.Get("id")) && isStringOrNull(item.Get("encrypted_content"))
}
