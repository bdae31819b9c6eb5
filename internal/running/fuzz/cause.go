package fuzz

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/featurefile"
	"github.com/toolcert/toolcert/internal/scenarios/shrink"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/wire"
)

const (
	// Each death or hang costs a restart, so shrinking stops after this many.
	maxRestarts = 16
	// While a hang is shrunk, a request gets this fraction of its time. The scenario is then checked with all of it.
	hangShare = 8
)

// Cause is the first failure of its kind.
type Cause struct {
	Number  int // of the case, from 1
	Style   wire.Style
	Title   string
	Finding judge.Finding
	// Feature is a scenario that has been loaded again and seen to fail in this way.
	// If it is nil, Unconfirmed says why, and Candidates lists the cases concerned.
	Feature     *featurefile.Feature
	Unconfirmed string
	Candidates  []Candidate
}

// Candidate is a case as it was generated.
type Candidate struct {
	Number int
	Tools  []string
}

// CandidatesText says why the cause has no scenario, and what each candidate declares.
func (c Cause) CandidatesText() string {
	var out strings.Builder
	fmt.Fprintf(&out, "  no scenario: %s\n", display.Line(c.Unconfirmed))
	for _, candidate := range c.Candidates {
		fmt.Fprintf(&out, "  case %d declares:\n", candidate.Number)
		for _, tool := range candidate.Tools {
			fmt.Fprintf(&out, "    %s\n", display.Line(tool))
		}
	}
	return out.String()
}

func (e *entry) candidate() Candidate {
	s := Candidate{Number: e.number}
	for _, tool := range e.Declared() {
		s.Tools = append(s.Tools, play.ReplaceAliases(tool.ID.String(), func(string) string { return "{another's alias}" }))
	}
	return s
}

// symptoms lists, for a rule, the rules that a case breaks just because it breaks that one.
var symptoms = map[string][]string{
	"alias-shared": {
		"duplicate-tool", "history-wrong-tool", "history-guessed", "choice-wrong-tool", "allowed-tools-changed",
		"wrong-dispatch", "kind-changed", "arguments-changed",
	},
	"tool-lost":         {"choice-undeclared", "choice-without-tools", "choice-weakened", "history-wrong-tool", "allowed-tools-changed"},
	"choice-wrong-tool": {"allowed-tools-changed"},
	"alias-unstable":    {"alias-moved"},
}

// roots returns the first finding of each rule that is not a symptom of another.
func roots(findings []judge.Finding) []judge.Finding {
	var kept []judge.Finding
	for _, f := range findings {
		if !slices.ContainsFunc(kept, hasRule(f.Rule)) &&
			!slices.ContainsFunc(findings, func(other judge.Finding) bool { return slices.Contains(symptoms[other.Rule], f.Rule) }) {
			kept = append(kept, f)
		}
	}
	return kept
}

func hasRule(rule string) func(judge.Finding) bool {
	return func(f judge.Finding) bool { return f.Rule == rule }
}

func (r *testedTranslator) explains(rule string, t traits) bool {
	return slices.ContainsFunc(r.known[rule], func(known traits) bool { return known.within(t) })
}

// failure is one failure being looked into.
type failure struct {
	*entry
	// finding is the latest sight of the failure.
	finding  judge.Finding
	restarts int
}

// reduce shrinks a failure to a scenario, and reports it as a cause.
func (r *run) reduce(ctx context.Context, e *entry, finding judge.Finding) error {
	f, rule := &failure{entry: e, finding: finding}, finding.Rule
	cause := Cause{Number: e.number, Style: e.tested.style, Title: rule, Finding: finding, Candidates: []Candidate{e.candidate()}}
	if e.fatal == nil && !f.recurs(ctx, e.script(), e.streamed) {
		// It explains nothing, so a later failure of the rule can still get its scenario.
		if e.tested.unrepeatable[rule] {
			return nil
		}
		e.tested.unrepeatable[rule], cause.Unconfirmed = true, e.tested.whyNot(ctx)
		return r.report(cause)
	}
	smallest := f.shrink(ctx, r.interrupted)
	needs := smallest.traits()
	if e.fatal == nil && !f.recurs(ctx, smallest.script(), !e.streamed) {
		needs |= modeOf(e.streamed)
	}
	// A failure that comes and goes can lead the shrinker astray.
	for _, t := range []testCase{smallest, e.testCase} {
		cause.Feature, cause.Unconfirmed = f.write(ctx, t, title(rule, needs))
		if cause.Feature != nil {
			cause.Title, cause.Finding, cause.Candidates = title(rule, needs), f.finding, nil
			break
		}
	}
	if r.interrupted.Err() != nil {
		needs = 0 // there is no time to tell this rule's causes apart
	}
	e.tested.known[rule] = append(e.tested.known[rule], needs)
	return r.report(cause)
}

func title(rule string, needs traits) string {
	if names := needs.names(); names != nil {
		return rule + ": " + strings.Join(names, ", ")
	}
	return rule
}

// recurs plays a script and reports whether it shows the failure.
func (f *failure) recurs(ctx context.Context, script play.Script, streamed bool) bool {
	o := f.tested.alone(ctx, script, streamed)
	if o.fatal != nil {
		f.restarts++
		o.findings = []judge.Finding{fatalFinding(o.fatal)}
	}
	findings := roots(o.findings)
	i := slices.IndexFunc(findings, hasRule(f.finding.Rule))
	if i < 0 || (o.fatal == nil) != (f.fatal == nil) {
		return false
	}
	f.finding = findings[i]
	return true
}

// shrink takes no step that adds a trait. That keeps the case within its level,
// and keeps it from turning into another hazard that breaks the same rule.
func (f *failure) shrink(ctx, interrupted context.Context) testCase {
	best := f.testCase
	if f.fatal != nil {
		f.tested.shortTimeout = f.tested.options.Timeout / hangShare
		defer func() { f.tested.shortTimeout = 0 }()
	}
	try := func(t testCase) bool {
		ok := f.restarts < maxRestarts && interrupted.Err() == nil && t.traits().within(best.traits()) && f.recurs(ctx, t.script(), t.streamed)
		if ok {
			best = t
		}
		return ok
	}
	// In a smaller case, the second turn, a tool's kind or which one is chosen may no longer matter.
	for range 2 {
		if best.secondRequest != "" {
			try(testCase{Case: best.Case, streamed: best.streamed})
		}
		if best.traits()&customKind != 0 {
			try(testCase{functionsOnly(best.Case), best.streamed, best.secondRequest})
		}
		if retargeted, ok := choosingFirst(best.Case); ok {
			try(testCase{retargeted, best.streamed, best.secondRequest})
		}
		shrink.Case(interrupted, best.Case, func(c play.Case) bool { return try(testCase{c, best.streamed, best.secondRequest}) }, shrink.Options{Names: true})
	}
	return best
}

// choosingFirst moves a named choice to the first tool, so that the shrinker can remove the tool that was chosen.
func choosingFirst(c play.Case) (play.Case, bool) {
	if c.Choice.Mode != wire.ChoiceNamed || len(c.Tools) == 0 || c.Tools[0].Kind == wire.KindSearch || c.Tools[0].Raw != "" || c.Tools[0].ID == c.Choice.Tools[0].ID {
		return c, false
	}
	c.Choice.Tools = []wire.Chosen{{ID: c.Tools[0].ID, Kind: c.Tools[0].Kind}}
	return c, true
}

func functionsOnly(c play.Case) play.Case {
	c = c.MapNames(func(id wire.ToolID) wire.ToolID { return id }) // a copy
	plain := func(kind *wire.Kind) {
		if *kind == wire.KindCustom {
			*kind = wire.KindFunction
		}
	}
	for _, item := range append(c.History, play.Item{Tools: c.Tools}) {
		for i := range item.Tools {
			plain(&item.Tools[i].Kind)
		}
		for i := range item.Calls {
			plain(&item.Calls[i].Kind)
		}
	}
	for i := range c.Choice.Tools {
		plain(&c.Choice.Tools[i].Kind)
	}
	return c
}

// write returns the case as a scenario if that, loaded as toolcert run would
// load it, shows the failure. Otherwise it says why not.
func (f *failure) write(ctx context.Context, t testCase, title string) (*featurefile.Feature, string) {
	rule, _ := judge.RuleNamed(f.finding.Rule)
	scenario := featurefile.Scenario{
		Case: t.Case, Title: title, Rule: rule.ID, Floor: f.finding.Level, Ceiling: f.tested.level, Tags: []string{"fuzz"},
		Description: fmt.Sprintf("The rule is that %s.\nShrunk from case %d of toolcert fuzz --seed %d --level %s --profile %s, in the %s style.",
			rule.Summary, f.number, f.tested.seed, f.tested.level, f.tested.profile.Name, f.tested.style),
	}
	if t.secondRequest != "" {
		scenario.Next = &t.script()[1]
	}
	if !f.tested.flattens() {
		scenario.Tags = append(scenario.Tags, "style:"+string(f.tested.style))
	} else if t.NeededAliases() == nil { // which the writer tags itself
		scenario.Tags = append(scenario.Tags, "flattening")
	}
	var loaded suite.Suite
	feature, err := featurefile.Write(scenario)
	if err == nil {
		err = feature.Load(&loaded, "")
	}
	if err != nil {
		return nil, "it cannot be written as a scenario: " + err.Error()
	}
	defer func(level judge.Level) { f.tested.level = level }(f.tested.level)
	f.tested.level = loaded.Scenarios[0].Level
	if !f.recurs(ctx, loaded.Scenarios[0].Script, t.streamed) {
		return nil, f.tested.whyNot(ctx)
	}
	return feature, ""
}

// whyNot says why a failure was not seen again.
func (r *testedTranslator) whyNot(ctx context.Context) string {
	switch {
	case ctx.Err() != nil:
		return "the run was interrupted before the failure was seen again"
	case r.harness == nil:
		return "the translator could not be brought back for another try"
	}
	return "played alone, it did not fail in this way; the translator may depend on other requests, or on timing"
}
