package reports

import (
	"slices"
	"strings"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/result"
)

type cucumberFeature struct {
	URI string `json:"uri"`
	cucumberNode
	Elements []cucumberScenario `json:"elements"`
}

type cucumberNode struct {
	ID          string `json:"id"`
	Keyword     string `json:"keyword"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Line        int    `json:"line"`
}

type cucumberScenario struct {
	cucumberNode
	Type  string         `json:"type"`
	Tags  []cucumberTag  `json:"tags"`
	Steps []cucumberStep `json:"steps"`
}

// cucumberTag has no line, which the schema of cucumber-jvm forbids.
type cucumberTag struct {
	Name string `json:"name"`
}

type cucumberStep struct {
	Keyword string `json:"keyword"`
	Name    string `json:"name"`
	Line    int    `json:"line"`
	Result  struct {
		Status      string `json:"status"`
		Nanoseconds int64  `json:"duration,omitzero"`
		Error       string `json:"error_message,omitempty"`
	} `json:"result"`
}

// cucumber is the Cucumber JSON format, as cucumber-jvm writes it. A stale line of the baseline is a failed
// scenario of a feature named Baseline.
func cucumber(r *result.Result) string {
	scenarios := slices.Clone(r.Scenarios)
	for _, f := range RunFailures(r) {
		scenarios = append(scenarios, &result.Scenario{
			ID: f.Group + "/" + f.Name, Name: f.Name, Feature: strings.ToUpper(f.Group[:1]) + f.Group[1:], File: f.File, Line: f.Line,
			Verdict: result.Failed, Reason: f.Message,
		})
	}
	var features []cucumberFeature
	for _, same := range lists.Group(scenarios, func(s *result.Scenario) string { return s.File }) {
		node := cucumberNode{ID: same[0].File, Keyword: "Feature", Name: same[0].Feature, Line: 1}
		features = append(features, cucumberFeature{same[0].File, node, lists.Map(same, cucumberElement)})
	}
	return storage.Indented(features)
}

func cucumberElement(s *result.Scenario) cucumberScenario {
	element := cucumberScenario{cucumberNode: cucumberNode{ID: s.ID, Keyword: "Scenario", Name: s.Name, Line: s.Line}, Type: "scenario", Steps: cucumberSteps(s)}
	for _, tag := range append([]string{string(s.Level)}, s.Tags...) {
		if tag != "" {
			element.Tags = append(element.Tags, cucumberTag{"@" + tag})
		}
	}
	return element
}

// cucumberSteps fails the first step that has a finding, and skips those after it, as godog
// does. A known or inapplicable scenario is skipped throughout.
func cucumberSteps(s *result.Scenario) []cucumberStep {
	var steps []cucumberStep
	for _, step := range s.Steps {
		steps = append(steps, cucumberStep{Keyword: strings.TrimSpace(step.Keyword) + " ", Name: step.Text, Line: step.Line})
	}
	if len(steps) == 0 {
		steps = []cucumberStep{{Keyword: "Then ", Name: s.Name, Line: s.Line}}
	}
	decisive := decisiveStep(s, len(steps)) - 1
	fails := s.Verdict == result.Failed || s.Verdict == result.Blocked
	for i := range steps {
		switch {
		case s.Verdict == result.Passed, fails && i < decisive:
			steps[i].Result.Status = "passed"
		case fails && i == decisive:
			steps[i].Result.Status = "failed"
		default:
			steps[i].Result.Status = "skipped"
		}
	}
	steps[decisive].Result.Nanoseconds = int64(s.Seconds * float64(time.Second))
	if s.Verdict != result.Passed {
		steps[decisive].Result.Error = string(s.Verdict) + "\n" + ScenarioText(s)
	}
	return steps
}

// decisiveStep is the number of the first step with a fault, or else of the last.
func decisiveStep(s *result.Scenario, last int) int {
	for step := 1; step < last; step++ {
		findings, blocked := s.FaultsUpTo(step)
		if blocked != "" || slices.ContainsFunc(findings, func(f result.Finding) bool { return !f.Known }) {
			return step
		}
	}
	return last
}
