package chat

import (
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/wire"
)

// habit is a member that a provider sets where a chunk has none or a null, or with an empty value leaves out.
// In its path, * stands for the delta or the message.
type habit struct{ path, value string }

var habits = map[wire.Shape][]habit{
	wire.ShapeEmptyMembers: {
		{"*.role", `"assistant"`}, {"*.content", `""`}, {"*.reasoning_content", `""`}, {"*.tool_calls", "[]"},
		{"choices.0.finish_reason", `""`},
	},
	wire.ShapeNullMembers: {
		{"usage", "null"}, {"*.role", "null"}, {"*.content", "null"}, {"*.reasoning_content", "null"}, {"*.refusal", "null"},
		{"*.tool_calls", "null"}, {"*.tool_calls.0.id", "null"}, {"*.tool_calls.0.type", "null"}, {"*.tool_calls.0.function.name", "null"},
		{"usage.prompt_tokens_details", ""}, {"usage.prompt_tokens_details", "null"},
		{"usage.completion_tokens_details", ""}, {"usage.completion_tokens_details", "null"},
	},
	wire.ShapeFewMembers: {
		{"id", ""}, {"object", ""}, {"created", ""}, {"model", ""}, {"*.tool_calls.0.type", ""},
		{"usage.prompt_tokens_details", ""}, {"usage.completion_tokens_details", ""},
	},
	wire.ShapeNoTotal: {{"usage.total_tokens", ""}},
	wire.ShapeBareDetails: {
		{"usage.prompt_tokens_details.cached_tokens", ""}, {"usage.prompt_tokens_details.audio_tokens", "0"},
		{"usage.completion_tokens_details.reasoning_tokens", ""}, {"usage.completion_tokens_details.audio_tokens", "0"},
	},
}

// withHabits adds and removes the members that the answer's shapes ask for.
func (w writer) withHabits(chunk, holder string) string {
	for _, shape := range w.Shapes {
		for _, h := range habits[shape] {
			path := strings.Replace(h.path, "*", "choices.0."+holder, 1)
			parent := "@this"
			if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
				parent = path[:dot]
			}
			// The paths are valid, so neither change fails.
			switch {
			case h.value == "":
				chunk, _ = sjson.Delete(chunk, path)
			case gjson.Get(chunk, parent).IsObject() && gjson.Get(chunk, path).Type == gjson.Null:
				chunk, _ = sjson.SetRaw(chunk, path, h.value)
			}
		}
	}
	return chunk
}
