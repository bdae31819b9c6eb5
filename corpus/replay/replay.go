// Package replay compares what a log recorded with what a translator does now.
//
// Goals: one line says whether the case still fails, and a diff shows how the
// upstream names, the history, the choice and the dispatch differ.
//
// Non-goals: verdicts. Another alias is a difference, and no fault.
package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
)

// Another naming scheme changes the line of every tool. This many show how.
const maxLines = 8

// Compare words the outcome of one case.
func Compare(setting judge.Setting, found *importer.Found, outcome *result.Scenario) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", display.Line(found.At.String()), display.Line(verdict(setting, found, outcome)))
	shown := pick(found, outcome)
	if shown == nil {
		return out.String()
	}
	setting.Style = shown.Style
	then, now := found.Recorded, judge.TraceOf(setting, shown.Turns[len(shown.Turns)-1])
	part(&out, "upstream names", then.Names, now.Names)
	part(&out, "history", then.History, now.History)
	part(&out, "choice", then.Choice, now.Choice)
	part(&out, "dispatch", then.Returns, now.Returns)
	return out.String()
}

func verdict(setting judge.Setting, found *importer.Found, outcome *result.Scenario) string {
	logged, faults := strings.Join(found.Rules, ", "), strings.Join(outcome.Faults(), ", ")
	switch profile := found.NeededProfile(setting.Profile); {
	case outcome.Verdict == result.NotApplicable && profile != "":
		return "cannot be told: its rule " + found.Rules[0] + " needs --profile " + profile
	case outcome.Verdict == result.NotApplicable || outcome.Verdict == result.Blocked:
		return "cannot be told: " + outcome.Reason
	case faults == "" && logged == "":
		return "passes"
	case faults == "":
		return "no longer fails (the log broke " + logged + ")"
	case logged == "":
		return "fails: " + faults
	case slices.ContainsFunc(outcome.Faults(), func(rule string) bool { return slices.Contains(found.Rules, rule) }):
		return "still fails: " + faults
	}
	return "fails in another way: " + faults + " (the log broke " + logged + ")"
}

// pick returns the play that failed, or else one in the logged style. It is nil if none has a turn.
func pick(found *importer.Found, outcome *result.Scenario) *result.Play {
	i := max(slices.IndexFunc(outcome.Plays, func(play result.Play) bool { return play.Style == found.Recorded.Style }), 0)
	if len(outcome.Findings) > 0 {
		i = outcome.Findings[0].Play
	}
	if i >= len(outcome.Plays) || len(outcome.Plays[i].Turns) == 0 {
		return nil
	}
	return &outcome.Plays[i]
}

// part writes what differs in one part of a turn. Of a part that the log lacks, it writes what happens now.
func part(out *strings.Builder, title string, then, now []string) {
	if len(then)+len(now) == 0 {
		return
	}
	lines := reports.Diff(strings.Join(then, "\n"), strings.Join(now, "\n"))
	lines = slices.DeleteFunc(lines, func(line reports.DiffLine) bool { return line.Sign == " " })
	switch {
	case len(lines) == 0:
		title += ": as recorded"
	case then == nil:
		title += " (not in the log; + now)"
	default:
		title += " (- recorded, + now)"
	}
	fmt.Fprintf(out, "  %s\n", title)
	counts := map[string]int{}
	for _, line := range lines {
		counts[line.Sign]++
		if counts[line.Sign] <= maxLines {
			fmt.Fprintf(out, "    %s %s\n", line.Sign, line.Text)
		}
	}
	if more := max(counts["-"]-maxLines, 0) + max(counts["+"]-maxLines, 0); more > 0 {
		fmt.Fprintf(out, "    and %s\n", display.Count(more, "more line"))
	}
}
