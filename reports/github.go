package reports

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/result"
)

const (
	// GitHub shows ten error annotations for a step and drops the rest in silence.
	maxAnnotations = 10
	// GitHub cuts an annotation's message at 4,096 characters.
	maxAnnotationText = 4000
)

var (
	annotationData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer(":", "%3A", ",", "%2C")
)

// annotations is GitHub Actions workflow commands: the verdict with the capabilities, then
// an error for each cause, each reason for blocking and a stale baseline.
func annotations(r *result.Result) string {
	var commands []string
	for _, c := range causesOf(r, false) {
		first := c.Failures[0]
		commands = append(commands, annotation(scenarioPlace(r, first.Scenario),
			fmt.Sprintf("%s (%s)", causeName(c), display.Count(len(c.Failures), "scenario")),
			failureTitle(first)+"\n  hits:  "+hits(c)+"\n"+againLine(first.Scenario)+FindingText(first.Finding.Finding, false)))
	}
	for _, o := range obstaclesOf(r) {
		first := o.Scenarios[0]
		commands = append(commands, annotation(scenarioPlace(r, first),
			fmt.Sprintf("blocked (%s)", display.Count(len(o.Scenarios), "scenario")), line(first.ID)+"\n"+ScenarioText(first)))
	}
	for _, f := range RunFailures(r) {
		commands = append(commands, annotation(runFailurePlace(f), f.Kind+" "+f.Group, f.Message))
	}
	verdict := fmt.Sprintf("%s: %s: %s", subject(r), headline(r), counts(r))
	if len(r.Stale) > 0 {
		verdict += "; " + display.Count(len(r.Stale), "line") + " to remove from " + line(r.Stale[0].File)
	}
	if len(commands) > maxAnnotations {
		verdict += fmt.Sprintf("; the full report has %d more than fit here", len(commands)-maxAnnotations)
		commands = commands[:maxAnnotations]
	}
	verdict = strings.Join(append([]string{verdict}, capabilityLines(r)...), "\n")
	return "::notice title=toolcert::" + annotationData.Replace(verdict) + "\n" + strings.Join(commands, "")
}

// scenarioPlace is empty for a built-in scenario, since the user's repository lacks its file.
func scenarioPlace(r *result.Result, s *result.Scenario) string {
	if r.Scope != result.Custom {
		return ""
	}
	return annotationPlace(s.File, s.Line)
}

func runFailurePlace(f RunFailure) string {
	if !f.inBaseline() {
		return ""
	}
	return annotationPlace(f.File, f.Line)
}

// annotationPlace ends with a comma, since the title follows it.
func annotationPlace(file string, number int) string {
	return fmt.Sprintf("file=%s,line=%d,", escapeProperty(file), number)
}

func annotation(place, title, text string) string {
	message := display.Clip(strings.TrimSpace(text), maxAnnotationText)
	return fmt.Sprintf("::error %stitle=%s::%s\n", place, escapeProperty("toolcert: "+title), annotationData.Replace(message))
}

func escapeProperty(text string) string {
	return annotationProperty.Replace(annotationData.Replace(line(text)))
}
