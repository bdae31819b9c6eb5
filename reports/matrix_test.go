package reports_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
)

// later is the sample one version on: one scenario fixed, one half fixed and one broken.
func later(t *testing.T) *result.Result {
	r := sample(t)
	r.Translator.Version = "1.3.0"
	r.Scenarios[1].Verdict, r.Scenarios[1].Findings = result.Passed, nil
	r.Scenarios[2].Findings = r.Scenarios[2].Findings[:1]
	r.Scenarios[0].Verdict = result.Blocked
	r.Tally()
	return r
}

func TestMatrixCountsByRequirement(t *testing.T) {
	other := sample(t)
	other.Translator.Name, other.Profile = "other", "xai"
	other.Scenarios, other.Scope = other.Scenarios[:1], result.Partial
	other.Tally()
	report := draw(t, "markdown", sample(t), other, later(t))
	inOrder(t, report,
		"| **Level reached** | **none** | **partial run** | **none** |",
		"| **All of core** | 🟠 1/3 | ✅ 1/1 | 🟠 1/3 |",
		"| `duplicate-namespace` | n/a | not run | n/a |",
		"| `name-length` | ❌ 0/1 | not run | ✅ 1/1 |",
		"| `isolation` | ❌ 0/1 |", "| `streams` | ❌ 0/1 |",
		"different provider profiles",
		"### From `my-proxy 1.2.0` to `my-proxy 1.3.0`",
		"**Broke:** 1 scenario", "- `round-trip/plain`: `blocked`", "**Fixed:** 1 scenario", "- `name-length/long`: `name-length`\n",
		"**Still failing, in another way:** 1 scenario", "- `hazard-3/twin`")
	if strings.Count(report, "### From") != 1 {
		t.Errorf("two translators are taken for one:\n%s", report)
	}
	inOrder(t, draw(t, "html", sample(t), later(t)), `name-length</th><td class="failed">`, `0/1</button></td><td class="passed">1/1</td>`,
		"Broke", "round-trip/plain", "Fixed", "name-length/long")
}

func TestBeingBlockedFixesNothing(t *testing.T) {
	after := sample(t)
	after.Scenarios[1].Verdict, after.Scenarios[1].Findings = result.Blocked, nil
	after.Tally()
	inOrder(t, draw(t, "markdown", sample(t), after), "run 1", "run 2", "**Fixed:** nothing", "**Still failing, in another way:** 1 scenario")
}

func TestLevelReached(t *testing.T) {
	for verdicts, want := range map[string]judge.Level{
		"passed passed passed":                         judge.Hardened,
		"passed not-applicable passed":                 judge.Hardened,
		"passed passed failed":                         judge.Codex,
		"passed blocked passed":                        judge.Core,
		"passed known passed":                          judge.Core,
		"blocked passed passed":                        reports.NoLevel,
		"not-applicable not-applicable not-applicable": reports.NoLevel,
	} {
		r := &result.Result{Scope: result.Whole, Level: judge.Hardened}
		for i, verdict := range strings.Fields(verdicts) {
			r.Scenarios = append(r.Scenarios, &result.Scenario{Level: judge.Levels()[i], Verdict: result.Verdict(verdict)})
		}
		if got := reports.LevelReached(r); got != want {
			t.Errorf("%s reached %s, want %s", verdicts, got, want)
		}
	}
}
