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

// annotations is GitHub Actions workflow commands: an error for each cause,
// each reason for blocking and each stale line, then the verdict.
func annotations(r *result.Result) string {
	var commands []string
	for _, c := range causesOf(r, false) {
		first := c.Failures[0]
		commands = append(commands, annotation(first.Scenario.File, first.Scenario.Line,
			fmt.Sprintf("%s (%s)", c.Rule, display.Count(len(c.Failures), "scenario")),
			first.title()+"\n"+againLine(first.Scenario)+FindingText(first.Finding.Finding, false)))
	}
	for _, o := range obstaclesOf(r) {
		first := o.Scenarios[0]
		commands = append(commands, annotation(first.File, first.Line,
			fmt.Sprintf("blocked (%s)", display.Count(len(o.Scenarios), "scenario")), line(first.ID)+"\n"+ScenarioText(first)))
	}
	for _, f := range RunFailures(r) {
		commands = append(commands, annotation(f.File, f.Line, f.Kind+" "+f.Group, f.Message))
	}
	verdict := fmt.Sprintf("%s: %s: %s", subject(r), headline(r), counts(r))
	if len(r.Stale) > 0 {
		verdict += "; " + display.Count(len(r.Stale), "line") + " to remove from " + line(r.Stale[0].File)
	}
	if len(commands) > maxAnnotations {
		verdict += fmt.Sprintf("; the terminal report has %d more than fit here", len(commands)-maxAnnotations)
		commands = commands[:maxAnnotations]
	}
	return strings.Join(commands, "") + "::notice title=toolcert::" + annotationData.Replace(verdict) + "\n"
}

func annotation(file string, number int, title, text string) string {
	property := func(s string) string { return annotationProperty.Replace(annotationData.Replace(line(s))) }
	return fmt.Sprintf("::error file=%s,line=%d,title=%s::%s\n", property(file), number, property("toolcert: "+title),
		annotationData.Replace(display.Clip(strings.TrimSpace(text), maxAnnotationText)))
}
