package reports

import (
	"cmp"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// ruleNamed is empty for a rule that this version lacks, as in a result from another.
func ruleNamed(id string) judge.Rule {
	rule, _ := judge.RuleNamed(id)
	return rule
}

// failure is a scenario's first finding under one rule.
type failure struct {
	Scenario *result.Scenario
	result.Finding
}

// cause is one rule and the scenarios that break it.
type cause struct {
	Rule string
	Harm judge.Harm // the worst of its findings
	// Failures has one for each scenario. The first shows that harm.
	Failures []failure
}

// causesOf groups the new findings, or the known ones, by rule: the worst harm
// first, and within a harm the rule that most scenarios break.
func causesOf(r *result.Result, known bool) []*cause {
	var all []failure
	for _, scenario := range r.Scenarios {
		for _, finding := range scenario.Findings {
			if finding.Known == known {
				all = append(all, failure{scenario, finding})
			}
		}
	}
	// The best example failed rather than was blocked on the way, and is of the lowest level.
	slices.SortStableFunc(all, func(a, b failure) int {
		return cmp.Or(
			a.Harm.Rank()-b.Harm.Rank(),
			slices.Index(verdicts, a.Scenario.Verdict)-slices.Index(verdicts, b.Scenario.Verdict),
			slices.Index(judge.Levels(), a.Scenario.Level)-slices.Index(judge.Levels(), b.Scenario.Level),
		)
	})

	var causes []*cause
	for _, same := range lists.Group(all, func(f failure) string { return f.Rule }) {
		byScenario := lists.Group(same, func(f failure) *result.Scenario { return f.Scenario })
		causes = append(causes, &cause{same[0].Rule, same[0].Harm, lists.Map(byScenario, func(own []failure) failure { return own[0] })})
	}
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(a.Harm.Rank()-b.Harm.Rank(), len(b.Failures)-len(a.Failures))
	})
	return causes
}

// Summary is what must hold, in the catalogue's words if it has the rule.
func (c *cause) Summary() string { return cmp.Or(ruleNamed(c.Rule).Summary, c.Failures[0].Message) }

// obstacle is one reason and the scenarios that it blocked.
type obstacle struct {
	Reason    string
	Scenarios []*result.Scenario
}

func obstaclesOf(r *result.Result) []*obstacle {
	blocked := lists.Only(r.Scenarios, func(s *result.Scenario) bool { return s.Verdict == result.Blocked })
	byReason := lists.Group(blocked, func(s *result.Scenario) string { return s.Reason })
	return lists.Map(byReason, func(same []*result.Scenario) *obstacle { return &obstacle{same[0].Reason, same} })
}
