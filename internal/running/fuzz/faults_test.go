package fuzz_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/fuzz"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/wire"
)

const caseBudget = 500

func optionsFor(t testing.TB, translator string, level judge.Level, seed uint64, cases int) fuzz.Options {
	t.Helper()
	options := fuzz.Options{Level: level, Seed: seed, Cases: cases, Jobs: 4}
	var err error
	if options.Targets, options.Profile, err = builtin.Targets(translator, nil); err != nil {
		t.Fatal(err)
	}
	for _, control := range faulty.Controls() {
		if control.Name == translator {
			options.Client = client.Model(control.Client)
		}
	}
	return options
}

var errEnough = errors.New("enough")

// search returns the causes of a run, up to the first that breaks the rule until.
func search(t *testing.T, options fuzz.Options, until string) (causes []fuzz.Cause, tally fuzz.Tally) {
	t.Helper()
	options.Found = func(cause fuzz.Cause) error {
		causes = append(causes, cause)
		if cause.Finding.Rule == until {
			return errEnough
		}
		return nil
	}
	tally, err := fuzz.Run(t.Context(), options)
	if err != nil && !errors.Is(err, errEnough) {
		t.Fatal(err)
	}
	return causes, tally
}

func load(t *testing.T, cause fuzz.Cause) *suite.Selection {
	t.Helper()
	if cause.Feature == nil {
		t.Fatalf("%s has no scenario: %s", cause.Title, cause.Unconfirmed)
	}
	loaded := new(suite.Suite)
	if err := cause.Feature.Load(loaded, "found"); err != nil {
		t.Fatal(err)
	}
	selection, err := loaded.Select(suite.Filter{Any: true})
	if err != nil {
		t.Fatal(err)
	}
	return selection
}

func text(cause fuzz.Cause) string {
	if cause.Feature == nil {
		return cause.Unconfirmed + "\n"
	}
	return cause.Feature.Files[cause.Feature.Name]
}

// checkScenario runs a written scenario as toolcert run does.
func checkScenario(t *testing.T, cause fuzz.Cause, offender faulty.Translator) {
	t.Helper()
	selection := load(t, cause)
	for name, want := range map[string]result.Verdict{offender.Name: result.Failed, builtin.Reference: result.Passed} {
		options := optionsFor(t, name, "", 0, 0)
		outcome, err := runner.Run(t.Context(), selection, runner.Options{Options: options.Options, Targets: options.Targets})
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome.Scenarios[0]; got.Verdict != want {
			t.Errorf("on %s it is %s %s %+v:\n%s", name, got.Verdict, got.Reason, got.Findings, text(cause))
		}
	}
	tools := map[wire.ToolID]bool{}
	for _, turn := range selection.Scenarios[0].Script {
		for _, tool := range turn.Declared() {
			tools[tool.ID] = true
		}
	}
	if strings.HasPrefix(offender.Tag, "hazard-") && len(tools) > 3 {
		t.Errorf("%d tools:\n%s", len(tools), text(cause))
	}
}

func TestFindsEachNamingFault(t *testing.T) {
	tried := map[string]int{}
	for _, fault := range faulty.All() {
		if !fault.Naming || tried[fault.Tag] == effort.Pick(1, 2) {
			continue
		}
		tried[fault.Tag]++
		t.Run(fault.Name, func(t *testing.T) {
			causes, _ := search(t, optionsFor(t, fault.Name, judge.Codex, 1, caseBudget), fault.Rule)
			for _, cause := range causes {
				checkScenario(t, cause, fault)
			}
			if len(causes) == 0 || causes[len(causes)-1].Finding.Rule != fault.Rule {
				t.Errorf("no %s in %d cases", fault.Rule, caseBudget)
			}
		})
	}
}

func TestRightTranslatorsGiveNoFinding(t *testing.T) {
	type subject struct {
		name   string
		level  judge.Level
		client client.Model
	}
	var subjects []subject
	for _, level := range judge.Levels() {
		subjects = append(subjects, subject{builtin.Reference, level, client.Codex})
	}
	for _, control := range faulty.Controls() {
		s := subject{control.Name, judge.Hardened, client.Model(control.Client)}
		if control.Tag != "" { // it fails one requirement of that level
			s.level = judge.Codex
		}
		subjects = append(subjects, s)
	}
	cases := effort.Pick(40, 60)
	for i, s := range subjects {
		t.Run(s.name+"/"+string(s.level), func(t *testing.T) {
			options := optionsFor(t, s.name, s.level, uint64(i), cases)
			options.Client = s.client
			causes, tally := search(t, options, "")
			for _, cause := range causes {
				t.Errorf("case %d:\n%s%s", cause.Number, reports.FindingText(cause.Finding, false), text(cause))
			}
			t.Logf("%+v", tally)
			if tally.Cases != cases || tally.Refused > cases/2 {
				t.Error("too few cases were judged")
			}
		})
	}
}
