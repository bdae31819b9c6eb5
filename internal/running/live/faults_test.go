package live_test

import (
	_ "embed"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/live"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/faulty"
)

// unseen lists the faults that no client can see, by why.
var unseen = map[string]string{
	"the provider takes it, and the model reads the same words": `drops-store posts-prewarm rebuilds-search-outputs
		reasoning-as-empty-message renames-reasoning renumbers-search-outputs retries-rejections`,
	"a right translator to another provider loses the same": "always-the-stand-in flat-drops-grammar flat-drops-replayed-reasoning stand-in-reasoning",
	"the provider may have sent just that":                  "lowers-call-ids new-call-ids reencodes-arguments",
	"no request can make a provider fail in that way":       "error-event-only rate-limit-as-503",
}

func isExcused(name string) bool {
	for _, names := range unseen {
		if slices.Contains(strings.Fields(names), name) {
			return true
		}
	}
	return false
}

func failures(r live.Report) []string {
	failed := lists.Only(r.Scenarios, func(s *result.Scenario) bool { return s.Verdict == result.Failed })
	return lists.Map(failed, func(s *result.Scenario) string { return s.ID })
}

// failuresOfTheProvider are those that the reference has too, in the fault's style and under its profile.
func failuresOfTheProvider(t *testing.T, fault faulty.Translator) []string {
	t.Helper()
	_, options := targetsOf(t, fault.Name)
	right := faulty.Translator{Style: fault.Style}
	target := builtin.Logged("right", func(upstream string, log *slog.Logger) http.Handler {
		return right.Handler(upstream, options.Profile, log)
	})
	return failures(through(t, target, mockupstream.New(options)))
}

// everydayFaults names the faults that break an everyday scenario. It is a file since finding them all takes over a minute.
//
//go:embed testdata/everyday-faults.txt
var everydayFaults string

func isEveryday(name string) bool { return slices.Contains(strings.Fields(everydayFaults), name) }

func TestTheListOfEverydayFaultsIsRight(t *testing.T) {
	t.Parallel()
	everyday := must(must(features.Load()).Select(suite.Filter{Reaches: []string{string(result.Everyday)}}))
	for n, fault := range faulty.All() {
		if n%effort.Pick(25, 12) != 0 {
			continue
		}
		targets, options := targetsOf(t, fault.Name)
		// One scenario at a time, or a fault that takes two conversations would fail it by chance.
		seen := must(runner.Run(t.Context(), everyday, runner.Options{Targets: targets, Jobs: 1, OnlyFailures: true, Options: play.Options{Profile: options.Profile}}))
		if broken := inState(seen, result.Broken); (len(broken) > 0) != isEveryday(fault.Name) {
			t.Errorf("%s breaks %v, so add it to testdata/everyday-faults.txt or take it out", fault.Name, broken)
		}
	}
}

func TestEveryEverydayFaultThatAClientCanSeeIsFound(t *testing.T) {
	t.Parallel()
	withoutFault := map[string]func() []string{}
	for n, fault := range lists.Only(faulty.All(), func(fault faulty.Translator) bool { return isEveryday(fault.Name) }) {
		if n%effort.Pick(3, 1) != 0 {
			continue
		}
		setUp := fault.Profile + " " + string(fault.Style)
		if withoutFault[setUp] == nil {
			withoutFault[setUp] = sync.OnceValue(func() []string { return failuresOfTheProvider(t, fault) })
		}
		ofProvider := withoutFault[setUp]
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			targets, options := targetsOf(t, fault.Name)
			r := through(t, targets[0], mockupstream.New(options))
			isFound := slices.ContainsFunc(failures(r), func(id string) bool { return !slices.Contains(ofProvider(), id) }) && !r.ControlsFailed
			if isFound == isExcused(fault.Name) {
				t.Errorf("it %s; found and excused are both %t; %s%s", fault.Summary, isFound, r.Incomplete, outline(r.Result))
			}
		})
	}
}
