package provider_test

import (
	"strings"
	"testing"
)

func TestToolEntries(t *testing.T) {
	f := responses.function("f")
	found := `{"type":"tool_search_output",` + tools(namespace("ns", f)) + `}`
	repeats := with(tools(namespace("ns", f)), responses.items(found, additional(namespace("ns", f))))
	expect(t, "strict", []verdict{
		{"Responses tools", chat, with(tools(namespace("ns", responses.function("a b")), f, `{"type":"tool_search"}`)), "tool-type tools[0].type, tool-type tools[2].type, tool-shape tools[1]"},
		{"a wrapper of another kind", chat, with(tools(`{"type":"custom","function":{"name":"f"}}`)), "tool-shape tools[0]"},
		{"Chat tools", responses, with(tools(chat.function("f"), namespace("ns", chat.function("f")))), "tool-shape tools[0], tool-shape tools[1]"},
		{"no list", responses, with(`"tools":{}`), "tool-shape tools"},
		{"hosted tools", responses, with(tools(`{"type":"web_search"}`, `{"type":"image_generation"}`, `{"type":"tool_search"}`, responses.function("tool_search"))), ""},
		{"malformed namespaces", responses, with(tools(namespace("", f), namespace("a"), namespace("b", namespace("c", f)))), "tool-shape tools[0], tool-shape tools[1], tool-shape tools[2]"},
		{"one name in several namespaces", responses, with(tools(f, namespace("a", f), namespace("b", f))), ""},
		{"a child twice", responses, with(tools(namespace("a", f, f))), "duplicate-tool tools[0].tools[1].name"},
		{"a flat tool again in an item", responses, with(tools(f), responses.items(additional(responses.wrap("custom", `"name":"f"`)))), "duplicate-tool input[0].tools[0].name"},
		{"repeats", responses, repeats, "duplicate-namespace input[0].tools[0], duplicate-namespace input[1].tools[0]"},
	})
	expect(t, "no-namespaces", []verdict{
		{"repeats", responses, repeats, ""},
		{"only ignored tools", responses, with(tools(namespace("ns")), choice(`"auto"`)), ""},
	})
	expect(t, "openai", []verdict{{"repeats", responses, repeats, ""}})
}

func TestOffered(t *testing.T) {
	mixed := tools(responses.function("flat"), chat.function("wrapped"), namespace("ns", responses.function("a b"), responses.function("a b")),
		namespace("", responses.function("lost")), `{"type":"tool_search"}`, `{"type":"nonsense","name":"odd"}`)
	for _, c := range []struct {
		profile  string
		endpoint endpoint
		want     string
	}{
		{"strict", chat, "wrapped"},
		{"strict", responses, "flat,ns__a b,ns__a b,tool_search"},
		{"no-namespaces", responses, "flat,tool_search"},
		{"xai", responses, "flat,tool_search"},
	} {
		var names []string
		for _, tool := range profile(t, c.profile).Offered(c.endpoint.parse(t, mixed)) {
			names = append(names, tool.ID.Joined())
		}
		if got := strings.Join(names, ","); got != c.want {
			t.Errorf("%s on %s offers %s, want %s", c.profile, c.endpoint, got, c.want)
		}
	}
}
