package reports

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

const (
	// With its indent, a row of names fits a window of 120 columns.
	listWidth = 108
	// The short report begins no cause in full below this line, and then gives one line to this many. That makes about a screen.
	lastFullLine, maxRecap = 18, 12
)

type screen struct {
	strings.Builder
	colouring
	// full says that nothing is left out to fit a screen.
	full bool
}

// Terminal fits about one screen: the capabilities, the first causes, a line for each of the next, and the verdict.
func Terminal(r *result.Result, colour bool) string {
	return (&screen{colouring: colouring(colour)}).report(r)
}

// Full is the terminal report with every cause, scenario and stale line.
func Full(r *result.Result, colour bool) string {
	return (&screen{colouring: colouring(colour), full: true}).report(r)
}

func (s *screen) report(r *result.Result) string {
	fmt.Fprintf(s, "%s (%s)\n", s.paint(subject(r), color.Bold), setting(r))
	s.capabilities(r)
	causes := causesOf(r, false)
	if s.full {
		causes = append(causes, causesOf(r, true)...)
	}
	for len(causes) > 0 && s.hasRoom() {
		s.cause(causes[0])
		causes = causes[1:]
	}
	s.recap(r, causes)
	// A remark says once why a run is incomplete.
	obstacles := lists.Without(obstaclesOf(r), func(o *obstacle) bool { return o.Reason == result.NotRun || o.Reason == r.Incomplete })
	for i, o := range obstacles {
		if i == 0 || s.hasRoom() {
			s.obstacle(o)
		}
	}
	s.stale(r)
	if !r.Passes() || standingsOf(r) != nil {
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

func (s *screen) hasRoom() bool { return s.full || strings.Count(s.String(), "\n") < lastFullLine }

var stateColours = map[result.State]color.Attribute{
	result.Works: color.FgGreen, result.Mostly: color.FgYellow, result.Broken: color.FgRed, result.Unknown: color.Faint,
}

func (s *screen) capabilities(r *result.Result) {
	for i, row := range stateRows(r) {
		if i == 0 {
			s.WriteString("\n")
		}
		for _, text := range wrapped(row.Cells, ", ") {
			fmt.Fprintf(s, "  %s %s\n", s.paint(fmt.Sprintf("%-8s", row.State), color.Bold, stateColours[row.State]), text)
		}
	}
}

// wrapped joins names into rows.
func wrapped(names []string, separator string) (rows []string) {
	for _, name := range names {
		if last := len(rows) - 1; last >= 0 && len(rows[last]+separator+name) <= listWidth {
			rows[last] += separator + name
		} else {
			rows = append(rows, name)
		}
	}
	return rows
}

func (s *screen) cause(c *result.Cause) {
	first, word := c.Failures[0], s.paint("FAIL", color.Bold, color.FgRed)
	if c.Known {
		word = s.paint("KNOWN", color.Bold, color.FgMagenta)
	}
	fmt.Fprintf(s, "\n%s %s  %s\n", word, s.paint(failureTitle(first), color.Bold), s.paint(location(first.Scenario), color.Faint))
	s.WriteString(FindingText(first.Finding.Finding, bool(s.colouring)))
	if printed := strings.Split(printedDuring(first), "\n"); printed[0] != "" {
		// The end of a stack trace names the error. toolcert show has the rest.
		const lastLines = 4
		fmt.Fprintf(s, "  it printed meanwhile:\n%s", indented(strings.Join(lists.Map(printed[max(0, len(printed)-lastLines):], line), "\n"), "         "))
	}
	fmt.Fprintf(s, "  cause: %d, %s\n  hits:  %s\n", c.Number, causeName(c), hits(c))
	others := lists.Only(c.Failures[1:], func(f result.Failure) bool { return f.Known == c.Known })
	s.again(first.Scenario, lists.Map(others, failureTitle))
}

func (s *screen) obstacle(o *obstacle) {
	first := o.Scenarios[0]
	fmt.Fprintf(s, "\n%s %s  %s\n  %s\n\n", s.paint("BLOCKED", color.Bold, color.FgYellow),
		s.paint(line(first.ID), color.Bold), s.paint(location(first), color.Faint), line(o.Reason))
	s.again(first, lists.Map(o.Scenarios[1:], func(scenario *result.Scenario) string { return line(scenario.ID) }))
}

func (s *screen) again(first *result.Scenario, others []string) {
	s.WriteString(againLine(first))
	if len(others) > 0 {
		fmt.Fprintf(s, "  also:  %s\n", display.Count(len(others), "more scenario"))
	}
	if rows := wrapped(others, "  "); s.full || len(rows) == 1 {
		for _, row := range rows {
			fmt.Fprintf(s, "         %s\n", s.paint(row, color.Faint))
		}
	}
}

// recap gives a line to each of the causes that are not shown in full.
func (s *screen) recap(r *result.Result, causes []*result.Cause) {
	if len(causes) == 0 {
		return
	}
	fmt.Fprintf(s, "\n%s, by reach and then harm:\n", display.Count(len(causes), "more cause"))
	table := tabwriter.NewWriter(s, 0, 0, 2, ' ', 0)
	for _, c := range lists.Head(causes, maxRecap) {
		const maxName = 56
		fmt.Fprintf(table, "  %d\t%s\t%s\t%s\t%s\t%s\n", c.Number, line(string(c.Reach)), line(string(c.Harm)), line(string(c.CountsAgainst())),
			display.Clip(causeName(c), maxName), display.Count(len(c.Failures), "scenario"))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	if len(causes) > maxRecap {
		fmt.Fprintf(s, "  and %d more\n", len(causes)-maxRecap)
	}
	if r.SavedAs == "" {
		s.WriteString("For all of them add --report full, or save the run with --report json:FILE for toolcert show.\n")
		return
	}
	saved := display.Line(display.Shell("toolcert", "show", r.SavedAs))
	fmt.Fprintf(s, "All of them: %s   One, with its messages: %s %d\n", saved, saved, causes[0].Number)
}

func (s *screen) stale(r *result.Result) {
	if len(r.Stale) == 0 {
		return
	}
	fmt.Fprintf(s, "\n%s %s\n", s.paint("STALE", color.Bold, color.FgYellow), staleSummary(r))
	for _, stale := range r.Stale {
		const few = 3
		if s.full || len(r.Stale) <= few || stale.Unknown { // no command removes an unknown one
			fmt.Fprintf(s, "  %s\n", staleAdvice(stale))
		}
	}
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
