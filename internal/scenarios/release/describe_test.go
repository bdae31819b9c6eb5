package release_test

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/release"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// describe makes the manifest of a suite under today's rules.
func describe(s *suite.Suite) *release.Manifest {
	m := &release.Manifest{Format: release.Format, Toolcert: version.String(), Suite: s.Digest(), Rules: judge.RuleLevels()}
	for _, profile := range provider.All() {
		m.Profiles = append(m.Profiles, withoutWording(profile))
	}
	for _, scenario := range s.Scenarios {
		described := release.Scenario{ID: scenario.ID, Level: scenario.Level, Tags: scenario.Requirements, Conditions: scenario.Conditions}
		for i := range scenario.Script {
			described.Turns = append(described.Turns, describeTurn(&scenario.Script[i]))
		}
		m.Scenarios = append(m.Scenarios, described)
	}
	return m
}

// withoutWording keeps the part of a profile that decides verdicts.
func withoutWording(profile *provider.Profile) *provider.Profile {
	kept := &provider.Profile{Name: profile.Name, IgnoresNamespaces: profile.IgnoresNamespaces, CacheHeaders: profile.CacheHeaders, HostedTools: profile.HostedTools}
	for _, rule := range profile.Rules {
		rule.Source, rule.Date = "", ""
		rule.Status, rule.Message, rule.Type, rule.Param, rule.Code = 0, "", "", "", ""
		kept.Rules = append(kept.Rules, rule)
	}
	return kept
}

func describeTurn(c *play.Case) release.Demand {
	turn := release.Demand{Follows: c.Follows != "", Expect: slices.Clone(c.Expect)}
	for i := range turn.Expect {
		turn.Expect[i].Step = 0 // it changes no verdict
	}
	if c.Compacts == play.Local || gjson.Get(c.Members, "tools").Exists() { // such a request may have no tools
		return turn
	}
	for _, tool := range c.Declared() {
		if tool.Raw == "" && !play.HoldsAlias(tool.ID.Joined()) && !slices.Contains(turn.Tools, tool.ID.Name) {
			turn.Tools = append(turn.Tools, tool.ID.Name)
		}
	}
	return turn
}

// fileText is the text of a manifest's file, with a line for each profile and each scenario.
func fileText(m *release.Manifest) string {
	text, err := json.Marshal(m, json.OmitZeroStructFields(true), json.Deterministic(true), jsontext.Multiline(false))
	if err != nil {
		panic(err) // the shape is fixed
	}
	return strings.NewReplacer(`{"id":`, "\n"+`{"id":`, `{"Name":`, "\n"+`{"Name":`, `"rules":`, "\n"+`"rules":`).Replace(string(text)) + "\n"
}
