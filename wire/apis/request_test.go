package apis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

const responsesRequest = ` {"model":"old", "model":"m", "stream":true,
	"input":[
		{"role":"user","content":[{"type":"input_text","text":"a"},{"type":"input_image"},{"type":"input_text","text":"b"}]},
		{"type":"function_call","call_id":"c1","namespace":"fs","name":"read","arguments":"{\"a\":1}"},
		{"type":"function_call_output","call_id":"c1","output":"ok","tools":[{"type":"function","name":"look_alike"}]},
		{"type":"tool_search_call","call_id":"c2","arguments":{"query":"q"}},
		{"type":"tool_search_output","call_id":"c2","tools":[{"type":"namespace","name":"fs","tools":[{"name":"write"}]}]},
		{"type":"custom_tool_call","call_id":"c3","name":"patch","input":"raw"}],
	"tools":[{"type":"custom","name":"patch"}, {"type":"namespace","name":"fs","tools":[ {"type":"function","name":"read"}]}, {"type":"tool_search"}]}`

const chatRequest = `{"tools":[{"function":{"name":"f","description":"d","parameters":{"type":"object"}},"type":"function"}],
	"messages":[{"role":"assistant","content":null,"tool_calls":[
		{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}},
		{"id":"b","type":"custom","custom":{"name":"p","input":"raw"}}]},
	{"role":"tool","tool_call_id":"a","content":"ok"}]}`

func parse(t *testing.T, api wire.API, body string) *wire.Request {
	t.Helper()
	req, err := api.ReadRequest(&wire.Message{Body: body})
	if err != nil {
		t.Fatal(err)
	}
	return req
}

func outline(req *wire.Request) string {
	var out strings.Builder
	for _, tool := range req.Tools {
		fmt.Fprintln(&out, req.Spell(tool.Ref().With(wire.DetailName)), tool.Kind, tool.ID)
	}
	for _, call := range req.Calls {
		fmt.Fprintln(&out, req.Spell(call.Ref().With(wire.DetailName)), call.Kind, call.Tool, call.CallID, call.Payload)
	}
	for _, result := range req.Results {
		fmt.Fprintln(&out, req.Spell(wire.ItemRef(result.Item)), result.Kind, result.CallID, "="+result.Output.Text())
	}
	return out.String()
}

func TestParseResponses(t *testing.T) {
	req := parse(t, responses.API, responsesRequest)
	const want = `tools[0].name custom (flat) patch
tools[1].tools[0].name function fs / read
tools[2].name tool_search (flat) tool_search
input[4].tools[0].tools[0].name function fs / write
input[1].name function fs / read c1 {"a":1}
input[3].name tool_search (flat) tool_search c2 {"query":"q"}
input[5].name custom (flat) patch c3 raw
input[2] function c1 =ok
input[4] tool_search c2 =
`
	if got := outline(req); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if req.Model != "m" || !req.Stream || apis.StyleOf(req) != wire.StyleResponses || req.Items[0].Content.Text() != "a\nb" || req.Children(&req.Namespaces[1])[0].ID.Name != "write" {
		t.Errorf("read as %+v", req)
	}
	if item := parse(t, responses.API, `{"input":"hi"}`).Items[0]; item.Role != "user" || item.Content.Text() != "hi" {
		t.Errorf("a string input reads as %+v", item)
	}
}

func TestParseChat(t *testing.T) {
	req := parse(t, chat.API, chatRequest)
	const want = `tools[0].function.name function (flat) f
messages[0].tool_calls[0].function.name function (flat) f a {}
messages[0].tool_calls[1].custom.name custom (flat) p b raw
messages[1] function a =ok
`
	if got, tool := outline(req), req.Tools[0]; got != want || tool.Description() != "d" || tool.Schema != `{"type":"object"}` {
		t.Errorf("got\n%swant\n%stool %+v", got, want, tool)
	}
}

func TestMalformedNamespaces(t *testing.T) {
	for members, want := range map[string]string{
		`"tools":[{"name":"f"}]`:                                   "it has no name",
		`"name":"n","tools":{}`:                                    "its tools are not a list",
		`"name":"n","tools":[]`:                                    "it has no tools",
		`"name":"n","tools":[{"name":"f"},{"type":"function"}]`:    "tools[1] has no name",
		`"name":"n","tools":[{"type":"namespace","name":"inner"}]`: "tools[0] is not a function or custom tool",
	} {
		if got := parse(t, responses.API, `{"tools":[{"type":"namespace",`+members+`}]}`).Namespaces[0].Malformed; got != want {
			t.Errorf("%s: %q, want %q", members, got, want)
		}
	}
}

func TestChoices(t *testing.T) {
	for raw, want := range map[string]string{
		`null`:                  "",
		`"required"`:            "required",
		`"any"`:                 "invalid",
		`7`:                     "invalid",
		`{"type":"function"}`:   "invalid",
		`{"type":"web_search"}`: "hosted",
		`{"type":"custom","name":"f","namespace":"n"}`:                                   "named n__f",
		`{"type":"function","function":{"name":"f"}}`:                                    "invalid",
		`{"type":"allowed_tools","tools":[{"name":"f"}]}`:                                "allowed f",
		`{"type":"allowed_tools","allowed_tools":{"tools":[{"function":{"name":"f"}}]}}`: "invalid",
	} {
		choice := parse(t, responses.API, `{"tool_choice":`+raw+`}`).Choice
		got := string(choice.Mode)
		for _, chosen := range choice.Tools {
			got += " " + chosen.ID.Joined()
		}
		if got != want {
			t.Errorf("%s: %q, want %q", raw, got, want)
		}
	}
}

func TestRequestLimits(t *testing.T) {
	list := func(n int) string { return "[" + strings.Repeat("0,", n-1) + "0]" }
	tools, entries := list(wire.MaxTools+1), list(wire.MaxEntries+1)
	parse(t, chat.API, `{"tools":`+list(wire.MaxTools)+`}`)
	if _, err := responses.ReadRequest(`{"tools":[{"type":"namespace","tools":` + tools + `}]}`); err == nil {
		t.Error("a namespace's children do not count towards the limit")
	}
	for _, c := range []struct{ body, want string }{
		{`{"tools":` + tools + `}`, "more tools than the limit of 20000"},
		{`{"messages":` + entries + `}`, "limit of 200000"},
		{`{"messages":[{"tool_calls":` + entries + `}]}`, "limit of 200000"},
		{`{"tool_choice":{"type":"allowed_tools","allowed_tools":{"tools":` + entries + `}}}`, "limit of 200000"},
		{`{` + strings.Repeat(`"a":0,`, wire.MaxEntries) + `"a":0}`, "limit of 200000"},
		{`{"a":` + strings.Repeat("[", 1<<20), "max depth"},
		{"{\n\"a\" 1}", "invalid JSON at line 2, byte 6"},
		{`[]`, "not a JSON object"},
	} {
		if _, err := chat.API.ReadRequest(&wire.Message{Body: c.body}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: %.200v, want %s", c.body, err, c.want)
		}
	}
}

// Translators splice by these offsets, so each must point at its own text.
func FuzzParseRequest(f *testing.F) {
	for _, seed := range []string{responsesRequest, chatRequest, `{"input":"hi","tools":[1,"a",null,[{}]]}`, `{"to\u006fls":[{"type":"namespace","tools":[3]}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		at := func(offset int, raw string) {
			if !strings.HasPrefix(body[offset:], raw) || wire.Validate(raw) != nil {
				t.Fatalf("%q is not the value at %d", raw, offset)
			}
		}
		for _, api := range []wire.API{chat.API, responses.API} {
			req, err := api.ReadRequest(&wire.Message{Body: body})
			if err != nil {
				return
			}
			for _, field := range req.Fields {
				at(field.Value.Index, field.Value.Raw)
			}
			for _, tool := range req.Tools {
				at(tool.Offset, tool.Raw)
			}
			for _, ns := range req.Namespaces {
				at(ns.Offset, ns.Raw)
			}
			for _, item := range req.Items {
				at(item.Offset, item.Raw)
			}
		}
	})
}
