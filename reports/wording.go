package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/wire"
)

// The phrases that several formats share. Each is one line of plain text.

// verdicts lists the verdicts, those that need a reader first.
var verdicts = []result.Verdict{result.Failed, result.Blocked, result.Known, result.Passed, result.NotApplicable}

// subject names the translator.
func subject(r *result.Result) string {
	return line(r.Translator.String())
}

func styles(r *result.Result) string {
	names := lists.Map(r.Translator.Styles, func(style wire.Style) string { return string(style) })
	return line(cmp.Or(strings.Join(names, ", "), "unknown"))
}

// setting says what the run was judged against.
func setting(r *result.Result) string {
	if r.Scope == result.Live {
		return line("the client's side only; model " + r.Model)
	}
	client := strings.TrimSpace(string(r.Client) + " " + r.Codex)
	return line(fmt.Sprintf("style %s; level %s; profile %s; client %s", styles(r), r.Level, r.Profile, client))
}

// headline is the verdict. Only a run of the whole suite up to its level conforms.
func headline(r *result.Result) string {
	switch level := LevelReached(r); {
	case r.Incomplete != "":
		return "incomplete run"
	case !r.Summary.Conforms() && r.Scope == result.Live:
		return "Codex would meet a fault"
	case !r.Summary.Conforms() && level != NoLevel:
		return "conforms only up to level " + qualified(r, level)
	case !r.Summary.Conforms():
		return "does not conform"
	case len(r.Stale) > 0:
		return "the baseline is out of date"
	case r.NoVerdict() != "":
		return "nothing was judged"
	case r.Summary.Known > 0:
		return "no new failure"
	case r.Scope == result.Live:
		return "no fault that a client can see"
	case r.Scope == result.Partial:
		return "no failure in a partial run"
	case r.Scope == result.Custom:
		return "no failure in these scenarios"
	default:
		return "conforms at level " + qualified(r, level)
	}
}

// qualified is a level with what limits its meaning.
func qualified(r *result.Result, level judge.Level) string {
	if limits := Limits(r, level); limits != nil {
		return line(fmt.Sprintf("%s (%s)", level, strings.Join(limits, ", ")))
	}
	return string(level)
}

// counts lists the verdicts that occurred.
func counts(r *result.Result) string {
	parts := []string{fmt.Sprintf("%d passed", r.Summary.Passed)}
	for _, count := range []struct {
		n    int
		what string
	}{
		{r.Summary.Failed, "failed"}, {r.Summary.Blocked, "blocked"}, {r.Summary.Known, "known"},
		{r.Summary.NotApplicable, "not applicable"}, {len(r.Unselected), "not selected"},
	} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count.n, count.what))
		}
	}
	return strings.Join(parts, ", ")
}

// location is empty for a question that stands in no file.
func location(s *result.Scenario) string {
	if s.File == "" {
		return ""
	}
	return line(fmt.Sprintf("%s:%d", s.File, s.Line))
}

func staleAdvice(stale result.StaleLine) string {
	return line(fmt.Sprintf("remove line %d of %s, %q: %s", stale.Line, stale.File, stale.Entry, stale.Why))
}

// remarks are what a reader must know of the run as a whole.
func remarks(r *result.Result) []string {
	all := slices.Clone(r.Notes)
	if left := r.LeftOut(r.Level); left != nil && r.Scope == result.Whole {
		all = append(all, "left out: "+strings.Join(left, ", ")+"; "+r.ByID()[left[0]].Reason)
	}
	if r.Scope == result.Live && r.Incomplete == "" {
		for _, same := range lists.Group(lists.Only(r.Scenarios, func(s *result.Scenario) bool { return s.LeftOut }), func(s *result.Scenario) string { return s.Reason }) {
			all = append(all, "not told: "+strings.Join(lists.Map(same, func(s *result.Scenario) string { return s.ID }), ", ")+"; "+same[0].Reason)
		}
	}
	if why := r.NoVerdict(); why != "" {
		all = append(all, headline(r)+": "+why)
	}
	return lists.Map(all, func(remark string) string { return line(strings.ReplaceAll(remark, "\n", ". ")) })
}

// failureTitle names a scenario and the plays that gave the finding.
func failureTitle(f result.Failure) string {
	if f.Occasions() == "" {
		return line(f.Scenario.ID)
	}
	return line(f.Scenario.ID + " (" + f.Occasions() + ")")
}

// staleSummary says how much of the baseline is fixed.
func staleSummary(r *result.Result) string {
	fixed := lists.Without(r.Stale, func(stale result.StaleLine) bool { return stale.Unknown })
	if len(fixed) == 0 {
		return "the baseline lists failures that did not happen"
	}
	file := display.Shell(fixed[0].File)
	return line(fmt.Sprintf("fixed: %s that the baseline lists; remove them with --prune-baseline %s", display.Count(len(fixed), "failure"), file))
}

// requirement is the tag that a scenario is filed under.
func requirement(s *result.Scenario) string {
	if len(s.Tags) == 0 {
		return "untagged"
	}
	return s.Tags[0]
}
