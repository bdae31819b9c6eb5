package anthropic_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/testing/apitest"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/anthropic"
)

const (
	hello    = `{"role":"user","content":"Hello."}`
	text     = `{"type":"text","text":"Hm."}`
	marked   = `{"type":"text","text":"Hm.","cache_control":{"type":"ephemeral"}}`
	thinking = `"thinking":{"type":"enabled","budget_tokens":1024},`
)

func request(members string, messages ...string) string {
	return `{"model":"m","max_tokens":2000,` + members + `"messages":[` + strings.Join(messages, ",") + `]}`
}

func tools(names ...string) string {
	return `"tools":[{"input_schema":{"type":"object"},"name":"` + strings.Join(names, `"},{"input_schema":{"type":"object"},"name":"`) + `"}],`
}

func user(blocks ...string) string {
	return `{"role":"user","content":[` + strings.Join(blocks, ",") + `]}`
}
func claude(blocks ...string) string {
	return `{"role":"assistant","content":[` + strings.Join(blocks, ",") + `]}`
}
func call(id string) string {
	return `{"type":"tool_use","id":"` + id + `","name":"any.name","input":{}}`
}
func result(id string) string { return `{"type":"tool_result","tool_use_id":"` + id + `"}` }

var cases = []apitest.Case{
	{Body: request(tools("_a-1", strings.Repeat("a", 128)), hello)},
	{Body: request("", hello), Path: "/messages"},
	{Body: request("", hello), Path: "/v1/v1/messages?beta=true"},
	{Body: request("", hello, claude(call("a")), claude(text, call("b")), user(result("b")), user(result("a"), text))},
	{Body: request(thinking+tools("a")+`"tool_choice":{"type":"auto"},`, user(marked, marked, marked, marked))},
	{Body: request(`"tools":[{"type":"web_search_20250305","name":"web_search"}],"tool_choice":{"type":"tool","name":"web_search"},`, hello)},

	{Body: `{"model":"m","messages":[` + hello + `]}`, Breaks: "request-shape max_tokens", Says: "max_tokens: Field required"},
	{Body: request(`"store":false,`, hello), Breaks: "request-shape store", Says: "store: Extra inputs are not permitted"},
	{Body: request("", `{"role":"tool","content":"Hm."}`), Breaks: "request-shape messages[0].role"},
	{
		Body:   request("", hello, claude(strings.Replace(call("a"), "{}", `"{}"`, 1)), user(result("a"))),
		Breaks: "request-shape messages[1].content[0].input", Says: "messages.1.content.0.tool_use.input: Input should be a valid dictionary",
	},
	{Body: request(`"tools":[{"type":"function","function":{"name":"a"}}],`, hello), Breaks: "tool-shape tools[0]", Says: `{"name":...,"input_schema":...}, but`},
	{Body: request(tools("a")+`"tool_choice":"auto",`, hello), Breaks: "choice-shape tool_choice"},
	{Body: request(tools(strings.Repeat("a", 129)), hello), Breaks: "name-length tools[0].name"},
	{Body: request(tools("a", "b.c"), hello), Breaks: "name-pattern tools[1].name", Says: "tools.1.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'"},
	{Body: request(tools("a", "a"), hello), Breaks: "duplicate-tool tools[1].name", Says: "tools: Tool names must be unique."},
	{Body: request(`"tools":[{"name":"a","input_schema":{}}],`, hello), Breaks: "schema-root tools[0].input_schema"},
	{Body: request(`"tools":[{"name":"a","input_schema":{"type":"object","oneOf":[]}}],`, hello), Breaks: "schema-keyword tools[0].input_schema.oneOf", Says: "at the top level"},
	{Body: request(tools("a")+`"tool_choice":{"type":"tool","name":"b"},`, hello), Breaks: "choice-undeclared tool_choice.name"},
	{Body: request(thinking+tools("a")+`"tool_choice":{"type":"any"},`, hello), Breaks: "choice-under-thinking tool_choice", Says: "Thinking may not be enabled"},
	{Body: request(`"model":"claude-opus-5-5",`+tools("a")+`"tool_choice":{"type":"any"},`, hello), Breaks: "choice-under-thinking tool_choice"},
	{
		Body:   request("", hello, claude(text, call("a:0")), user(result("a:0"))),
		Breaks: "call-id-pattern messages[1].content[1].id", Says: "messages.1.content.1.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
	},
	{Body: request("", hello, claude(call("a")), user(result("a")), claude(call("a")), user(result("a"))), Breaks: "duplicate-call-id messages[3].content[0].id"},
	{Body: request("", hello, claude(call("a")), user(result("a"), result("a"))), Breaks: "duplicate-result messages[2].content[1].tool_use_id"},
	{Body: request("", hello, claude(call("a")), user(text, result("a"))), Breaks: "call-unanswered messages[1].content[0]", Says: "messages.1: `tool_use` ids were found without"},
	{Body: request("", hello, user(result("a"))), Breaks: "result-orphan messages[1].content[0]", Says: "messages.1.content.0: unexpected `tool_use_id`"},
	{Body: request("", user(text, `{"type":"text","text":""}`)), Breaks: "empty-content messages[0].content[1].text", Says: "must be non-empty"},
	{Body: request("", user()), Breaks: "empty-content messages[0].content"},
	{Body: request("", hello, claude(text)), Breaks: "message-order messages[1].role", Says: "prefill"},
	{Body: request(strings.Replace(thinking, "1024", "1023", 1), hello), Breaks: "thinking-budget thinking.budget_tokens", Says: "1024"},
	{Body: request(strings.Replace(thinking, "1024", "2000", 1), hello), Breaks: "thinking-budget thinking.budget_tokens", Says: "must be greater than"},
	{Body: request(`"system":[`+marked+`],`, user(marked, marked, marked, marked)), Breaks: "cache-marks messages", Says: "Found 5."},
	{
		Body:   request("", hello, claude(`{"type":"thinking","thinking":"Hm.","signature":"EqQB"}`, text), hello),
		Breaks: "signature-invalid messages[1].content[0].signature", Says: "messages.1.content.0: Invalid `signature` in `thinking` block",
	},
}

func TestTheMockRefusesAsTheAPIDoes(t *testing.T) {
	apitest.Refusals(t, anthropic.API, "/v1/messages", http.Header{anthropic.VersionHeader: {"2023-06-01"}}, cases)
}

func FuzzRead(f *testing.F) { apitest.Fuzz(f, anthropic.API, cases) }

func TestWhatRealProxiesSendIsRead(t *testing.T) {
	replay := apitest.Captured(t, anthropic.API, "opencodex")
	if len(replay.Items) != 4 || len(replay.Calls) != 2 || replay.Calls[1].Index != 1 || replay.Results[1].Output.Text() != "OUT-1" {
		t.Errorf("items %+v, calls %+v", replay.Items, replay.Calls)
	}
	if len(replay.Signatures) != 1 || replay.Signatures[0].Text != "THINK-MARK" || !replay.WantsSignatures || replay.Choice.Mode != wire.ChoiceAuto {
		t.Errorf("signatures %+v, choice %+v", replay.Signatures, replay.Choice)
	}
	custom := apitest.Captured(t, anthropic.API, "litellm")
	if custom.Instructions != "DEV-MARK" || custom.Tools[0].Kind != wire.KindFunction || custom.Settings["parallel_tool_calls"].Value != "true" {
		t.Errorf("instructions %q, tools %+v, settings %+v", custom.Instructions, custom.Tools, custom.Settings)
	}
}
