package reports

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/result"
)

// The phrases that several formats share. Each is one line of plain text.

// verdicts lists the verdicts, those that need a reader first.
var verdicts = []result.Verdict{result.Failed, result.Blocked, result.Known, result.Passed, result.NotApplicable}

// subject names the translator.
func subject(r *result.Result) string {
	return line(r.Translator.String())
}

func styles(r *result.Result) string {
	names := make([]string, len(r.Translator.Styles))
	for i, style := range r.Translator.Styles {
		names[i] = string(style)
	}
	return line(strings.Join(names, ", "))
}

// setting says what the run was judged against.
func setting(r *result.Result) string {
	client := strings.TrimSpace(string(r.Client) + " " + r.Codex)
	return line(fmt.Sprintf("style %s; level %s; profile %s; client %s", styles(r), r.Level, r.Profile, client))
}

// headline is the verdict.
func headline(r *result.Result) string {
	switch level := LevelReached(r); {
	case !r.Summary.Conforms() && level != NoLevel && len(r.Unselected) == 0:
		return "conforms only up to level " + string(level)
	case !r.Summary.Conforms():
		return "does not conform"
	case len(r.Stale) > 0:
		return "the baseline is out of date"
	case r.Summary.Known > 0:
		return "no new failure"
	case r.Summary.Passed == 0:
		return "no scenario applies"
	}
	return "conforms"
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

func location(s *result.Scenario) string { return line(fmt.Sprintf("%s:%d", s.File, s.Line)) }

// title names a scenario and the plays that gave the finding.
func (f failure) title() string {
	if f.When == "" {
		return line(f.Scenario.ID)
	}
	return line(f.Scenario.ID + " (" + f.When + ")")
}

func staleAdvice(stale result.StaleLine) string {
	return line(fmt.Sprintf("remove line %d of %s, %q: %s", stale.Line, stale.File, stale.Entry, stale.Why))
}
