package provider_test

import "testing"

func TestPairing(t *testing.T) {
	both := `{"role":"assistant","tool_calls":[` + chatCall("a", "f") + "," + chatCall("b", "f") + `]}`
	apart := with(responses.items(responses.call("a", "f"), user, responses.result("a")))
	expect(t, "strict", []verdict{
		{"parallel calls", chat, with(chat.items(both, chat.result("b"), chat.result("a"))), ""},
		{"a message each", chat, with(chat.items(chat.call("a", "f"), chat.call("b", "f"), chat.result("a"), chat.result("b"))), "call-unanswered messages[0].tool_calls[0], result-orphan messages[2]"},
		{"a message between", chat, with(chat.items(both, chat.result("a"), user, chat.result("b"))), "call-unanswered messages[0].tool_calls[1], result-orphan messages[3]"},
		{"empty ids", chat, with(chat.items(chat.call("", "f"), chat.result(""))), "call-shape messages[0].tool_calls[0].id, request-shape messages[1].tool_call_id, call-unanswered messages[0].tool_calls[0], result-orphan messages[1]"},
		{"a message between", responses, apart, ""},
		{"an output without an id", responses, with(responses.items(`{"type":"function_call_output","output":"x"}`)), ""},
		{"a search that the provider ran", responses, with(responses.items(`{"type":"tool_search_call","call_id":null,"arguments":{}}`, `{"type":"tool_search_output","tools":[]}`)), ""},
		{"a stored call", responses, with(`"previous_response_id":"resp_1"`, responses.items(responses.result("a"))), ""},
	})
	expect(t, "deepseek", []verdict{{"a message between", responses, apart, "call-unanswered input[0]"}})
	expect(t, "mistral", []verdict{{"short or odd ids", chat, with(chat.items(chat.call("short", "f"), chat.result("call_1234"))), "call-id messages[0].tool_calls[0].id, call-id messages[1].tool_call_id, " +
		"call-unanswered messages[0].tool_calls[0], result-orphan messages[1]"}})
}
