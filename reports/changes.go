package reports

import (
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// changes is what happened between two runs to the scenarios that both judged.
type changes struct {
	Before, After, Styles string
	Fixed, Broke          []change
}

// change is a scenario, and the rules that it stopped or started breaking.
type change struct {
	Scenario string
	Rules    []string
	// Partly says that the scenario fails in both runs.
	Partly bool
}

func changesBetween(before, after *result.Result) changes {
	c := changes{Before: subject(before), After: subject(after), Styles: styles(after)}
	earlier := before.ByID()
	for _, now := range after.Scenarios {
		then := earlier[now.ID]
		if then == nil || then.Verdict == result.NotApplicable || now.Verdict == result.NotApplicable {
			continue
		}
		was, is := then.Faults(), now.Faults()
		partly := len(was) > 0 && len(is) > 0
		// A scenario that is now blocked may only hide its old faults.
		if gone := without(was, is); len(gone) > 0 && !slices.Contains(is, string(result.Blocked)) {
			c.Fixed = append(c.Fixed, change{now.ID, gone, partly})
		}
		if came := without(is, was); len(came) > 0 {
			c.Broke = append(c.Broke, change{now.ID, came, partly})
		}
	}
	return c
}

func without(all, unwanted []string) []string {
	return lists.Without(all, func(s string) bool { return slices.Contains(unwanted, s) })
}
