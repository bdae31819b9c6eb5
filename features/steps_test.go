package features_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cucumber/godog"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/translators/reference"
)

func referenceTarget() translators.Target {
	return translators.Handler("reference", func(upstream string) http.Handler {
		return reference.New(reference.Options{Upstream: upstream})
	})
}

func faultyTarget(name string) translators.Target {
	return translators.Handler(name, func(upstream string) http.Handler {
		for _, translator := range faulty.All() {
			if translator.Name == name {
				return translator.Handler(upstream, nil, nil)
			}
		}
		return http.NotFoundHandler()
	})
}

const oneCall = `Feature: Steps
  @id:one-call
  Scenario: One call
    Given the client declares:
      | as   | namespace  | name |
      | read | mcp__files | read |
    When the model calls read
    Then the client dispatches to read
`

// upstreamPathIs is a step of a user's.
func upstreamPathIs(ctx context.Context, path string) error {
	exchanges := features.Exchanges(ctx)
	if len(exchanges) == 0 {
		return errors.New("nothing was exchanged")
	}
	for _, exchange := range exchanges {
		if exchange.UpstreamRequest.Path != path || exchange.ClientReply.Status != http.StatusOK {
			return fmt.Errorf("the upstream was asked at %s", exchange.UpstreamRequest.Path)
		}
	}
	return nil
}

func ownSteps(steps *godog.ScenarioContext) {
	steps.Step(`^the upstream was asked at "([^"]*)"$`, upstreamPathIs)
}

var stepCases = map[string]struct {
	target   translators.Target
	more     string
	statuses string
}{
	"all true":            {referenceTarget(), `And the upstream was asked at "/v1/chat/completions"`, "passed passed passed passed"},
	"a false middle Then": {referenceTarget(), "And the reply has \"output.0.name\" equal to \"other\"\nAnd the upstream is offered every tool", "passed passed passed failed skipped"},
	"a false own step":    {referenceTarget(), `And the upstream was asked at "/elsewhere"`, "passed passed passed failed"},
	"a general rule":      {faultyTarget("no-restore"), "", "passed failed skipped"},
}

func statuses(cucumberReport string) string {
	var all []string
	for _, status := range gjson.Get(cucumberReport, "0.elements.0.steps.#.result.status").Array() {
		all = append(all, status.Str)
	}
	return strings.Join(all, " ")
}

func TestInASuiteOfOnesOwnTheFalseStepFails(t *testing.T) {
	for name, c := range stepCases {
		session, err := features.Options{}.Open(t.Context(), c.target)
		if err != nil {
			t.Fatal(err)
		}
		var report strings.Builder
		godog.TestSuite{
			ScenarioInitializer: func(steps *godog.ScenarioContext) {
				session.Register(steps)
				ownSteps(steps)
			},
			Options: &godog.Options{Format: "cucumber", Output: &report, FeatureContents: []godog.Feature{{Name: "own.feature", Contents: []byte(oneCall + c.more)}}},
		}.Run()
		session.Close()
		if got := statuses(report.String()); got != c.statuses {
			t.Errorf("%s: godog says %q, want %q", name, got, c.statuses)
		}
	}
}

func TestOurReportAndBaselineNameTheSameStep(t *testing.T) {
	for name, c := range stepCases {
		folder := t.TempDir()
		feature, report, baseline := filepath.Join(folder, "own.feature"), filepath.Join(folder, "report.json"), filepath.Join(folder, "known.txt")
		if err := os.WriteFile(feature, []byte(oneCall+c.more), 0o600); err != nil {
			t.Fatal(err)
		}
		options := features.Options{Paths: []string{feature}, Steps: ownSteps, Output: io.Discard, Reports: []string{"cucumber:" + report}}
		failures, err := features.Failures(t.Context(), options, c.target)
		written, _ := os.ReadFile(report)
		if got := statuses(string(written)); err != nil || got != c.statuses || (failures > 0) != strings.Contains(c.statuses, "failed") {
			t.Errorf("%s: the report says %q, want %q; %d failures, %v", name, got, c.statuses, failures, err)
		}
		options.WriteBaseline = baseline
		options.Run(t, c.target)
		options.WriteBaseline, options.Baseline = "", baseline
		options.Run(t, c.target)
	}
}

func TestEachStepOfTheSuiteMatchesOnePattern(t *testing.T) {
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, scenario := range loaded.Scenarios {
		for _, step := range scenario.Steps {
			var forms []string
			for _, definition := range steps.Vocabulary() {
				if definition.Pattern().MatchString(step.Text) {
					forms = append(forms, definition.Form)
				}
			}
			if len(forms) != 1 {
				t.Errorf("%s: %q matches %q", scenario.ID, step.Text, forms)
			}
		}
	}
}
