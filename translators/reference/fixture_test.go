package reference_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

const (
	readTool   = `{"type":"function","name":"read","description":"Reads.","parameters":{"type":"object"}}`
	files      = `{"type":"namespace","name":"mcp__files","description":"Files.","tools":[` + readTool + `]}`
	builtIns   = `{"type":"namespace","name":"functions","description":"","tools":[{"type":"custom","name":"exec","format":{"type":"grammar","syntax":"lark","definition":"start: /.+/"}}]}`
	searchTool = `{"type":"tool_search","execution":"client","description":"Finds.","parameters":{"type":"object"}}`
	hello      = `{"role":"user","content":"hello"}`
)

var flatteners = []wire.Style{wire.StyleChat, wire.StyleResponsesFlat}

// fixture is the reference in front of a mock that rejects what its profile does.
type fixture struct {
	*testing.T
	url   string
	reply atomic.Pointer[mockupstream.Reply]
	seen  atomic.Pointer[wire.Request]
}

func newFixture(t *testing.T, options reference.Options, upstream *provider.Profile) *fixture {
	r := &fixture{T: t}
	r.answer(mockupstream.Reply{Text: "Done."})
	r.url = proxyTo(t, options, mockupstream.New(mockupstream.Options{Profile: upstream, Director: func(request *wire.Request) (mockupstream.Reply, bool) {
		r.seen.Store(request)
		return *r.reply.Load(), true
	}}))
	return r
}

// proxyTo serves the reference in front of upstream and returns its base URL.
func proxyTo(t *testing.T, options reference.Options, upstream http.Handler) string {
	back := httptest.NewServer(upstream)
	t.Cleanup(back.Close)
	options.Upstream = back.URL + "/v1"
	front := httptest.NewServer(reference.New(options))
	t.Cleanup(front.Close)
	return front.URL + "/v1"
}

// fixed is an upstream that always sends the same bytes.
func fixed(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func profile(t *testing.T, name string) *provider.Profile {
	t.Helper()
	p, err := provider.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// request builds a body from the insides of its two lists, and more members.
func request(tools, input string, more ...string) string {
	return `{` + strings.Join(append([]string{`"model":"m"`, `"tools":[` + tools + `]`, `"input":[` + input + `]`}, more...), ",") + `}`
}

func post(t *testing.T, url, body string, header ...string) (int, string) {
	t.Helper()
	out, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		out.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(out)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(reply)
}

func (r *fixture) answer(reply mockupstream.Reply) { r.reply.Store(&reply) }

// send requires a completed reply.
func (r *fixture) send(body string) *wire.Reply {
	r.Helper()
	status, text := post(r.T, r.url+"/responses", body)
	reply := responses.ReadReply(text)
	if status != http.StatusOK || reply.Ending != wire.Completed {
		r.Fatalf("status %d, ending %s: %s", status, reply.Ending, text)
	}
	return reply
}

// refuses requires a 400 with these words, and that nothing went upstream.
func (r *fixture) refuses(body, words string) {
	r.Helper()
	r.seen.Store(nil)
	status, text := post(r.T, r.url+"/responses", body)
	if status != http.StatusBadRequest || !strings.Contains(wire.ErrorMessage(text), words) || r.seen.Load() != nil {
		r.Errorf("want a refusal with %q, got %d %s", words, status, text)
	}
}

// saw compares what stands at a gjson path of the last upstream request. Empty is absent.
func (r *fixture) saw(path, want string) {
	r.Helper()
	if got := gjson.Get(r.seen.Load().Raw, path).Raw; !wire.SameJSON(got, want) {
		r.Errorf("upstream %s:\n got %s\nwant %s", path, got, want)
	}
}

func call(name, id, arguments string) wire.Call {
	return wire.Call{Tool: wire.ToolID{Name: name}, Kind: wire.KindFunction, CallID: id, Payload: arguments}
}

func callItem(id string) string {
	return `{"type":"function_call","namespace":"mcp__files","name":"read","call_id":"` + id + `","arguments":"{}"}`
}

func outputItem(id, output string) string {
	return `{"type":"function_call_output","call_id":"` + id + `","output":` + output + `}`
}

// nextInput is the history that a client sends after running the calls of a reply.
func nextInput(input string, reply *wire.Reply) string {
	for _, item := range reply.Items {
		input += "," + item.Raw
	}
	for _, c := range reply.Calls {
		result := `"output":"ran"`
		if c.Kind == wire.KindSearch {
			result = `"execution":"client","status":"completed","tools":[` + files + `]`
		}
		input += `,{"type":"` + c.Kind.OutputType() + `","call_id":"` + c.CallID + `",` + result + `}`
	}
	return input
}
