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
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// Format is the version of a manifest's file.
const Format = 1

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

// Profile returns the profile with that name as it was, or nil.
func (m *Manifest) Profile(name string) *provider.Profile {
	profile, _ := lists.First(m.Profiles, func(p *provider.Profile) bool { return p.Name == name })
	return profile
}
