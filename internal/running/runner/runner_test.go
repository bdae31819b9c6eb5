package runner_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// Long enough for a busy machine to answer, and short enough to wait out.
const shortTimeout = time.Second

func selected(t *testing.T, filter suite.Filter) *suite.Selection {
	t.Helper()
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	selection, err := loaded.Select(filter)
	if err != nil {
		t.Fatal(err)
	}
	return selection
}

func run(t *testing.T, filter suite.Filter, options runner.Options) (*result.Result, error) {
	t.Helper()
	return runner.Run(t.Context(), selected(t, filter), options)
}

func ids(ids ...string) suite.Filter { return suite.Filter{IDs: ids} }

// idsForChat leaves out the scenarios of other styles, for a test that expects a verdict on each.
func idsForChat(t *testing.T, requirements ...string) suite.Filter {
	t.Helper()
	var filter suite.Filter
	for _, scenario := range selected(t, ids(requirements...)).Scenarios {
		if scenario.Styles == nil || slices.Contains(scenario.Styles, wire.StyleChat) {
			filter.IDs = append(filter.IDs, scenario.ID)
		}
	}
	return filter
}

// inFront is the reference translator behind middleware.
func inFront(middleware func(next http.Handler) http.HandlerFunc) []translators.Target {
	return inFrontOf(wire.StyleChat, middleware)
}

func inFrontOf(style wire.Style, middleware func(next http.Handler) http.HandlerFunc) []translators.Target {
	return []translators.Target{translators.Handler("test", func(upstream string) http.Handler {
		transport := &http.Transport{DisableKeepAlives: true}
		return middleware(reference.New(reference.Options{Upstream: upstream, Style: style, Key: "sk-upstream-secret", Transport: transport}))
	})}
}

// afterProbe works for the first request, and then misbehaves.
func afterProbe(misbehave http.HandlerFunc) []translators.Target {
	var requests atomic.Int64
	return inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) == 1 {
				next.ServeHTTP(w, r)
				return
			}
			_, _ = io.Copy(io.Discard, r.Body)
			misbehave(w, r)
		}
	})
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func repeat(text string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, text)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(pause)
		}
	}
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		wire.WriteJSON(w, status, body)
	}
}

func TestMisbehavingProxyGetsAVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		misbehave     http.HandlerFunc
		rule, message string
	}{
		"hangs":            {hang, "no-answer", "timed out"},
		"drips":            {repeat(":", 20*time.Millisecond), "no-answer", "timed out"},
		"streams for ever": {repeat("data: "+strings.Repeat("x", 1<<16)+"\n\n", 0), "no-answer", ""},
		"closes mid-stream": {func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "data: {")
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}, "no-answer", "connection closed"},
		"answers garbage": {answer(http.StatusOK, "\x1b[2J<html>"), "unreadable-reply", ""},
		"answers deep":    {answer(http.StatusOK, strings.Repeat("[", 1<<20)), "unreadable-reply", ""},
		"redirects":       {answer(http.StatusTemporaryRedirect, ""), "server-error", "HTTP 307"},
		"crashes":         {answer(http.StatusInternalServerError, "boom"), "server-error", "HTTP 500: boom"},
		"refuses":         {answer(http.StatusBadRequest, `{"error":{"message":"no"}}`), "refused", "HTTP 400: no"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, err := run(t, ids("round-trip/flat-function"), runner.Options{Targets: afterProbe(c.misbehave), Options: play.Options{Timeout: shortTimeout}})
			if err != nil {
				t.Fatal(err)
			}
			s := r.Scenarios[0]
			if s.Verdict != result.Failed || !slices.Equal(s.Faults(), []string{c.rule}) || !strings.Contains(s.Findings[0].Message, c.message) {
				t.Errorf("%s with %+v, want %s saying %q", s.Verdict, s.Findings, c.rule, c.message)
			}
		})
	}
}

func TestHangingProxyBlocksTheRest(t *testing.T) {
	t.Parallel()
	r, err := run(t, suite.Filter{}, runner.Options{Targets: afterProbe(hang), Options: play.Options{Timeout: shortTimeout}})
	if err != nil {
		t.Fatal(err)
	}
	if r.Summary.Passed > 0 || r.Summary.Failed == 0 || r.Summary.Failed > 2*runner.DefaultJobs || r.Summary.Blocked == 0 {
		t.Errorf("summary %+v, want a few failed and the rest blocked", r.Summary)
	}
}

func TestProxyThatGoesAwayBlocksTheRest(t *testing.T) {
	t.Parallel()
	target := translators.Target{Name: "mortal", Start: func(_ context.Context, upstream string) (*translators.Running, error) {
		server := httptest.NewUnstartedServer(nil)
		next := reference.New(reference.Options{Upstream: upstream})
		server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_ = server.Listener.Close()
			w.Header().Set("Connection", "close")
			next.ServeHTTP(w, r)
		})
		server.Start()
		return &translators.Running{URL: server.URL, Stop: server.Close}, nil
	}}
	r, err := run(t, idsForChat(t, "round-trip"), runner.Options{Targets: []translators.Target{target}, Options: play.Options{Timeout: shortTimeout}})
	if err != nil {
		t.Fatal(err)
	}
	if r.Summary.Blocked != len(r.Scenarios) || !strings.Contains(r.Scenarios[0].Reason, "has gone") {
		t.Errorf("summary %+v, reason %q", r.Summary, r.Scenarios[0].Reason)
	}
}

func TestFailedProbeSaysWhatToChange(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		advice  string
	}{
		"key":        {answer(http.StatusUnauthorized, `{"error":{"message":"bad key"}}`), "--api-key"},
		"model":      {answer(http.StatusBadRequest, `{"error":{"message":"unknown model"},"data":[{"id":"a"},{"id":"b"}]}`), "--model; it lists a, b"},
		"body":       {answer(http.StatusBadRequest, `{"error":{"message":"invalid body"}}`), "refused even a request of one line"},
		"route":      {answer(http.StatusNotFound, "not found"), "serves the Responses API"},
		"redirect":   {answer(http.StatusPermanentRedirect, ""), "follows no redirect"},
		"other mock": {answer(http.StatusOK, "data: {}\n\n"), "Set the proxy's upstream to http://127.0.0.1:"},
		"hang":       {hang, "raise --timeout"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			targets := inFront(func(http.Handler) http.HandlerFunc { return c.handler })
			_, err := run(t, ids("round-trip"), runner.Options{Targets: targets, Options: play.Options{Timeout: shortTimeout}})
			if err == nil || !strings.Contains(err.Error(), c.advice) {
				t.Errorf("got %v, want advice with %q", err, c.advice)
			}
		})
	}
}

func TestProxyThatRefusesItemIDsGetsAVerdict(t *testing.T) {
	t.Parallel()
	targets := inFrontOf(wire.StyleResponsesFlat, func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if bytes.Contains(body, []byte(`"id":"msg_`)) {
				answer(http.StatusBadRequest, `{"error":{"message":"unknown field id"}}`)(w, r)
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
		}
	})
	r, err := run(t, ids("byte-streams/shape"), runner.Options{Targets: targets})
	if err != nil || r.Summary.Failed != len(r.Scenarios) || r.Translator.Styles[0] != wire.StyleResponsesFlat {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWhatTheProviderCannotDoIsNotSaidToWork(t *testing.T) {
	t.Parallel()
	narrow, _ := provider.Named("narrow")
	var options runner.Options
	options.Targets, options.Profile, _ = builtin.Targets("reference-chat", narrow)
	r, err := run(t, suite.Filter{Tags: "@capability:images or @capability:mcp"}, options)
	if err != nil {
		t.Fatal(err)
	}
	standings := map[result.Capability]result.Standing{}
	for _, s := range r.Capabilities {
		standings[s.ID] = s
	}
	if standings[result.Images].Why != result.WhyBeyond || standings[result.MCP].State != result.Works {
		t.Errorf("got %+v", r.Capabilities)
	}
}

func TestProxyThatRefusesNamespacesIsNotTakenForOneThatFlattensThem(t *testing.T) {
	t.Parallel()
	targets := inFrontOf(wire.StyleResponses, func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if gjson.GetBytes(body, `tools.#(type=="namespace")`).Exists() {
				answer(http.StatusBadRequest, `{"error":{"message":"unknown tool type"}}`)(w, r)
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
		}
	})
	r, err := run(t, ids("round-trip", "sub-agents"), runner.Options{Targets: targets})
	if err != nil || len(r.Causes) != 1 || r.Causes[0].Rule != "refused" {
		t.Errorf("got %+v, %v", r.Causes, err)
	}
}

func TestProxyThatDropsTheUsersTextFailsOnlyIfItRelaysTheMocksAnswer(t *testing.T) {
	t.Parallel()
	withoutText := func(next http.Handler, w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(rawjson.With(string(body), "input", `"Hello."`)))
		next.ServeHTTP(w, r)
	}
	relaying := inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { withoutText(next, w, r) }
	})
	r, err := run(t, idsForChat(t, "request-shape"), runner.Options{Targets: relaying})
	if err != nil || r.Summary.Failed != len(r.Scenarios) || r.Causes[0].Rule != "not-forwarded" {
		t.Errorf("got %+v, %v", r, err)
	}

	answeringItself := inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			withoutText(next, httptest.NewRecorder(), r)
			answer(http.StatusOK, "data: {}\n\n")(w, r)
		}
	})
	_, err = run(t, ids("request-shape"), runner.Options{Targets: answeringItself})
	if err == nil || !strings.Contains(err.Error(), "without the user's text") {
		t.Errorf("got %v", err)
	}
}

func TestAPlainAnswerIsNoStandaloneCompaction(t *testing.T) {
	t.Parallel()
	target := translators.Handler("test", func(upstream string) http.Handler {
		right := reference.New(reference.Options{Upstream: upstream, Style: wire.StyleResponses, Transport: &http.Transport{DisableKeepAlives: true}})
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = strings.TrimSuffix(r.URL.Path, "/compact")
			right.ServeHTTP(w, r)
		})
	})
	filter := suite.Filter{Level: judge.Hardened, IDs: []string{"remote-compaction/standalone"}}
	r, err := run(t, filter, runner.Options{Targets: []translators.Target{target}})
	if err != nil || len(r.Causes) != 1 || r.Causes[0].Rule != "compaction-missing" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestStreamThatStaysOpenAfterItsEndPasses(t *testing.T) {
	t.Parallel()
	targets := inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	})
	r, err := run(t, ids("byte-streams/shape"), runner.Options{Targets: targets})
	if err != nil || r.Summary.Passed != len(r.Scenarios) {
		t.Errorf("got %+v, %v", r, err)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTranslatorThatAsksTwiceAndKeepsTheFirstReplyPasses(t *testing.T) {
	t.Parallel()
	transport := &http.Transport{DisableKeepAlives: true}
	hedge := roundTripper(func(r *http.Request) (*http.Response, error) {
		body, _ := io.ReadAll(r.Body)
		send := func() (*http.Response, error) {
			again := r.Clone(r.Context())
			again.Body = io.NopCloser(bytes.NewReader(body))
			return transport.RoundTrip(again)
		}
		first, err := send()
		if second, err := send(); err == nil {
			second.Body.Close()
		}
		return first, err
	})
	target := translators.Handler("hedging", func(upstream string) http.Handler {
		return reference.New(reference.Options{Upstream: upstream, Transport: hedge})
	})
	r, err := run(t, idsForChat(t, "round-trip", "hazard-6"), runner.Options{Targets: []translators.Target{target}})
	if err != nil || r.Summary.Passed != len(r.Scenarios) {
		t.Errorf("got %+v, %v", r.Summary, err)
	}
}

func TestCooldownPoisonsNoLaterScenario(t *testing.T) {
	t.Parallel()
	var cooldown, turnedAway atomic.Int64
	targets := inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if cooldown.Add(-1) >= 0 {
				turnedAway.Add(1)
				answer(http.StatusServiceUnavailable, "cooling down")(w, r)
				return
			}
			reply := httptest.NewRecorder()
			next.ServeHTTP(reply, r)
			if reply.Code != http.StatusOK || strings.Contains(reply.Body.String(), responses.EventFailed) {
				cooldown.Store(2)
			}
			answer(reply.Code, reply.Body.String())(w, r)
		}
	})
	r, err := run(t, idsForChat(t, "errors/before-the-stream", "errors/inside-the-stream", "round-trip"), runner.Options{Targets: targets})
	if err != nil || r.Summary.Passed != len(r.Scenarios) || turnedAway.Load() == 0 {
		t.Errorf("got %+v, %v, with %d turned away", r.Summary, err, turnedAway.Load())
	}
}

func TestResultHoldsNoCredential(t *testing.T) {
	t.Parallel()
	targets := afterProbe(func(w http.ResponseWriter, r *http.Request) {
		answer(http.StatusBadRequest, r.Header.Get("Authorization")+" "+r.Header.Get("X-Team"))(w, r)
	})
	options := play.Options{APIKey: "sk-client-secret", Header: http.Header{"X-Team": {"team-header-secret"}}}
	targets = append(targets, inFront(func(next http.Handler) http.HandlerFunc { return next.ServeHTTP })...)
	r, err := run(t, ids("round-trip/flat-function"), runner.Options{Targets: targets, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	if text := wire.Encode(r); strings.Contains(text, "-secret") || !strings.Contains(text, "HTTP 400: Bearer "+judge.KeyMask) {
		t.Errorf("the result is not masked: %s", text)
	}
}

func TestVerdictsDoNotDependOnJobs(t *testing.T) {
	t.Parallel()
	var first string
	for _, jobs := range []int{1, 3, 32} {
		uncapped := translators.Handler("uncapped", func(upstream string) http.Handler {
			return reference.New(reference.Options{Upstream: upstream, Namer: func(declared []wire.ToolID) reference.Names { return joined(declared) }})
		})
		r, err := run(t, suite.Filter{Level: judge.Core}, runner.Options{Targets: []translators.Target{uncapped}, Jobs: jobs})
		if err != nil {
			t.Fatal(err)
		}
		var verdicts strings.Builder
		for _, s := range r.Scenarios {
			verdicts.WriteString(s.ID + " " + string(s.Verdict) + " " + strings.Join(s.Faults(), " ") + "\n")
		}
		if first == "" {
			first = verdicts.String()
		}
		if verdicts.String() != first || r.Summary.Passed == 0 || r.Summary.Failed == 0 {
			t.Errorf("with %d jobs:\n%s\nwith one:\n%s", jobs, verdicts.String(), first)
		}
	}
}

// joined names each tool namespace__name, however long.
type joined []wire.ToolID

func (joined) Upstream(id wire.ToolID) string { return id.Joined() }

func (j joined) Client(name string) (wire.ToolID, bool) {
	if i := slices.IndexFunc(j, func(id wire.ToolID) bool { return id.Joined() == name }); i >= 0 {
		return j[i], true
	}
	return wire.ToolID{}, false
}

func TestCooldownAfterAnOddReplyPoisonsNoOtherScenario(t *testing.T) {
	t.Parallel()
	var coolUntil, passedOn, turnedAway atomic.Int64
	targets := inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if time.Now().UnixNano() < coolUntil.Load() {
				turnedAway.Add(1)
				answer(http.StatusBadGateway, "cooling down")(w, r)
				return
			}
			reply := httptest.NewRecorder()
			next.ServeHTTP(reply, r)
			if passedOn.Add(1) == 6 {
				coolUntil.Store(time.Now().Add(300 * time.Millisecond).UnixNano())
			}
			answer(reply.Code, reply.Body.String())(w, r)
		}
	})
	r, err := run(t, idsForChat(t, "round-trip"), runner.Options{Targets: targets})
	if err != nil || r.Summary.Passed != len(r.Scenarios) || turnedAway.Load() == 0 || !slices.Contains(r.Notes, judge.Cooling.Note()) {
		t.Errorf("got %+v, %v, %v, with %d turned away", r.Summary, r.Notes, err, turnedAway.Load())
	}
}
