package reports

import (
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// ScenarioText is all that went wrong in one scenario, as plain text.
func ScenarioText(scenario *result.Scenario) string {
	var parts []string
	if scenario.Reason != "" {
		parts = append(parts, "  "+line(scenario.Reason)+"\n")
	}
	for _, f := range scenario.Findings {
		text := FindingText(f.Finding, false)
		if f.Occasions() != "" {
			text += "  when:  " + line(f.Occasions()) + "\n"
		}
		if f.Known {
			text += "  known: the baseline lists it\n"
		}
		parts = append(parts, text)
	}
	if scenario.Again != "" {
		parts = append(parts, againLine(scenario))
	}
	return strings.Join(parts, "\n")
}

// worstFinding is a scenario's worst new finding, or else why it has its verdict.
func worstFinding(scenario *result.Scenario) (kind, message string) {
	var worst *result.Finding
	for i, f := range scenario.Findings {
		counted := !f.Known || scenario.Verdict == result.Known
		if counted && (worst == nil || f.Harm.Rank() < worst.Harm.Rank()) {
			worst = &scenario.Findings[i]
		}
	}
	if worst == nil || scenario.Verdict == result.Blocked {
		return line(string(scenario.Verdict)), line(scenario.Reason)
	}
	return line(worst.Rule), line(string(worst.Harm) + ": " + worst.Message)
}

// againLine is never cut, since half a command is of no use.
func againLine(scenario *result.Scenario) string {
	if scenario.Again == "" {
		return ""
	}
	return "  again: " + display.Line(scenario.Again) + "\n"
}
