package reference_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// fixedReply is an upstream that sends the bytes that it was last given.
type fixedReply struct {
	handler atomic.Pointer[http.HandlerFunc]
}

func (f *fixedReply) set(contentType, body string) {
	f.handler.Store(new(fixed(contentType, body)))
}

func (f *fixedReply) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.handler.Load().ServeHTTP(w, r)
}

// streamedReply asks for a stream, and reads it as Codex does.
func streamedReply(t *testing.T, url string) *wire.Reply {
	t.Helper()
	_, body := post(t, url+"/responses", request(readTool, hello, `"stream":true`))
	return responses.ReadStream(wire.Events(body))
}

// inResponsesStyles checks what the client gets of one reply, in both styles that call the Responses API.
func inResponsesStyles(t *testing.T, contentType, body string, holds func(*wire.Reply) bool) {
	t.Helper()
	for _, style := range []wire.Style{wire.StyleResponses, wire.StyleResponsesFlat} {
		reply := streamedReply(t, proxyTo(t, reference.Options{Style: style}, fixed(contentType, body)))
		if !holds(reply) {
			t.Errorf("%s, of the type %q: the client got %s", style, contentType, reply.Events)
		}
	}
}

func streamOf(events ...string) string {
	return strings.Join(lists.Map(events, func(data string) string { return wire.Event{Data: data}.String() }), "")
}

func eventTypes(reply *wire.Reply) []string {
	return lists.Map(reply.Events, func(event gjson.Result) string { return event.Get("type").Str })
}

func readCall(id string) string {
	return `{"type":"function_call","name":"read","call_id":"` + id + `","arguments":"{}"}`
}

func TestABodyInPlaceOfAStreamBecomesOne(t *testing.T) {
	body := "\n{\n" + `"id":"r","status":"completed","usage":{"input_tokens":2,"output_tokens":3},"output":[` + readCall("a") + "]\n}\n"
	want := []string{"response.created", responses.EventItemAdded, responses.EventItemDone, responses.EventCompleted}
	for _, contentType := range []string{"application/json", "text/event-stream", ""} {
		inResponsesStyles(t, contentType, body, func(reply *wire.Reply) bool {
			return slices.Equal(eventTypes(reply), want) && reply.Calls[0].CallID == "a" && reply.Usage.Total == 5
		})
	}
}

func TestABodyThatIsNoWholeResponseRunsNoCall(t *testing.T) {
	for body, want := range map[string]wire.Ending{
		`{"id":"r","status":"incomplete","output":[` + readCall("a") + `]}`: wire.Incomplete,
		`{"id":"r","status":"completed","output":[` + readCall("a"):         wire.Failed,
	} {
		inResponsesStyles(t, "application/json", body, func(reply *wire.Reply) bool { return reply.Ending == want && reply.Calls == nil })
	}
}

func TestAnErrorInPlaceOfAStreamKeepsItsWordsAndCode(t *testing.T) {
	for body, code := range map[string]string{
		`{"error":"No room."}`: wire.CodeOutage,
		wire.Error{Message: "No room.", Code: wire.CodeOverflow}.Body(): wire.CodeOverflow,
	} {
		inResponsesStyles(t, "application/json", body, func(reply *wire.Reply) bool {
			return reply.Ending == wire.Failed && reply.Failure == "No room." && reply.Code == code
		})
	}
}

func TestAnEmptyFinalOutputIsFilledByOutputIndex(t *testing.T) {
	stream := streamOf(
		`{"type":"response.output_item.done","output_index":1,"item":`+readCall("b")+`}`,
		`{"type":"response.output_item.done","output_index":0,"item":`+readCall("a")+`}`,
		`{"type":"response.completed","response":{"id":"r","output":[],"usage":{"input_tokens":2,"output_tokens":3,"total_tokens":null}}}`,
	)
	for _, contentType := range []string{"text/event-stream", "application/json"} {
		inResponsesStyles(t, contentType, stream, func(reply *wire.Reply) bool {
			return reply.Response.Get("output.#.call_id").Raw == `["a","b"]` && reply.Usage.Total == 5
		})
	}
}

func TestAnItemThatWasAddedGetsOnlyItsDoneEvent(t *testing.T) {
	stream := streamOf(
		`{"type":"response.output_item.added","output_index":0,"item":`+readCall("a")+`}`,
		`{"type":"response.completed","response":{"id":"r","output":[`+readCall("a")+`]}}`,
	)
	want := []string{responses.EventItemAdded, responses.EventItemDone, responses.EventCompleted}
	inResponsesStyles(t, "text/event-stream", stream, func(reply *wire.Reply) bool { return slices.Equal(eventTypes(reply), want) })
}
