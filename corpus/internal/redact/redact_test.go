package redact_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

// In these bodies, § is a place for any text and # for any number.
const (
	plantedTools = `[{"type":"namespace","name":"mcp__sky","description":"§","§":"§","tools":[
		{"type":"function","name":"forecast","description":"§","parameters":{"type":"object","title":"§","$comment":"§","$id":"§","§":{"§":#},
			"required":["city"],"patternProperties":{"§":{}},"$defs":{"place":{"description":"§"}},"properties":{
			"city":{"type":"string","default":"§","const":#,"enum":["§",#],"examples":[{"§":"§","name":"§","type":"§"}],"pattern":"§","format":"§"},
			"name":{"$ref":"§"},"place":{"$ref":"#/$defs/place"}}}},
		{"type":"custom","name":"patch","format":{"type":"grammar","syntax":"lark","definition":"§"}}]},
		{"type":"mcp","server_label":"§","server_url":"§","authorization":"§","headers":{"§":"§"}},{"type":"web_search","user_location":{"city":"§"}}]`
	plantedItems = `{"type":"reasoning","id":"§","summary":[{"type":"summary_text","text":"§"}],"encrypted_content":"§"},
		{"type":"function_call","call_id":"§","namespace":"mcp__sky","name":"forecast","arguments":"§","§":#},
		{"type":"function_call","arguments":"{\"city\":#,\"name\":[#]}"},{"type":"function_call","arguments":"#"},
		{"type":"custom_tool_call","name":"patch","input":"§"},{"type":"tool_search_call","arguments":{"query":"§","§":#}},
		{"type":"message","role":"user","name":"§","content":[{"type":"input_text","text":"§"},{"type":"input_image","image_url":"§","file_id":"§","detail":"§"}]},
		{"type":"function_call_output","output":"§"},{"type":"function_call_output","output":#},{"type":"web_search_call","action":{"query":"§","url":"§"}}`
	plantedRequest = `{"model":"§","instructions":"§","input":[` + plantedItems + `],"tools":` + plantedTools + `,"metadata":{"§":"§","name":"§","id":#},
		"client_metadata":{"§":"§"},"user":"§","prompt_cache_key":"§","previous_response_id":"§","§":["§"],"stop":["§"],"text":{"format":{"name":"§","schema":{}}}}`
	plantedChat  = `{"messages":[{"role":"user","name":"§","content":"§"},{"role":"assistant","reasoning_content":"§","tool_calls":[{"id":"§","function":{"arguments":"§"}}]}]}`
	plantedError = `{"error":{"message":"Duplicate namespace name '§' in input[1].§","type":"§","code":"§","param":"§","metadata":{"raw":"§","§":"§"}},"detail":"§"}`
	plantedChunk = `{"id":"§","choices":[{"delta":{"content":"§","reasoning":"§","tool_calls":[{"function":{"arguments":"§"}}]}},{"delta":{"content":"§"}}]}`
)

func stream(events ...string) string {
	var out strings.Builder
	for _, data := range events {
		out.WriteString(wire.Event{Data: data}.String())
	}
	return out.String()
}

// planted is a turn with a secret in every place that can hold one.
func planted(text, number func() string) cassette.Turn {
	places := regexp.MustCompile(`§|#/?`)
	plant := func(body string) string {
		return places.ReplaceAllStringFunc(body, func(place string) string {
			return map[string]func() string{"§": func() string { quoted := wire.Encode(text()); return quoted[1 : len(quoted)-1] }, "#": number, "#/": func() string { return "#/" }}[place]()
		})
	}
	header := func() http.Header {
		return http.Header{"X-Other": {text()}, text(): {"1"}, "Content-Type": {"application/json; " + text()}, "User-Agent": {"codex_exec/0.1.0 " + text()}}
	}
	request := func(api wire.API, body string) *wire.Message {
		return &wire.Message{Method: "POST", Path: "/" + text() + api.Endpoint(), Header: header(), Body: plant(body)}
	}
	reply := func(status int, body string) *wire.Message {
		return &wire.Message{Status: status, Header: header(), Body: plant(body), Broken: wire.Break{Detail: text()}}
	}
	return cassette.Turn{Exchange: wire.Exchange{
		Client: wire.Hop{Request: request(responses.API, plantedRequest), Response: reply(200, ": §\nid: §\nevent: §\n"+stream("§",
			`{"type":"response.output_text.delta","delta":"§"}`, `{"type":"error","message":"§"}`,
			`{"type":"response.completed","response":{"output":[`+plantedItems+`],"tools":`+plantedTools+`}}`)+`data: {"cut":"§`)},
		Upstream: []wire.Hop{
			{Request: request(chat.API, plantedChat), Response: reply(400, plantedError)},
			{Request: request(chat.API, `{"cut":"§`), Response: reply(502, "<html>§</html>")},
			{Response: reply(200, stream(plantedChunk, plantedChunk, wire.Done))},
		},
	}}
}

func stored(t *testing.T, turn cassette.Turn) string {
	t.Helper()
	var out bytes.Buffer
	if err := cassette.Write(&out, turn); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNoSecretSurvives(t *testing.T) {
	shapes := []string{"%s", "%s", " %s\n", "say %s twice", `{"%[1]s":"%[1]s"}`, `["%s"]`, `{"input":"%s"}`, "unsupported call: %s", "https://a.example/?k=%s", "é%s\"\\", "call_%s", "gpt %s"}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		turn := planted(
			func() string {
				return fmt.Sprintf(shapes[random.IntN(len(shapes))], fmt.Sprint("zq9x", random.IntN(50)))
			},
			func() string { return fmt.Sprint(7770000 + random.IntN(50)) })
		before := stored(t, turn)
		after := stored(t, redact.Turn(turn, false))
		if leak := regexp.MustCompile(`.*(zq9x|77700).*`).FindString(after); leak != "" {
			t.Fatalf("seed %d leaks: %s", seed, leak)
		}
		if stored(t, turn) != before || stored(t, redact.Turn(turn, false)) != after {
			t.Fatalf("seed %d: the turn was changed, or gave another result the second time", seed)
		}
		for _, kept := range []string{`"mcp__sky"`, `"forecast"`, `"city": {`, `"#/$defs/place"`, `"required": [`, "Duplicate namespace name"} {
			if !strings.Contains(after, kept) {
				t.Fatalf("seed %d lost %s:\n%s", seed, kept, after)
			}
		}
	}
}

func TestKeepTextKeepsNoCredential(t *testing.T) {
	for name, c := range map[string]struct{ header, value, echo string }{
		"bearer":         {"Authorization", "Bearer zq9x/k+y=", "zq9x/k+y="},
		"in a URL":       {"Api-Key", "zq9x/k+y=", "zq9x%2Fk%2By%3D"},
		"cookie":         {"Cookie", "theme=system; s=zq9xzq9xzq9x", "zq9xzq9xzq9x"},
		"account":        {"Chatgpt-Account-Id", "zq9x-123", "zq9x-123"},
		"query":          {cassette.QueryHeader, "v=1&key=zq9x12", "zq9x12"},
		"shown by ends":  {"Authorization", "Bearer up-1...wxyz", "up-1zq9xzq9xwxyz"},
		"by its form":    {"Accept", "*/*", "sk-proj-zq9xzq9x"},
		"a URL's secret": {"Accept", "*/*", "https://me:zq9x@a.example"},
	} {
		turn := planted(func() string { return "my words " + c.echo }, func() string { return "1" })
		turn.Upstream[0].Request.Header.Set(c.header, c.value)
		after := stored(t, redact.Turn(turn, true))
		if leak := regexp.MustCompile(`.*zq9x.*`).FindString(after); leak != "" || !strings.Contains(after, `"instructions": "my words `) {
			t.Errorf("%s: leaks %q, or lost the text", name, leak)
		}
	}
}

func TestKeepTextFindsHiddenCredentials(t *testing.T) {
	got := redact.Turn(cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{
		Request: &wire.Message{Header: http.Header{"Authorization": {"Bearer secret-key"}},
			Body: `{"input": "a task-oriented \u0073ecret-key, tools-own-token", "tools":[{"name":"sk-like-a-key","headers":{"X-A":"tools-own-token"}}]}`},
		Response: &wire.Message{Body: stream(`{"delta":"it is secr"}`, `{"delta":"et-key"}`)},
	}}}, true).Client
	if want := `{"input": "a task-oriented [credential], [credential]", "tools":[{"name":"sk-like-a-key","headers":{"X-A":"[credential]"}}]}`; got.Request.Body != want {
		t.Errorf("request: %s", got.Request.Body)
	}
	if want := stream(`{"delta":"it is [cr"}`, `{"delta":"edential]"}`); got.Response.Body != want {
		t.Errorf("reply: %s", got.Response.Body)
	}
}

func TestAToolsOwnJSONIsNotTakenForTheProtocols(t *testing.T) {
	for _, output := range []string{`{"name":"zq9x","status":"zqx"}`, `[{"name":"zq9x"}]`, `[{"type":"zqx","name":"zq9x"}]`} {
		if got, _ := pair(`{"input":[{"call_id":"c","output":`+output+`}]}`, `{}`); strings.Contains(got.Raw, "zq") {
			t.Errorf("%s became %s", output, got.Raw)
		}
	}
}

func TestKeepTextMasksKeysInQueriesAndArguments(t *testing.T) {
	request := &wire.Message{Body: `{"tools":[{"server_url":"https://a.example/mcp?t=zq9x"}],"arguments":"{\"api_key\": \"zq9xzq9xzq9x\"}"}`}
	got := redact.Turn(cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{Request: request}}}, true).Client.Request.Body
	if got != `{"tools":[{"server_url":"https://a.example/mcp?[credential]"}],"arguments":"{\"api_key\": \"[credential]\"}"}` {
		t.Error(got)
	}
}

// pair redacts two requests as the two sides of one turn.
func pair(client, upstream string) (a, b gjson.Result) {
	turn := redact.Turn(cassette.Turn{Exchange: wire.Exchange{
		Client: wire.Hop{Request: &wire.Message{Body: client}}, Upstream: []wire.Hop{{Request: &wire.Message{Body: upstream}}},
	}}, false)
	return gjson.Parse(turn.Client.Request.Body), gjson.Parse(turn.Upstream[0].Request.Body)
}

func TestEqualStaysEqualAndDifferentStaysDifferent(t *testing.T) {
	texts := []string{"", " ", "a", "a ", "A", "a b", "a\nb", "b", "ab", "[text 1]", "{}", "{ }", "{} ", `{"a":1}`, `{"a": 1}`, `{"a":1.0}`, `{"a":"1"}`, `{"b":1}`, "[1]", "{", "1", "2", `"a"`, "call_1", "call_2", "c-1", "c_1"}
	for _, key := range []string{"arguments", "text", "call_id"} {
		var items []map[string]string
		for _, text := range texts {
			items = append(items, map[string]string{key: text})
		}
		a, b := pair(wire.Encode(items[:8]), wire.Encode(items))
		seen := map[string]string{}
		for i, item := range b.Array() {
			got := item.Get(key).Str
			if other, ok := seen[got]; ok || i < 8 && got != a.Array()[i].Get(key).Str {
				t.Errorf("%s: %q became %q, as did %q, or not on both sides", key, texts[i], got, other)
			}
			seen[got] = texts[i]
			if key == "arguments" && (wire.Validate(got) == nil) != (wire.Validate(texts[i]) == nil) {
				t.Errorf("the arguments %q became %q", texts[i], got)
			}
		}
	}
}

func TestATextInsideAnotherStaysInside(t *testing.T) {
	a, b := pair(`{"description":"Reads a file.\n","instructions":"Reads","input":"*** Begin","text":"Be kind."}`,
		`{"description":"[fs] Reads a file. Really.","arguments":"{\"input\": \"*** Begin\"}","content":"Reads\n\nBe kind.","text":"Readsy"}`)
	for got, want := range map[string]string{
		a.Raw:                    `{"description":"[text 1]\n","instructions":"[text 2]","input":"[text 3]","text":"[text 4]"}`,
		b.Get("description").Str: "[text 5] [text 1] [text 6]", b.Get("arguments").Str: `{"input":"[text 3]"}`,
		b.Get("content").Str: "[text 2]\n\n[text 4]", b.Get("text").Str: "[text 7]",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIDsKeepWhatProvidersCheck(t *testing.T) {
	a, _ := pair(`[{"id":"fc_68ab"},{"call_id":"functions.read:0"},{"call_id":"AbCdEfGh9"}]`, `{}`)
	if want := `[{"id":"fc_0001"},{"call_id":"000000000.0000:2"},{"call_id":"000000003"}]`; a.Raw != want {
		t.Errorf("got %s", a.Raw)
	}
}

func TestEveryEnvelopeKeepsItsRule(t *testing.T) {
	want := providererror.Complaint{Cause: providererror.Named("duplicate-namespace"), Path: "input[2].tools[0]", Name: "mcp__sky"}
	for _, profile := range provider.All() {
		turn := cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{
			Request:  &wire.Message{Body: `{"tools":[{"name":"mcp__sky"}]}`},
			Response: &wire.Message{Status: 400, Body: profile.Rejection(400, wire.Error{Message: "Duplicate namespace name 'mcp__sky' in input[2].tools[0], near: my diary"})},
		}}}
		for range 2 { // a cassette is redacted again when it is imported
			turn = redact.Turn(turn, false)
			if body := turn.Client.Response.Body; providererror.Read(wire.ErrorMessage(body)) != want || strings.Contains(body, "diary") {
				t.Errorf("%s: %s", profile.Name, body)
			}
		}
	}
}
