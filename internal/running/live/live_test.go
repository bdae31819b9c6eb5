package live_test

import (
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/budget"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/live"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// through asks a model behind a translator.
func through(t *testing.T, target translators.Target, model http.Handler) live.Report {
	t.Helper()
	upstream := httptest.NewServer(model)
	defer upstream.Close()
	running := must(target.Start(t.Context(), upstream.URL+"/v1"))
	defer running.Stop()
	harness := play.Connect(running.URL, play.Options{Model: play.DefaultModel, Timeout: 2 * time.Second, Budget: &budget.Budget{Max: 400}})
	return live.Run(t.Context(), must(live.Select(nil)), live.Options{Harness: harness, Again: strings.Clone})
}

func targetsOf(t *testing.T, name string) ([]translators.Target, mockupstream.Options) {
	t.Helper()
	targets, profile, err := builtin.Targets(name, nil)
	if err != nil {
		t.Fatal(err)
	}
	return targets, mockupstream.Options{Profile: profile, JournalSize: -1}
}

func inState(r *result.Result, state result.State) []result.Capability {
	return lists.Map(lists.Only(r.Capabilities, func(s result.Standing) bool { return s.State == state }), func(s result.Standing) result.Capability { return s.ID })
}

func outline(r *result.Result) (text string) {
	for _, s := range lists.Without(r.Scenarios, func(s *result.Scenario) bool { return s.Verdict == result.Passed }) {
		text += "\n  " + s.ID + ": " + s.Reason + strings.Join(lists.Map(s.Findings, func(f result.Finding) string { return f.Rule + ": " + f.Message }), "")
	}
	return text
}

func TestEveryCapabilityWorksThroughTheReference(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, builtin.Reference)
	for i, target := range targets {
		if r := through(t, target, mockupstream.New(options)); len(inState(r.Result, result.Works)) != len(result.Capabilities()) || !r.Passes() {
			t.Errorf("style %d:%s", i, outline(r.Result))
		}
	}
}

func TestNoControlIsAccused(t *testing.T) {
	t.Parallel()
	for _, control := range faulty.Controls() {
		targets, options := targetsOf(t, control.Name)
		if r := through(t, targets[0], mockupstream.New(options)); !r.Passes() && control.Client == "" {
			t.Errorf("%s: %s%s", control.Name, r.Incomplete, outline(r.Result))
		}
	}
}

// unwilling is a model that ignores a third of its instructions: the whole prompt, or single code words and tools.
func unwilling(seed uint64, options mockupstream.Options) http.Handler {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 16))
	ignores := func() bool {
		mu.Lock()
		defer mu.Unlock()
		return random.IntN(3) == 0
	}
	wrong := []mockupstream.Reply{
		{Text: "I would rather not."}, {Text: "I have no such tool. I see no image."}, {},
		{Calls: []wire.Call{{Tool: wire.ToolID{Name: "mcp__tracker__read_it"}, Kind: wire.KindFunction, CallID: "call_1", Payload: "{}"}}},
	}
	overlooks := seed%2 == 0
	if !overlooks {
		options.Director = func(*wire.Request) (mockupstream.Reply, bool) { return wrong[seed/2%uint64(len(wrong))], ignores() }
	}
	mock := mockupstream.New(options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		for _, instruction := range []string{"code word is", "Call the tool", "Call again", "which two"} {
			pieces := strings.Split(body, instruction)
			body = pieces[0]
			for _, piece := range pieces[1:] {
				if overlooks && ignores() {
					body += strings.Repeat("-", len(instruction)) + piece
				} else {
					body += instruction + piece
				}
			}
		}
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), -1
		mock.ServeHTTP(w, r)
	})
}

func TestAnUnwillingModelIsNeverAFault(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, builtin.Reference)
	const runs = 200
	told := 0
	for seed := range uint64(runs) {
		r := through(t, targets[seed/8%uint64(len(targets))], unwilling(seed, options))
		if broken := inState(r.Result, result.Broken); len(broken) > 0 || r.Fails() {
			t.Errorf("seed %d breaks %v:%s", seed, broken, outline(r.Result))
		}
		told += len(inState(r.Result, result.Works))
	}
	if told < runs*len(result.Capabilities())/2 {
		t.Errorf("only %d capabilities were told in %d runs", told, runs)
	}
	t.Log(told)
}

func TestAModelThatNeverCooperatesGivesNoVerdict(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, builtin.Reference)
	options.Director = func(*wire.Request) (mockupstream.Reply, bool) { return mockupstream.Reply{Text: "No."}, true }
	r := through(t, targets[0], mockupstream.New(options))
	if r.Fails() || !strings.Contains(r.NoVerdict(), "even the control") || !slices.Equal(inState(r.Result, result.Unknown), result.Capabilities()) {
		t.Errorf("%s%s", r.NoVerdict(), outline(r.Result))
	}
}
