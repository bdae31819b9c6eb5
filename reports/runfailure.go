package reports

import (
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// RunFailure is a reason for a run to fail that lies in no scenario.
type RunFailure struct {
	Group, Name, File string
	Line              int
	Kind, Message     string
}

// RunFailures lets the formats that know only tests show a stale baseline, or a run without a verdict.
func RunFailures(r *result.Result) []RunFailure {
	var all []RunFailure
	// A large fix would otherwise bury every other failure.
	const maxStale = 5
	for _, stale := range lists.Head(r.Stale, maxStale) {
		all = append(all, RunFailure{"baseline", line(stale.Entry), line(stale.File), stale.Line, "stale", staleAdvice(stale)})
	}
	if len(r.Stale) > maxStale {
		first := all[0]
		all = []RunFailure{{"baseline", "out of date", first.File, first.Line, "stale", staleSummary(r)}}
	}
	if why := r.NoVerdict(); why != "" {
		all = append(all, RunFailure{"run", headline(r), "toolcert", 1, "no-verdict", line(why)})
	}
	return all
}

// inBaseline reports whether the failure has a real file. A run without a verdict has none.
func (f RunFailure) inBaseline() bool { return f.Group == "baseline" }
