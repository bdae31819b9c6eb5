package provider_test

import (
	"strings"
	"testing"
)

func TestChatMessages(t *testing.T) {
	namespaced := strings.Replace(chat.call(id, "f"), `"name"`, `"namespace":"ns","name"`, 1)
	expect(t, "strict", []verdict{
		{"an item taken for a message", chat, with(chat.items(additional())), "item-shape messages[0].content"},
		{"no role", chat, with(chat.items(responses.call(id, "f"))), "item-shape messages[0].role, item-shape messages[0].content"},
		{"an empty assistant", chat, with(chat.items(`{"role":"assistant","content":null,"tool_calls":[]}`)), "item-shape messages[0].content, request-shape messages[0].tool_calls"},
		{"empty text and a refusal", chat, with(chat.items(`{"role":"assistant","content":""}`, `{"role":"assistant","refusal":"no"}`)), ""},
		{"a namespace on a call", chat, with(chat.items(namespaced, chat.result(id))), "item-shape messages[0].tool_calls[0].function.namespace"},
		{"a tool named namespace", chat, with(chat.items(chat.call(id, "namespace"), chat.result(id))), ""},
	})
}

func TestCallShapes(t *testing.T) {
	expect(t, "azure", []verdict{
		{"each fault", responses, with(responses.items(
			`{"type":"function_call","call_id":"a","name":"f"}`, `{"type":"tool_search_call","arguments":"{}"}`,
			responses.call("", "f"), responses.call(id, ""),
		)), "call-shape input[0].arguments, call-shape input[1].arguments, call-shape input[2].call_id, call-shape input[3].name"},
		{"other kinds", responses, with(responses.items(`{"type":"custom_tool_call","call_id":"a","name":"f","input":""}`, `{"type":"tool_search_call","arguments":{}}`)), ""},
	})
}

func TestWhichTurnsNeedTheirReasoning(t *testing.T) {
	reasoning := `{"type":"reasoning","summary":[],"content":[{"type":"reasoning_text","text":"hm"}]}`
	a, b := responses.call("a", "f"), responses.call("b", "f")
	expect(t, "deepseek", []verdict{
		{"an earlier turn", chat, with(chat.items(chat.call(id, "f"), chat.result(id), user)), "reasoning-replay messages[0].reasoning_content"},
		{"an earlier turn", responses, with(responses.items(a, responses.result("a"), user)), ""},
		{"parallel calls", responses, with(responses.items(user, reasoning, `{"role":"assistant","content":"ok"}`, a, b, responses.result("a"), responses.result("b"))), ""},
		{"a second step", responses, with(responses.items(user, reasoning, a, responses.result("a"), b, responses.result("b"))), "reasoning-replay input[4]"},
	})
	expect(t, "kimi", []verdict{{"an earlier turn", chat, with(chat.items(chat.call(id, "f"), chat.result(id), user)), ""}})
	expect(t, "gemini", []verdict{{"no signature", chat, with(chat.items(user, chat.call(id, "f"))), "reasoning-replay messages[1].tool_calls[0].extra_content.google.thought_signature"}})
}
