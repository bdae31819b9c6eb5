package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

// spenders are the commands that cost money. Each writes the file kept.yaml.
var spenders = map[string][]string{
	"live":   {"live", "--model", "mock", "--report", "terminal", "--report", "json:kept.yaml"},
	"survey": {"survey", "--model", "mock", "--api", "chat", "--out", "kept.yaml"},
}

// paidEndpoint serves Chat and Responses, and counts its requests.
type paidEndpoint struct {
	url   string
	count atomic.Int64
}

// startEndpoint lets intercept answer a request first. It gets the request's number, from 1.
func startEndpoint(t *testing.T, intercept func(n int64, w http.ResponseWriter, r *http.Request) (answered bool)) *paidEndpoint {
	t.Helper()
	mock := mockupstream.New(mockupstream.Options{})
	upstream := httptest.NewServer(mock)
	t.Cleanup(upstream.Close)
	routes := http.NewServeMux()
	routes.Handle("/", mock)
	routes.Handle("/v1/responses", reference.New(reference.Options{Upstream: upstream.URL + "/v1", Style: wire.StyleChat}))
	e := new(paidEndpoint)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := e.count.Add(1); intercept == nil || !intercept(n, w, r) {
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	e.url = server.URL + "/v1"
	return e
}

func refuse(w http.ResponseWriter, status int, message string) bool {
	wire.WriteJSON(w, status, wire.Error{Message: message}.Body())
	return true
}

// forEachSpender gives the test a way to run the command against an endpoint, in a folder of its own.
func forEachSpender(t *testing.T, test func(t *testing.T, dir string, run func(e *paidEndpoint, more ...string) (string, int))) {
	t.Helper()
	for name, args := range spenders {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			test(t, dir, func(e *paidEndpoint, more ...string) (string, int) {
				return toolcert(t, dir, nil, append(append([]string{args[0], e.url}, args[1:]...), more...)...)
			})
		})
	}
}

func TestADryRunSaysHowManyRequestsAndSendsNone(t *testing.T) {
	forEachSpender(t, func(t *testing.T, dir string, run func(*paidEndpoint, ...string) (string, int)) {
		e := startEndpoint(t, nil)
		out, code := run(e, "--dry-run")
		if code != 0 || e.count.Load() > 0 || allFiles(t, dir) != "" || !regexp.MustCompile(`A run would send to .* \d+ (requests|for chat)`).MatchString(out) {
			t.Errorf("exit code %d after %d requests:\n%s", code, e.count.Load(), out)
		}
	})
}

func TestTheCapStopsARunWhichKeepsWhatItHas(t *testing.T) {
	forEachSpender(t, func(t *testing.T, dir string, run func(*paidEndpoint, ...string) (string, int)) {
		e := startEndpoint(t, nil)
		out, code := run(e, "--max-requests", "9")
		if code != exitCouldNotRun || e.count.Load() != 9 || allFiles(t, dir) == "" || !strings.Contains(out, "the cap of 9 requests") {
			t.Errorf("exit code %d after %d requests:\n%s", code, e.count.Load(), out)
		}
	})
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	forEachSpender(t, func(t *testing.T, dir string, run func(*paidEndpoint, ...string) (string, int)) {
		out, code := run(startEndpoint(t, func(n int64, w http.ResponseWriter, _ *http.Request) bool {
			if n != 3 {
				return false
			}
			w.Header().Set("Retry-After", "1")
			return refuse(w, http.StatusTooManyRequests, "Slow down.")
		}))
		if code != 0 || !strings.Contains(out, "waiting 1s") || strings.Contains(allFiles(t, dir), "Slow down") {
			t.Errorf("exit code %d:\n%s", code, out)
		}
	})
}

func TestALongRateLimitOrARefusedKeyEndsARun(t *testing.T) {
	forEachSpender(t, func(t *testing.T, _ string, run func(*paidEndpoint, ...string) (string, int)) {
		for status, want := range map[int]string{http.StatusUnauthorized: "refuses the key", http.StatusPaymentRequired: "used up", http.StatusTooManyRequests: "does not pass"} {
			e := startEndpoint(t, func(n int64, w http.ResponseWriter, _ *http.Request) bool {
				w.Header().Set("Retry-After", "3600")
				return n >= 3 && refuse(w, status, "No.")
			})
			if out, code := run(e); code != exitCouldNotRun || e.count.Load() != 3 || !strings.Contains(out, want) {
				t.Errorf("at %d, exit code %d after %d requests:\n%s", status, code, e.count.Load(), out)
			}
		}
	})
}

func TestAKeyThatTheEndpointEchoesIsNotWritten(t *testing.T) {
	const key = "plainlowercasekey"
	forEachSpender(t, func(t *testing.T, dir string, run func(*paidEndpoint, ...string) (string, int)) {
		out, _ := run(startEndpoint(t, func(_ int64, w http.ResponseWriter, r *http.Request) bool {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			return strings.Contains(string(body), "image") && refuse(w, http.StatusBadRequest, "No images for "+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		}), "--api-key", key)
		if written := allFiles(t, dir); strings.Contains(out+written, key) || !strings.Contains(written, "No images for [") {
			t.Errorf("the key is written, or the refusal is not:\n%s", out)
		}
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	forEachSpender(t, func(t *testing.T, _ string, run func(*paidEndpoint, ...string) (string, int)) {
		other := startEndpoint(t, nil)
		out, code := run(startEndpoint(t, func(_ int64, w http.ResponseWriter, r *http.Request) bool {
			http.Redirect(w, r, other.url+"/responses", http.StatusTemporaryRedirect)
			return true
		}))
		if code != exitCouldNotRun || other.count.Load() > 0 {
			t.Errorf("exit code %d, and %d requests to the other address:\n%s", code, other.count.Load(), out)
		}
	})
}

func TestAnInterruptKeepsWhatIsKnown(t *testing.T) {
	for name, args := range spenders {
		dir := t.TempDir()
		t.Chdir(dir)
		ctx, interrupt := context.WithCancel(t.Context())
		e := startEndpoint(t, func(n int64, _ http.ResponseWriter, _ *http.Request) bool {
			if n == 20 {
				interrupt()
			}
			return false
		})
		root := rootCommand()
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		root.SetArgs(append([]string{name, e.url}, args[1:]...))
		err := root.ExecuteContext(ctx)
		if kept := allFiles(t, dir); err == nil || e.count.Load() != 20 || !regexp.MustCompile(`"verdict": ?"passed"|check: tool-type`).MatchString(kept) {
			t.Errorf("%s ended with %v after %d requests, and kept:\n%.500s", name, err, e.count.Load(), kept)
		}
	}
}

func TestLiveTakesItsEndpointFromCodex(t *testing.T) {
	var seen atomic.Value
	e := startEndpoint(t, func(_ int64, _ http.ResponseWriter, r *http.Request) bool {
		seen.Store(strings.Join([]string{r.Header.Get("Authorization"), r.Header.Get("X-Team"), r.URL.RawQuery}, ", "))
		return false
	})
	home := t.TempDir()
	config := fmt.Sprintf("\uFEFFmodel = 'theirs'\r\nmodel_provider = 'mine'\r\n[model_providers.mine]\r\nbase_url = %q\r\nenv_key = 'MY_KEY'\r\n"+
		"http_headers = {X-Team = 'blue'}\r\nquery_params = {api-version = '1'}\r\n", e.url)
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, code := toolcert(t, home, []string{"CODEX_HOME=" + home}, "live", "--from-codex"); code != 2 || !strings.Contains(out, "env_key") {
		t.Errorf("without the key's variable, exit code %d:\n%s", code, out)
	}
	out, code := toolcert(t, home, []string{"CODEX_HOME=" + home, "MY_KEY=a-key-of-mine"}, "live", "--from-codex", "--id", "shell")
	if code != 0 || seen.Load() != "Bearer a-key-of-mine, blue, api-version=1" || !strings.Contains(out, "for the model theirs") {
		t.Errorf("exit code %d, and the endpoint saw %v:\n%s", code, seen.Load(), out)
	}
}

func TestLiveSaysInEveryReportThatItSawOneSide(t *testing.T) {
	e := startEndpoint(t, nil)
	for _, format := range []string{"terminal", "full", "markdown", "html", "json"} {
		out, code := toolcert(t, t.TempDir(), nil, "live", e.url, "--model", "mock", "--report", format)
		if code != 0 || !strings.Contains(out, "awards no level") || strings.Contains(out, "conforms at level") {
			t.Errorf("as %s, exit code %d:\n%.2000s", format, code, out)
		}
	}
}

func TestLiveExitsWithThreeIfItsControlsFailThoughItSawAFault(t *testing.T) {
	for _, c := range []struct {
		ignored string
		want    int
	}{{"nothing of this", exitFails}, {"Call the tool", exitCouldNotRun}} {
		e := startEndpoint(t, func(_ int64, w http.ResponseWriter, r *http.Request) bool {
			body, _ := io.ReadAll(r.Body)
			r.Body, r.ContentLength = io.NopCloser(strings.NewReader(strings.ReplaceAll(string(body), c.ignored, ""))), -1
			return strings.Contains(string(body), "input_image") && refuse(w, http.StatusBadRequest, "No images.")
		})
		out, code := toolcert(t, t.TempDir(), nil, "live", e.url, "--model", "mock", "--id", "shell/call", "--id", "images")
		if code != c.want || !strings.Contains(out, "FAIL images/from-the-user (in 2 of 2 tries)") {
			t.Errorf("with a model that ignores %q, exit code %d:\n%s", c.ignored, code, out)
		}
	}
}

func TestARunTakesASurveyedProfile(t *testing.T) {
	dir := t.TempDir()
	if out, code := toolcert(t, dir, nil, "survey", startEndpoint(t, nil).url, "--model", "mock", "--api", "chat", "--out", "theirs.yaml"); code != 0 {
		t.Fatalf("exit code %d:\n%s", code, out)
	}
	for translator, want := range map[string]int{"reference": 0, "no-cap": 1} {
		if out, code := toolcert(t, dir, nil, "run", "--profile", "theirs.yaml", "--tags", "name-length", "--translator", translator); code != want {
			t.Errorf("%s: exit code %d:\n%s", translator, code, out)
		}
	}
}
