package reference_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

var tangledHistory = strings.Join([]string{
	hello,
	`{"type":"reasoning","summary":[],"content":[{"type":"reasoning_text","text":"Hm."}]}`,
	callItem("a"),
	`{"role":"developer","content":[{"type":"input_text","text":"Between"},{"type":"input_text","text":"them."}]}`,
	`{"role":"assistant","content":[{"type":"output_text","text":"Reading."}]}`,
	callItem("b"),
	outputItem("b", `[{"type":"input_text","text":"B"},{"type":"input_image","image_url":"data:image/png;base64,AAAA"}]`),
	outputItem("a", `"A"`),
	`{"type":"function_call_output","output":"Alone."}`,
	callItem("a"),
	hello,
}, ",")

func TestChatHistory(t *testing.T) {
	r := newFixture(t, reference.Options{}, nil)
	r.send(request(files, tangledHistory, `"instructions":"Be brief."`))
	called := func(id string) string {
		return `{"id":"` + id + `","type":"function","function":{"name":"mcp__files__read","arguments":"{}"}}`
	}
	r.saw("messages", `[{"role":"system","content":"Be brief."},`+hello+`,
		{"role":"assistant","content":"Reading.","reasoning_content":"Hm.","tool_calls":[`+called("a")+`,`+called("b")+`]},
		{"role":"tool","tool_call_id":"a","content":"A"},
		{"role":"tool","tool_call_id":"b","content":"B\n[The attachments follow in the next user message.]"},
		{"role":"user","content":[{"type":"text","text":"Attached to the result of b:"},{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]},
		{"role":"user","content":"Between\nthem."},
		{"role":"user","content":"Output of an earlier tool call:\nAlone."},
		{"role":"assistant","content":null,"tool_calls":[`+called("a")+`]},
		{"role":"tool","tool_call_id":"a","content":"No result: the call did not finish."},`+hello+`]`)
}

func TestResponsesHistory(t *testing.T) {
	deepseek := profile(t, "deepseek")
	for _, options := range []reference.Options{{Style: wire.StyleResponsesFlat}, {Style: wire.StyleResponses, Profile: deepseek}} {
		r := newFixture(t, options, deepseek)
		r.send(request(files, tangledHistory))
		r.saw("input.#.role", `["user","assistant","developer","user","user"]`)
		r.saw("input.#.call_id", `["a","b","a","b","a","a"]`)
		r.saw("input.8.content.1.text", `"Alone."`)
	}
}

func TestResultOfAStoredCallIsNoOrphan(t *testing.T) {
	r := newFixture(t, reference.Options{Style: wire.StyleResponsesFlat}, nil)
	r.answer(mockupstream.Reply{Calls: []wire.Call{{Tool: wire.ToolID{Name: "mcp__files__read"}, Kind: wire.KindFunction, CallID: "a", Payload: "{}"}}})
	stored := r.send(request(files, hello)).Response.Get("id").Raw
	r.send(request(files, outputItem("a", `"A"`), `"previous_response_id":`+stored))
	r.saw("input.2", outputItem("a", `"A"`))
}

// Clients store this item, so later versions must go on reading it.
func TestStoredThoughtSignature(t *testing.T) {
	const stored = `{"type":"reasoning","summary":[],"encrypted_content":"toolcert.1.eyJjYWxsX2lkIjoiYSIsImV4dHJhX2NvbnRlbnQiOnsiZ29vZ2xlIjp7InRob3VnaHRfc2lnbmF0dXJlIjoiYzJsbiJ9fX0"}`
	r := newFixture(t, reference.Options{}, profile(t, "gemini"))
	r.send(request(files, hello+","+stored+","+callItem("a")+","+outputItem("a", `"A"`)))
	r.saw("messages.1.tool_calls.0.extra_content", `{"google":{"thought_signature":"c2ln"}}`)
}
