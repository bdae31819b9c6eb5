package codex_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/codex"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

// isCited reports a scenario below a comment that says where Codex was seen to send it.
func isCited(s *suite.Scenario) bool {
	for _, line := range slices.Backward(strings.Split(s.File.Text, "\n")[:s.Line]) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "# Seen: ") {
			return line != ""
		}
	}
	return false
}

func TestTheRealCodexPlaysWhatIsSaidToReachIt(t *testing.T) {
	options := runner.Options{Codex: codex.Real(t)}
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	selection, err := loaded.Select(suite.Filter{Level: judge.Hardened, Reaches: []string{"everyday", "occasional"}})
	if err != nil {
		t.Fatal(err)
	}
	if options.Targets, options.Profile, err = builtin.Targets(builtin.Reference, nil); err != nil {
		t.Fatal(err)
	}
	outcome, err := runner.Run(t.Context(), selection, options)
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range outcome.Scenarios {
		if s.Verdict != result.Passed && (s.Verdict != result.NotApplicable || !isCited(selection.Scenarios[i])) {
			t.Errorf("%s is %s, and with the real Codex %s: %s %v", s.ID, s.Reach, s.Verdict, s.Reason, s.Faults())
		}
	}
	for _, standing := range outcome.Capabilities {
		if standing.State != result.Works {
			t.Errorf("through the reference, %s is %s", standing.ID, standing.State)
		}
	}
}
