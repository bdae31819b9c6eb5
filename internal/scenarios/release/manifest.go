// Package release keeps a manifest of each released suite: its scenarios, and the
// rules that they were judged by.
//
// Goal: a certificate can be checked in full by any later toolcert, against the
// suite that it names. A released manifest never changes, so a change to the
// scenarios, the rules or the profiles takes a new version.
//
// Non-goal: playing an old suite again.
package release

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// format is the version of a manifest's file.
const format = 1

// Manifest describes the suite of one version.
type Manifest struct {
	Format   int    `json:"format"`
	Toolcert string `json:"toolcert"`
	// Suite is the digest by which results and certificates name it.
	Suite string `json:"suite"`
	// PlainBadge says that the badges of this version show the level alone.
	PlainBadge bool `json:"plain_badge,omitzero"`
	// Rules gives the level of each rule, by id.
	Rules     map[string]judge.Level `json:"rules"`
	Profiles  []*provider.Profile    `json:"profiles"`
	Scenarios []Scenario             `json:"scenarios"`
}

// Scenario is what the evidence of a scenario must hold.
type Scenario struct {
	ID    string      `json:"id"`
	Level judge.Level `json:"level"`
	Tags  []string    `json:"tags"`
	suite.Conditions
	Turns []Demand `json:"turns"`
}

// Demand is what one request of a scenario declares, and what is asked of it.
type Demand struct {
	// Follows says that it goes on from the reply before it.
	Follows bool `json:"follows,omitzero"`
	// Tools are the declared names that are the same for every translator.
	Tools  []string            `json:"tools,omitempty"`
	Expect []judge.Expectation `json:"expect,omitempty"`
}

// Describe makes the manifest of a suite under today's rules.
func Describe(s *suite.Suite) *Manifest {
	m := &Manifest{Format: format, Toolcert: version.String(), Suite: s.Digest(), Rules: map[string]judge.Level{}}
	for _, rule := range judge.Rules() {
		m.Rules[rule.ID] = rule.Level
	}
	for _, profile := range provider.All() {
		m.Profiles = append(m.Profiles, withoutWording(profile))
	}
	for _, scenario := range s.Scenarios {
		described := Scenario{ID: scenario.ID, Level: scenario.Level, Tags: scenario.Requirements, Conditions: scenario.Conditions}
		for i := range scenario.Script {
			described.Turns = append(described.Turns, describeTurn(&scenario.Script[i]))
		}
		m.Scenarios = append(m.Scenarios, described)
	}
	return m
}

// withoutWording keeps the part of a profile that decides verdicts.
func withoutWording(profile *provider.Profile) *provider.Profile {
	kept := &provider.Profile{Name: profile.Name, IgnoresNamespaces: profile.IgnoresNamespaces}
	for _, rule := range profile.Rules {
		rule.Source, rule.Date = "", ""
		rule.Status, rule.Message, rule.Type, rule.Param, rule.Code = 0, "", "", "", ""
		kept.Rules = append(kept.Rules, rule)
	}
	return kept
}

func describeTurn(c *play.Case) Demand {
	turn := Demand{Follows: c.Follows != "", Expect: slices.Clone(c.Expect)}
	for i := range turn.Expect {
		turn.Expect[i].Step = 0 // it changes no verdict
	}
	for _, tool := range c.Declared() {
		if tool.Raw == "" && !play.HoldsAlias(tool.ID.Joined()) && !slices.Contains(turn.Tools, tool.ID.Name) {
			turn.Tools = append(turn.Tools, tool.ID.Name)
		}
	}
	return turn
}

// Profile returns the profile with that name as it was, or nil.
func (m *Manifest) Profile(name string) *provider.Profile {
	for _, profile := range m.Profiles {
		if profile.Name == name {
			return profile
		}
	}
	return nil
}

// String is the text of its file, with a line for each profile and each scenario.
func (m *Manifest) String() string {
	text, err := json.Marshal(m, json.OmitZeroStructFields(true), json.Deterministic(true), jsontext.Multiline(false))
	if err != nil {
		panic(err) // the shape is fixed
	}
	return strings.NewReplacer(`{"id":`, "\n"+`{"id":`, `{"Name":`, "\n"+`{"Name":`, `"rules":`, "\n"+`"rules":`).Replace(string(text)) + "\n"
}
