package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

// onLog runs a command on a log from standard input, and returns all that it printed.
func onLog(log io.Reader, args ...string) (printed string, code int) {
	return invokeWith(log, append(args, "-"))
}

func invoke(args ...string) (printed string, code int) { return invokeWith(nil, args) }

func invokeWith(stdin io.Reader, args []string) (printed string, code int) {
	var out bytes.Buffer
	root := rootCommand()
	root.SetIn(stdin)
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(args)
	err := root.Execute()
	return fmt.Sprint(out.String(), err), exitCode(err)
}

// filesIn is the name and text of each file in a folder.
func filesIn(t *testing.T, dir string) (all string, count int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		all += entry.Name() + "\n" + string(text)
	}
	return all, len(entries)
}

// In these bodies, § is a place for any text.
const (
	plantedTools = `[{"type":"namespace","name":"mcp__sky","description":"§","§":"§","tools":[
		{"type":"function","name":"forecast","description":"§","§":"§","parameters":{"type":"object","title":"§","§":"§","properties":{
			"city":{"type":"string","description":"§","default":"§","const":"§","enum":["§"],"examples":[{"§":"§"}],"pattern":"§"}}}},
		{"type":"custom","name":"patch","description":"§","format":{"type":"grammar","syntax":"lark","definition":"§"}}]},
		{"type":"mcp","server_label":"§","server_url":"§","headers":{"§":"§"}},{"type":"web_search","user_location":{"city":"§"}}]`
	plantedCall  = `{"type":"function_call","id":"§","call_id":"c1","namespace":"mcp__sky","name":"forecast","arguments":"§"}`
	plantedItems = `{"role":"user","name":"§","content":"§"},{"role":"user","content":[{"type":"input_image","image_url":"§"},{"type":"input_file","filename":"§"}]},
		{"type":"reasoning","id":"§","summary":[{"type":"summary_text","text":"§"}],"encrypted_content":"§"},
		` + plantedCall + `,{"type":"function_call_output","call_id":"c1","output":"§"},
		{"type":"tool_search_call","call_id":"s","arguments":{"query":"§"}},{"type":"tool_search_output","call_id":"s","tools":` + plantedTools + `},
		{"type":"function_call_output","call_id":"§","output":"§"},{"type":"custom_tool_call","call_id":"§","name":"gone","input":"§"},
		{"type":"web_search_call","action":{"query":"§"}},{"role":"user","content":"§"}`
	plantedRequest = `{"model":"§","instructions":"§","tools":` + plantedTools + `,"input":[` + plantedItems + `],"metadata":{"§":"§"},
		"client_metadata":{"§":"§"},"user":"§","prompt_cache_key":"§","previous_response_id":"§","§":["§"],"reasoning":{"§":"§"},"text":{"format":{"name":"§","schema":{"description":"§"}}}}`
	plantedChat = `{"messages":[{"role":"user","content":"§"}],"tools":[{"type":"function","function":{"name":"mcp__sky__forecast","description":"§"}}]}`
	plantedSSE  = ": §\n\ndata: " + `{"id":"§","choices":[{"delta":{"content":"§","reasoning":"§","tool_calls":[{"id":"§","function":{"name":"mcp__sky__forecast","arguments":"§"}}]}}]}` + "\n\ndata: [DONE]\n\n"
)

// plantedLog is a cassette of a call, a rejection and a request alone, and then a damaged record.
func plantedLog(t *testing.T, key string, text func() string) string {
	plant := func(body string) string {
		return regexp.MustCompile("§").ReplaceAllStringFunc(body, func(string) string {
			quoted := wire.Encode(text())
			return quoted[1 : len(quoted)-1]
		})
	}
	turn := func(got, upstream *wire.Message) cassette.Turn {
		request := func(api wire.API, body string) *wire.Message {
			header := http.Header{"Authorization": {"Bearer " + key}, "X-Note": {text()}}
			return &wire.Message{Method: http.MethodPost, Path: "/" + text() + api.Endpoint(), Header: header, Body: plant(body)}
		}
		turn := cassette.Turn{Source: cassette.Source{Format: text(), File: text()}, Notes: []string{text()}}
		turn.Client = (wire.Hop{Request: request(responses.API, plantedRequest), Response: got})
		if upstream != nil {
			turn.Upstream = []wire.Hop{{Request: request(chat.API, plantedChat), Response: upstream}}
		}
		return turn
	}
	reply := func(status int, body string) *wire.Message { return &wire.Message{Status: status, Body: plant(body)} }
	const rejection = `{"error":{"message":"§"}}`
	var log strings.Builder
	if err := cassette.Write(&log,
		turn(reply(200, `{"id":"§","output":[`+plantedCall+`]}`), reply(200, plantedSSE)), turn(reply(400, rejection), reply(400, rejection)), turn(nil, nil),
	); err != nil {
		t.Fatal(err)
	}
	return log.String() + plant(`{"model":"§","input":[{"role":"user","content":"§`)
}

func TestNoSecretReachesAFileOrTheTerminal(t *testing.T) {
	const key, private = "K3y0fTheAcc0unt", "Zq9x"
	shapes := []string{"%s", " %s\n", "say %s twice", `{"%[1]s":"%[1]s"}`, "unsupported call: %s", "https://a.example/?k=%s", "é%s\"\\", "/home/%s/x"}
	for command, secret := range map[string]string{
		"import": private, "import --translator no-restore": private, "replay --translator no-restore --report json": private, "import --keep-text": key,
	} {
		for _, shape := range shapes {
			args, dir := strings.Fields(command), t.TempDir()
			if args[0] == "import" {
				args = append(args, "--out", dir)
			}
			n := 0
			printed, code := onLog(strings.NewReader(plantedLog(t, key, func() string {
				n++
				return fmt.Sprintf(shape, fmt.Sprint(secret, n%37))
			})), args...)
			written, _ := filesIn(t, dir)
			for line := range strings.Lines(strings.ToLower(written + printed)) {
				if strings.Contains(line, strings.ToLower(secret)) || strings.Contains(line, strings.ToLower(key)) {
					t.Fatalf("%s leaks from %q: %s", command, shape, line)
				}
			}
			if code != exitBadInput || !strings.Contains(printed, "3 requests") || !strings.Contains(written+printed, "forecast") {
				t.Fatalf("%s on %q: exit %d\n%s", command, shape, code, printed)
			}
		}
	}
}

// crowdedRequest has 42 tools, of which three are too long, and three items for each of its calls.
func crowdedRequest(calls int, prompt string) string {
	var tools, items []string
	name := func(n int) string {
		if n%14 == 13 {
			return fmt.Sprintf("task_%d_with_a_name_that_goes_on_until_it_is_far_too_long", n)
		}
		return fmt.Sprint("task_", n)
	}
	for n := range 42 {
		tools = append(tools, fmt.Sprintf(`{"type":"function","name":%q,"description":"%s","parameters":{"type":"object","properties":{"path":{"type":"string","description":"Where."}}}}`,
			name(n), strings.Repeat("Does one thing well. ", 28)))
	}
	for n := range calls {
		items = append(items, fmt.Sprintf(`{"role":"user","content":"Go on."},{"type":"function_call","call_id":"c%[1]d","namespace":"mcp__office","name":%[2]q,"arguments":"{\"path\":\"%[1]d\"}"},`+
			`{"type":"function_call_output","call_id":"c%[1]d","output":"Done."}`, n, name(n%42)))
	}
	if prompt != "" {
		items = append(items, `{"role":"user","content":"`+prompt+`"}`)
	}
	return `{"model":"m","tools":[{"type":"namespace","name":"mcp__office","description":"Office.","tools":[` + strings.Join(tools, ",") + `]}],"input":[` + strings.Join(items, ",") + "]}\n"
}

func TestACrowdedRequestShrinksToOneTool(t *testing.T) {
	dir := t.TempDir()
	printed, code := onLog(strings.NewReader(crowdedRequest(300, "")), "import", "--out", dir, "--translator", "no-cap")
	written, files := filesIn(t, dir)
	if code != 0 || files != 1 || strings.Count(written, "| mcp__office") != 1 || strings.Contains(written, "the history") || !strings.Contains(written, "Then the client dispatches to") {
		t.Errorf("exit %d\n%s\n%s", code, printed, written)
	}
}

func TestAConversationIsOneScenarioAndASideFile(t *testing.T) {
	var log strings.Builder
	for calls := range 120 {
		log.WriteString(crowdedRequest(calls+1, ""))
	}
	dir := t.TempDir()
	printed, code := onLog(strings.NewReader(log.String()), "import", "--out", dir)
	if written, files := filesIn(t, dir); code != 0 || files != 2 || strings.Count(written, `"function_call"`) != 120 {
		t.Errorf("exit %d, %d files\n%s", code, files, printed)
	}
}

// BenchmarkImport imports 60 MB of requests.
func BenchmarkImport(b *testing.B) {
	for name, request := range map[string]func(n int) string{
		"only the prompts differ": func(n int) string { return crowdedRequest(10, fmt.Sprint("Prompt ", n)) },
		"every request is new": func(n int) string {
			l := load.Usual
			l.Session = n
			return l.Responses(true) + "\n"
		},
	} {
		b.Run(name, func(b *testing.B) {
			var log strings.Builder
			for n := 0; log.Len() < 60e6; n++ {
				log.WriteString(request(n))
			}
			b.SetBytes(int64(log.Len()))
			for b.Loop() {
				printed, code := onLog(strings.NewReader(log.String()), "import", "--out", b.TempDir())
				if code != 0 {
					b.Fatal(printed)
				}
			}
		})
	}
}
