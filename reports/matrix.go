package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/plain"
	"github.com/toolcert/toolcert/internal/result"
)

// matrix sets requirements against translators.
type matrix struct {
	Columns []column
	Rows    []row
	// Caveats name the ways in which the runs were not judged alike.
	Caveats []string
	Changes []changes
}

type column struct{ Subject, Styles, Level string }

// row is a requirement's scenarios of one level, or with no Requirement all of that level.
type row struct {
	Level       judge.Level
	Requirement string
	Scores      []score
}

func (r row) holds(s *result.Scenario) bool {
	return s.Level == r.Level && (r.Requirement == "" || r.Requirement == requirement(s))
}

const matrixLegend = "A cell counts the scenarios that passed, of those that apply. " +
	"Blocked and known ones count as failed; n/a means that none applies."

func matrixOf(runs []*result.Result) matrix {
	m := matrix{Rows: rowsOf(runs), Caveats: caveatsOf(runs)}
	for i, r := range runs {
		level := string(LevelReached(r))
		if len(r.Unselected) > 0 {
			level = "partial run"
		}
		m.Columns = append(m.Columns, column{subject(r), styles(r), level})
		// Two results are always compared: one translator may run under two names, such as two URLs.
		for _, before := range slices.Backward(runs[:i]) {
			if len(runs) == 2 || before.Translator.Name == r.Translator.Name && styles(before) == styles(r) {
				m.Changes = append(m.Changes, changesBetween(before, r))
				break
			}
		}
	}
	return m
}

func rowsOf(runs []*result.Result) []row {
	var rows []row
	for _, level := range judge.Levels() {
		var requirements []string
		for _, r := range runs {
			for _, s := range r.Scenarios {
				if s.Level == level {
					requirements = append(requirements, "", requirement(s))
				}
			}
		}
		slices.Sort(requirements)
		for _, name := range slices.Compact(requirements) {
			next := row{Level: level, Requirement: name}
			for _, r := range runs {
				next.Scores = append(next.Scores, scoreOf(r, next.holds))
			}
			rows = append(rows, next)
		}
	}
	return rows
}

func caveatsOf(runs []*result.Result) []string {
	var caveats []string
	for _, aspect := range []struct {
		what string
		of   func(*result.Result) string
	}{
		{"suites of scenarios", func(r *result.Result) string { return r.Suite }},
		{"provider profiles", func(r *result.Result) string { return r.Profile }},
		{"client models", func(r *result.Result) string { return string(r.Client) }},
	} {
		if slices.ContainsFunc(runs, func(r *result.Result) bool { return aspect.of(r) != aspect.of(runs[0]) }) {
			caveats = append(caveats, "These runs used different "+aspect.what+".")
		}
	}
	return caveats
}

// changes is what happened between two runs to the scenarios that both judged.
type changes struct {
	Before, After, Styles string
	Fixed, Broke          []change
}

// change is a scenario, and the rules that it stopped or started breaking.
type change struct {
	Scenario string
	Rules    []string
	// Partly says that the scenario fails in both runs.
	Partly bool
}

func changesBetween(before, after *result.Result) changes {
	c := changes{Before: subject(before), After: subject(after), Styles: styles(after)}
	earlier := map[string]*result.Scenario{}
	for _, s := range before.Scenarios {
		earlier[s.ID] = s
	}
	for _, now := range after.Scenarios {
		then := earlier[now.ID]
		if then == nil || then.Verdict == result.NotApplicable || now.Verdict == result.NotApplicable {
			continue
		}
		was, is := then.Faults(), now.Faults()
		partly := len(was) > 0 && len(is) > 0
		// A scenario that is now blocked may only hide its old faults.
		if gone := without(was, is); len(gone) > 0 && !slices.Contains(is, string(result.Blocked)) {
			c.Fixed = append(c.Fixed, change{now.ID, gone, partly})
		}
		if came := without(is, was); len(came) > 0 {
			c.Broke = append(c.Broke, change{now.ID, came, partly})
		}
	}
	return c
}

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(unwanted, s) })
}

func markdownMatrix(runs []*result.Result) string {
	m := matrixOf(runs)
	head, levels := "| Requirement |", "| **Level reached** |"
	for _, c := range m.Columns {
		head += fmt.Sprintf(" %s<br>%s |", code(c.Subject), prose(c.Styles))
		levels += " **" + c.Level + "** |"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n|---|%s\n%s\n", head, strings.Repeat(":-:|", len(runs)), levels)
	signs := map[string]string{"passed": "✅ ", "failed": "❌ "}
	for _, row := range m.Rows {
		fmt.Fprintf(&out, "| %s |", cmp.Or(code(row.Requirement), "**All of "+string(row.Level)+"**"))
		for _, s := range row.Scores {
			fmt.Fprintf(&out, " %s%s |", signs[s.Class()], s)
		}
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "\n%s\n", strings.Join(append([]string{matrixLegend}, m.Caveats...), " "))
	for _, c := range m.Changes {
		fmt.Fprintf(&out, "\n### From %s to %s (%s)\n", code(c.Before), code(c.After), prose(c.Styles))
		out.WriteString(markdownChanges("Fixed", c.Fixed) + markdownChanges("Broke", c.Broke))
	}
	return out.String()
}

func markdownChanges(heading string, list []change) string {
	if len(list) == 0 {
		return fmt.Sprintf("\n**%s:** nothing\n", heading)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n**%s:** %s\n\n", heading, plain.Count(len(list), "scenario"))
	for _, c := range list {
		fmt.Fprintf(&out, "- %s: %s", code(c.Scenario), code(strings.Join(c.Rules, ", ")))
		if c.Partly {
			out.WriteString(" (fails in both runs)")
		}
		out.WriteString("\n")
	}
	return out.String()
}
