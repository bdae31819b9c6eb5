package provider_test

import "testing"

func TestChoices(t *testing.T) {
	f := responses.function("f")
	chatTools, flatTools := tools(chat.function("f")), tools(f)
	chatSet := func(entry string) string {
		return choice(`{"type":"allowed_tools","allowed_tools":{"mode":"auto",` + tools(entry) + `}}`)
	}
	flatSet := func(mode, entry string) string {
		return choice(`{"type":"allowed_tools","mode":"` + mode + `",` + tools(entry) + `}`)
	}
	expect(t, "strict", []verdict{
		{"the other endpoint", chat, with(chatTools, choice(f)), "choice-shape tool_choice"},
		{"the other endpoint", responses, with(flatTools, choice(chat.function("f"))), "choice-shape tool_choice"},
		{"a namespace", chat, with(chatTools, choice(`{"type":"function","function":{"name":"f","namespace":"ns"}}`)), "choice-shape tool_choice.function.namespace"},
		{"a namespace", responses, with(tools(namespace("ns", f)), choice(`{"type":"function","name":"f","namespace":"ns"}`)), "choice-shape tool_choice.namespace"},
		{"a bare child", responses, with(tools(namespace("ns", f)), choice(f)), "choice-undeclared tool_choice.name"},
		{"another kind", responses, with(flatTools, choice(responses.wrap("custom", `"name":"f"`))), "choice-undeclared tool_choice.name"},
		{"a tool from an item", responses, with(responses.items(additional(f)), choice(f)), ""},
		{"hosted", chat, with(chatTools, choice(`{"type":"web_search"}`)), "choice-shape tool_choice"},
		{"hosted", responses, with(tools(`{"type":"web_search"}`), choice(`{"type":"web_search"}`)), ""},
		{"no tools", chat, with(tools(), choice(`"none"`)), "choice-without-tools tool_choice"},
		{"no tools", responses, with(choice(f)), "choice-without-tools tool_choice"},
		{"a set", chat, with(chatTools, chatSet(chat.function("f"))), ""},
		{"a set", responses, with(flatTools, flatSet("required", f)), ""},
		{"a set in the other endpoint", chat, with(chatTools, flatSet("auto", f)), "choice-shape tool_choice"},
		{"an entry in the other endpoint", chat, with(chatTools, chatSet(f)), "choice-shape tool_choice.allowed_tools.tools[0]"},
		{"a set without a mode", responses, with(flatTools, flatSet("", f)), ""},
		{"an undeclared entry", responses, with(flatTools, flatSet("auto", responses.function("g"))), "choice-undeclared tool_choice.tools[0].name"},
	})
	expect(t, "openai", []verdict{{"auto without tools", responses, with(tools(), choice(`"auto"`)), ""}})
	expect(t, "openrouter-meta", []verdict{{"none", chat, with(chatTools, choice(`"none"`)), "choice-unsupported tool_choice"}})
}
