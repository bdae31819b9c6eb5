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
	for turn, err := range logs.ReadAll(path, stdin) {
		yielded = true
		if err != nil {
			continue
		}
		inspect.Turn(judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Hardened}, turn.Turn)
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

func fuzzFile(f *testing.F, name string) {
	f.Add(fixture(f, name))
	f.Fuzz(func(t *testing.T, text string) { survives(t, logs.Stdin, strings.NewReader(text)) })
}

func FuzzCassette(f *testing.F)    { fuzzFile(f, "cassette") }
func FuzzCLIProxyAPI(f *testing.F) { fuzzFile(f, "cliproxyapi.log") }
func FuzzHAR(f *testing.F)         { fuzzFile(f, "both-sides.har") }
func FuzzLiteLLM(f *testing.F)     { fuzzFile(f, "litellm.jsonl") }
func FuzzRequest(f *testing.F)     { fuzzFile(f, "requests.jsonl") }
func FuzzRollout(f *testing.F)     { fuzzFile(f, "rollout.jsonl") }

func Fuzz9router(f *testing.F) {
	const request, target, provided, got = "1_req_client.json", "4_req_target.json", "5_res_provider.txt", "7_res_client.txt"
	f.Add(fixture(f, "9router/"+request), fixture(f, "9router/"+target), fixture(f, "9router/"+provided), fixture(f, "9router/"+got))
	f.Fuzz(func(t *testing.T, a, b, c, d string) {
		survives(t, writeFiles(t, map[string]string{request: a, target: b, provided: c, got: d}), nil)
	})
}
