package live_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/faulty"
)

// unseen lists the faults that no client can see, by why.
var unseen = map[string]string{
	"the provider takes it, and the model still has every word": `always-the-stand-in appends-full-frames assistant-as-user drops-emptied-searches drops-lite-header
		drops-nested-required drops-parallel-false drops-store flat-assistant-input-text flat-drops-grammar flat-drops-replayed-reasoning
		instructions-twice makes-functions-strict posts-prewarm reasoning-as-empty-message rebuilds-search-outputs renames-reasoning
		renumbers-search-outputs results-from-a-stack retries-rejections shortens-nested-names small-token-limit users-first`,
	"even the controls are refused, which is exit code 3": "without-version",
	"the provider may have sent just that":                "lowers-call-ids new-call-ids reasoning-as-text reencodes-arguments rejection-without-message squeezes-blank-lines",
	"no request can make a provider fail or cut it so":    "drops-half-escape error-event-only outage-as-400 parses-done rate-limit-as-503",
}

func TestEveryEverydayFaultThatAClientCanSeeIsFound(t *testing.T) {
	if testing.Short() {
		t.Skip("hundreds of runs")
	}
	t.Parallel()
	var excused []string
	for _, names := range unseen {
		excused = append(excused, strings.Fields(names)...)
	}
	loaded := must(features.Load())
	var runs errgroup.Group
	runs.SetLimit(4)
	for _, fault := range faulty.All() {
		selection, err := loaded.Select(suite.Filter{Reaches: []string{string(result.Everyday)}, Tags: fault.Tag})
		if err != nil || slices.Contains(excused, fault.Name) { // its requirement has no everyday scenario
			continue
		}
		runs.Go(func() error {
			targets, options := targetsOf(t, fault.Name)
			seen, err := runner.Run(t.Context(), selection, runner.Options{Targets: targets, Options: play.Options{Profile: options.Profile}})
			if err != nil || len(inState(seen, result.Broken)) == 0 {
				return err
			}
			if r := through(t, targets[0], mockupstream.New(options)); !r.Fails() {
				t.Errorf("%s, which %s, is not found:%s", fault.Name, fault.Summary, outline(r))
			}
			return nil
		})
	}
	if err := runs.Wait(); err != nil {
		t.Error(err)
	}
}
