package reports

import (
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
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
		level := qualified(r, LevelReached(r))
		if r.Scope != result.Whole || r.Incomplete != "" {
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
			next.Scores = lists.Map(runs, func(r *result.Result) score { return scoreOf(r, next.holds) })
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
