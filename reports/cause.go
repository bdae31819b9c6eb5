package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// ruleNamed is empty for a rule that this version lacks, as in a result from another.
func ruleNamed(id string) judge.Rule {
	rule, _ := judge.RuleNamed(id)
	return rule
}

// causesOf lists the causes that have a new finding, or those that the baseline lists.
func causesOf(r *result.Result, known bool) []*result.Cause {
	return lists.Only(r.Causes, func(c *result.Cause) bool { return c.Known == known })
}

// causeName is the rule, with what tells this bug from others under it.
func causeName(c *result.Cause) string {
	if len(c.Traits) == 0 {
		return line(c.Rule)
	}
	return line(fmt.Sprintf("%s (%s)", c.Rule, strings.Join(c.Traits, ", ")))
}

// causeSummary is what must hold, in the catalogue's words if it has the rule.
func causeSummary(c *result.Cause) string {
	return line(cmp.Or(ruleNamed(c.Rule).Summary, c.Failures[0].Message))
}

// hits says who is hit.
func hits(c *result.Cause) string {
	if c.CountsAgainst() == "" {
		return line(fmt.Sprintf("%s: %s", c.Reach, c.Reach.About()))
	}
	return line(fmt.Sprintf("%s, %s: %s", c.Capability, c.Reach, c.Reach.About()))
}

// obstacle is one reason and the scenarios that it blocked.
type obstacle struct {
	Reason    string
	Scenarios []*result.Scenario
}

// obstaclesOf leaves out a scenario that a finding blocked, which is under that cause.
func obstaclesOf(r *result.Result) []*obstacle {
	blocked := lists.Only(r.Scenarios, func(s *result.Scenario) bool { return s.Verdict == result.Blocked && len(s.Findings) == 0 })
	byReason := lists.Group(blocked, func(s *result.Scenario) string { return s.Reason })
	return lists.Map(byReason, func(same []*result.Scenario) *obstacle { return &obstacle{same[0].Reason, same} })
}
