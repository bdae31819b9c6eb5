package mockupstream_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

// One conversation in both APIs.
const (
	wholeChat = `{"model":"m","max_completion_tokens":9,"reasoning_effort":"low","verbosity":"low",
		"response_format":{"type":"json_schema","json_schema":{"name":"n","schema":{}}},
		"tools":[{"type":"function","function":{"name":"f","parameters":{"type":"object"}}}],
		"messages":[{"role":"user","content":[{"type":"text","text":"hi"},{"type":"image_url","image_url":{"url":"u"}}]},
			{"role":"assistant","tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}}]},
			{"role":"tool","tool_call_id":"a","content":"ok"}]}`
	wholeResponses = `{"model":"m","max_output_tokens":9,"reasoning":{"effort":"low"},
		"text":{"format":{"type":"json_schema","name":"n","schema":{}}},
		"tools":[{"type":"function","name":"f","parameters":{"type":"object"}}],
		"input":[{"role":"user","content":[{"type":"input_text","text":"hi"},{"type":"input_image","image_url":"u"}]},
			{"type":"function_call","call_id":"a","name":"f","arguments":"{}"},
			{"type":"function_call_output","call_id":"a","output":"ok"}]}`
)

func status(t *testing.T, profileName string, api wire.API, body string) (int, string) {
	t.Helper()
	profile, err := provider.Named(profileName)
	if err != nil {
		t.Fatal(err)
	}
	reply := do(mockupstream.New(mockupstream.Options{Profile: profile}), "POST", api.Endpoint(), body)
	return reply.Code, wire.ErrorMessage(reply.Body.String())
}

// mustRefuse makes each change alone to a request that is taken.
func mustRefuse(t *testing.T, api wire.API, whole string, changes [][2]string) {
	t.Helper()
	for _, profile := range []string{"strict", "openai"} {
		if code, message := status(t, profile, api, whole); code != http.StatusOK {
			t.Fatalf("%s refuses the whole request: %s", profile, message)
		}
		for _, change := range changes {
			if code, _ := status(t, profile, api, strings.Replace(whole, change[0], change[1], 1)); code != http.StatusBadRequest {
				t.Errorf("%s answers %d on %s with %s in place of %s", profile, code, api.Name(), change[1], change[0])
			}
		}
	}
}

func TestAKeyOrWordOfTheOtherAPIIsRefused(t *testing.T) {
	twins := [][2]string{
		{`"messages"`, `"input"`}, {`"max_completion_tokens"`, `"max_output_tokens"`}, {`"reasoning_effort"`, `"reasoning"`},
		{`"response_format"`, `"text"`}, {`"type":"text"`, `"type":"input_text"`}, {`"type":"image_url"`, `"type":"input_image"`},
		{`"id":"a"`, `"call_id":"a"`}, {`"tool_call_id":"a","content"`, `"call_id":"a","content"`}, {`"content":"ok"`, `"output":"ok"`},
	}
	mustRefuse(t, chat.API, wholeChat, append(twins, [2]string{`"json_schema":{`, `"format":{`}, [2]string{`"verbosity"`, `"text"`}))
	for i := range twins {
		slices.Reverse(twins[i][:])
	}
	twins[7] = [2]string{`"call_id":"a","output"`, `"tool_call_id":"a","output"`}
	mustRefuse(t, responses.API, wholeResponses, append(twins, [2]string{`"max_output_tokens"`, `"max_tokens"`}, [2]string{`"image_url":"u"`, `"image_url":{"url":"u"}`}))
}

func TestWhatDoesNotFitTheSchemaIsRefused(t *testing.T) {
	mustRefuse(t, chat.API, wholeChat, [][2]string{
		{wholeChat, "{}"}, {wholeChat, wholeResponses}, {wholeChat, `{"model":"m","messages":[]}`}, {`"model":"m",`, ""},
		{`"type":"text"`, `"type":"words"`}, {`"arguments"`, `"input"`}, {`"id":"a","type":"function",`, `"id":"a",`},
		{`"content":"ok"`, `"content":{"text":"ok"}`}, {`"parameters":{"type":"object"}`, `"parameters":"{}"`},
		{`"arguments":"{}"`, `"arguments":{}`}, {`"role":"user",`, `"role":"user","content":"x"},{"role":"assistant","content":"x","tool_calls":[]},{"role":"user",`},
	})
	mustRefuse(t, responses.API, wholeResponses, [][2]string{
		{wholeResponses, "{}"}, {wholeResponses, wholeChat}, {`"model":"m",`, ""}, {`"role":"user"`, `"role":"tool"`},
		{`{"role":"user",`, `{"type":"note"},{"role":"user",`}, {`,"output":"ok"`, ""}, {`"parameters":{"type":"object"}`, `"parameters":"{}"`},
		{`"input":[`, `"input":[{"type":"function_call_output","call_id":"a","output":"early"},`}, {`"type":"input_text"`, `"type":"output_text"`},
	})
}

func TestWhatEachProviderRefusesAndTakes(t *testing.T) {
	const user = `{"role":"user","content":"hi"}`
	const tool = `"tools":[{"type":"function","function":{"name":"f"}}],`
	const turn = user + `,{"role":"assistant","reasoning_content":"hm","tool_calls":[{"id":"abc123XYZ","type":"function","function":{"name":"f","arguments":"{}"}}]}`
	const result = `{"role":"tool","tool_call_id":"abc123XYZ","content":"ok"}`
	plainTurn := strings.Replace(turn, `"reasoning_content":"hm",`, "", 1)
	for _, c := range []struct{ profile, members, messages, refusal string }{
		{"strict", "", turn + "," + result + "," + result, "Duplicate tool call id"},
		{"strict", tool + `"tool_choice":{"type":"allowed_tools","allowed_tools":{"tools":[{"type":"function","function":{"name":"f"}}]}},`, user, ""},
		{"strict", `"top_k":1,`, `{"role":"system","content":"a"},{"role":"system","content":"b"},` + user, ""},
		{"strict", "", user + `,{"role":"assistant","tool_calls":[{"id":"a","type":"function","function":{"name":"","arguments":"{}"}}]}`, "a name"},
		{"strict", tool + `"tool_choice":"any",`, user, "tool_choice"},
		{"local", "", `{"role":"system","content":"a"},{"role":"system","content":"b"},` + user, "must be at the beginning"},
		{"local", "", `{"role":"system","content":"a"},` + user, ""},
		{"deepseek", "", `{"role":"developer","content":"a"},` + user, "developer"},
		{"deepseek", tool + `"tool_choice":"required",`, user, "Thinking mode"},
		{"deepseek", `"tools":[{"type":"custom","custom":{"name":"f"}}],`, user, "custom"},
		{"groq", "", turn + "," + result, "'reasoning_content' is unsupported"},
		{"groq", `"verbosity":"low",`, user, "'verbosity' is unsupported"},
		{"groq", `"tools":[{"type":"browser_search"}],`, user, ""},
		{"mistral", tool + `"tool_choice":"any",`, user, ""},
		{"mistral", "", plainTurn + "," + result + `,{"role":"system","content":"a"}`, "Unexpected role 'system' after role 'tool'"},
		{"mistral", "", plainTurn + "," + user, "Not the same number"},
		{"gemini", `"store":false,`, user, `Unknown name "store"`},
		{"gemini", strings.Replace(tool, `"f"`, `"`+strings.Repeat("f", 128)+`"`, 1), user, ""},
		{"openai", `"max_tokens":9,`, user, "max_completion_tokens"},
		{"azure", "", plainTurn + "," + user, "must be followed by tool messages"},
		{"openrouter-meta", `"reasoning":{"effort":"low"},`, user, ""},
	} {
		code, message := status(t, c.profile, chat.API, `{"model":"m",`+c.members+`"messages":[`+c.messages+`]}`)
		if (code == http.StatusOK) != (c.refusal == "") || !strings.Contains(message, c.refusal) {
			t.Errorf("%s answers %d %q to %s%s; want %q", c.profile, code, message, c.members, c.messages, c.refusal)
		}
	}
	for profile, body := range map[string]string{
		"strict": `{"model":"m","input":[{"id":"fc_1"},{"type":"function_call_output","call_id":"a","output":"ok"}]}`,
		"xai":    `{"model":"m","input":"hi","tools":[{"type":"x_search"}]}`,
	} {
		if code, message := status(t, profile, responses.API, body); code != http.StatusOK {
			t.Errorf("%s refuses %s: %s", profile, body, message)
		}
	}
}

func TestAPromptInPlainWordsCallsTheOneTool(t *testing.T) {
	const body = `{"model":"m","input":"What is the weather in Oslo?","tools":[{"type":"function","name":"get_weather"}]}`
	reply := do(mockupstream.New(mockupstream.Options{}), "POST", "/responses", body).Body.String()
	if gjson.Get(reply, "output.0.name").Str != "get_weather" {
		t.Error(reply)
	}
}
