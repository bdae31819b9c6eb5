package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// standingsOf is nil for a run that tells of no capability, such as one of the user's own scenarios.
func standingsOf(r *result.Result) []result.Standing {
	if !slices.ContainsFunc(r.Capabilities, func(s result.Standing) bool { return s.Why != result.WhyNotRun }) {
		return nil
	}
	return r.Capabilities
}

// reasonOf says what is behind a state, or is empty.
func reasonOf(s result.Standing) string {
	// The first few causes of a capability are those of the widest reach.
	const maxNumbers = 3
	numbers := "cause " + strings.Join(lists.Map(lists.Head(s.Causes, maxNumbers), strconv.Itoa), ", ")
	if len(s.Causes) > maxNumbers {
		numbers += ", …"
	}
	switch {
	case s.Why == result.WhyHidden:
		return "hidden by " + numbers
	case s.Why != "" || s.Causes == nil:
		return s.Why
	}
	return numbers
}

// stateRow is the capabilities in one state. Neighbours with one reason share it.
type stateRow struct {
	State result.State
	Cells []string
}

func stateRows(r *result.Result) (rows []stateRow) {
	for _, state := range result.States() {
		row := stateRow{State: state}
		for _, same := range lists.Group(lists.Only(standingsOf(r), func(s result.Standing) bool { return s.State == state }), reasonOf) {
			row.Cells = append(row.Cells, lists.Map(same, func(s result.Standing) string { return string(s.ID) })...)
			if reason := reasonOf(same[0]); reason != "" {
				row.Cells[len(row.Cells)-1] += " (" + reason + ")"
			}
		}
		if row.Cells != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

// capabilityLines is the table as plain text, a line for each state.
func capabilityLines(r *result.Result) []string {
	return lists.Map(stateRows(r), func(row stateRow) string { return fmt.Sprintf("%s: %s", row.State, strings.Join(row.Cells, ", ")) })
}

// CountStates counts the capabilities in each state, such as "12 work, 1 mostly, 3 broken".
func CountStates(standings []result.Standing) string {
	var parts []string
	for _, state := range []result.State{result.Works, result.Mostly, result.Broken, result.Unknown} {
		if count := countState(standings, state); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", strings.TrimSuffix(string(state), "s")))
		}
	}
	return strings.Join(parts, ", ")
}

func countState(standings []result.Standing, state result.State) int {
	return len(lists.Only(standings, func(s result.Standing) bool { return s.State == state }))
}

var stateSigns = map[result.State]string{result.Works: "✅", result.Mostly: "🟡", result.Broken: "❌", result.Unknown: "❔"}
