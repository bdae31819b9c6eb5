// Package apitest is what the tests of the APIs' packages share: requests that the mock must refuse, and the
// whole suite's traffic, for libraries that others wrote to read.
package apitest

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Case is a request and what the default profile makes of it.
type Case struct {
	Body string
	// Breaks is the first violation as "check path", or is empty. Says is a part of the mock's message.
	Breaks, Says string
	// Path replaces that of the other cases.
	Path string
}

// Refusals posts each case to the mock. Between them the cases must break every rule that the default profile has for the API.
func Refusals(t *testing.T, api wire.API, path string, header http.Header, cases []Case) {
	t.Helper()
	broken := map[string]bool{}
	for _, c := range cases {
		mock := mockupstream.New(mockupstream.Options{})
		request := httptest.NewRequest(http.MethodPost, cmp.Or(c.Path, path), strings.NewReader(c.Body))
		request.Header = header
		reply, journal := httptest.NewRecorder(), httptest.NewRecorder()
		mock.ServeHTTP(reply, request)
		mock.ServeHTTP(journal, httptest.NewRequest(http.MethodGet, "/journal", nil))
		first := gjson.Get(journal.Body.String(), "requests.0.violations.0")
		got, message := strings.TrimSpace(first.Get("rule").Str+" "+first.Get("path").Str), wire.ErrorMessage(reply.Body.String())
		if got != c.Breaks || !strings.Contains(message, c.Says) || (reply.Code == http.StatusOK) != (c.Breaks == "") {
			t.Errorf("%.400s\n got %d %s: %s\nwant %s: %s", c.Body, reply.Code, got, message, c.Breaks, c.Says)
		}
		for _, rule := range gjson.Get(journal.Body.String(), "requests.0.violations.#.rule").Array() {
			broken[rule.Str] = true
		}
	}
	for _, rule := range provider.Strict().Rules {
		if rule.API == api.Name() && !broken[string(rule.Check)] {
			t.Errorf("no case breaks %s", rule.Check)
		}
	}
}

// Captured reads testdata/NAME.request.json, which a real proxy sent, and sees that a log of it breaks no rule.
func Captured(t *testing.T, api wire.API, name string) *wire.Request {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".request.json"))
	if err != nil {
		t.Fatal(err)
	}
	logged := &wire.Message{Method: http.MethodPost, Path: gjson.GetBytes(text, "path").Str, Body: gjson.GetBytes(text, "body").Raw}
	request, err := apis.ReadRequest(logged)
	if err != nil || request.API != api || apis.Of(&wire.Message{Body: logged.Body}) != api {
		t.Fatalf("%s is not read as %s, with and without its address: %v", name, api.Name(), err)
	}
	for _, v := range provider.Strict().Check(request) {
		t.Errorf("%s breaks %s at %s", name, v.Check, v.Path)
	}
	for _, call := range request.Calls {
		if name := request.At(call.Ref().With(wire.DetailName)).Str; name != call.Tool.Name {
			t.Errorf("%q stands at the place of the call to %s", name, call.Tool.Name)
		}
	}
	for _, tool := range request.Tools {
		if request.At(tool.Ref()).Raw != tool.Raw || !request.At(tool.Ref().With(wire.DetailSchema)).IsObject() {
			t.Errorf("%s or its schema is not at %s", tool.ID.Name, request.Spell(tool.Ref()))
		}
	}
	return request
}

// Fuzz sees that no body makes the API's readers or the checks fail, and that every refusal is JSON.
func Fuzz(f *testing.F, api wire.API, cases []Case) {
	for _, c := range cases {
		f.Add(c.Body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		message := &wire.Message{Body: body}
		api.ReadReply(message)
		request, err := api.ReadRequest(message)
		if err != nil {
			return
		}
		for _, item := range request.Items {
			api.ReadContent(item.Content)
		}
		for _, v := range provider.Strict().CheckAtMock(request) {
			if _, refusal := api.WriteError(v.Status, v.Error); wire.Validate(refusal) != nil {
				t.Fatalf("%s for %+v", refusal, v)
			}
		}
	})
}
