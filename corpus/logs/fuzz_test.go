package logs_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// survives checks that any input gives a turn or an error, and that each turn
// can be inspected, redacted, stored and read back.
func survives(t *testing.T, path string, stdin io.Reader) {
	yielded := false
	for turn, err := range logs.ReadAll(stdin, path) {
		yielded = true
		if err != nil {
			continue
		}
		printer := inspect.Printer{Out: io.Discard}
		check(t, printer.Print(turn, inspect.Record(judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Hardened}, turn)))
		check(t, printer.Close())
		if len(turn.Messages()) == 0 {
			continue
		}
		var out bytes.Buffer
		check(t, cassette.Write(&out, turn.Turn, redact.Turn(turn.Turn, false), redact.Turn(turn.Turn, true)))
		if turns, failures := readText(out.String()); len(turns) != 3 || failures != nil {
			t.Fatalf("stored three turns and read %d, %q:\n%s", len(turns), failures, &out)
		}
	}
	if !yielded {
		t.Fatal("neither a turn nor an error")
	}
}

func fuzzFile(f *testing.F, name string) { fuzzTexts(f, fixture(f, name)) }

func FuzzCassette(f *testing.F)    { fuzzFile(f, "cassette") }
func FuzzCLIProxyAPI(f *testing.F) { fuzzFile(f, "cliproxyapi.log") }
func FuzzHAR(f *testing.F)         { fuzzFile(f, "both-sides.har") }
func FuzzLiteLLM(f *testing.F)     { fuzzFile(f, "litellm.jsonl") }
func FuzzRequest(f *testing.F)     { fuzzFile(f, "requests.jsonl") }
func FuzzRollout(f *testing.F)     { fuzzFile(f, "rollout.jsonl") }

func FuzzSocketLog(f *testing.F) { fuzzFile(f, "cliproxyapi-socket.log") }

func fuzzTexts(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { survives(t, logs.Stdin, strings.NewReader(text)) })
}

func FuzzPasted(f *testing.F) {
	fuzzTexts(f, "```\ncurl -d '{\"model\":\"m\",\"input\":\"it'\\''s\"}'\n```\n400 Bad Request: {\"error\":{\"message\":\"Unknown parameter: 'input[0].x'\"}}",
		`{"msg":"{\"type\":\"function_call\",\"name\":\"\"}"} data: {"type":"response.completed","response":{"usage":{}}} {"choices":[{"delta":{}}]} {"input":[...]}`)
}

func FuzzArchive(f *testing.F) {
	files := map[string]string{"a": fixture(f, "requests.jsonl"), "b/1_req_client.json": fixture(f, "9router/1_req_client.json")}
	fuzzTexts(f, zipped(files), tarred(files), gzipped(tarred(files)))
}

func FuzzPrefixes(f *testing.F) {
	const request = `{"model":"m","input":"Hi."}`
	fuzzTexts(f, "proxy-1  | 2026-06-01T10:00:00Z "+request, "Jun 01 10:00:00 host proxy[1]: "+request, `{"__CURSOR":"","MESSAGE":"{}"}`+"\n"+`{"log":"{}\n"}`)
}

func Fuzz9router(f *testing.F) {
	const request, target, provided, got = "1_req_client.json", "4_req_target.json", "5_res_provider.txt", "7_res_client.txt"
	f.Add(fixture(f, "9router/"+request), fixture(f, "9router/"+target), fixture(f, "9router/"+provided), fixture(f, "9router/"+got))
	f.Fuzz(func(t *testing.T, a, b, c, d string) {
		survives(t, writeFiles(t, map[string]string{request: a, target: b, provided: c, got: d}), nil)
	})
}
