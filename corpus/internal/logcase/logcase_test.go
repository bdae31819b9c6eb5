package logcase_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/logcase"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func convert(t *testing.T, request string, change func(*logcase.Logged)) *logcase.Case {
	t.Helper()
	logged := logcase.Logged{Setting: judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex}}
	logged.Client.Request = cassette.Request("POST", "/v1/responses", nil, request)
	if change != nil {
		change(&logged)
	}
	c, err := logged.Case()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// outline is the structure of a request.
func outline(request *wire.Request) (lines []string) {
	for _, tool := range request.Tools {
		lines = append(lines, fmt.Sprint(tool.At, tool.ID, tool.Kind, tool.Deferred, tool.Schema == ""))
	}
	for _, item := range request.Items {
		lines = append(lines, item.Type+item.Role)
	}
	for _, call := range request.Calls {
		same := slices.IndexFunc(request.Calls, func(other wire.Call) bool { return other.Payload == call.Payload })
		result := slices.IndexFunc(request.Results, func(result wire.Result) bool { return result.CallID == call.CallID })
		lines = append(lines, fmt.Sprint(call.Tool, same, result, call.Payload == ""))
	}
	return append(lines, wire.Canonical(request.Choice.Raw))
}

const (
	files = `{"type":"namespace","name":"mcp__files","description":"Files.","tools":[{"type":"function","name":"read","description":"Reads.","parameters":{}}]}`
	bare  = `{"tools":[` + files + `],"input":"Go."}`
	mixed = `{"tools":[` + files + `,` + files + `,{"type":"web_search"},{"type":"namespace","name":"empty","tools":[]},{"type":"function","name":"bare"},
		{"type":"tool_search","execution":"client","parameters":{}},{"type":"custom","name":"patch"}],"tool_choice":{"type":"custom","name":"patch"},"input":[
		{"role":"system","content":"§ one"},{"role":"user","content":"Go."},{"type":"reasoning","summary":[{"type":"summary_text","text":"§ two"}]},
		{"type":"function_call","call_id":"a","name":"mcp__files__read","arguments":"{\"§\":1}"},{"type":"custom_tool_call","call_id":"b","name":"patch","input":"§ three"},
		{"type":"function_call_output","call_id":"a","output":"§ four"},{"type":"custom_tool_call_output","call_id":"b","output":"§"},
		{"type":"function_call","call_id":"c","name":"bare","arguments":"{\"§\":1}"},{"type":"function_call","call_id":"d","name":"bare","arguments":""},
		{"type":"function_call_output","call_id":"d","output":"§"},{"type":"function_call_output","call_id":"c","output":""},
		{"type":"tool_search_call","call_id":"s","arguments":{"query":"§"}},{"type":"tool_search_output","call_id":"s","tools":[` + files + `]},
		{"type":"function_call_output","call_id":"gone","output":"§"},{"role":"user","content":"§"}]}`
)

func TestARequestKeepsItsStructure(t *testing.T) {
	logged, _ := responses.ReadRequest(mixed)
	played, err := convert(t, mixed, nil).Preview(play.AliasOf)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outline(played), outline(logged); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTextsMatterOnlyIfTheyAreKept(t *testing.T) {
	one, other := strings.ReplaceAll(mixed, "§", "alpha"), strings.Replace(strings.ReplaceAll(mixed, "§", "beta"), "beta one", "beta two", 1)
	if a, b := wire.Encode(convert(t, one, nil).Case), wire.Encode(convert(t, other, nil).Case); a != b {
		t.Errorf("two cases:\n%s\n%s", a, b)
	}
	kept := wire.Encode(convert(t, one, func(l *logcase.Logged) { l.KeepText = true }).Case)
	for _, text := range []string{"alpha one", "alpha two", "alpha three", "alpha four", "Reads.", "Files."} {
		if !strings.Contains(kept, text) {
			t.Errorf("%q is not kept", text)
		}
	}
}

func TestARolloutGetsTheToolBehindALeakedName(t *testing.T) {
	c := convert(t, `{"input":[{"type":"function_call","call_id":"a","name":"mcp__files__read","arguments":"{}"}]}`, func(l *logcase.Logged) { l.Source.Format = logs.Rollout })
	if want := (wire.ToolID{Namespace: "mcp__files", Name: "read"}); len(c.Tools) != 1 || c.Tools[0].ID != want || c.Answer.Calls[0].To != want {
		t.Errorf("got %s", wire.Encode(c.Case))
	}
}

// answered logs the mock's reply to a translator that lost a call on the way back.
func answered(reply mockupstream.Reply) func(*logcase.Logged) {
	const request = `{"model":"m","stream":true,"stream_options":{"include_usage":true},"messages":[{"role":"user","content":"Go."}],
		"tools":[{"type":"function","function":{"name":"x1","description":"Reads.","parameters":{"type":"object"}}}]}`
	for _, id := range []string{"call_a", "call_b"} {
		reply.Calls = append(reply.Calls, wire.Call{Tool: wire.ToolID{Name: "x1"}, Kind: wire.KindFunction, CallID: id, Payload: `{"path":"some/file"}`})
	}
	recorder := httptest.NewRecorder()
	mock := mockupstream.New(mockupstream.Options{Director: func(*wire.Request) (mockupstream.Reply, bool) { return reply, true }})
	sent := httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(request))
	sent.Header.Set("Content-Type", "application/json")
	mock.ServeHTTP(recorder, sent)
	return func(l *logcase.Logged) {
		l.Findings = []judge.Finding{{Rule: "call-lost", Side: judge.ClientSide}}
		l.Upstream = []wire.Hop{{Request: cassette.Request("POST", "/v1/chat/completions", nil, request), Response: &wire.Message{Status: recorder.Code, Body: recorder.Body.String()}}}
	}
}

func TestEachShapeCarriesOverWithTheCallsByIdentity(t *testing.T) {
	for _, shape := range wire.Shapes() {
		want := []wire.Shape{shape}
		answer := convert(t, bare, answered(mockupstream.Reply{Reasoning: "Hm.", Text: "So.", Shapes: want})).Answer
		// No log shows packets, and the others are the Responses API's or leave no sure trace.
		if slices.Contains([]wire.Shape{
			wire.ShapeSplitBytes, wire.ShapeFewMembers, wire.ShapeEmptyOutput, wire.ShapeSearchAsString, wire.ShapeOwnNamespace,
			wire.ShapeNoStream, wire.ShapeNoEventNames, wire.ShapeClosingDone, wire.ShapeOtherEvents, wire.ShapeNoDeltas, wire.ShapeErrorEvent,
			wire.ShapeTinyDeltas, wire.ShapeFiltered, wire.ShapeSealedContent, wire.ShapeChangingID, wire.ShapeGzip, wire.ShapeErrorPage, wire.ShapeEmptyBody,
		}, shape) {
			want = nil
		}
		if !slices.Equal(answer.Shapes, want) || len(answer.Calls) != 2 || answer.Calls[1].To.Joined() != "mcp__files__read" {
			t.Errorf("%s became %s", shape, wire.Encode(answer))
		}
	}
}

func TestAFailureCarriesOver(t *testing.T) {
	for _, mode := range []mockupstream.FailureMode{mockupstream.FailBefore, mockupstream.FailInside, mockupstream.FailCut, mockupstream.FailLength} {
		if got := convert(t, bare, answered(mockupstream.Reply{Failure: &mockupstream.Failure{Mode: mode}})).Answer.Fails; got != mode {
			t.Errorf("%s became %q", mode, got)
		}
	}
}
