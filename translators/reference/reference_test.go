package reference_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	sdk "github.com/openai/openai-go/v3/responses"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestOfficialSDKReadsReplies(t *testing.T) {
	for _, style := range apis.Styles() {
		r := newFixture(t, reference.Options{Style: style}, nil)
		called := call("mcp__files__read", "call_1", `{"path":"mcp__files__read"}`)
		if style == wire.StyleResponses {
			called.Tool = wire.ToolID{Namespace: "mcp__files", Name: "read"}
		}
		r.answer(mockupstream.Reply{Reasoning: "Hm.", Text: "Reading.", Calls: []wire.Call{called}})
		client := openai.NewClient(option.WithBaseURL(r.url), option.WithAPIKey("client-key"), option.WithMaxRetries(0))
		body := func(more ...string) option.RequestOption {
			return option.WithRequestBody("application/json", []byte(request(files, hello, more...)))
		}
		whole, err := client.Responses.New(t.Context(), sdk.ResponseNewParams{}, body())
		if err != nil {
			t.Fatal(err)
		}
		var (
			streamed sdk.Response
			deltas   string
		)
		stream := client.Responses.NewStreaming(t.Context(), sdk.ResponseNewParams{}, body(`"stream":true`))
		for stream.Next() {
			switch event := stream.Current().AsAny().(type) {
			case sdk.ResponseFunctionCallArgumentsDeltaEvent:
				deltas += event.Delta
			case sdk.ResponseCompletedEvent:
				streamed = event.Response
			}
		}
		if stream.Err() != nil || deltas != called.Payload {
			t.Fatalf("%s: deltas %q, error %v", style, deltas, stream.Err())
		}
		for _, response := range []sdk.Response{*whole, streamed} {
			got := response.Output[len(response.Output)-1].AsFunctionCall()
			if got.Namespace != "mcp__files" || got.Name != "read" || !strings.HasSuffix(got.CallID, "_1") || got.Arguments != called.Payload ||
				response.OutputText() != "Reading." || response.Usage.TotalTokens == 0 {
				t.Errorf("%s: %s", style, response.RawJSON())
			}
		}
	}
}

func TestStreamArrivesEarlyAndHangUpCancelsUpstream(t *testing.T) {
	for _, style := range apis.Styles() {
		r, cancelled := newFixture(t, reference.Options{Style: style}, nil), make(chan struct{})
		r.answer(mockupstream.Reply{Text: "One two three.", Pause: func(ctx context.Context) { <-ctx.Done(); close(cancelled) }})
		response, err := http.Post(r.url+"/responses", "application/json", strings.NewReader(request(files, hello, `"stream":true`)))
		if err != nil {
			t.Fatal(err)
		}
		last := ""
		for event, err := range wire.ReadEvents(response.Body) {
			last = event.Name
			if err != nil || last == "response.output_text.delta" {
				break
			}
		}
		_ = response.Body.Close()
		if last != "response.output_text.delta" {
			t.Fatalf("%s: the stream ended with %q", style, last)
		}
		<-cancelled
	}
}

func TestSecretsStayOnTheirSide(t *testing.T) {
	for _, style := range apis.Styles() {
		for _, path := range []string{"/v1/responses", "/chat/completions"} {
			var (
				log    bytes.Buffer
				header http.Header
			)
			upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				header = r.Header
				w.Header().Set("Set-Cookie", "secret-session")
				wire.WriteJSON(w, http.StatusUnauthorized, wire.Error{Message: "Wrong key secret-upstream."}.Body())
			}))
			in := httptest.NewRequest(http.MethodPost, path, strings.NewReader(request(files+`,{"type":"web_search"},{"type":"a secret type"}`,
				`{"role":"user","content":"secret prompt"},{"type":"function_call","name":"f","call_id":"c","arguments":"secret"}`)))
			in.Header = http.Header{"Authorization": {"Bearer secret-client"}, "Cookie": {"secret-client"}, "X-Api-Key": {"secret-client"}}
			out := httptest.NewRecorder()
			reference.New(reference.Options{Upstream: upstream.URL, Style: style, Key: "secret-upstream", Log: slog.New(slog.NewTextHandler(&log, nil))}).ServeHTTP(out, in)
			upstream.Close()
			if strings.Count(fmt.Sprint(header), "secret-upstream") != 1 || strings.Contains(fmt.Sprint(header), "secret-client") {
				t.Errorf("%s: upstream got %v", style, header)
			}
			if style == wire.StyleChat && header.Get("Authorization") != "Bearer secret-upstream" {
				t.Errorf("%s: the key is no bearer token in %v", style, header)
			}
			if out.Code != http.StatusUnauthorized || !strings.Contains(out.Body.String(), "Wrong key") || strings.Contains(fmt.Sprint(out.Header(), out.Body), "secret") {
				t.Errorf("%s: client got %d %v %s", style, out.Code, out.Header(), out.Body)
			}
			line, want := log.String(), "id="+out.Header().Get("X-Request-Id")
			if style == wire.StyleChat && path == "/v1/responses" {
				want = `tools_in=3 tools_out=1 unsupported="[tool:web_search tool:unknown]" conversion=`
			}
			if strings.Count(line, "\n") != 1 || strings.Contains(line, "secret") || !strings.Contains(line, want) {
				t.Errorf("%s: logged %s", style, line)
			}
		}
	}
}

func TestBrowsersAndRedirectsAreRefused(t *testing.T) {
	url := proxyTo(t, reference.Options{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			t.Error("the redirect was followed")
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	for _, path := range []string{"/responses", "/chat/completions"} {
		if status, body := post(t, url+path, request("", hello), "Origin", "null"); status != http.StatusForbidden {
			t.Errorf("%s from a browser: %d %s", path, status, body)
		}
		if status, body := post(t, url+path, request("", hello)); status != http.StatusBadGateway || !strings.Contains(body, "redirect") {
			t.Errorf("%s: %d %s", path, status, body)
		}
	}
}

func TestChatTrafficPassesUntouched(t *testing.T) {
	const body = `{ "tools": [{"type":"namespace"}], "n": 1.0 }`
	url := proxyTo(t, reference.Options{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got, _ := io.ReadAll(r.Body)
		fixed("text/plain", r.URL.Path+string(got))(w, r)
	}))
	if _, got := post(t, url+"/chat/completions", body); got != "/v1/chat/completions"+body {
		t.Errorf("got %s", got)
	}
}

func TestCompressedRequest(t *testing.T) {
	r := newFixture(t, reference.Options{}, nil)
	if status, body := post(t, r.url+"/responses", string(zstd.EncodeTo(nil, []byte(request(files, hello)))), "Content-Encoding", "zstd"); status != http.StatusOK {
		t.Fatal(body)
	}
	r.saw("tools.0.function.name", `"mcp__files__read"`)
}

func TestRefusals(t *testing.T) {
	for _, style := range apis.Styles() {
		r := newFixture(t, reference.Options{Style: style}, nil)
		r.refuses(request(`{"type":"namespace","name":"n","tools":{}}`, hello), `'tools[0]': The namespace "n" is malformed`)
		r.refuses(request("", `{"type":"additional_tools","tools":{}}`), "'input[0].tools': The tools are not a list")
		r.refuses(request(`{"type":"function"}`, hello), "has no name")
		r.refuses(request(strings.Replace(files, "mcp__files", strings.Repeat("n", 1025), 1), hello), "the limit is 1024")
		r.refuses(`{"input":`, "invalid JSON")
		if style != wire.StyleResponses {
			r.refuses(request(files, hello, `"tool_choice":{"type":"function","name":"write"}`), "not exactly one declared tool")
			r.refuses(request("", hello, `"tool_choice":"required"`), "no tool to offer")
		}
		if style == wire.StyleChat {
			r.refuses(request(files, hello, `"previous_response_id":"resp_1"`), "stores no history")
			r.refuses(request(files+`,{"type":"web_search"}`, hello, `"tool_choice":{"type":"web_search"}`), `type "web_search"`)
		}
	}
}

func TestBrokenRepliesRunNothing(t *testing.T) {
	for _, style := range apis.Styles() {
		r := newFixture(t, reference.Options{Style: style}, nil)
		for mode, want := range map[mockupstream.FailureMode]wire.Ending{
			mockupstream.FailInside: wire.Failed, mockupstream.FailCut: wire.Failed, mockupstream.FailDrop: wire.Failed, mockupstream.FailLength: wire.Incomplete,
		} {
			r.answer(mockupstream.Reply{Calls: []wire.Call{call("read", "c", `{"path":"/etc"}`)}, Failure: &mockupstream.Failure{Mode: mode, Message: "Overloaded."}})
			for _, stream := range []bool{true, false} {
				status, body := post(t, r.url+"/responses", request(readTool, hello, fmt.Sprint(`"stream":`, stream)))
				reply := responses.ReadReply(body)
				if reply.Ending != want || len(reply.Calls) > 0 || (status == http.StatusOK) != (stream || want == wire.Incomplete) ||
					mode == mockupstream.FailInside && reply.Failure != "Overloaded." {
					t.Errorf("%s, %s, stream %v: %d %s", style, mode, stream, status, body)
				}
			}
		}
	}
}

func TestHalfCallsThatLookFinished(t *testing.T) {
	const (
		chatHalf = `data: {"choices":[{"delta":{"tool_calls":[{"id":"c","function":{"name":"read","arguments":"{\"a"}}]}}]}` + "\n\n"
		doneHalf = `data: {"type":"response.output_item.done","item":{"type":"function_call","status":"incomplete","call_id":"c","name":"read","arguments":"{\"a"}}` + "\n\n" +
			`data: {"type":"response.incomplete","response":{"id":"r","status":"incomplete"}}` + "\n\n"
	)
	for _, c := range []struct {
		style  wire.Style
		stream string
		want   wire.Ending
	}{
		{wire.StyleChat, chatHalf + "data: [DONE]\n\n", wire.Failed},
		{wire.StyleChat, chatHalf + "data: {oops\n\n" + `data: {"choices":[{"finish_reason":"tool_calls"}]}` + "\n\n", wire.Failed},
		{wire.StyleChat, chatHalf + `data: {"choices":[{"finish_reason":"insufficient_system_resource"}]}` + "\n\n", wire.Failed},
		{wire.StyleChat, "data: [DONE]\n\n", wire.Failed},
		{wire.StyleResponses, doneHalf, wire.Incomplete},
		{wire.StyleResponsesFlat, doneHalf, wire.Incomplete},
		{wire.StyleResponsesFlat, "", wire.Failed},
	} {
		url := proxyTo(t, reference.Options{Style: c.style}, fixed("text/event-stream", c.stream))
		_, body := post(t, url+"/responses", request(readTool, hello, `"stream":true`))
		if reply := responses.ReadReply(body); reply.Ending != c.want || len(reply.Calls) > 0 {
			t.Errorf("%s of %q:\n%s", c.style, c.stream, body)
		}
	}
}

// cannedUpstream repeats the mock's reply to the first request, so that the mock's work is not measured.
type cannedUpstream struct{ reply *httptest.ResponseRecorder }

func (c *cannedUpstream) RoundTrip(r *http.Request) (*http.Response, error) {
	if c.reply == nil {
		c.reply = httptest.NewRecorder()
		mockupstream.New(mockupstream.Options{}).ServeHTTP(c.reply, r)
	}
	return &http.Response{StatusCode: c.reply.Code, Header: c.reply.Header(), Body: io.NopCloser(strings.NewReader(c.reply.Body.String()))}, nil
}

// BenchmarkTurn is one streamed turn without the network. A size of n is n
// tools, each declared twice, and n calls with their results.
func BenchmarkTurn(b *testing.B) {
	for _, style := range apis.Styles() {
		handler := reference.New(reference.Options{Upstream: "http://127.0.0.1/v1", Style: style, Transport: &cannedUpstream{}})
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/responses", strings.NewReader(request("", hello, `"stream":true`))))
		for _, size := range []int{50, 5000} {
			tools, history := make([]string, size), make([]string, size)
			for i := range size {
				tools[i] = strings.Replace(files, `"read"`, fmt.Sprintf(`"%s%d"`, strings.Repeat("r", i%70), i), 1)
				history[i] = callItem(fmt.Sprint(i)) + "," + outputItem(fmt.Sprint(i), `"`+strings.Repeat("output ", 70)+`"`)
			}
			declared := strings.Join(tools, ",")
			body := request(declared, `{"type":"additional_tools","tools":[`+declared+`]},`+strings.Join(history, ","), `"stream":true`)
			b.Run(fmt.Sprint(style, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(body)))
				for b.Loop() {
					out := httptest.NewRecorder()
					handler.ServeHTTP(out, httptest.NewRequest(http.MethodPost, "/responses", strings.NewReader(body)))
					if !strings.Contains(out.Body.String(), responses.EventCompleted) {
						b.Fatal(out.Body)
					}
				}
			})
		}
	}
}
