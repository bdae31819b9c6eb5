package socket_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// dial opens a socket, and returns a way to send a frame and get the last one of its reply.
func dial(t *testing.T, url string) func(members string) gjson.Result {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/v1/responses", nil)
	peer, reply, err := socket.Dial(http.DefaultClient, request)
	if peer == nil {
		t.Fatal(reply, err)
	}
	t.Cleanup(func() { peer.Close(0, "") })
	return func(members string) gjson.Result {
		t.Helper()
		err := peer.Send(t.Context(), socket.Frame{Text: `{"type":"response.create","model":"m",` + members + `}`})
		for frame := (socket.Frame{}); err == nil; frame, err = peer.Receive(t.Context()) {
			if kind := gjson.Get(frame.Text, "type").Str; kind == responses.EventError || responses.Endings[kind] != "" {
				return gjson.Parse(frame.Text)
			}
		}
		t.Fatal(err)
		return gjson.Result{}
	}
}

func TestAHistoryLastsOnlyOnItsSocketAndUntilAFailure(t *testing.T) {
	mock := httptest.NewServer(mockupstream.New(mockupstream.Options{}))
	defer mock.Close()
	proxy := httptest.NewServer(reference.New(reference.Options{Upstream: mock.URL + "/v1"}))
	defer proxy.Close()
	for _, url := range []string{mock.URL, proxy.URL} {
		ask := dial(t, url)
		after := func(reply gjson.Result) string { return `"previous_response_id":` + reply.Get("response.id").Raw + "," }
		warm := ask(`"generate":false,"input":[{"type":"additional_tools","role":"developer","tools":[{"type":"function","name":"read"}]}]`)
		called := ask(after(warm) + `"input":"call read"`)
		if called.Get("response.output.0.name").Str != "read" {
			t.Fatalf("the prewarm's tool was not called: %s", called.Raw)
		}
		if got := dial(t, url)(after(called) + `"input":"hi"`); got.Get("error.code").Str != responses.CodeUnknownID || got.Get("status").Int() != http.StatusBadRequest {
			t.Errorf("on another socket: %s", got.Raw)
		}
		if got := ask(after(called) + `"input":[{"type":"function_call_output","call_id":"unknown","output":"A"}]`); !got.Get("error").Exists() {
			t.Errorf("the output of an unknown call: %s", got.Raw)
		}
		if got := ask(after(called) + `"input":"hi"`); got.Get("error.code").Str != responses.CodeUnknownID {
			t.Errorf("after a failure: %s", got.Raw)
		}
	}
}
