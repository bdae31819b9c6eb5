package reports

import (
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/result"
)

// changes is what happened between two runs to the capabilities, and to the scenarios that both judged.
type changes struct {
	Before, After, Styles string
	Capabilities          []string
	// Fixed pass now, Broke passed before, and Changed fail in both runs, under other rules.
	Fixed, Broke, Changed []change
}

// change is a scenario, and the rules that it broke or breaks.
type change struct {
	Scenario string
	Rules    []string
}

func changesBetween(before, after *result.Result) changes {
	c := changes{Before: subject(before), After: subject(after), Styles: styles(after)}
	for i, now := range after.Capabilities {
		if then := before.Capabilities[i]; then.State != now.State {
			c.Capabilities = append(c.Capabilities, fmt.Sprintf("%s: %s → %s", now.ID, then.State, now.State))
		}
	}
	earlier := before.ByID()
	for _, now := range after.Scenarios {
		then := earlier[now.ID]
		if then == nil || then.Verdict == result.NotApplicable || now.Verdict == result.NotApplicable {
			continue
		}
		switch was, is := slices.Sorted(slices.Values(then.Faults())), slices.Sorted(slices.Values(now.Faults())); {
		case slices.Equal(was, is):
		case is == nil:
			c.Fixed = append(c.Fixed, change{now.ID, was})
		case was == nil:
			c.Broke = append(c.Broke, change{now.ID, is})
		default:
			c.Changed = append(c.Changed, change{now.ID, is})
		}
	}
	return c
}
