package responses

import (
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// repeatedSettings are the members that OpenAI's SDKs or the Open Responses schema require, each with
// its default. Only a plain value is repeated: Codex asks not to be sent its tools again.
var repeatedSettings = []struct{ key, absent string }{
	{"model", `""`}, {"tools", "[]"}, {"tool_choice", `"auto"`}, {"parallel_tool_calls", "true"},
	{"previous_response_id", "null"}, {"text", `{"format":{"type":"text"}}`}, {"reasoning", "null"}, {"truncation", `"disabled"`},
	{"temperature", "1"}, {"top_p", "1"}, {"presence_penalty", "0"}, {"frequency_penalty", "0"}, {"top_logprobs", "0"},
	{"max_output_tokens", "null"}, {"max_tool_calls", "null"}, {"store", "false"}, {"background", "false"},
	{"service_tier", `"default"`}, {"metadata", "{}"}, {"safety_identifier", "null"}, {"prompt_cache_key", "null"},
}

func settingsOf(request *wire.Request) string {
	members := append(make(rawjson.Members, 0, 2*len(repeatedSettings)+2), "instructions", "null")
	for _, setting := range repeatedSettings {
		value := setting.absent
		if asked := request.Field(setting.key); asked.Type != gjson.Null && asked.Type != gjson.JSON {
			value = asked.Raw
		}
		members = append(members, setting.key, value)
	}
	return rawjson.Object(members...)
}
