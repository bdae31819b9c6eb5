package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
)

// Cause is one bug, as far as findings can tell: a rule, and the fewest traits with which it is broken.
type Cause struct {
	// Number is its place in the result's list, from 1.
	Number int        `json:"number"`
	Rule   string     `json:"rule"`
	Traits []string   `json:"traits,omitempty"`
	Harm   judge.Harm `json:"harm"`
	Reach  Reach      `json:"reach"`
	// Capability is what it is about.
	Capability Capability `json:"capability,omitempty"`
	// Scenarios are the ids of those that it strikes, the simplest first.
	Scenarios []string `json:"scenarios"`
	// Known says that the baseline lists all of its findings.
	Known bool `json:"known,omitzero"`

	// Failures has the first finding in each of those scenarios.
	Failures []Failure `json:"-"`

	// spreads says that its findings in the scenarios of other capabilities are the same bug.
	spreads bool
}

// Failure is a finding in its scenario.
type Failure struct {
	Scenario *Scenario
	*Finding
}

// reach is the scenario's, unless Codex would not be hit.
func (f Failure) reach() Reach {
	if f.Harm == judge.OffSpec || slices.Contains(f.Traits, unstreamed) {
		return OtherClients
	}
	return cmp.Or(f.Scenario.Reach, Occasional)
}

// ofRule holds the rules that tell their capability, wherever they are broken.
var ofRule = map[string]Capability{
	"name-length": LongNames, "image-lost": Images, "image-as-text": Images, "image-replaced": Images,
	"reasoning-lost": Reasoning, "reasoning-dropped": Reasoning, "reasoning-replay": Reasoning, "signature-invalid": Reasoning,
	"usage-changed":      LongSessions,
	"compaction-missing": LongSessions, "summary-lost": LongSessions, "trigger-misplaced": LongSessions,
	"search-lost": ToolSearch, "tools-as-message": CodeMode, "namespace-description-lost": MCP, "grammar-lost": ApplyPatch,
}

// capability is what a cause counts against if this is its simplest failure, and whether it spreads.
func (f Failure) capability() (_ Capability, spreads bool) {
	own := f.Scenario.Capability
	switch {
	case slices.Contains(f.Traits, overSocket):
		return WebSocket, true
	case ofRule[f.Rule] != "":
		return ofRule[f.Rule], true
	case f.isAboutEffort(): // in whichever scenario it is sent
		return Reasoning, true
	case slices.Contains(f.Traits, inLite) && f.reach() == Everyday && own.Rank() <= CodeMode.Rank():
		return CodeMode, true
	case slices.Contains(f.Traits, afterSearch) && f.reach() == Everyday && own.Rank() <= ToolSearch.Rank():
		return ToolSearch, true
	case slices.Contains(memberRules, f.Rule) && f.Traits != nil:
		return own, true
	case f.reach() != Everyday:
		return own, false
	case f.Tool != (wire.ToolID{}):
		return capabilityOfTool(f.Traits), true
	}
	return own, own == Prompt || own == Shell || own == MCP || own == CodeMode // the scenarios of the others use these
}

// isAboutEffort reports a reasoning effort that was lost, changed or refused.
func (f *Finding) isAboutEffort() bool {
	return f.Setting == "reasoning.effort" || strings.HasSuffix(f.Rule, "-refused") && strings.HasSuffix(f.Path, "effort")
}

// followsFrom holds the rules that a provider's request breaks by itself once something else is lost from it.
var followsFrom = map[string][]string{
	"choice-without-tools": toolLosses, "parallel-without-tools": toolLosses, "empty-tools": toolLosses, "choice-undeclared": toolLosses,
	"result-orphan": {"history-lost"}, "call-unanswered": {"result-lost"}, "deltas-differ": {"arguments-changed"},
	"lite-request": {"option-lost"},
}

var toolLosses = []string{"tool-lost", "search-lost"}

// root is the finding of the same turn that this one follows from, or nil.
func (f Failure) root() *Finding {
	for i, other := range f.Scenario.Findings {
		if other.Turn == f.Turn && slices.Contains(followsFrom[f.Rule], other.Rule) {
			return &f.Scenario.Findings[i]
		}
	}
	return nil
}

// explains reports whether a failure is the cause again, in a scenario that is no simpler.
func (c *Cause) explains(f Failure) bool {
	if c.Rule != f.Rule || slices.ContainsFunc(c.Traits, func(trait string) bool { return !slices.Contains(f.Traits, trait) }) {
		return false
	}
	if c.Reach.Rank() > f.reach().Rank() { // a rare bug does not explain a common failure over a socket
		return false
	}
	// Capabilities set causes apart only for Codex. For other clients the traits do, if there are any.
	isOneForOthers := c.Reach == OtherClients && (len(c.Traits) > 0 || c.Harm == judge.OffSpec)
	return c.spreads || isOneForOthers || c.Failures[0].Scenario.Capability == f.Scenario.Capability || slices.Contains(f.Traits, overSocket)
}

// simplerFirst puts a failure before those that it may explain.
func simplerFirst(a, b Failure) int {
	count := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	return cmp.Or(
		count(slices.Contains(a.Traits, overSocket))-count(slices.Contains(b.Traits, overSocket)),
		a.reach().Rank()-b.reach().Rank(),
		len(a.Traits)-len(b.Traits),
		count(a.Scenario.Capability != a.ownCapability())-count(b.Scenario.Capability != b.ownCapability()),
		a.Scenario.Capability.Rank()-b.Scenario.Capability.Rank(),
		count(a.Scenario.Reason != "")-count(b.Scenario.Reason != ""), // it was blocked
		a.Scenario.length()-b.Scenario.length(),
	)
}

// length is about how much there is to read in the scenario.
func (s *Scenario) length() (length int) {
	for _, step := range s.Steps {
		length += len(step.Text) + len(step.DocString)
		for _, row := range step.Table {
			for _, cell := range row {
				length += len(cell)
			}
		}
	}
	return length
}

func (f Failure) ownCapability() Capability {
	capability, _ := f.capability()
	return capability
}

// findCauses gives each finding its cause, and lists those by reach, then harm.
func (r *Result) findCauses() {
	var failures []Failure
	for _, s := range r.Scenarios {
		for i := range s.Findings {
			failures = append(failures, Failure{s, &s.Findings[i]})
		}
	}
	slices.SortStableFunc(failures, simplerFirst)
	r.Causes = []*Cause{}
	causeOf := map[*Finding]*Cause{}
	follows := func(f Failure) bool { return f.root() != nil }
	for _, f := range lists.Without(failures, follows) {
		c, known := lists.First(r.Causes, func(c *Cause) bool { return c.explains(f) })
		if !known {
			c = &Cause{Rule: f.Rule, Traits: f.Traits, Harm: f.Harm, Reach: f.reach()}
			c.Capability, c.spreads = f.capability()
			if r.worksElsewhere(f) {
				c.Capability, c.spreads = f.Scenario.Capability, false
			}
			r.Causes = append(r.Causes, c)
		}
		c.Failures = append(c.Failures, f)
		causeOf[f.Finding] = c
	}
	for _, f := range lists.Only(failures, follows) {
		c := causeOf[f.root()]
		c.Failures = append(c.Failures, f)
	}
	slices.SortStableFunc(r.Causes, func(a, b *Cause) int {
		return cmp.Or(a.Reach.Rank()-b.Reach.Rank(), a.Harm.Rank()-b.Harm.Rank(), a.Capability.Rank()-b.Capability.Rank(), len(b.Failures)-len(a.Failures))
	})
	for i, c := range r.Causes {
		c.settle(i + 1)
	}
}

// worksElsewhere reports whether a failure's kind of tool works in its own scenarios, so that the fault lies in what this scenario adds.
func (r *Result) worksElsewhere(f Failure) bool {
	ofTool := f.ownCapability()
	if f.Tool == (wire.ToolID{}) || ofTool != capabilityOfTool(f.Traits) || ofTool.Rank() >= f.Scenario.Capability.Rank() {
		return false
	}
	return slices.ContainsFunc(r.Scenarios, func(s *Scenario) bool { return s.Capability == ofTool && s.Reach == Everyday && s.Verdict == Passed })
}

// settle numbers the cause, and keeps one failure for each scenario. Those that no baseline lists come first.
func (c *Cause) settle(number int) {
	for _, f := range c.Failures {
		f.Cause = number
	}
	isKnown := func(f Failure) bool { return f.Known }
	sorted := slices.Concat(lists.Without(c.Failures, isKnown), lists.Only(c.Failures, isKnown))
	c.Number, c.Known = number, sorted[0].Known
	c.Failures = lists.Map(lists.Group(sorted, func(f Failure) *Scenario { return f.Scenario }), func(own []Failure) Failure { return own[0] })
	c.Scenarios = lists.Map(c.Failures, func(f Failure) string { return f.Scenario.ID })
}

// FailsForOthers reports a scenario that fails only through causes of other capabilities, which so says nothing against its requirement.
func (r *Result) FailsForOthers(s *Scenario) bool {
	return len(s.Findings) > 0 && !slices.ContainsFunc(s.Findings, func(f Finding) bool {
		c := r.Causes[f.Cause-1]
		return s.Capability == "" || c.Capability == s.Capability || !c.spreads && c.Failures[0].Scenario.Capability == s.Capability
	})
}

// CountsAgainst is its capability, unless Codex works in spite of it.
func (c *Cause) CountsAgainst() Capability {
	if c.Reach == OtherClients || c.Harm == judge.Leak {
		return ""
	}
	return c.Capability
}
