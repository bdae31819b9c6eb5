package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// matrix sets translators against capabilities, and against requirements.
type matrix struct {
	Columns []*column
	// Groups has the same runs by the API of their provider, the best first.
	Groups []group
	Rows   []row
	// Setting says when and how the runs were judged, and Caveats the ways in which that differs.
	Setting string
	Caveats []string
	Changes []changes
}

// column is one run.
type column struct {
	*result.Result
	Number                 int
	Subject, Styles, Award string
}

type group struct {
	API  string
	Runs []*column
}

// row is a requirement's scenarios of one level, or with no Requirement all of that level.
type row struct {
	Level       judge.Level
	Requirement string
	Cells       []cell
}

type cell struct {
	score
	Run *column
	// Causes are those that strike its scenarios.
	Causes []int
}

func (r row) holds(s *result.Scenario) bool {
	return s.Level == r.Level && (r.Requirement == "" || r.Requirement == requirement(s))
}

const matrixLegend = "A cell counts the scenarios that passed, of those that apply. Blocked and known ones count as failed, and n/a means that none applies. " +
	"+3 stands for three more that fail only through the fault of another capability, and hidden for a cell in which all do."

func matrixOf(runs []*result.Result) matrix {
	m := matrix{Setting: matrixSetting(runs), Caveats: caveatsOf(runs)}
	for i, r := range runs {
		level := qualified(r, LevelReached(r))
		if r.Scope != result.Whole || r.Incomplete != "" {
			level = "partial run"
		}
		m.Columns = append(m.Columns, &column{r, i + 1, distinctSubject(runs, i), styles(r), level})
		// Two results are always compared: one translator may run under two names, such as two URLs.
		for _, before := range slices.Backward(runs[:i]) {
			if len(runs) == 2 || before.Translator.Name == r.Translator.Name && styles(before) == styles(r) {
				m.Changes = append(m.Changes, changesBetween(before, r))
				break
			}
		}
	}
	m.Groups, m.Rows = groupsOf(m.Columns), rowsOf(m.Columns)
	return m
}

// distinctSubject adds a run's number where its name and styles are also another's.
func distinctSubject(runs []*result.Result, i int) string {
	alike := lists.Only(runs, func(r *result.Result) bool { return subject(r) == subject(runs[i]) && styles(r) == styles(runs[i]) })
	if len(alike) > 1 {
		return fmt.Sprintf("%s, run %d", subject(runs[i]), i+1)
	}
	return subject(runs[i])
}

func matrixSetting(runs []*result.Result) string {
	each := func(of func(*result.Result) string) string {
		return strings.Join(lists.Distinct(lists.Map(runs, of)), " and ")
	}
	return line(fmt.Sprintf("Judged on %s by toolcert %s, under the profile %s, with the client %s.",
		each(func(r *result.Result) string { return r.Started.UTC().Format("2006-01-02") }), each(func(r *result.Result) string { return r.Toolcert }),
		each(func(r *result.Result) string { return r.Profile }), each(func(r *result.Result) string { return string(r.Client) })))
}

func groupsOf(columns []*column) (groups []group) {
	for _, api := range apis.All() {
		runs := lists.Only(columns, func(c *column) bool {
			return standingsOf(c.Result) != nil && slices.ContainsFunc(c.Translator.Styles, func(style wire.Style) bool { return apis.OfStyle(style) == api })
		})
		if len(columns) > 2 { // two are a before and an after
			slices.SortStableFunc(runs, func(a, b *column) int {
				return cmp.Or(b.usable()-a.usable(), b.count(result.Works)-a.count(result.Works))
			})
		}
		if len(runs) > 0 {
			groups = append(groups, group{api.Endpoint(), runs})
		}
	}
	return groups
}

func (c *column) count(state result.State) int { return countState(c.Capabilities, state) }

// usable counts the capabilities that work in everyday use.
func (c *column) usable() int { return c.count(result.Works) + c.count(result.Mostly) }

func rowsOf(columns []*column) []row {
	var rows []row
	for _, level := range judge.Levels() {
		var requirements []string
		for _, c := range columns {
			for _, s := range c.Scenarios {
				if s.Level == level {
					requirements = append(requirements, "", requirement(s))
				}
			}
		}
		slices.Sort(requirements)
		for _, name := range slices.Compact(requirements) {
			next := row{Level: level, Requirement: name}
			next.Cells = lists.Map(columns, next.cellOf)
			rows = append(rows, next)
		}
	}
	return rows
}

func (r row) cellOf(run *column) cell {
	c := cell{score: ownScoreOf(run.Result, r.holds), Run: run}
	if r.Requirement == "" { // a level takes every scenario
		c.score = scoreOf(run.Result, r.holds)
	}
	for _, cause := range run.Causes {
		if slices.ContainsFunc(cause.Failures, func(f result.Failure) bool { return r.holds(f.Scenario) }) {
			c.Causes = append(c.Causes, cause.Number)
		}
	}
	return c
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
