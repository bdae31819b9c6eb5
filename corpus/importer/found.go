package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/internal/logcase"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/featurefile"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// Found is a distinct case of a log.
type Found struct {
	logcase.Case
	At logs.Place
	// Rules are those that the logged translator broke, the first cause first.
	Rules   []string
	Feature *featurefile.Feature
	// Failed is the turn as it was logged, if it failed. It is not redacted.
	Failed *logs.Record
	// LacksFaultyTool says that the log lacks the tool at fault, so a pass says nothing about it.
	LacksFaultyTool bool

	keepText   bool
	level      judge.Level
	faultyTool wire.ToolID // the tool of the first finding; not redacted
}

func newFound(t *candidate) (*Found, error) {
	c, err := t.Case()
	if err != nil {
		return nil, err
	}
	f := &Found{Case: *c, At: t.record.At, Rules: rulesOf(t.Findings), LacksFaultyTool: t.lacksNamedTool, keepText: t.KeepText, level: t.Setting.Level}
	if f.Rules != nil {
		f.faultyTool = t.Findings[0].Tool
	}
	if t.failed {
		f.Failed = new(t.record)
	}
	return f, f.write()
}

// FaultyToolMissing is what users are told of a case that LacksFaultyTool.
const FaultyToolMissing = "the rollout lacks the tool at fault, so capture the request with toolcert record"

// about names the tool that the case is about, if there is one.
func (f *Found) about() string {
	for _, tool := range f.Declared() {
		if tool.ID == f.faultyTool && tool.Raw == "" {
			return " with " + tool.ID.Name
		}
	}
	if calls := f.Answer.Calls; len(calls) > 0 {
		return " with " + calls[0].To.Name
	}
	return ""
}

// sequel is a second turn for a case from a socket, whose frame then leaves out all of the first. Other cases have none.
func sequel(c play.Case) *play.Case {
	if c.Transport == "" || c.Answer.Fails != "" {
		return nil
	}
	c.Follows, c.History, c.Events = play.ByHistory, nil, play.Events{}
	return &c
}

// write words the case as it stands.
func (f *Found) write() (err error) {
	s := featurefile.Scenario{Case: f.Case.Case, Tags: []string{"imported"}, Ceiling: f.level, Next: sequel(f.Case.Case)}
	said := []string{"Imported from a log that shows no broken rule."}
	if len(f.Rules) == 0 {
		// The log may lack the side that shows its fault, so every rule of the level applies.
		s.Title, s.Floor = "A logged turn"+f.about(), f.level
	} else {
		rule, _ := judge.RuleNamed(f.Rules[0])
		s.Rule, s.Title, s.Tags = rule.ID, "No "+rule.ID+" fault"+f.about(), append(s.Tags, rule.ID)
		said[0] = fmt.Sprintf("Imported from a log, whose request made a translator break the rule %q.", rule.Summary)
		if profile := f.NeededProfile(provider.Strict()); profile != "" {
			s.Tags = append(s.Tags, "needs:"+rule.ID)
			said = append(said, "Only some providers have that rule, so run it with a profile that does, such as --profile "+profile+".")
		}
	}
	if !f.keepText {
		said = append(said, "Its texts are replaced.")
	}
	s.Description = strings.Join(slices.Concat(said, f.Notes), " ")
	f.Feature, err = featurefile.Write(s)
	return err
}

// NeededProfile names a profile that has the broken rule, if the given one lacks it.
func (f *Found) NeededProfile(given *provider.Profile) string {
	if len(f.Rules) == 0 {
		return ""
	}
	check := provider.Check(f.Rules[0])
	for _, profile := range provider.All() {
		if profile.Has(check) && !given.Has(check) {
			return profile.Name
		}
	}
	return ""
}

// size says how large the case is.
func (f *Found) size() string {
	tools := map[wire.ToolID]bool{}
	for _, tool := range f.Declared() {
		tools[tool.ID.Canonical()] = true
	}
	delete(tools, wire.ToolID{})
	return display.Count(len(tools), "tool") + " and " + display.Count(len(f.History), "history step")
}

// Summary says what the log shows, and how large the case is.
func (f *Found) Summary() string {
	if f.Rules == nil && f.Failed != nil {
		return "failed, and shows no rule that a translator broke; " + f.size()
	}
	if f.Rules == nil {
		return "shows no broken rule; " + f.size()
	}
	if f.LacksFaultyTool {
		return "broke " + strings.Join(f.Rules, ", ") + ", which this scenario cannot show: " + FaultyToolMissing
	}
	return "broke " + strings.Join(f.Rules, ", ") + "; " + f.size()
}
