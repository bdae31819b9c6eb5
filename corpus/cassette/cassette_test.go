package cassette_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
)

var frozen = cassette.Turn{
	Source: cassette.Source{Format: "har", File: "session.har", Line: 7}, Notes: []string{"a note"}, Redacted: true,
	Exchange: wire.Exchange{
		Client: wire.Hop{
			Request:  &wire.Message{Method: "POST", Path: "/v1/responses", Header: http.Header{"Accept": {"text/event-stream"}}, Body: `{"z":"caf\u00e9","a":1.0}`},
			Response: &wire.Message{Status: 200, Broken: wire.Break{Cause: wire.HungUp}, Body: ": ping\r\ndata: {\"a\": 1}\n\ndata: {"},
		},
		Upstream: []wire.Hop{{Response: &wire.Message{Status: 502}}},
	},
}

func written(t *testing.T, turns ...cassette.Turn) string {
	t.Helper()
	var out bytes.Buffer
	if err := cassette.Write(&out, turns...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormatOneIsFrozen(t *testing.T) {
	file, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	if got := written(t, frozen); got != strings.ReplaceAll(string(file), "\r\n", "\n") {
		t.Errorf("wrote\n%s", got)
	}
	if got, err := cassette.DecodeTurn(gjson.GetBytes(file, "turns.0").Raw); err != nil || !reflect.DeepEqual(got, frozen) {
		t.Errorf("read %s, %v", wire.Encode(got), err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	if _, err := cassette.Opening([]byte(`{"cassette": 2, "reels": []}`)); err == nil || !strings.Contains(err.Error(), "has format 2") {
		t.Errorf("got %v", err)
	}
}

func TestDeepJSONIsNotIndented(t *testing.T) {
	body := strings.Repeat("[", 9000) + strings.Repeat("]", 9000)
	text := written(t, cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{Request: &wire.Message{Body: body}}}})
	if len(text) > 2*len(body) || !strings.Contains(text, body) {
		t.Errorf("%d bytes became %d", len(body), len(text))
	}
}

func TestAFileIsWholeAfterEachTurnAndReplacesNothing(t *testing.T) {
	file := cassette.File{Path: filepath.Join(t.TempDir(), "a.json")}
	var turns []cassette.Turn
	for range 3 {
		turns = append(turns, frozen)
		if err := file.Append(&frozen); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(file.Path); string(got) != written(t, turns...) {
			t.Fatalf("after %d turns:\n%s", len(turns), got)
		}
	}
	if err := (&cassette.File{Path: file.Path}).Append(&frozen); !os.IsExist(err) {
		t.Errorf("a second writer got %v", err)
	}
}
