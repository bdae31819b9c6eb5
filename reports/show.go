package reports

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// Show is one scenario as plain text: its steps, findings and notes, and the four messages of each faulty turn.
func Show(s *result.Scenario) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s  %s\n%s\n%s\n\n", strings.ToUpper(line(string(s.Verdict))), line(s.ID), location(s), line(s.Name), scenarioFacts(s))
	for _, step := range s.Steps {
		fmt.Fprintf(&out, "  %s %s\n%s", line(step.Keyword), line(step.Text), indented(attachment(step), "    "))
	}
	if text := ScenarioText(s); text != "" {
		out.WriteString("\n" + text)
	}
	for _, note := range s.Notes {
		fmt.Fprintf(&out, "  note:  %s\n", line(note))
	}
	room := maxQuoted
	exchanges := exchangesOf(s, &room)
	if exchanges == nil && len(s.Plays) > 0 && len(s.Plays[0].Turns) > 0 {
		exchanges = []exchange{exchangeOf(s, 0, len(s.Plays[0].Turns)-1, nil, &room)}
	}
	for _, e := range exchanges {
		out.WriteString(e.text())
	}
	if exchanges == nil && s.Verdict == result.Passed {
		out.WriteString("\nA result keeps the messages of a scenario only if it fails. A certificate keeps them all.\n")
	}
	return out.String()
}

func scenarioFacts(s *result.Scenario) string {
	level := "level " + cmp.Or(string(s.Level), "any") // a user's own scenario need not have one
	facts := lists.Only([]string{level, string(s.Reach), string(s.Capability)}, func(fact string) bool { return fact != "" })
	return line(strings.Join(facts, " · "))
}

// attachment is the table or doc string of a step.
func attachment(step result.Step) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
	for _, row := range step.Table {
		fmt.Fprintf(table, "| %s\t|\n", strings.Join(lists.Map(row, line), "\t| "))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return out.String() + display.Text(display.Clip(step.DocString, maxMessage))
}

func indented(text, indent string) string {
	var out strings.Builder
	for row := range strings.Lines(text) {
		out.WriteString(strings.TrimRight(indent+row, " \n") + "\n")
	}
	return out.String()
}

func (e exchange) text() string {
	if e.Messages == nil {
		return "\nThis result was saved without its messages.\n"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n== %s\n", line(e.Title))
	for _, m := range e.Messages {
		body := strings.Join(lists.Map(m.Body, func(s span) string { return s.Text }), "")
		if m.Absent {
			body = "None was sent."
		}
		fmt.Fprintf(&out, "\n-- %s: %s\n%s", m.Route, line(strings.TrimSpace(m.Start+" "+m.Broken)), indented(body, "  "))
	}
	if e.Output != "" {
		out.WriteString("\n-- The proxy printed meanwhile\n" + indented(e.Output, "  "))
	}
	return out.String()
}
