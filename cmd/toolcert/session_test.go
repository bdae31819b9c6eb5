package main

import (
	"bufio"
	"context"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

var baseURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+/v1`)

// serving runs a command that serves, and returns the first URL on each of its first lines.
func serving(t *testing.T, lines int, args ...string) (urls []string, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	root, ended := rootCommand(), make(chan error, 1)
	root.SetOut(out)
	root.SetErr(io.Discard)
	root.SetArgs(append([]string{args[0], "--listen", "0"}, args[1:]...))
	go func() {
		ended <- root.ExecuteContext(ctx)
		out.Close()
	}()
	for scanner := bufio.NewScanner(printed); len(urls) < lines && scanner.Scan(); {
		urls = append(urls, baseURL.FindString(scanner.Text()))
	}
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("toolcert %s: %v", args[0], err)
		}
	})
	t.Cleanup(stop)
	return urls, stop
}

// freeAddress is for a server that another must know of before it starts.
func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := loopback.Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// codexExec returns a way to run Codex in a home whose one setting is the base URL. What would call out meets a closed port.
func codexExec(t *testing.T, url string) func(args ...string) {
	t.Helper()
	binary, home := os.Getenv("TOOLCERT_CODEX"), t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte("openai_base_url = "+wire.Encode(url)+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const closed = "http://127.0.0.1:1"
	return func(args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), binary, append([]string{"exec", "--skip-git-repo-check", "--disable", "plugins", "-c", "analytics.enabled=false"}, args...)...)
		cmd.Dir = home
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CODEX_HOME=" + home, "CODEX_API_KEY=none", "HTTP_PROXY=" + closed, "HTTPS_PROXY=" + closed, "NO_PROXY=127.0.0.1"}
		if printed, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(printed), "Reconnecting") {
			t.Fatalf("codex %q: %v\n%s", args, err, printed)
		}
	}
}

func TestTheRealCodexCompletesASessionWithOnlyItsBaseURLSet(t *testing.T) {
	if os.Getenv("TOOLCERT_CODEX") == "" {
		t.Skip("set TOOLCERT_CODEX to the path that recipes/codex.sh prints")
	}
	// A session mostly waits, so all run at once, however few the cores are.
	var sessions sync.WaitGroup
	for _, style := range apis.Styles() {
		sessions.Go(func() { t.Run(string(style), func(t *testing.T) { holdSession(t, style) }) })
	}
	sessions.Wait()
}

func holdSession(t *testing.T, style wire.Style) {
	folder := t.TempDir()
	mock, _ := serving(t, 1, "mock")
	proxy := freeAddress(t)
	taps, stopTaps := serving(t, 2, "record", "--keep-text", "--proxy", "http://"+proxy+"/v1", "--upstream-listen", "0", "--upstream", mock[0], "--out", folder)
	serving(t, 1, "proxy", "--listen", proxy, "--style", string(style), "--upstream", taps[0])
	codex := codexExec(t, taps[1])
	script := `text("ran " + 6*7)`
	if !apis.OfStyle(style).Traits().Namespaces { // there a function stands for a custom tool
		script = `{"input":` + wire.Encode(script) + `}`
	}
	codex("call exec " + script)
	// A wait that Codex happens to start before the spawn runs out. The second then has the answer.
	const wait = "\ncall collaboration__wait_agent {\"timeout_ms\":10000}"
	codex("resume", "--last", `call collaboration__spawn_agent {"task_name":"helper","message":"Count the files.","fork_turns":"none"}`+wait+wait)
	codex("resume", "--last", "--model", "gpt-5.5", "Go on.") // on this change of model, Codex compacts
	stopTaps()

	var sent strings.Builder
	for turn, err := range logs.Read(nil, folder) {
		if err != nil || turn.Client.Request.Socket == nil {
			t.Fatalf("%v, or not over WebSocket: %+v", err, turn.Client.Request)
		}
		sent.WriteString(turn.Client.Request.Body)
	}
	for _, want := range []string{"ran 42", "NEW_TASK", "Message Type: FINAL_ANSWER", `"type":"compaction_trigger"`, `"type":"compaction"`} {
		if !strings.Contains(sent.String(), want) {
			t.Errorf("no request holds %s", want)
		}
	}
	if printed, code := invoke("inspect", "--level", "hardened", folder); code != 0 || strings.Contains(printed, "lacks the upstream") {
		t.Errorf("inspect exits with %d:\n%s", code, printed)
	}
}

func TestAFaultOnASocketIsRecordedInspectedAndImported(t *testing.T) {
	for _, c := range []struct{ translator, scenario, rule string }{
		{"upgrade-as-bad-request", "upgrade", "upgrade-broken"},
		{"ignores-prewarm", "prewarm", "prewarm-unanswered"},
		{"drops-prewarm-input", "prewarm", "message-lost"},
		{"restores-from-the-frame", "lite-tools-stay", "name-not-restored"},
		{"forgets-declarations", "found-tools-stay", "tool-lost"},
		{"errors-without-status", "upstream-error/400", "frame-ignored"},
		{"tunnelling", "upstream-forgets", ""},
		{"stateless", "incremental-results", ""},
		{"joining", "unknown-id", ""},
		{"joining", "full-frame", ""},
	} {
		t.Run(c.translator+" "+c.scenario, func(t *testing.T) {
			t.Parallel()
			cassettes, imported := recordScenario(t, c.translator, "websocket/"+c.scenario), t.TempDir()
			printed, code := invoke("inspect", cassettes)
			if (code == 0) != (c.rule == "") || !strings.Contains(printed, c.rule) || strings.Contains(printed, "could not be tied") {
				t.Fatalf("inspect exits with %d, and should name %q:\n%s", code, c.rule, printed)
			}
			printed, code = invoke("import", cassettes, "--out", imported)
			if code != 0 {
				t.Fatalf("import exits with %d:\n%s", code, printed)
			}
			printed, code = invoke("run", imported, "--translator", c.translator)
			if (code == 0) != (c.rule == "") || !strings.Contains(printed, c.rule) {
				t.Errorf("the logged translator exits with %d:\n%s", code, printed)
			}
			printed, code = invoke("replay", cassettes, "--translator", "reference")
			if code != 0 {
				t.Errorf("the reference exits with %d:\n%s", code, printed)
			}
		})
	}
}

// recordScenario plays a scenario through a built-in translator that stands between the taps, and returns the folder of cassettes.
func recordScenario(t *testing.T, name, id string) string {
	t.Helper()
	translator, _ := lists.First(append(faulty.All(), faulty.Controls()...), func(translator faulty.Translator) bool { return translator.Name == name })
	folder, mock, proxy := t.TempDir(), freeAddress(t), httptest.NewUnstartedServer(nil)
	defer proxy.Close()
	taps, stop := serving(t, 2, "record", "--proxy", "http://"+proxy.Listener.Addr().String()+"/v1", "--upstream-listen", "0", "--upstream", "http://"+mock+"/v1", "--out", folder)
	defer stop()
	proxy.Config.Handler = translator.Handler(taps[0], nil, nil)
	proxy.Start()
	if printed, code := invoke("run", "--id", id, "--proxy", taps[1], "--listen", mock); code > 1 {
		t.Fatalf("run exits with %d:\n%s", code, printed)
	}
	return folder
}

func TestOnlyASlowRefusalOfASocketGetsANote(t *testing.T) {
	for translator, noted := range map[string]bool{"unaware": true, "declining": false, "reference-chat": false} {
		if printed, code := invoke("run", "--tags", "@websocket", "--translator", translator); code != 0 || strings.Contains(printed, "HTTP 426") != noted {
			t.Errorf("%s exits with %d:\n%s", translator, code, printed)
		}
	}
}
