package reports

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// With its indent, a row of scenario ids fits a window of 120 columns.
const listWidth = 110

type screen struct {
	strings.Builder
	ink
}

// Terminal shows each cause once, and ends with what a reader looks for first,
// since the end is what stays on the screen.
func Terminal(r *result.Result, colour bool) string {
	s := &screen{ink: ink(colour)}
	fmt.Fprintf(s, "%s (%s)\n", s.paint(subject(r), color.Bold), setting(r))
	causes := causesOf(r, false)
	for _, c := range causes {
		s.cause(c)
	}
	for _, o := range obstaclesOf(r) {
		if o.Reason == result.NotRun || o.Reason == r.Incomplete {
			continue // a remark says so once
		}
		s.obstacle(o)
	}
	if len(r.Stale) > 0 {
		fmt.Fprintf(s, "\n%s the baseline lists failures that did not happen\n", s.paint("STALE", color.Bold, color.FgYellow))
		for _, stale := range r.Stale {
			fmt.Fprintf(s, "  %s\n", staleAdvice(stale))
		}
		// With new failures it would accept those too.
		if r.Summary.Conforms() && !slices.ContainsFunc(r.Stale, func(stale result.StaleLine) bool { return stale.Unknown }) {
			fmt.Fprintf(s, "  or run again with --write-baseline %s\n", line(display.Shell(r.Stale[0].File)))
		}
	}
	s.recap(causes)
	if !r.Passes() {
		s.WriteString("\n")
	}
	s.notes(r)
	word := s.paint("PASS", color.Bold, color.FgGreen)
	if !r.Passes() {
		word = s.paint("FAIL", color.Bold, color.FgRed)
	}
	fmt.Fprintf(s, "%s %s: %s (%.1fs)\n", word, headline(r), counts(r), r.Seconds)
	return s.String()
}

func (s *screen) cause(c *cause) {
	first := c.Failures[0]
	fmt.Fprintf(s, "\n%s %s  %s\n", s.paint("FAIL", color.Bold, color.FgRed),
		s.paint(first.title(), color.Bold), s.paint(location(first.Scenario), color.Faint))
	s.WriteString(FindingText(first.Finding.Finding, bool(s.ink)))
	others := lists.Map(c.Failures[1:], failure.title)
	s.again(first.Scenario, others)
}

func (s *screen) obstacle(o *obstacle) {
	first := o.Scenarios[0]
	fmt.Fprintf(s, "\n%s %s  %s\n  %s\n\n", s.paint("BLOCKED", color.Bold, color.FgYellow),
		s.paint(line(first.ID), color.Bold), s.paint(location(first), color.Faint), line(o.Reason))
	others := lists.Map(o.Scenarios[1:], func(scenario *result.Scenario) string { return line(scenario.ID) })
	s.again(first, others)
}

func (s *screen) again(first *result.Scenario, others []string) {
	hint := ""
	if first.Again != "" {
		s.WriteString(againLine(first))
		hint = "; to repeat one, put it after --id"
	}
	if len(others) > 0 {
		fmt.Fprintf(s, "  also:  %s%s\n", display.Count(len(others), "more scenario"), hint)
	}
	row := ""
	for i, other := range others {
		row += "  " + other
		if i == len(others)-1 || len(row)+len(others[i+1]) > listWidth {
			fmt.Fprintf(s, "       %s\n", s.paint(row, color.Faint))
			row = ""
		}
	}
}

func (s *screen) recap(causes []*cause) {
	if len(causes) < 2 {
		return
	}
	fmt.Fprintf(s, "\n%s, worst first:\n", display.Count(len(causes), "cause"))
	table := tabwriter.NewWriter(s, 0, 0, 2, ' ', 0)
	for _, c := range causes {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", line(string(c.Harm)), line(c.Rule), display.Count(len(c.Failures), "scenario"))
	}
	_ = table.Flush() // a strings.Builder cannot fail
}

func (s *screen) notes(r *result.Result) {
	for _, remark := range remarks(r) {
		fmt.Fprintln(s, remark)
	}
	noted := len(lists.Only(r.Scenarios, func(s *result.Scenario) bool { return s.Verdict == result.Passed && len(s.Notes) > 0 }))
	if noted > 0 {
		fmt.Fprintf(s, "%s passed with a note, such as an allowed refusal; the html and json reports have them\n", display.Count(noted, "scenario"))
	}
}
