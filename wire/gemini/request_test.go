package gemini_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/testing/apitest"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/gemini"
)

const (
	text     = `{"text":"Hm."}`
	hello    = `{"role":"user","parts":[` + text + `]}`
	unsigned = `{"functionCall":{"name":"a"}}`
	signed   = `{"functionCall":{"name":"a"},"thoughtSignature":"` + gemini.StandIn + `"}`
	result   = `{"functionResponse":{"name":"a","response":{}}}`
)

func request(members string, contents ...string) string {
	return `{` + members + `"contents":[` + strings.Join(contents, ",") + `]}`
}

func tools(names ...string) string {
	return `"tools":[{"functionDeclarations":[{"name":"` + strings.Join(names, `"},{"name":"`) + `"}]}],`
}

func withSchema(key, property string) string {
	return request(`"tools":[{"functionDeclarations":[{"name":"a","`+key+`":{"type":"object","properties":{"const":`+property+`}}}]}],`, hello)
}

func choice(config string) string { return `"toolConfig":{"functionCallingConfig":` + config + `},` }
func user(parts ...string) string {
	return `{"role":"user","parts":[` + strings.Join(parts, ",") + `]}`
}
func model(parts ...string) string {
	return `{"role":"model","parts":[` + strings.Join(parts, ",") + `]}`
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint("n", i))
	}
	return names
}

const property = "tools[0].functionDeclarations[0].parameters.properties.const"

var cases = []apitest.Case{
	{Body: request(tools("_a.b:c-1", strings.Repeat("a", 128)), hello)},
	{Body: request(tools(numbered(512)...), hello), Path: "/v1/v1beta/models/m:streamGenerateContent?alt=sse"},
	{Body: `{"system_instruction":{"parts":` + text + `},"contents":{"parts":` + text + `}}`, Path: "/v1/models/m:generateContent"},
	{Body: request("", hello, model(text, signed, unsigned), user(result, result))},
	{Body: request("", hello, model(unsigned), user(result), hello)},
	{Body: request("", hello, model(unsigned), user(result)), Path: "/v1beta/models/gemini-2.5-pro:generateContent"},
	{Body: request("", hello, model(`{"function_call":{"name":"a"},"thought_signature":"c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I="}`), user(result))},
	{Body: withSchema("parameters", `{"any_of":[{"type":"ARRAY","items":{},"min_items":"1"}],"nullable":true}`)},
	{Body: withSchema("parametersJsonSchema", `{"type":["array","null"],"const":1}`)},

	{Body: request(`"stream":true,`, hello), Breaks: "request-shape stream", Says: `Unknown name "stream": Cannot find field.`},
	{Body: request("", `{"role":"assistant","parts":[`+text+`]}`), Breaks: "request-shape contents[0].role"},
	{
		Body:   request("", hello, model(signed), user(`{"functionResponse":{"name":"a","response":"Done."}}`)),
		Breaks: "request-shape contents[2].parts[0].functionResponse.response", Says: "Invalid value at 'contents[2].parts[0].function_response.response'",
	},
	{Body: request(`"tools":[{"functionDeclarations":[{"name":"a","parameters":{},"parametersJsonSchema":{}}]}],`, hello), Breaks: "tool-shape tools[0].functionDeclarations[0]"},
	{Body: request(tools("a")+choice(`{"mode":"REQUIRED"}`), hello), Breaks: "choice-shape toolConfig.functionCallingConfig.mode"},
	{Body: request(tools(strings.Repeat("a", 129)), hello), Breaks: "name-length tools[0].functionDeclarations[0].name"},
	{Body: request(tools("a", "b c"), hello), Breaks: "name-pattern tools[0].functionDeclarations[1].name", Says: "function_declarations[1].name: Invalid function name."},
	{Body: request(tools("1a"), hello), Breaks: "name-start tools[0].functionDeclarations[0].name"},
	{Body: request(tools("a", "a"), hello), Breaks: "duplicate-tool tools[0].functionDeclarations[1].name", Says: "Duplicate function declaration found: a"},
	{Body: request(tools(numbered(513)...), hello), Breaks: "tool-count tools"},
	{
		Body: withSchema("parameters", `{"additionalProperties":false}`), Breaks: "schema-keyword " + property + ".additionalProperties",
		Says: `Invalid JSON payload received. Unknown name "additionalProperties" at 'tools[0].function_declarations[0].parameters`,
	},
	{Body: withSchema("parameters", `{"type":["string","null"]}`), Breaks: "schema-keyword " + property + ".type"},
	{Body: withSchema("parameters", `{"type":"integer","enum":[1]}`), Breaks: "schema-keyword " + property + ".enum"},
	{Body: withSchema("parameters", `{"type":"array"}`), Breaks: "schema-items " + property, Says: ".items: missing field."},
	{Body: request(`"generationConfig":{"responseSchema":{"$ref":"#"}},`, hello), Breaks: "schema-keyword generationConfig.responseSchema.$ref"},
	{Body: request(choice(`{"mode":"AUTO"}`), hello), Breaks: "choice-without-tools toolConfig.functionCallingConfig", Says: "without function_declarations"},
	{Body: request(tools("a")+choice(`{"mode":"ANY","allowedFunctionNames":["a","b"]}`), hello), Breaks: "choice-undeclared toolConfig.functionCallingConfig.allowedFunctionNames[1]"},
	{Body: request("", hello, model(signed, unsigned), user(result), user(result)), Breaks: "call-unanswered contents[1].parts[1].functionCall", Says: "number of function response parts"},
	{Body: request("", hello, model(signed), user(strings.Replace(result, `"a"`, `"b"`, 1))), Breaks: "call-unanswered contents[1].parts[0].functionCall"},
	{Body: request("", hello, user(result)), Breaks: "result-orphan contents[1].parts[0].functionResponse"},
	{Body: request("", hello, model(text), model(signed), user(result)), Breaks: "message-order contents[2]", Says: "comes immediately after a user turn"},
	{Body: request("", hello, model(text)), Breaks: "message-order contents[1].role", Says: "ending with a model turn"},
	{Body: request("", user(text, `{}`)), Breaks: "empty-content contents[0].parts[1]", Says: "contents[0].parts[1].data: required oneof field"},
	{Body: request("", user()), Breaks: "empty-content contents[0].parts"},
	{Body: request("", hello, model(unsigned), user(result)), Breaks: "reasoning-replay contents[1].parts[0].functionCall", Says: "missing a thought_signature"},
	{
		Body:   request("", hello, model(strings.Replace(signed, gemini.StandIn, "Ej8KPQE=", 1)), user(result)),
		Breaks: "signature-invalid contents[1].parts[0].thoughtSignature", Says: "Corrupted thought signature.",
	},
	{Body: request("", hello, model(strings.Replace(signed, gemini.StandIn, "Ej8KPQE=", 1)), user(result), hello)},
	{
		Body:   request("", hello, model(strings.Replace(signed, gemini.StandIn, "ctc_01", 1)), user(result), hello),
		Breaks: "signature-invalid contents[1].parts[0].thoughtSignature", Says: "Base64 decoding failed",
	},
}

func TestTheMockRefusesAsTheAPIDoes(t *testing.T) {
	apitest.Refusals(t, gemini.API, "/v1beta/models/gemini-3-pro-preview:generateContent", http.Header{}, cases)
}

func FuzzRead(f *testing.F) { apitest.Fuzz(f, gemini.API, cases) }

func TestAStreamWithoutEventsIsAList(t *testing.T) {
	reply := httptest.NewRecorder()
	mockupstream.New(mockupstream.Options{}).ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1beta/models/m:streamGenerateContent", strings.NewReader(request("", hello))))
	if body := reply.Body.String(); !gjson.Get(body, "0.candidates").Exists() || gemini.API.ReadReply(&wire.Message{Body: body}).Ending != wire.Completed {
		t.Error(body)
	}
}

func TestWhatRealProxiesSendIsRead(t *testing.T) {
	opening := apitest.Captured(t, gemini.API, "opencodex")
	if opening.Model != "gemini-3-pro-preview" || !opening.Stream || len(opening.Tools) != 3 || len(opening.Items) != 2 {
		t.Errorf("model %q, tools %+v, items %+v", opening.Model, opening.Tools, opening.Items)
	}
	replay := apitest.Captured(t, gemini.API, "litellm")
	if replay.Instructions != "DEV-MARK" || replay.Items[1].Content.Text() != "TEXT-MARK" || len(replay.Signatures) != 1 || replay.Results[1].CallID != replay.Calls[1].CallID {
		t.Errorf("instructions %q, items %+v, results %+v", replay.Instructions, replay.Items, replay.Results)
	}
	// Without ids the first result is the first call's, whatever it says.
	swapped := apitest.Captured(t, gemini.API, "litellm-without-ids")
	if first := swapped.Results[0]; first.CallID != swapped.Calls[0].CallID || first.CallID == swapped.Calls[1].CallID || first.Output.Text() != "OUT-h2" {
		t.Errorf("calls %+v, results %+v", swapped.Calls, swapped.Results)
	}
}
