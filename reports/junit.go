package reports

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// These types hold only what junit-10.xsd allows, since the Jenkins xUnit plugin refuses anything else.

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Time   junitTime     `xml:"time,attr"`
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Time    junitTime   `xml:"time,attr"`
	Cases   []junitCase `xml:"testcase"`
	// Output of the first suite is the table of capabilities.
	Output string `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    junitTime     `xml:"time,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// junit has a suite for each requirement. A blocked scenario is an error, a
// known one is skipped, and a stale line of the baseline is a failure.
func junit(r *result.Result) string {
	run := junitRun{junitCounts: junitCounts{Name: "toolcert: " + subject(r)}, Time: junitTime(r.Seconds)}
	cases := slices.Concat(lists.Map(r.Scenarios, junitScenario), lists.Map(RunFailures(r), junitRunFailure))
	for _, same := range lists.Group(cases, func(c junitCase) string { return c.Class }) {
		suite := &junitSuite{junitCounts: junitCounts{Name: same[0].Class}, Cases: same}
		for _, c := range same {
			suite.Time += c.Time
			suite.count(c)
			run.count(c)
			if c.Skipped != nil {
				suite.Skipped++
			}
		}
		run.Suites = append(run.Suites, suite)
	}
	if len(run.Suites) > 0 {
		run.Suites[0].Output = strings.Join(capabilityLines(r), "\n")
	}
	out, err := xml.MarshalIndent(run, "", "  ")
	if err != nil {
		panic(err) // the shapes are fixed, and the encoder escapes any text
	}
	return xml.Header + string(out) + "\n"
}

func junitScenario(s *result.Scenario) junitCase {
	c := junitCase{
		Name: line(s.ID), Class: line(requirement(s)),
		Output: display.Text(strings.Join(s.Notes, "\n")), Time: junitTime(s.Seconds),
	}
	kind, message := worstFinding(s)
	text := location(s) + "\n" + ScenarioText(s)
	switch s.Verdict {
	case result.Passed:
	case result.Failed:
		c.Failure = &junitOutcome{message, kind, text}
	case result.Known:
		c.Skipped = &junitOutcome{Message: "known failure: " + message, Text: text}
	case result.NotApplicable:
		c.Skipped = &junitOutcome{Message: "not applicable: " + message}
	default:
		c.Error = &junitOutcome{"blocked: " + message, kind, text}
	}
	return c
}

func junitRunFailure(f RunFailure) junitCase {
	text := f.Message
	if f.inBaseline() {
		text = fmt.Sprintf("%s:%d\n%s", f.File, f.Line, f.Message)
	}
	return junitCase{Name: f.Name, Class: f.Group, Failure: &junitOutcome{f.Message, f.Kind, text}}
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	}
}

// junitTime is seconds. Readers of JUnit take three decimals and no exponent.
type junitTime float64

func (t junitTime) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(t)), nil }
