package reference_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

// A lite conversation of three turns, fed its own output, in front of every provider.
func TestSearchThenCallUnderEveryProfile(t *testing.T) {
	for _, p := range provider.All() {
		for _, style := range flatteners {
			if !slices.Contains(p.Styles, style) {
				continue
			}
			t.Run(p.Name+"/"+string(style), func(t *testing.T) {
				// No Profile for the reference: its stand-ins would hide lost reasoning.
				r := newFixture(t, reference.Options{Style: style}, p)
				if slices.Contains([]string{"deepseek", "llama-cpp", "narrow", "xai"}, p.Name) && style == wire.StyleResponsesFlat { // which refuse the custom tool or its call
					r = newFixture(t, reference.Options{Style: style, Profile: p}, p)
				}
				searchThenCall(r, true)
				searchThenCall(r, false)
			})
		}
	}
}

func searchThenCall(r *fixture, stream bool) {
	input := `{"type":"additional_tools","role":"developer","tools":[` + builtIns + "," + searchTool + `]},` + hello
	turn := func(calls ...wire.Call) (got []string) {
		r.answer(mockupstream.Reply{Text: "On it.", Calls: calls})
		reply := r.send(request("", input, fmt.Sprint(`"stream":`, stream)))
		input = nextInput(input, reply)
		for _, c := range reply.Calls {
			got = append(got, fmt.Sprint(c.Kind, " ", c.Tool, " ", c.Payload))
		}
		return got
	}
	got := turn(call("tool_search", "s", `{"query":"files"}`))
	exec := call("exec", "b", `{"input":"say(\"é\")\n"}`)
	if r.seen.Load().Tools[0].Kind == wire.KindCustom {
		exec.Kind, exec.Payload = wire.KindCustom, "say(\"é\")\n"
	}
	got = append(got, turn(call("mcp__files__read", "a", `{ }`), exec, call("mcp__other__read", "c", `{}`))...)
	want := []string{`tool_search (flat) tool_search {"query":"files"}`, "function mcp__files / read { }", "custom functions / exec say(\"é\")\n", "function (flat) mcp__other__read {}"}
	if !slices.Equal(got, want) {
		r.Errorf("got %q\nwant %q", got, want)
	}
	turn()
	seen := r.seen.Load()
	if strings.Contains(seen.Raw, `"namespace"`) || len(seen.Calls) != 4 || seen.Calls[2].Payload != exec.Payload || !strings.Contains(seen.Results[0].Output.Text(), "mcp__files__read") {
		r.Errorf("replayed as %s", seen.Raw)
	}
}

func TestAwkwardChunks(t *testing.T) {
	r := newFixture(t, reference.Options{}, nil)
	for _, shape := range []wire.Shape{
		wire.ShapeNoID, wire.ShapeNoIndex, wire.ShapeInterleaved, wire.ShapeNoFinish, wire.ShapeSplitName, wire.ShapeRepeatedHeader,
	} {
		r.answer(mockupstream.Reply{Shapes: []wire.Shape{shape}, Calls: []wire.Call{call("mcp__files__read", "a", `{"n":1}`), call("mcp__files__read", "b", `{"n":2}`)}})
		calls := r.send(request(files, hello, `"stream":true`)).Calls
		if len(calls) != 2 || calls[0].CallID == "" || calls[0].CallID == calls[1].CallID || calls[0].Tool.Name != "read" || calls[0].Payload+calls[1].Payload != `{"n":1}{"n":2}` {
			t.Errorf("%s: %+v", shape, calls)
		}
	}
}

func TestFunctionNamedLikeTheSearchTool(t *testing.T) {
	r := newFixture(t, reference.Options{}, nil)
	r.answer(mockupstream.Reply{Calls: []wire.Call{call("tool_search", "a", "{}"), call("built_in__tool_search", "b", "{}")}})
	calls := r.send(request(searchTool+`,{"type":"function","name":"tool_search"}`, hello)).Calls
	if calls[0].Kind != wire.KindFunction || calls[1].Kind != wire.KindSearch {
		t.Errorf("got %+v", calls)
	}
}

func TestChoices(t *testing.T) {
	const allowed = `"tool_choice":{"type":"allowed_tools","mode":"required","tools":[{"type":"function","namespace":"mcp__files","name":"read"},{"type":"custom","name":"exec"}]}`
	for style, want := range map[wire.Style]string{
		wire.StyleChat:          `{"type":"allowed_tools","allowed_tools":{"mode":"required","tools":[{"type":"function","function":{"name":"mcp__files__read"}},{"type":"function","function":{"name":"exec"}}]}}`,
		wire.StyleResponsesFlat: `{"type":"allowed_tools","mode":"required","tools":[{"type":"function","name":"mcp__files__read"},{"type":"custom","name":"exec"}]}`,
	} {
		r := newFixture(t, reference.Options{Style: style}, nil)
		r.send(request(files+","+builtIns, hello, allowed))
		r.saw("tool_choice", want)
		r.send(request("", hello, `"tool_choice":"auto","parallel_tool_calls":true`))
		r.saw("[tools,tool_choice,parallel_tool_calls]", "[]")
	}
}

// upperCase swaps the naming seam.
type upperCase struct{ reference.Names }

func (u upperCase) Upstream(id wire.ToolID) string { return strings.ToUpper(u.Names.Upstream(id)) }

func (u upperCase) Client(name string) (wire.ToolID, bool) {
	return u.Names.Client(strings.ToLower(name))
}

func TestAnotherNamer(t *testing.T) {
	r := newFixture(t, reference.Options{Namer: func(declared []wire.ToolID) reference.Names { return upperCase{reference.KeepTail(declared)} }}, nil)
	r.answer(mockupstream.Reply{Calls: []wire.Call{call("MCP__FILES__READ", "b", "{}")}})
	reply := r.send(request(files, callItem("a")+","+outputItem("a", `""`), `"tool_choice":{"type":"function","name":"read"}`))
	r.saw("[tools.0.function.name,messages.0.tool_calls.0.function.name,tool_choice.function.name]", `["MCP__FILES__READ","MCP__FILES__READ","MCP__FILES__READ"]`)
	if got := reply.Calls[0].Tool.String(); got != "mcp__files / read" {
		t.Errorf("got %s", got)
	}
}
