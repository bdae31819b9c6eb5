package anthropic

import (
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// thinks reports whether the request has the model think.
func thinks(r *wire.Request) bool {
	kind := r.Field("thinking").Get("type").Str
	return kind != "" && kind != "disabled" || unforceable.MatchString(r.Model)
}

func settingsOf(r *wire.Request) map[string]wire.Setting {
	member := func(key string, waived bool) wire.Setting {
		return wire.Setting{At: wire.Path(key), Value: rawjson.Present(r.Field(key)), Waived: waived}
	}
	// Thinking rules both out, and some models take only one of the two.
	sampling := func(key, other string) wire.Setting {
		return member(key, thinks(r) || !r.Field(key).Exists() && r.Field(other).Exists())
	}
	formatAt, format := wire.Path("output_config.format"), r.Field("output_config").Get("format")
	if earlier := r.Field("output_format"); earlier.IsObject() {
		formatAt, format = "output_format", earlier
	}
	return map[string]wire.Setting{
		"parallel_tool_calls": parallelCalls(r),
		"text.format.type":    {At: formatAt, Value: format.Get("type").Raw, Lacks: []string{"json_object"}},
		"text.format.schema":  {At: formatAt.Member("schema"), Value: format.Get("schema").Raw, Waived: !format.Exists()},
		"reasoning.effort":    effort(r),
		"temperature":         sampling("temperature", "top_p"),
		"top_p":               sampling("top_p", "temperature"),
		// It must leave room for the budget.
		"max_output_tokens": member("max_tokens", budget(r).Exists()),
		"stop":              member("stop_sequences", false),
	}
}

func budget(r *wire.Request) gjson.Result { return r.Field("thinking").Get("budget_tokens") }

func parallelCalls(r *wire.Request) wire.Setting {
	setting := wire.Setting{At: "tool_choice.disable_parallel_tool_use", Waived: r.Choice.Mode == wire.ChoiceNone}
	if disabled := r.Field("tool_choice").Get("disable_parallel_tool_use"); disabled.IsBool() {
		setting.Value = strconv.FormatBool(!disabled.Bool())
	}
	return setting
}

func effort(r *wire.Request) wire.Setting {
	setting := wire.Setting{At: "thinking", Value: r.Field("output_config").Get("effort").Raw}
	if thinks(r) {
		setting.Value = cmp.Or(setting.Value, `"high"`)
	}
	// A budget has a scale of its own, and a forced choice rules thinking out. Some models have max in place of xhigh.
	setting.Waived = budget(r).Exists() || r.Choice.Forces() || setting.Value == `"max"`
	return setting
}
