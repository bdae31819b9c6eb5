package reports

import (
	"cmp"
	"slices"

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

	type pair struct{ scenario, rule string }
	seen, byRule := map[pair]bool{}, map[string]*cause{}
	var causes []*cause
	for _, f := range all {
		if byRule[f.Rule] == nil {
			byRule[f.Rule] = &cause{Rule: f.Rule, Harm: f.Harm}
			causes = append(causes, byRule[f.Rule])
		}
		if key := (pair{f.Scenario.ID, f.Rule}); !seen[key] {
			seen[key] = true
			byRule[f.Rule].Failures = append(byRule[f.Rule].Failures, f)
		}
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
	byReason := map[string]*obstacle{}
	var obstacles []*obstacle
	for _, scenario := range r.Scenarios {
		if scenario.Verdict != result.Blocked {
			continue
		}
		if byReason[scenario.Reason] == nil {
			byReason[scenario.Reason] = &obstacle{Reason: scenario.Reason}
			obstacles = append(obstacles, byReason[scenario.Reason])
		}
		byReason[scenario.Reason].Scenarios = append(byReason[scenario.Reason].Scenarios, scenario)
	}
	return obstacles
}
