package reference_test

import (
	"testing"

	"github.com/toolcert/toolcert/wire"
)

func TestWhatAProviderRefusesIsRepaired(t *testing.T) {
	const (
		flat    = wire.StyleResponsesFlat
		keeping = wire.StyleResponses
		thought = `"summary":[{"type":"summary_text","text":"Hm."}]`
	)
	callWith := func(members string) string {
		return request(readTool, `{"type":"function_call",`+members+`"name":"read","call_id":"a"},`+outputItem("a", `"Ran."`)+","+hello)
	}
	before := func(item string) string { return request("", item+","+hello) }
	describedWithBraces := request(`{"type":"function","name":"f","description":"Pass {} to it.","parameters":{}}`, hello)
	for _, c := range []struct {
		name, profile string
		style         wire.Style
		body          string
		path, want    string
	}{
		{"a plain input", "chatgpt", keeping, `{"model":"m","input":"hello"}`, "input.#.content", `["hello"]`},
		{"required values", "chatgpt", keeping, request("", hello, `"store":true`), "[stream,store]", `[true,false]`},
		{"a system message", "chatgpt", keeping, before(`{"role":"system","content":"Be brief."}`), "input.#.role", `["developer","user"]`},
		{"a developer message", "narrow", flat, before(`{"role":"developer","content":"Be brief."}`), "input.#.role", `["system","user"]`},
		{"a hosted call", "narrow", flat, before(`{"type":"web_search_call","id":"ws_1","status":"completed"}`), "input", "[" + hello + "]"},
		{"the highest effort", "narrow", wire.StyleChat, request("", hello, `"reasoning":{"effort":"xhigh"}`), "reasoning_effort", `"high"`},
		{"foreign reasoning", "openai", keeping, before(`{"type":"reasoning","id":"rs_1","encrypted_content":"x",` + thought + `}`), "input.0", `{"type":"reasoning",` + thought + `}`},
		{"foreign reasoning without text", "openai", keeping, before(`{"type":"reasoning","summary":[],"encrypted_content":"x"}`), "input", "[" + hello + "]"},
		{"a foreign summary", "openai", keeping, before(`{"type":"compaction","encrypted_content":"x"}`), "input.#.role", `["user","user"]`},
		{"broken arguments", "narrow", wire.StyleChat, callWith(`"arguments":"{oops",`), "messages.0.tool_calls.0.function.arguments", `"{\"arguments\":\"{oops\"}"`},
		{"arguments that equal a later member", "narrow", flat, callWith(`"arguments":"read",`), "input.#(name).[name,arguments]", `["read","{\"arguments\":\"read\"}"]`},
		{"no arguments", "narrow", flat, callWith(""), "input.#(name).arguments", `"{}"`},
		{"a schema that the description quotes", "narrow", wire.StyleChat, describedWithBraces, "tools.0.function.[description,parameters]", `["Pass {} to it.",{"type":"object"}]`},
		{"the same, flat", "narrow", flat, describedWithBraces, "tools.0.[description,parameters]", `["Pass {} to it.",{"type":"object"}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := adapted(t, c.profile, c.style)
			r.send(c.body)
			r.saw(c.path, c.want)
		})
	}
}

func TestWhatTheModelNeedsIsRefusedAndNotDropped(t *testing.T) {
	r := adapted(t, "narrow", wire.StyleResponsesFlat)
	r.refuses(request("", hello, `"conversation":"conv_1"`), "conversation")
	r.refuses(request("", hello, `"prompt":{"id":"pmpt_1"}`), "prompt")
	r.refuses(request("", `{"type":"mcp_approval_response","approval_request_id":"a","approve":true},`+hello), "item-type")
}
