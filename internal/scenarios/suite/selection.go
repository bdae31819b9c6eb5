package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// defaultLevel is what real Codex conversations need.
const defaultLevel = judge.Codex

// Filter picks scenarios. All of its parts must agree.
type Filter struct {
	// Level is the highest level to run. If it is empty, that is codex,
	// unless scenarios of a higher one are asked for by id, by tag alone, or by Any.
	Level judge.Level
	Any   bool
	// Tags is an expression such as "@hazard-1 or (@round-trip and not @hardened)".
	Tags string
	// IDs are whole ids, or their beginnings up to a slash.
	IDs []string
}

// Selection is the scenarios that a filter picked.
type Selection struct {
	Suite     *Suite
	Scenarios []*Scenario
	// Level is the run's level, and Untagged that of scenarios without a level tag.
	Level, Untagged judge.Level
}

// Select applies a filter. It is an error if nothing matches, or a tag or id is unknown.
func (s *Suite) Select(filter Filter) (*Selection, error) {
	matches, err := s.tagMatcher(filter.Tags)
	if err != nil {
		return nil, err
	}
	if err := s.checkIDs(filter.IDs); err != nil {
		return nil, err
	}
	level, err := judge.LevelNamed(string(cmp.Or(filter.Level, defaultLevel)))
	if err != nil {
		return nil, err
	}
	asked := lists.Without(s.Scenarios, func(scenario *Scenario) bool {
		return !matches(scenario.Tags) || len(filter.IDs) > 0 && !slices.ContainsFunc(filter.IDs, scenario.hasID)
	})
	selection := &Selection{Suite: s, Level: level, Untagged: level}
	selection.Scenarios = lists.Without(asked, func(scenario *Scenario) bool { return !level.Includes(scenario.Level) })
	if filter.Level == "" && len(selection.Scenarios) < len(asked) && (filter.Any || len(filter.IDs) > 0 || len(selection.Scenarios) == 0) {
		selection.Scenarios, selection.Level = asked, judge.Hardened
	}
	switch {
	case len(asked) == 0:
		return nil, errors.New("no scenario matches the selection; 'toolcert list scenarios' shows their ids and tags")
	case len(selection.Scenarios) == 0:
		return nil, fmt.Errorf("no scenario matches the selection at level %s; %s is at level %s", level, asked[0].ID, asked[0].Level)
	}
	return selection, nil
}

func (s *Scenario) hasID(id string) bool {
	return strings.HasPrefix(s.ID+"/", strings.ToLower(strings.TrimSuffix(id, "/"))+"/")
}

func (s *Suite) checkIDs(ids []string) error {
	for _, id := range ids {
		if !slices.ContainsFunc(s.Scenarios, func(scenario *Scenario) bool { return scenario.hasID(id) }) {
			known := lists.Map(s.Scenarios, func(scenario *Scenario) string { return scenario.ID })
			return fmt.Errorf("no scenario matches the id %q; the nearest is %s", id, nearest(id, known))
		}
	}
	return nil
}

func nearest(typed string, known []string) string {
	if len(known) == 0 {
		return "none"
	}
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(typed, a) - levenshtein.ComputeDistance(typed, b)
	})
}

// Scope says how much of the built-in suite was picked.
func (s *Selection) Scope() result.Scope {
	due := len(lists.Only(s.Suite.Scenarios, func(scenario *Scenario) bool { return s.Level.Includes(scenario.Level) }))
	switch {
	case !s.Suite.BuiltIn:
		return result.Custom
	case len(s.Scenarios) < due:
		return result.Partial
	}
	return result.Whole
}
