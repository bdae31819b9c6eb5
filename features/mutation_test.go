package features_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire/anthropic"
)

var builtInSuite = sync.OnceValues(func() (*suite.Suite, error) { return features.Load() })

// Much of a run is waiting, so more of them than cores keep a machine busy.
const runsAtOnce = 4

// trial is one run and its outcome.
type trial struct {
	name    string
	filter  suite.Filter
	options runner.Options
	*result.Result
}

func builtInTrial(t *testing.T, translator faulty.Translator, filter suite.Filter) *trial {
	t.Helper()
	options := runner.Options{Client: client.Model(translator.Client)}
	var err error
	if options.Targets, options.Profile, err = builtin.Targets(translator.Name, nil); err != nil {
		t.Fatal(err)
	}
	return &trial{name: translator.Name, filter: filter, options: options}
}

func runAll(t *testing.T, trials []*trial) {
	t.Helper()
	if testing.Short() {
		t.Skip("hundreds of runs, which would take minutes under the race detector")
	}
	loaded, err := builtInSuite()
	if err != nil {
		t.Fatal(err)
	}
	var group errgroup.Group
	group.SetLimit(runsAtOnce)
	for _, trial := range trials {
		group.Go(func() error {
			selection, err := loaded.Select(trial.filter)
			if err == nil {
				trial.options.OnlyFailures = true
				trial.Result, err = runner.Run(t.Context(), selection, trial.options)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", trial.name, err)
			}
			trial.Result = trial.WithPlaysOf(func(*result.Scenario) bool { return false })
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
}

// Each of these takes as long as fifty others.
var heavy = []string{"websocket/large-frame", "large-requests/screenshots", "large-requests/long-results", "byte-streams/long-line"}

// forEveryStyle is in each share, which could otherwise hold only scenarios that do not apply.
const forEveryStyle = "round-trip/flat-function"

// share gives the nth of many trials one in every so many scenarios up to a level, so that together they play all.
func share(t *testing.T, level judge.Level, n, shares int) suite.Filter {
	t.Helper()
	loaded, err := builtInSuite()
	if err != nil {
		t.Fatal(err)
	}
	const heavyShares = 7
	filter := suite.Filter{Level: level}
	for i, scenario := range loaded.Scenarios {
		every := shares
		if slices.Contains(heavy, scenario.ID) {
			every = max(shares, heavyShares)
		}
		if scenario.ID == forEveryStyle || (i+n)%every == 0 && level.Includes(scenario.Level) {
			filter.IDs = append(filter.IDs, scenario.ID)
		}
	}
	return filter
}

func mustPass(t *testing.T, trials []*trial) {
	t.Helper()
	runAll(t, trials)
	for _, trial := range trials {
		if trial.Summary.Passed == 0 {
			t.Errorf("%s should pass every scenario up to level %s, and passes none", trial.name, trial.filter.Level)
		}
		for _, scenario := range trial.Scenarios {
			if scenario.Faults() == nil {
				continue
			}
			why := scenario.Reason
			for _, finding := range scenario.Findings {
				why += "\n" + finding.Rule + ": " + finding.Message
			}
			t.Errorf("%s is %s in %s: %s", trial.name, scenario.Verdict, scenario.ID, why)
		}
	}
}

// neverGiven are the rules that no translator can be made to break in the built-in suite.
var neverGiven = map[string]string{
	"provider-failed":    "it is only ever the provider's fault",
	"unoffered-call":     "it is only ever the model's fault",
	"unreadable-request": "the mock cannot tie such a request to a scenario, so only logs give it",
	"call-count":         "no scenario replays more than 128 calls at once",
}

func TestFaultsAreCaught(t *testing.T) {
	t.Parallel()
	faults := faulty.All()
	var trials []*trial
	for _, fault := range faults {
		trials = append(trials, builtInTrial(t, fault, suite.Filter{Level: judge.Hardened, Tags: fault.Tag}))
	}
	runAll(t, trials)

	failed, given := map[string]bool{}, map[string]bool{}
	for i, fault := range faults {
		var rules []string // at the level that the fault is made for, or the lowest of its tag that applies to it
		lowest := lowestApplicableRank(trials[i].Scenarios)
		for _, scenario := range trials[i].Scenarios {
			failed[scenario.ID] = failed[scenario.ID] || scenario.Verdict == result.Failed
			for _, rule := range scenario.Faults() {
				given[rule] = true
				if rank(scenario.Level) <= max(rank(judge.Level(fault.Level)), lowest) {
					rules = append(rules, rule)
				}
			}
		}
		if !slices.Contains(rules, fault.Rule) {
			t.Errorf("%s should break %s under @%s at level %s, and breaks %v", fault.Name, fault.Rule, fault.Tag, fault.Level, rules)
		}
	}

	t.Run("each scenario can fail", func(t *testing.T) {
		loaded, _ := builtInSuite()
		for _, scenario := range loaded.Scenarios {
			if !failed[scenario.ID] {
				t.Errorf("no faulty translator made for %v fails %s", scenario.Requirements, scenario.ID)
			}
		}
	})
	t.Run("each rule can be broken", func(t *testing.T) {
		for _, rule := range judge.Rules() {
			if why, exempt := neverGiven[rule.ID]; given[rule.ID] == exempt {
				t.Errorf("rule %s: broken by a faulty translator: %v; exempt: %s", rule.ID, given[rule.ID], cmp.Or(why, "no"))
			}
		}
	})
}

func rank(level judge.Level) int { return slices.Index(judge.Levels(), level) }

func lowestApplicableRank(scenarios []*result.Scenario) int {
	lowest := rank(judge.Hardened)
	for _, scenario := range scenarios {
		if scenario.Verdict != result.NotApplicable {
			lowest = min(lowest, rank(scenario.Level))
		}
	}
	return lowest
}

func TestFaultsPassLowerLevels(t *testing.T) {
	t.Parallel()
	// All pairs would take minutes.
	const shares = 40
	var trials []*trial
	for n, fault := range faulty.All() {
		own := rank(judge.Level(fault.Level))
		if own == 0 {
			continue
		}
		lower := builtInTrial(t, fault, share(t, judge.Levels()[own-1], n, shares))
		lower.options.Jobs = 1 // or a fault that takes two conversations would fail by chance
		trials = append(trials, lower)
	}
	mustPass(t, trials)
}

func TestControlsPass(t *testing.T) {
	t.Parallel()
	var passing, failing []*trial
	for n, control := range faulty.Controls() {
		everything := builtInTrial(t, control, share(t, judge.Hardened, n, effort.Pick(6, 4)))
		passing = append(passing, everything)
		if control.Tag != "" {
			everything.filter.Tags = "not " + control.Tag
			failing = append(failing, builtInTrial(t, control, suite.Filter{Level: judge.Hardened, Tags: control.Tag}))
		}
		if control.Client != "" { // what suits another client is wrong for Codex
			control.Client = ""
			failing = append(failing, builtInTrial(t, control, suite.Filter{Tags: "round-trip"}))
		}
	}
	mustPass(t, passing)
	runAll(t, failing)
	for _, trial := range failing {
		if trial.Summary.Failed == 0 {
			t.Errorf("%s should fail @%s for the Codex client", trial.name, trial.filter.Tags)
		}
	}
}

func TestAForcedChoiceMayBeFreedOnlyForAModelThatTakesNone(t *testing.T) {
	t.Parallel()
	all := faulty.All()
	freeing := all[slices.IndexFunc(all, func(fault faulty.Translator) bool { return fault.Name == "drops-custom-choice" })]
	freeing.Style = anthropic.Style
	against := func(model string) *trial {
		options := runner.Options{Targets: []translators.Target{builtin.Logged(freeing.Name, func(upstream string, log *slog.Logger) http.Handler {
			return freeing.Handler(upstream, nil, log)
		})}}
		options.Model = model
		return &trial{name: freeing.Name + " with " + model, filter: suite.Filter{Level: judge.Hardened, Tags: freeing.Tag}, options: options}
	}
	mustPass(t, []*trial{against("claude-opus-5-5")})
	forceable := against("claude-sonnet-4-5")
	runAll(t, []*trial{forceable})
	if forceable.Summary.Failed == 0 {
		t.Errorf("%s should fail", forceable.name)
	}
}

// The reference is told of each profile. Under the default one it also runs
// untold, as toolcert run has it.
func TestReferencePassesUnderEveryProfile(t *testing.T) {
	t.Parallel()
	var trials []*trial
	add := func(told, played *provider.Profile) {
		for _, style := range played.Styles {
			options := runner.Options{Targets: []translators.Target{builtin.Logged(builtin.Reference, func(upstream string, log *slog.Logger) http.Handler {
				return reference.New(reference.Options{Upstream: upstream, Style: style, Profile: told, Log: log})
			})}}
			options.Profile = played
			name := fmt.Sprintf("the %s reference under %s (told: %v)", style, played.Name, told != nil)
			filter := suite.Filter{Level: judge.Hardened}
			if told != nil {
				filter = share(t, judge.Hardened, len(trials), 7)
			}
			trials = append(trials, &trial{name: name, filter: filter, options: options})
		}
	}
	add(nil, provider.Strict())
	for _, profile := range provider.All() {
		add(profile, profile)
	}
	mustPass(t, trials)

	// Rejections change only the scenarios in which the provider objected. Those that passed have a note.
	for _, trial := range trials {
		trial.name, trial.options.Reject, trial.filter.IDs = trial.name+", with rejections,", true, nil
		for _, scenario := range trial.Scenarios {
			if scenario.Notes != nil {
				trial.filter.IDs = append(trial.filter.IDs, scenario.ID)
			}
		}
	}
	mustPass(t, lists.Only(trials, func(trial *trial) bool { return trial.filter.IDs != nil }))
}
