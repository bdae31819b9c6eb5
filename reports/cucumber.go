package reports

import (
	"slices"
	"strings"
	"time"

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

type cucumberTag struct {
	Name string `json:"name"`
	Line int    `json:"line"`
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

// cucumber is the Cucumber JSON format. A stale line of the baseline is a failed
// scenario of a feature named Baseline.
func cucumber(r *result.Result) string {
	scenarios := slices.Clone(r.Scenarios)
	for _, f := range runFailures(r) {
		scenarios = append(scenarios, &result.Scenario{
			ID: f.Group + "/" + f.Name, Name: f.Name, Feature: strings.ToUpper(f.Group[:1]) + f.Group[1:], File: f.File, Line: f.Line,
			Verdict: result.Failed, Reason: f.Message,
		})
	}
	var features []*cucumberFeature
	byFile := map[string]*cucumberFeature{}
	for _, s := range scenarios {
		if byFile[s.File] == nil {
			byFile[s.File] = &cucumberFeature{
				URI: s.File, cucumberNode: cucumberNode{ID: s.File, Keyword: "Feature", Name: s.Feature, Line: 1},
			}
			features = append(features, byFile[s.File])
		}
		element := cucumberScenario{
			cucumberNode: cucumberNode{ID: s.ID, Keyword: "Scenario", Name: s.Name, Line: s.Line},
			Type:         "scenario", Steps: cucumberSteps(s),
		}
		for _, tag := range append([]string{string(s.Level)}, s.Tags...) {
			if tag != "" {
				element.Tags = append(element.Tags, cucumberTag{"@" + tag, s.Line})
			}
		}
		byFile[s.File].Elements = append(byFile[s.File].Elements, element)
	}
	return storage.Indented(features)
}

// cucumberSteps puts the verdict on the first Then step, since a scenario is
// judged as a whole. A known or inapplicable scenario is skipped throughout.
func cucumberSteps(s *result.Scenario) []cucumberStep {
	var steps []cucumberStep
	for _, step := range s.Steps {
		steps = append(steps, cucumberStep{Keyword: strings.TrimSpace(step.Keyword) + " ", Name: step.Text, Line: step.Line})
	}
	if len(steps) == 0 {
		steps = []cucumberStep{{Keyword: "Then ", Name: s.Name, Line: s.Line}}
	}
	judged := slices.IndexFunc(steps, func(step cucumberStep) bool { return step.Keyword == "Then " })
	if judged < 0 {
		judged = len(steps) - 1
	}
	fails := s.Verdict == result.Failed || s.Verdict == result.Blocked
	for i := range steps {
		switch {
		case s.Verdict == result.Passed, fails && i < judged:
			steps[i].Result.Status = "passed"
		case fails && i == judged:
			steps[i].Result.Status = "failed"
		default:
			steps[i].Result.Status = "skipped"
		}
	}
	steps[judged].Result.Nanoseconds = int64(s.Seconds * float64(time.Second))
	if s.Verdict != result.Passed {
		steps[judged].Result.Error = string(s.Verdict) + "\n" + scenarioText(s)
	}
	return steps
}
