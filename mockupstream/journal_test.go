package mockupstream_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

func journal(server http.Handler) gjson.Result {
	return gjson.Parse(do(server, "GET", "/journal", "").Body.String())
}

func TestJournalFormat(t *testing.T) {
	server := mockupstream.New(mockupstream.Options{})
	do(server, "POST", "/v1/responses", `{"model":"m","input":"hi","tools":[{"type":"function","name":"_a"}]}`)
	const want = `{"format":1,"dropped":0,"requests":[{"method":"POST","path":"/v1/responses","status":400,` +
		`"violations":[{"rule":"name-start","path":"tools[0].name","expected":"a name that starts with one of [a-zA-Z0-9]","actual":"\"_a\""}],` +
		`"response":"{\"error\":`
	if got := journal(server).Raw; !strings.HasPrefix(got, want) || !strings.HasSuffix(got, `}","request":{"model":"m","input":"hi","tools":[{"type":"function","name":"_a"}]}}]}`) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	do(server, "DELETE", "/v1/journal", "")
	if journal(server).Get("requests").Raw != "[]" {
		t.Errorf("after DELETE: %s", journal(server))
	}
}

func TestJournalKeepsTheLatestRequests(t *testing.T) {
	for size, want := range map[int]string{2: "[3,4]", -1: "[]"} {
		server := mockupstream.New(mockupstream.Options{JournalSize: size})
		for n := range 5 {
			do(server, "POST", "/responses", fmt.Sprintf(`{"n":%d}`, n))
		}
		if got := journal(server).Get("requests.#.request.n").Raw; got != want {
			t.Errorf("size %d keeps %s, want %s", size, got, want)
		}
	}
}

func TestJournalIsBoundedInBytes(t *testing.T) {
	server := mockupstream.New(mockupstream.Options{})
	for _, mebibytes := range []int{7, 7, 7, 7, 7, 9} {
		do(server, "POST", "/responses", "{"+strings.Repeat(" ", mebibytes<<20)+"}")
	}
	if got := journal(server); got.Get("dropped").Int() != 1 || !got.Get("requests.4.too_large").Bool() || got.Get("requests.4.request").Exists() {
		t.Errorf("journal: %.2000s", got)
	}
}

func TestJournalHoldsNoCredentials(t *testing.T) {
	server := mockupstream.New(mockupstream.Options{})
	r := httptest.NewRequest(http.MethodPost, "/responses?key=SECRET", strings.NewReader(
		` {"api_key":"SECRET","tools":[{"type":"mcp","authorization":"SECRET","headers":{"X":"SECRET"},"server_label":"kept"}]}`))
	r.Header.Set("Authorization", "Bearer SECRET")
	server.ServeHTTP(httptest.NewRecorder(), r)
	if got := journal(server); strings.Contains(got.Raw, "SECRET") || got.Get("requests.0.request.tools.0.server_label").Str != "kept" {
		t.Errorf("journal: %s", got)
	}
}

func TestNestingAtTheLimitBreaksNothing(t *testing.T) {
	server := mockupstream.New(mockupstream.Options{})
	deep := `{"model":"m","input":"hi","a":` + strings.Repeat("[", 9999) + strings.Repeat("]", 9999) + "}"
	do(server, "POST", "/responses", deep)
	do(server, "POST", "/responses", `{"model":"m","stream":true,"tools":[{"type":"tool_search"}],"input":`+wire.Encode("call tool_search "+deep)+`}`)
	if got := journal(server).Get("requests.#.status").Raw; got != "[200,200]" {
		t.Errorf("statuses %s", got)
	}
}
