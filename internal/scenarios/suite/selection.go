package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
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
	// Reaches are those to run. None means all.
	Reaches []string
}

// Selection is the scenarios that a filter picked.
type Selection struct {
	Suite     *Suite
	Scenarios []*Scenario
	// Level is the run's level, and Untagged that of scenarios without a level tag.
	Level, Untagged judge.Level
	// OnlyCodex leaves the unstreamed plays out, since only other clients send those.
	OnlyCodex bool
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
	wanted := lists.Map(filter.Reaches, func(name string) result.Reach { return result.Reach(strings.ToLower(strings.TrimSpace(name))) })
	if i := slices.IndexFunc(wanted, func(reach result.Reach) bool { return reach.Rank() < 0 }); i >= 0 {
		return nil, fmt.Errorf("unknown reach %q: use one or more of %s", filter.Reaches[i], result.Reaches())
	}
	reaches := func(reach result.Reach) bool {
		return len(wanted) == 0 || slices.Contains(wanted, reach)
	}
	asked := lists.Only(s.Scenarios, func(scenario *Scenario) bool {
		return matches(scenario.Tags) && reaches(scenario.Reach) && (len(filter.IDs) == 0 || slices.ContainsFunc(filter.IDs, scenario.hasID))
	})
	selection := &Selection{Suite: s, Level: level, Untagged: level, OnlyCodex: !reaches(result.OtherClients)}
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
			return fmt.Errorf("no scenario matches the id %q; the nearest is %s", id, display.Nearest(id, known))
		}
	}
	return nil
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
