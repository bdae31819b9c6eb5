package mockupstream_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

var apis = []wire.API{chat.API, responses.API}

// do sends a request in process.
func do(server http.Handler, method, path, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	server.ServeHTTP(recorder, httptest.NewRequest(method, path, strings.NewReader(body)))
	return recorder
}

// post sends a request over a real connection.
func post(t *testing.T, handler http.Handler, api wire.API, body string) *http.Response {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	response, err := server.Client().Post(server.URL+api.Endpoint(), "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func directed(profile *provider.Profile, reply mockupstream.Reply) *mockupstream.Server {
	return mockupstream.New(mockupstream.Options{Profile: profile, Director: func(*wire.Request) (mockupstream.Reply, bool) { return reply, true }})
}

const (
	chatGreeting      = `"model":"m","messages":[{"role":"user","content":"hi"}]`
	responsesGreeting = `"model":"m","input":"hi"`
)

func request(api wire.API, streamed bool) string {
	switch {
	case api == chat.API && streamed:
		return `{` + chatGreeting + `,"stream":true,"stream_options":{"include_usage":true}}`
	case api == chat.API:
		return `{` + chatGreeting + `}`
	}
	return fmt.Sprintf(`{%s,"stream":%t}`, responsesGreeting, streamed)
}

const illegalName = `{"model":"m","input":"hi","tools":[{"type":"function","name":"a b"}]}`

func TestRoutes(t *testing.T) {
	server := mockupstream.New(mockupstream.Options{})
	for _, c := range []struct {
		method, path, body string
		status             int
		at, want           string
	}{
		{"POST", "/v1/chat/completions", "{" + chatGreeting + "}", 200, "object", "chat.completion"},
		{"POST", "/chat/completions?api-version=1", "{" + chatGreeting + "}", 200, "model", "m"},
		{"POST", "/v1/responses", "{" + responsesGreeting + "}", 200, "object", "response"},
		{"POST", "/responses", illegalName, 400, "error.param", "tools[0].name"},
		{"POST", "/responses", "{\n", 400, "error.message", "invalid JSON at line 2"},
		{"POST", "/responses", "[]", 400, "error.message", "not a JSON object"},
		{"GET", "/v1/models", "", 200, "data.0.id", "mock"},
		{"GET", "/models/vendor/name", "", 200, "id", "vendor/name"},
		{"GET", "/v1/responses", "", 404, "error.message", "a WebSocket at /v1/responses"},
		{"POST", "/v1/responses/compact", "{" + responsesGreeting + "}", 200, "output.1.type", "compaction"},
		{"POST", "/v1/responses/compact", `{"input":"hi"}`, 400, "error.message", "model"},
		{"POST", "/v1//responses", "{}", 404, "error.message", "POST /v1//responses"},
	} {
		got := do(server, c.method, c.path, c.body)
		if got.Code != c.status || got.Header().Get("Content-Type") != "application/json" || !strings.Contains(gjson.Get(got.Body.String(), c.at).Str, c.want) {
			t.Errorf("%s %s: %d %s", c.method, c.path, got.Code, got.Body)
		}
	}
}

func TestObserveGetsWhatIsThenSent(t *testing.T) {
	for lenient, status := range map[bool]int{false: 400, true: 200} {
		var hop wire.Hop
		recorder := httptest.NewRecorder()
		server := mockupstream.New(mockupstream.Options{Lenient: lenient, Director: func(*wire.Request) (mockupstream.Reply, bool) {
			return mockupstream.Reply{Text: "hi", Observe: func(_ context.Context, observed wire.Hop) {
				hop = observed
				if recorder.Body.Len() > 0 {
					t.Error("the reply was sent before it was observed")
				}
			}}, true
		}})
		server.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/v1/responses", strings.NewReader(illegalName)))
		if hop.Request.Body != illegalName || hop.Request.Path != "/v1/responses" || hop.Response.Status != status || recorder.Code != status || hop.Response.Body != recorder.Body.String() {
			t.Errorf("lenient %v: observed %+v and %+v, sent %d %s", lenient, hop.Request, hop.Response, recorder.Code, recorder.Body)
		}
		if rule := gjson.Get(do(server, "GET", "/journal", "").Body.String(), "requests.0.violations.0.rule").Str; rule != "name-pattern" {
			t.Errorf("lenient %v: journalled %q", lenient, rule)
		}
	}
}

func TestPauseHoldsAStreamAfterItsFirstDelta(t *testing.T) {
	for _, api := range apis {
		release := make(chan struct{})
		response := post(t, directed(nil, mockupstream.Reply{Text: "aaabbbccc", Pause: func(context.Context) { <-release }}), api, request(api, true))
		var arrived strings.Builder
		for event, err := range wire.ReadEvents(io.TeeReader(response.Body, &arrived)) {
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(event.Data, `"aaa"`) {
				if strings.Contains(arrived.String(), "bbb") {
					t.Errorf("%s: the second delta came before the pause ended", api)
				}
				close(release)
			}
		}
		response.Body.Close()
		if reply := api.ReadReply(&wire.Message{Body: arrived.String()}); reply.Text != "aaabbbccc" {
			t.Errorf("%s: %+v", api, reply)
		}
	}
}

func TestArguments(t *testing.T) {
	for schema, want := range map[string]string{
		``: `{"input":"a\n\"b\""}`,
		`{"properties":{"n":{"type":"number"},"patch":{"type":["string","null"]}}}`:                `{"patch":"a\n\"b\""}`,
		`{"properties":{"note":{"type":"string"},"a.b":{"type":"string"}},"required":["n","a.b"]}`: `{"a.b":"a\n\"b\""}`,
	} {
		if got := mockupstream.Arguments(wire.Tool{Schema: schema}, "a\n\"b\""); got != want {
			t.Errorf("%s: %s, want %s", schema, got, want)
		}
	}
}

// BenchmarkServe checks, journals and streams an answer to 30 KB with 42 tools.
func BenchmarkServe(b *testing.B) {
	var tools []string
	for i := range 42 {
		tools = append(tools, fmt.Sprintf(`{"type":"function","function":{"name":"mcp__server__tool_%d","description":%q,"parameters":{"type":"object","properties":{%s}}}}`,
			i, strings.Repeat("Does one thing. ", 20), strings.Join(slices.Repeat([]string{`"path":{"type":"string","description":"Where."}`}, 6), ",")))
	}
	body := `{"model":"m","stream":true,"tools":[` + strings.Join(tools, ",") + `],"messages":[{"role":"user","content":"call mcp__server__tool_27 {\"path\":\"a\"}"}]}`
	server := mockupstream.New(mockupstream.Options{})
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		if got := do(server, "POST", "/v1/chat/completions", body); got.Code != 200 {
			b.Fatal(got.Body)
		}
	}
}

func TestARecentResponseStandsForItsHistory(t *testing.T) {
	server := mockupstream.New(mockupstream.Options{})
	first := do(server, "POST", "/responses", `{"model":"m","input":"hi","tools":[{"type":"function","name":"read"}],"tool_choice":"required"}`).Body.String()
	goOn := fmt.Sprintf(`{"model":"m","previous_response_id":%s,"input":[{"type":"function_call_output","call_id":%s,"output":"A"}]}`,
		gjson.Get(first, "id").Raw, gjson.Get(first, "output.0.call_id").Raw)
	if got := do(server, "POST", "/responses", goOn); got.Code != http.StatusOK {
		t.Errorf("%d %s", got.Code, got.Body)
	}
	for range 256 {
		do(server, "POST", "/responses", request(responses.API, false))
	}
	if got := do(server, "POST", "/responses", goOn); gjson.Get(got.Body.String(), "error.code").Str != responses.CodeUnknownID {
		t.Errorf("once it is too old: %d %s", got.Code, got.Body)
	}
}
