package provider_test

import (
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	long, child := letters(65), "_"+letters(127)
	childCall := func(name string) string {
		return responses.items(strings.Replace(responses.call(id, name), "{", `{"namespace":"ns",`, 1), responses.result(id))
	}
	expect(t, "strict", []verdict{
		{"every site", chat, with(tools(chat.function(long)), chat.items(chat.call(id, long), chat.result(id)), choice(chat.function(long))),
			"name-length tools[0].function.name, name-length messages[0].tool_calls[0].function.name, name-length tool_choice.function.name"},
		{"every site", responses, with(responses.items(additional(responses.function("é")), responses.call(id, "a.b"), responses.result(id)), choice(responses.function("é"))),
			"name-pattern input[0].tools[0].name, name-pattern input[1].name, name-pattern tool_choice.name, name-start input[0].tools[0].name, name-start tool_choice.name"},
		{"a call without a name", chat, with(chat.items(chat.call(id, ""), chat.result(id))), "call-shape messages[0].tool_calls[0].function.name, name-length messages[0].tool_calls[0].function.name"},
		{"a child's limits", responses, with(tools(namespace("ns", responses.function(child))), childCall(child)), ""},
		{"past a child's limit", responses, with(tools(namespace("ns", responses.function(child+"a"))), childCall(child+"a")), "name-length tools[0].tools[0].name, name-length input[0].name"},
		{"a child of the default namespace", responses, with(tools(namespace("functions", responses.function(child))), responses.items(responses.call(id, child), responses.result(id)), choice(responses.function(child))), ""},
	})
	expect(t, "no-namespaces", []verdict{{"an ignored child", responses, with(tools(namespace("ns", responses.function("a b"))), childCall("a b")), ""}})
	expect(t, "openrouter-meta", []verdict{{"a joined name", responses, with(tools(namespace("ns", responses.function(letters(60)), responses.function(letters(61))))), "name-length tools[0].tools[1].name"}})
	expect(t, "gemini", []verdict{{"its own characters", chat, with(tools(chat.function("_a.b:c"), chat.function("9a"))), "name-start tools[1].function.name"}})
}
