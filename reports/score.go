package reports

import (
	"fmt"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// NoLevel is the level of a translator that does not pass core.
const NoLevel judge.Level = "none"

// LevelReached is the highest level that r passes in full, with those below it.
// A blocked or known scenario is no pass, and nor is a run in which nothing applied.
// A part of the suite, or a user's own scenarios, reach no level.
func LevelReached(r *result.Result) judge.Level {
	if r.Scope != result.Whole {
		return NoLevel
	}
	reached, passed := NoLevel, 0
	for _, level := range judge.Levels() {
		s := scoreOf(r, func(s *result.Scenario) bool { return s.Level == level })
		passed += s.Passed
		if s.Passed < s.Applied || passed == 0 || !r.Level.Includes(level) {
			break
		}
		reached = level
	}
	return reached
}

// Limits says in a few words each how a level was reached other than in the usual
// way: under the default profile and client, with every check, by a user's translator.
func Limits(r *result.Result, level judge.Level) []string {
	var limits []string
	if r.Translator.BuiltIn != "" && r.Translator.BuiltIn != r.Translator.Name {
		limits = append(limits, "built-in "+r.Translator.BuiltIn)
	}
	if r.Profile != provider.Strict().Name {
		limits = append(limits, "profile "+r.Profile)
	}
	if r.Client != client.Codex {
		limits = append(limits, "client "+string(r.Client))
	}
	if left := len(r.LeftOut(level)); left > 0 {
		limits = append(limits, display.Count(left, "check")+" left out")
	}
	return limits
}

// score counts some scenarios of a run. Elsewhere are those that fail only through the causes of other capabilities.
type score struct{ Passed, Applied, Ran, Elsewhere int }

func scoreOf(r *result.Result, counted func(*result.Scenario) bool) (s score) {
	for _, scenario := range lists.Only(r.Scenarios, counted) {
		s.Ran++
		if scenario.Verdict != result.NotApplicable {
			s.Applied++
		}
		if scenario.Verdict == result.Passed {
			s.Passed++
		}
	}
	return s
}

// ownScoreOf leaves out the scenarios that say nothing of their requirement.
func ownScoreOf(r *result.Result, counted func(*result.Scenario) bool) score {
	s := scoreOf(r, counted)
	s.Elsewhere = len(lists.Only(lists.Only(r.Scenarios, counted), r.FailsForOthers))
	s.Applied -= s.Elsewhere
	return s
}

// Class is passed, none, or by the share that passes nearly, partly or failed.
func (s score) Class() string {
	switch {
	case s.Applied == 0:
		return "none"
	case s.Passed == s.Applied:
		return "passed"
	case 4*s.Passed >= 3*s.Applied:
		return "nearly"
	case 3*s.Passed >= s.Applied:
		return "partly"
	}
	return "failed"
}

func (s score) String() string {
	switch {
	case s.Ran == 0:
		return "not run"
	case s.Applied == 0 && s.Elsewhere > 0:
		return "hidden"
	case s.Applied == 0:
		return "n/a"
	case s.Elsewhere > 0:
		return fmt.Sprintf("%d/%d +%d", s.Passed, s.Applied, s.Elsewhere)
	}
	return fmt.Sprintf("%d/%d", s.Passed, s.Applied)
}
