package inspect_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

var (
	setting = judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex}
	long    = strings.Repeat("x", 60)
)

const greeting = `{"role":"user","content":"Hello."}`

func function(name string) string {
	return fmt.Sprintf(`{"type":"function","name":%q,"description":"It does %s.","parameters":{"type":"object"}}`, name, name)
}

func namespace(children ...string) string {
	return `{"type":"namespace","name":"mcp__a","description":"A.","tools":[` + strings.Join(children, ",") + `]}`
}

func asks(input string, tools ...string) *wire.Message {
	return &wire.Message{Method: "POST", Path: "/v1/responses", Body: `{"model":"m","input":[` + strings.TrimPrefix(input+","+greeting, ",") + `],"tools":[` + strings.Join(tools, ",") + `]}`}
}

// offers is a Chat request with the tool read under an alias.
func offers(alias string) *wire.Message {
	tool := fmt.Sprintf(`{"name":%q,"description":"[a] It does read.","parameters":{"type":"object"}}`, alias)
	return &wire.Message{Method: "POST", Path: "/v1/chat/completions", Body: `{"model":"m","messages":[` + greeting + `],"tools":[{"type":"function","function":` + tool + `}]}`}
}

func refuses(status int, message string) *wire.Message {
	return &wire.Message{Status: status, Body: wire.Error{Message: message}.Body()}
}

func turn(request, sent, provided, got *wire.Message) cassette.Turn {
	return cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{Request: request, Response: got}, Upstream: []wire.Hop{{Request: sent, Response: provided}}}}
}

func TestDiagnosesBeforeAndAfterRedaction(t *testing.T) {
	const tooLong = "Invalid 'tools[1].function.name': string too long."
	read, sent := asks("", namespace(function("read"))), offers("t1")
	calls := &wire.Message{Status: 200, Body: `{"choices":[{"finish_reason":"stop","message":{"tool_calls":[{"id":"c1","function":{"name":"t1","arguments":"{\"a\": 1}"}}]}}]}`}
	returns := func(members string) *wire.Message {
		return &wire.Message{Status: 200, Body: `{"id":"r","output":[{"type":"function_call","call_id":"c1",` + members + `}]}`}
	}
	const restored = `"namespace":"mcp__a","name":"read",`
	unsupported := func(name string) cassette.Turn {
		history := `{"type":"function_call","call_id":"c1","name":"` + name + `","arguments":"{}"},{"type":"function_call_output","call_id":"c1","output":"unsupported call: ` + name + `"}`
		rollout := turn(asks(history, namespace(function("read"))), nil, nil, nil)
		rollout.Source.Format = logs.Rollout
		return rollout
	}
	unsent := func(request, got *wire.Message) cassette.Turn {
		return cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{Request: request, Response: got}}, NothingSent: true}
	}
	twins := asks("", namespace(function("read")), strings.Replace(namespace(function("read")), "mcp__a", "mcp__b", 1))
	hashed := func(aliases ...string) *wire.Message {
		var tools []string
		for _, alias := range aliases {
			tools = append(tools, gjson.Get(offers(alias).Body, "tools.0").Raw)
		}
		return &wire.Message{Method: "POST", Path: sent.Path, Body: `{"model":"m","messages":[` + greeting + `],"tools":[` + strings.Join(tools, ",") + `]}`}
	}
	for name, c := range map[string]struct {
		turn       cassette.Turn
		want, says string
	}{
		"healthy":           {turn(read, sent, calls, returns(restored+`"arguments":"{\"a\": 1}"`)), "", ""},
		"not restored":      {turn(read, sent, calls, returns(`"name":"t1","arguments":"{\"a\": 1}"`)), "name-not-restored translator output[0] read", ""},
		"arguments respelt": {turn(read, sent, calls, returns(restored+`"arguments":"{\"a\":1}"`)), "arguments-changed translator output[0] read", ""},
		"client hung up":    {turn(read, sent, calls, &wire.Message{Status: 200, Broken: wire.Break{Cause: wire.HungUp}}), "", "not judged"},
		"provider down":     {turn(read, sent, refuses(503, "Busy."), refuses(503, "Busy.")), "provider-failed provider", ""},
		"provider only":     {turn(read, sent, refuses(0, "[503]: Busy."), nil), "provider-failed provider", ""},
		"no known cause":    {turn(read, sent, refuses(400, "No."), refuses(400, "No.")), "unknown", ""},
		"accepted anyway":   {turn(read, offers(long+long), &wire.Message{Status: 200}, nil), "name-length translator tools[0].function.name read", "accepted"},
		"another's rule":    {turn(read, offers("1st"), refuses(400, "function name is invalid, must start with a letter"), nil), "name-start translator tools[0].function.name read", "profile"},
		"unpaired":          {turn(nil, offers("a.b"), nil, nil), "name-pattern unknown tools[0].function.name", ""},

		"one long name":  {turn(asks("", namespace(function("read"), function(long))), nil, refuses(400, tooLong), nil), "name-length translator tools[1].function.name " + long, "68 bytes"},
		"two long names": {turn(asks("", namespace(function(long), function(long+"y"))), nil, nil, refuses(400, tooLong)), "name-length translator tools[1].function.name", "cannot be told; 2 could"},
		"repeat":         {turn(asks("", namespace(function("x")), namespace(function("y"))), nil, refuses(400, "Duplicate namespace name 'mcp__a'"), nil), "duplicate-namespace translator tools[1]", ""},
		"conflict": {
			turn(asks("", namespace(function("x")), namespace(`{"type":"custom","name":"x"}`)), nil, refuses(400, "Duplicate namespace name 'mcp__a'"), nil),
			"duplicate-namespace client tools[1]", "",
		},
		"another error":  {turn(read, nil, nil, refuses(429, "Slow down.")), "provider-failed unknown", ""},
		"a bare request": {turn(asks("", namespace(function(long), function("x")), function("mcp__a__x")), nil, nil, nil), "", "both join to mcp__a__x"},

		"twins":             {turn(twins, hashed("t1", "t2"), calls, returns(restored+`"arguments":"{\"a\": 1}"`)), "", "cannot be told which"},
		"twin lost":         {turn(twins, hashed("t1"), nil, nil), "tool-lost translator tools", ""},
		"twin not restored": {turn(twins, hashed("t1", "t2"), calls, returns(`"name":"t1","arguments":"{}"`)), "name-not-restored translator output[0]", ""},

		"own refusal":     {unsent(read, refuses(400, "unknown tool type namespace")), "refused translator", "nothing was sent"},
		"own crash":       {unsent(read, refuses(500, "Panic.")), "server-error translator", "nothing was sent"},
		"own key check":   {unsent(read, refuses(401, "Bad key.")), "unknown", "nothing was sent"},
		"allowed refusal": {unsent(asks("", `{"type":"namespace","name":"n","tools":7}`), refuses(400, "Bad namespace.")), "", "nothing was sent"},
		"unlogged retry":  {turn(read, sent, refuses(503, "Busy."), returns(restored+`"arguments":"{}"`)), "", "lacks the attempt that worked"},

		"rollout, flat call":      {unsupported("mcp__a__read"), "name-not-restored translator input[0] read", ""},
		"rollout, made-up call":   {unsupported("fly"), "", "made up that name cannot be told"},
		"rollout, unlisted calls": {unsupported("mcp__b__read"), "name-not-restored translator input[0]", ""},
	} {
		for _, turn := range []cassette.Turn{c.turn, redact.Turn(c.turn, false)} {
			diagnosis := inspect.Record(setting, logs.Record{Turn: turn})
			var got []string
			for _, f := range diagnosis.Findings {
				got = append(got, strings.TrimSpace(fmt.Sprint(f.Rule, " ", f.Fault, " ", f.Path, " ", f.Tool.Name)))
			}
			if said := strings.Join(slices.Concat(diagnosis.Demands, diagnosis.Notes), "\n"); strings.Join(got, "; ") != c.want || !strings.Contains(said, c.says) {
				t.Errorf("%s, redacted %t: got %q and\n%s", name, turn.Redacted, got, said)
			}
		}
	}
}

func TestAnEchoedKeyIsNotShown(t *testing.T) {
	sent := offers("t1")
	sent.Header = http.Header{"Authorization": {"Bearer upstream-key"}}
	logged := turn(asks("", function("read")), sent, refuses(401, "Unknown: upstream-key"), nil)
	var out strings.Builder
	printer := inspect.Printer{Out: &out}
	err := errors.Join(printer.Print(logs.Record{Turn: logged}, inspect.Record(setting, logs.Record{Turn: logged})), printer.Close())
	if text := out.String(); err != nil || !strings.Contains(text, "Unknown: [credential]") || strings.Contains(text, "upstream-key") {
		t.Error(text, err)
	}
}
