package apis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

func stream(data ...string) string {
	var out strings.Builder
	for _, d := range data {
		out.WriteString(wire.Event{Data: d}.String())
	}
	return out.String()
}

const (
	callDone  = `{"type":"response.output_item.done","item":{"type":"function_call","call_id":"a","name":"f","arguments":"{}"}}`
	completed = `{"type":"response.completed","response":{"id":"r"}}`
	textChunk = `{"choices":[{"delta":{"content":"hi"}}]}`
)

var replies = []struct {
	api     wire.API
	body    string
	ending  wire.Ending
	calls   int
	failure string
}{
	{responses.API, stream("garbage", callDone, completed, callDone), wire.Completed, 1, ""},
	{responses.API, strings.TrimSuffix(stream(callDone, completed), "\n"), wire.Cut, 1, ""},
	{responses.API, stream(`{"type":"error","message":"boom"}`), wire.Cut, 0, "boom"},
	{responses.API, stream(`{"type":"response.failed","response":{"error":{"message":"boom"}}}`), wire.Failed, 0, "boom"},
	{responses.API, `{"status":"incomplete","output":[]}`, wire.Incomplete, 0, ""},
	{responses.API, `{"error":{"message":"boom"}}`, wire.Failed, 0, "boom"},
	{responses.API, `{}`, wire.Cut, 0, ""},
	{responses.API, `<html>`, wire.Cut, 0, ""},
	{chat.API, stream(textChunk, wire.Done), wire.Completed, 0, ""},
	{chat.API, stream(textChunk), wire.Cut, 0, ""},
	{chat.API, stream(textChunk, `{"error":{"message":"boom"}}`, wire.Done), wire.Failed, 0, "boom"},
	{chat.API, `{"choices":[{"message":{"tool_calls":[{"function":{"name":"f"}},{"function":{"name":"f"}}]}}]}`, wire.Completed, 2, ""},
	{chat.API, `{"choices":[{"message":{},"finish_reason":"length"}]}`, wire.Incomplete, 0, ""},
	{chat.API, `{"error":"boom"}`, wire.Failed, 0, "boom"},
	{chat.API, `{}`, wire.Cut, 0, ""},
	{chat.API, wire.Done, wire.Cut, 0, ""},
}

func TestEndings(t *testing.T) {
	for _, c := range replies {
		if got := c.api.ReadReply(&wire.Message{Body: c.body}); got.Ending != c.ending || len(got.Calls) != c.calls || got.Failure != c.failure {
			t.Errorf("%s %q: %s with %d calls and the failure %q", c.api, c.body, got.Ending, len(got.Calls), got.Failure)
		}
	}
}

func TestChatCallsAreToldApart(t *testing.T) {
	piece := func(header, name, arguments string) string {
		return fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]}}]}`, header, name, arguments)
	}
	for want, body := range map[string]string{
		"f{} f[] ":       stream(piece(`"index":0,"id":"a",`, "f", "{}"), piece(`"index":0,"id":"b",`, "f", "[]")),
		"f{} f{} ":       stream(piece("", "f", "{}"), piece("", "f", "{}")),
		"f{} g{} ":       stream(piece("", "f", "{}"), piece("", "g", ""), piece("", "", "{}")),
		`f{"a":{}} `:     stream(piece("", "f", `{"a":`), piece("", "f", "{}"), piece("", "f", "}"), piece("", "f", "")),
		"late{} ":        stream(piece(`"index":0,`, "", "{"), piece(`"index":0,`, "late", "}")),
		"get_it{} ":      stream(piece(`"index":0,"id":"a",`, "get", ""), piece(`"index":0,`, "_it", ""), piece(`"index":0,`, "", "{}")),
		"one{} other[] ": stream(piece(`"index":5,`, "one", "{"), piece(`"index":2,`, "other", "[]"), piece(`"index":5,`, "", "}")),
	} {
		got := ""
		for _, call := range chat.API.ReadReply(&wire.Message{Body: body}).Calls {
			got += call.Tool.Name + call.Payload + " "
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzReadReply(f *testing.F) {
	for _, c := range replies {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, api := range []wire.API{chat.API, responses.API} {
			if reply := api.ReadReply(&wire.Message{Body: body}); !reply.Streamed && wire.Validate(body) != nil && (reply.Ending != wire.Cut || len(reply.Calls) > 0) {
				t.Fatalf("%s: invalid JSON reads as %+v", api, reply)
			}
		}
	})
}
