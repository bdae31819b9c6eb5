package inspect_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/socket"
)

// overSocket is a turn that a proxy passes on as it is, and whose reply it passes back.
func overSocket(prompt string, omitted int, reply wire.Message) cassette.Turn {
	body := rawjson.Object("model", `"m"`, "stream", "true", "input", rawjson.Array(greeting, rawjson.Texts("role", "user", "content", prompt)))
	request := &wire.Message{Method: "POST", Path: "/v1/responses", Body: body, Socket: &wire.OverSocket{Omitted: omitted}}
	recorded := turn(request, request, &reply, &reply)
	recorded.Source.Format = "record"
	return recorded
}

func recording(t *testing.T, turns ...cassette.Turn) string {
	t.Helper()
	var out strings.Builder
	err := cassette.Write(&out, lists.Map(turns, new(redact.Redactor).Turn)...)
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestASocketThatClosesBetweenTurnsIsOnlyNotedIfTheRetryWorks(t *testing.T) {
	closing := func(code int, body string) wire.Message {
		return wire.Message{Status: 200, Body: body, Broken: wire.Break{Cause: wire.Closed}, Socket: &wire.OverSocket{Close: code}}
	}
	const begun = `data: {"type":"response.created","response":{"id":"r"}}` + "\n\n"
	answer := wire.Message{Status: 200, Socket: &wire.OverSocket{}, Body: begun + `data: {"type":"response.completed","response":{"id":"r"}}` + "\n\n"}
	closed, retry := overSocket("Go on.", 1, closing(socket.Normal, "")), overSocket("Go on.", 0, answer)
	other := overSocket("Something else.", 0, answer)
	unsent := closed
	unsent.Upstream, unsent.NothingSent = nil, true

	for name, c := range map[string]struct {
		turns  []cassette.Turn
		failed int
	}{
		"the retry works":            {[]cassette.Turn{closed, retry}, 0},
		"another session in between": {[]cassette.Turn{closed, other, retry}, 0},
		"it never got upstream":      {[]cassette.Turn{unsent, retry}, 0},
		"no retry":                   {[]cassette.Turn{closed, other}, 1},
		"the retry fails too":        {[]cassette.Turn{closed, overSocket("Go on.", 0, closing(socket.Normal, ""))}, 2},
		"closed with an error":       {[]cassette.Turn{overSocket("Go on.", 1, closing(socket.Failed, "")), retry}, 1},
		"closed inside the reply":    {[]cassette.Turn{overSocket("Go on.", 1, closing(socket.Normal, begun)), retry}, 1},
	} {
		found, notes := diagnose(t, map[string]string{"log": recording(t, c.turns...)})
		isNoted := strings.Contains(notes, "closed between two turns")
		if len(found) != c.failed || isNoted != (c.failed == 0) {
			t.Errorf("%s: got %+v, and the notes %q", name, found, notes)
		}
	}
}
