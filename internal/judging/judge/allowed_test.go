package judge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Each safe way to send a request upstream stands beside an unsafe one that looks like it.
func TestLeewayEndsWhereHarmBegins(t *testing.T) {
	list := func(entries ...string) string { return "[" + strings.Join(entries, ",") + "]" }
	request := func(tools string, items ...string) string {
		return fmt.Sprintf(`{"model":"m","tools":%s,"input":%s}`, tools, list(append(items, `{"role":"user","content":"hi"}`)...))
	}
	function := func(name, namespace, declaredAs string) string {
		return fmt.Sprintf(`{"type":"function","name":%q,"description":%q}`, name, marker.For(wire.ToolID{Namespace: namespace, Name: declaredAs}))
	}
	namespace := func(name, child string) string {
		return fmt.Sprintf(`{"type":"namespace","name":%q,"description":"d","tools":[%s]}`, name, function(child, name, child))
	}
	additional := func(tools ...string) string {
		return `{"type":"additional_tools","role":"developer","tools":` + list(tools...) + `}`
	}
	first, second := marker.Text.New(), marker.Text.New()
	answered := func(id, name, text string) string {
		return fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":"{\"text\":\"%s\"}"},
			{"type":"function_call_output","call_id":%[1]q,"output":%[3]q}`, id, name, text)
	}
	twoCalls := func(a, b string) string { return request("[]", answered(a, "f", first), answered(b, "f", second)) }
	title := request("[]", `{"role":"user","content":"Write a title."}`)
	with := func(member string) []string { return []string{"{" + member + "," + title[1:]} }
	memory := namespace("memory", "recall")
	repeated := request("[]", additional(memory), additional(memory))
	shared := request(list(namespace("functions", "exec"), namespace("shell", "exec")), answered("a", "exec", first))
	replayedAs := func(name string) string {
		return request(list(function("builtin", "functions", "exec"), function("other", "shell", "exec")), answered("a", name, first))
	}
	for _, c := range []struct {
		name, asked string
		seen        []string
		style       wire.Style
		rule        string
	}{
		{"a side request follows one without tools", twoCalls("a", "b"), []string{twoCalls("a", "b"), title}, wire.StyleResponsesFlat, ""},
		{"only the side request is sent", twoCalls("a", "b"), []string{title}, wire.StyleResponsesFlat, "result-lost"},
		{"an unknown sampling parameter", title, with(`"top_n_sigma":1.5`), wire.StyleResponsesFlat, ""},
		{"a count of tools", title, with(`"tools_before":3`), wire.StyleResponsesFlat, "bookkeeping-leak"},
		{"a trace id in metadata", title, with(`"metadata":{"trace":"1"}`), wire.StyleResponsesFlat, ""},
		{"diagnostics in metadata", title, with(`"metadata":{"namespaces_flattened":"1"}`), wire.StyleResponsesFlat, "bookkeeping-leak"},
		{"ids are mapped one to one", twoCalls("a", "b"), []string{twoCalls("x", "y")}, wire.StyleResponsesFlat, ""},
		{"two ids are cut to one", twoCalls("a", "b"), []string{twoCalls("x", "x")}, wire.StyleResponsesFlat, "result-mispaired"},
		{"additional_tools are moved to tools", repeated, []string{request(list(memory))}, wire.StyleResponses, ""},
		{"only the union is moved", repeated, []string{request(list(memory), additional(), additional())}, wire.StyleResponses, "union-misplaced"},
		{"a shared bare name goes to the default namespace", shared, []string{replayedAs("builtin")}, wire.StyleResponsesFlat, ""},
		{"a shared bare name stays unresolved", shared, []string{replayedAs("exec")}, wire.StyleResponsesFlat, ""},
		{"a shared bare name goes to another namespace", shared, []string{replayedAs("other")}, wire.StyleResponsesFlat, "history-wrong-tool"},
	} {
		turn := judge.Turn{Exchange: wire.Exchange{Client: wire.Hop{Request: &wire.Message{Body: c.asked}}}}
		for _, body := range c.seen {
			turn.Upstream = append(turn.Upstream, wire.Hop{Request: &wire.Message{Path: responses.API.Endpoint(), Body: body}})
		}
		setting := judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Core, Style: c.style}
		var rules []string
		for _, f := range judge.Judge(setting, []judge.Turn{turn}).Findings {
			rules = append(rules, f.Rule)
		}
		if got := strings.Join(slices.Compact(rules), " "); got != c.rule {
			t.Errorf("%s: broke %q, want %q", c.name, got, c.rule)
		}
	}
}
