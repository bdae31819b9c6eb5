package live_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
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
	return asking(t, must(live.Select(nil)), target, model)
}

func asking(t *testing.T, plan *live.Plan, target translators.Target, model http.Handler) live.Report {
	t.Helper()
	upstream := httptest.NewServer(model)
	defer upstream.Close()
	running := must(target.Start(t.Context(), upstream.URL+"/v1"))
	defer running.Stop()
	harness := play.Connect(running.URL, play.Options{Model: play.DefaultModel, Timeout: 2 * time.Second, KeepAlive: true, Budget: &budget.Budget{Max: 400}})
	return live.Run(t.Context(), plan, live.Options{Harness: harness, Again: strings.Clone})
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
		r := through(t, target, mockupstream.New(options))
		if len(inState(r.Result, result.Works)) != len(result.Capabilities()) || !r.Passes() {
			t.Errorf("style %d:%s", i, outline(r.Result))
		}
	}
}

func TestNoControlIsAccused(t *testing.T) {
	t.Parallel()
	for _, control := range faulty.Controls() {
		targets, options := targetsOf(t, control.Name)
		r := through(t, targets[0], mockupstream.New(options))
		if !r.Passes() && control.Client == "" {
			t.Errorf("%s: %s%s", control.Name, r.Incomplete, outline(r.Result))
		}
	}
}

func TestTheAnnouncedCountIsWhatARightEndpointGets(t *testing.T) {
	t.Parallel()
	count, overSocket := must(live.Select(nil)).Requests()
	for name, want := range map[string]int{"declining": count, "reference-chat": count + overSocket} {
		targets, options := targetsOf(t, name)
		r := through(t, targets[0], mockupstream.New(options))
		if !strings.Contains(r.Notes[0], fmt.Sprintf("in %d requests", want)) {
			t.Errorf("%s should get %d: %s", name, want, r.Notes[0])
		}
	}
	if count > 40 {
		t.Errorf("it sends %d requests", count)
	}
}

// The shortcuts pass most questions before they are asked alone.
func TestEachQuestionPassesAlone(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, builtin.Reference)
	for i, target := range targets {
		r := asking(t, must(live.Select(nil)).WithoutShortcuts(), target, mockupstream.New(options))
		if r.Summary.Passed != len(r.Scenarios) {
			t.Errorf("style %d:%s", i, outline(r.Result))
		}
	}
}

func TestAFindingHasItsTriesBesideItsMessage(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, "results-from-a-stack")
	r := through(t, targets[0], mockupstream.New(options))
	findings := r.ByID()["parallel-calls/results"].Findings
	if len(findings) != 1 || findings[0].Tries != (result.Tries{Missed: 3, Asked: 3}) || strings.Contains(findings[0].Message, "tries") {
		t.Errorf("got %+v", findings)
	}
}

func TestAFindingNamesTheTokensThatBearItOut(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, "drops-namespaces")
	r := through(t, targets[0], mockupstream.New(options))
	if !strings.Contains(outline(r.Result), "the input tokens did not grow") {
		t.Errorf("got%s", outline(r.Result))
	}
}
