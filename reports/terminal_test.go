package reports_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
)

func TestTerminalShowsEachCauseOnceWorstFirst(t *testing.T) {
	report := draw(t, "terminal", sample(t))
	inOrder(t, report,
		"my-proxy 1.2.0 (style chat; level hardened; profile strict; client codex)\n",
		`FAIL hazard-3/twin (streamed)  features/hazard_3.feature:5
  wrong-tool: the client ran another tool

  the client got, at output[0]
  - twin
  + sheets / get
`,
		"  again: toolcert run --id hazard-3/twin\n",
		"FAIL name-length/long", "1 more scenario", "hazard-3/twin\n",
		"BLOCKED isolation/busy", "the first request was refused", "again: toolcert run --id isolation/busy",
		`remove line 4 of known.txt, "round-trip/plain tool-lost": the scenario passes now`,
		"1 scenario passed with a note")
	if !strings.HasSuffix(report, "\nFAIL does not conform: 1 passed, 2 failed, 1 blocked, 1 known, 1 not applicable (1.5s)\n") {
		t.Errorf("the verdict is not last:\n%s", report)
	}
	if strings.Count(report, "cause: 2, name-length") != 1 || strings.Contains(report, "event-order") {
		t.Errorf("a cause is repeated, or a known one is shown:\n%s", report)
	}
}

func TestTerminalVerdicts(t *testing.T) {
	for want, c := range map[string]struct {
		scenario int
		stale    bool
	}{
		"PASS conforms at level hardened: 1 passed":           {0, false},
		"FAIL the baseline is out of date: 1 passed":          {0, true},
		"FAIL does not conform: 0 passed, 1 blocked":          {3, false},
		"PASS no new failure: 0 passed, 1 known":              {4, false},
		"FAIL nothing was judged: 0 passed, 1 not applicable": {5, false},
	} {
		r := sample(t)
		r.Scenarios = []*result.Scenario{r.Scenarios[c.scenario]}
		if !c.stale {
			r.Stale = nil
		}
		r.Tally()
		report := draw(t, "terminal", r)
		inOrder(t, report, want)
		if r.Passes() && strings.Count(report, "\n") > 3 {
			t.Errorf("a pass is long:\n%s", report)
		}
	}
}

func TestOnlyAWholeRunNamesALowerLevel(t *testing.T) {
	r := sample(t)
	r.Scenarios = []*result.Scenario{r.Scenarios[0], r.Scenarios[3]}
	r.Tally()
	inOrder(t, draw(t, "terminal", r), "FAIL conforms only up to level core")
	r.Scope = result.Partial
	inOrder(t, draw(t, "terminal", r), "FAIL does not conform")
}

func TestTerminalColourIsOptional(t *testing.T) {
	inOrder(t, reports.Terminal(sample(t), true), "\x1b[32m- twin", "\x1b[31m+ sheets")
}
