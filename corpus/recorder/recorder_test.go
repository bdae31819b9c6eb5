package recorder_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/corpus/recorder"
	"github.com/toolcert/toolcert/wire"
)

type fixture struct {
	*testing.T
	*recorder.Recorder
	folder string
	lost   atomic.Int32
}

func newFixture(t *testing.T, keepText bool) *fixture {
	r := &fixture{T: t, folder: filepath.Join(t.TempDir(), "out")}
	var err error
	r.Recorder, err = recorder.New(recorder.Options{Folder: r.folder, KeepText: keepText, Report: func(_ string, _ *cassette.Turn, err error) {
		if err != nil {
			r.lost.Add(1)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *fixture) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	r.Cleanup(server.Close)
	return server.URL
}

// tap puts a tap in front of handler, and returns the tap's base URL.
func (r *fixture) tap(side func(*url.URL) http.Handler, handler http.HandlerFunc) string {
	target, err := recorder.ParseTarget(r.serve(handler) + "/api")
	if err != nil {
		r.Fatal(err)
	}
	return r.serve(side(target)) + "/v1"
}

func (r *fixture) post(address, body string) (status int, reply string) {
	response, err := http.Post(address, "application/json", strings.NewReader(body))
	if err != nil {
		r.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (r *fixture) turns() (turns []logs.Record) {
	for turn, err := range logs.ReadAll(nil, r.folder) {
		if err != nil {
			r.Fatal(err)
		}
		turns = append(turns, turn)
	}
	return turns
}

func prompt(text string) string { return `{"input":[{"role":"user","content":"` + text + `"}]}` }

func TestBytesPassUnchangedAndAtOnce(t *testing.T) {
	r := newFixture(t, false)
	packer, _ := zstd.NewWriter(nil)
	sent := packer.EncodeAll([]byte(prompt("my diary")), nil)
	const first, second = ": ping\r\n\r\n", "data: {\"type\": \"response.completed\"}\r\n\r\n"
	firstArrived := make(chan struct{})
	front := r.tap(r.Front, func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if got := fmt.Sprint(request.URL, request.Header["Authorization"], request.Header["X-Forwarded-For"], request.Header["Accept-Encoding"]); !bytes.Equal(body, sent) ||
			got != "/api/responses?key=a;b [Bearer the-key] [10.0.0.1] []" {
			t.Errorf("the proxy got %s and %q", got, body)
		}
		_, _ = io.WriteString(w, first)
		w.(http.Flusher).Flush()
		<-firstArrived
		_, _ = io.WriteString(w, second)
	})
	request, _ := http.NewRequest(http.MethodPost, front+"/responses?key=a;b", bytes.NewReader(sent))
	request.Header = http.Header{"Content-Encoding": {"zstd"}, "Authorization": {"Bearer the-key"}, "X-Forwarded-For": {"10.0.0.1"}}
	response, err := (&http.Transport{DisableCompression: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply := bufio.NewReader(response.Body)
	_, _ = reply.Peek(len(first))
	close(firstArrived)
	if got, _ := io.ReadAll(reply); string(got) != first+second {
		t.Errorf("the client got %q", got)
	}
	turn := r.turns()[0]
	if text := wire.Encode(turn); turn.Client.Request.Body != prompt("[text 1]") || strings.Contains(text, "the-key") || strings.Contains(text, "a;b") {
		t.Errorf("recorded %s", text)
	}
}

// twoSided sends the prompts at once through a proxy that tries its upstream
// twice, once all of them are in flight.
func twoSided(t *testing.T, prompts []string) []logs.Record {
	r := newFixture(t, true)
	back := r.tap(r.Back, func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		wire.WriteJSON(w, http.StatusOK, string(body))
	})
	var arrived, answered, clients sync.WaitGroup
	arrived.Add(len(prompts))
	answered.Add(len(prompts))
	front := r.tap(r.Front, func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		arrived.Done()
		arrived.Wait()
		for range 2 {
			r.post(back+"/chat/completions", strings.Replace(string(body), "input", "messages", 1))
		}
		answered.Done()
		answered.Wait()
		wire.WriteJSON(w, http.StatusOK, "{}")
	})
	for _, text := range prompts {
		clients.Go(func() { r.post(front+"/responses", prompt(text)) })
	}
	clients.Wait()
	return r.turns() // without Wait: a turn is on disk once its client has the reply
}

func TestConcurrentRequestsAndRetriesArePaired(t *testing.T) {
	var prompts []string
	for i := range 24 {
		prompts = append(prompts, fmt.Sprint("request ", i))
	}
	turns := twoSided(t, prompts)
	if len(turns) != len(prompts) {
		t.Fatalf("%d turns", len(turns))
	}
	for _, turn := range turns {
		want := strings.Replace(turn.Client.Request.Body, "input", "messages", 1)
		if hops := turn.Upstream; len(hops) != 2 || hops[0].Request.Body != want || hops[1].Response.Body != want {
			t.Errorf("paired %s", wire.Encode(turn.Exchange))
		}
	}
}

func TestTwinsStayUnpaired(t *testing.T) {
	unpaired := 0
	for _, turn := range twoSided(t, []string{"same", "same"}) {
		if turn.Unpaired() && len(turn.Notes) == 1 {
			unpaired++
		} else if turn.Upstream != nil {
			t.Errorf("guessed %s", wire.Encode(turn))
		}
	}
	if unpaired != 4 {
		t.Errorf("%d of 4 upstream requests were kept", unpaired)
	}
}

func TestACassetteForEachConversation(t *testing.T) {
	r := newFixture(t, false)
	front := r.tap(r.Front, func(http.ResponseWriter, *http.Request) {})
	for _, turn := range [][2]string{{"a", "one"}, {"b", "two"}, {"a", "two"}, {"a", "one"}} {
		r.post(front+"/responses", fmt.Sprintf(`{"input":%q,"prompt_cache_key":%q}`, turn[1], turn[0]))
	}
	r.post(front+"/embeddings", `{"input":"other traffic"}`)
	got := ""
	for _, turn := range r.turns() {
		got += strings.TrimSuffix(turn.At.Path, ".cassette.json")[len(turn.At.Path)-len("1.cassette.json"):] + gjson.Get(turn.Client.Request.Body, "input").Str
	}
	if got != "1[text 1]1[text 3]1[text 1]2[text 1]" {
		t.Errorf("got %s", got)
	}
}

func TestAProxyThatBreaks(t *testing.T) {
	for want, handler := range map[wire.Cause]http.HandlerFunc{
		wire.Unreachable: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		wire.Dropped: func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "data: {}\n\n")
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		},
	} {
		r := newFixture(t, true)
		r.post(r.tap(r.Front, handler)+"/responses", prompt("hello"))
		r.Wait()
		if got := r.turns()[0].Client; got.Response.Broken.Cause != want || got.Request.Body != prompt("hello") {
			t.Errorf("recorded %s, want %q", wire.Encode(got), want)
		}
	}
}

func TestTrafficOutlivesTheDisk(t *testing.T) {
	r := newFixture(t, false)
	front := r.tap(r.Front, func(w http.ResponseWriter, _ *http.Request) { wire.WriteJSON(w, http.StatusOK, "{}") })
	for _, change := range []func(string) error{os.RemoveAll, func(path string) error { return os.Mkdir(path, 0o700) }} {
		if err := change(r.folder); err != nil {
			t.Fatal(err)
		}
		if status, reply := r.post(front+"/responses", prompt("hello")); status != http.StatusOK || reply != "{}" {
			t.Errorf("the client got %d %s", status, reply)
		}
	}
	if r.lost.Load() != 1 || len(r.turns()) != 1 {
		t.Errorf("%d turns reported lost, %d written", r.lost.Load(), len(r.turns()))
	}
}

func TestNothingSentIsStatedOnlyWhileTheTapSeesEverything(t *testing.T) {
	r := newFixture(t, true)
	var back string
	front := r.tap(r.Front, func(w http.ResponseWriter, request *http.Request) {
		switch body, _ := io.ReadAll(request.Body); string(body) {
		case prompt("another provider"):
			wire.WriteJSON(w, http.StatusOK, `{"id":"r","status":"completed","output":[]}`)
			return
		case prompt("another API"):
			r.post(back+"/messages", "{}")
		}
		w.WriteHeader(http.StatusInternalServerError)
	})
	r.post(front+"/responses", prompt("one tap"))
	back = r.tap(r.Back, func(http.ResponseWriter, *http.Request) {})
	for _, text := range []string{"crash", "another API", "another provider", "crash"} {
		r.post(front+"/responses", prompt(text))
	}
	var got []bool
	for _, turn := range r.turns() {
		got = append(got, turn.NothingSent)
	}
	if fmt.Sprint(got) != "[false true false false false]" {
		t.Error(got)
	}
}

func TestTheOwnerSeesAnErrorThatTheCassetteKeepsOnlyInPart(t *testing.T) {
	const said = "Org acme-7731: the parameter `service_tier` is not available for this model, near 'my own diary entry'. Key sk-abcdefghijklmnop123456"
	turn := cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{
		Request:  &wire.Message{Body: `{"model":"m","input":"Read my own diary entry aloud."}`},
		Response: &wire.Message{Status: http.StatusBadRequest, Body: wire.Error{Message: said}.Body()},
	}}}
	if got := recorder.Describe(&turn); !strings.HasSuffix(got, "Org acme-7731: the parameter `service_tier` is not available for this model, near '[text]'. Key [credential]") {
		t.Errorf("the owner sees %s", got)
	}
	if got := wire.ErrorMessage(redact.Turn(turn, false).Client.Response.Body); got != "[text 2]: the parameter `service_tier` is not available for this model, [text 3]" {
		t.Errorf("the cassette keeps %s", got)
	}
}
