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
	// If it is nil, Unconfirmed says why, and Suspects lists the cases concerned.
	Feature     *featurefile.Feature
	Unconfirmed string
	Suspects    []Suspect
}

// Suspect is a case as it was generated.
type Suspect struct {
	Number int
	Tools  []string
}

// SuspectsText says why the cause has no scenario, and what each suspect declares.
func (c Cause) SuspectsText() string {
	var out strings.Builder
	fmt.Fprintf(&out, "  no scenario: %s\n", display.Line(c.Unconfirmed))
	for _, suspect := range c.Suspects {
		fmt.Fprintf(&out, "  case %d declares:\n", suspect.Number)
		for _, tool := range suspect.Tools {
			fmt.Fprintf(&out, "    %s\n", display.Line(tool))
		}
	}
	return out.String()
}

func (e *entry) suspect() Suspect {
	s := Suspect{Number: e.number}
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

func (r *rig) explains(rule string, t traits) bool {
	return slices.ContainsFunc(r.known[rule], func(known traits) bool { return known.within(t) })
}

// inquiry is one failure being looked into.
type inquiry struct {
	*entry
	// finding is the latest sight of the failure.
	finding  judge.Finding
	restarts int
}

// investigate reduces a failure to a scenario, and reports it as a cause.
func (r *run) investigate(ctx context.Context, e *entry, finding judge.Finding) error {
	q, rule := &inquiry{entry: e, finding: finding}, finding.Rule
	cause := Cause{Number: e.number, Style: e.rig.style, Title: rule, Finding: finding, Suspects: []Suspect{e.suspect()}}
	if e.fatal == nil && !q.recurs(ctx, e.script(), e.streamed) {
		// It explains nothing, so a later failure of the rule can still get its scenario.
		if e.rig.elusive[rule] {
			return nil
		}
		e.rig.elusive[rule], cause.Unconfirmed = true, e.rig.whyNot(ctx)
		return r.report(cause)
	}
	smallest := q.shrink(ctx, r.interrupted)
	needs := smallest.traits()
	if e.fatal == nil && !q.recurs(ctx, smallest.script(), !e.streamed) {
		needs |= modeOf(e.streamed)
	}
	// A failure that comes and goes can lead the shrinker astray.
	for _, t := range []trial{smallest, e.trial} {
		if cause.Feature, cause.Unconfirmed = q.write(ctx, t, title(rule, needs)); cause.Feature != nil {
			cause.Title, cause.Finding, cause.Suspects = title(rule, needs), q.finding, nil
			break
		}
	}
	if r.interrupted.Err() != nil {
		needs = 0 // there is no time to tell this rule's causes apart
	}
	e.rig.known[rule] = append(e.rig.known[rule], needs)
	return r.report(cause)
}

func title(rule string, needs traits) string {
	if names := needs.names(); names != nil {
		return rule + ": " + strings.Join(names, ", ")
	}
	return rule
}

// recurs plays a script and reports whether it shows the failure.
func (q *inquiry) recurs(ctx context.Context, script play.Script, streamed bool) bool {
	o := q.rig.alone(ctx, script, streamed)
	if o.fatal != nil {
		q.restarts++
		o.findings = []judge.Finding{fatalFinding(o.fatal)}
	}
	findings := roots(o.findings)
	i := slices.IndexFunc(findings, hasRule(q.finding.Rule))
	if i < 0 || (o.fatal == nil) != (q.fatal == nil) {
		return false
	}
	q.finding = findings[i]
	return true
}

// shrink takes no step that adds a trait. That keeps the case within its level,
// and keeps it from turning into another hazard that breaks the same rule.
func (q *inquiry) shrink(ctx, interrupted context.Context) trial {
	best := q.trial
	if q.fatal != nil {
		q.rig.hurry = q.rig.options.Timeout / hangShare
		defer func() { q.rig.hurry = 0 }()
	}
	try := func(t trial) bool {
		ok := q.restarts < maxRestarts && interrupted.Err() == nil && t.traits().within(best.traits()) && q.recurs(ctx, t.script(), t.streamed)
		if ok {
			best = t
		}
		return ok
	}
	// In a smaller case, the second turn, a tool's kind or which one is chosen may no longer matter.
	for range 2 {
		if best.sequel != "" {
			try(trial{Case: best.Case, streamed: best.streamed})
		}
		if best.traits()&customKind != 0 {
			try(trial{functionsOnly(best.Case), best.streamed, best.sequel})
		}
		if retargeted, ok := choosingFirst(best.Case); ok {
			try(trial{retargeted, best.streamed, best.sequel})
		}
		shrink.Case(interrupted, best.Case, func(c play.Case) bool { return try(trial{c, best.streamed, best.sequel}) }, shrink.Options{Names: true})
	}
	return best
}

// choosingFirst moves a named choice to the first tool, which can set the chosen one free.
func choosingFirst(c play.Case) (play.Case, bool) {
	if c.Choice.Mode != wire.ChoiceNamed || len(c.Tools) == 0 || c.Tools[0].Kind == wire.KindSearch || c.Tools[0].ID == c.Choice.Tools[0].ID {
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

// write returns the trial as a scenario if that, loaded as toolcert run would
// load it, shows the failure. Otherwise it says why not.
func (q *inquiry) write(ctx context.Context, t trial, title string) (*featurefile.Feature, string) {
	rule, _ := judge.RuleNamed(q.finding.Rule)
	scenario := featurefile.Scenario{
		Case: t.Case, Title: title, Rule: rule.ID, Ceiling: q.rig.level, Tags: []string{"fuzz"},
		Description: fmt.Sprintf("The rule is that %s.\nShrunk from case %d of toolcert fuzz --seed %d --level %s --profile %s, in the %s style.",
			rule.Summary, q.number, q.rig.seed, q.rig.level, q.rig.profile.Name, q.rig.style),
	}
	if t.sequel != "" {
		scenario.Next = &t.script()[1]
	}
	if !q.rig.flattens() {
		scenario.Tags = append(scenario.Tags, "style:"+string(q.rig.style))
	} else if t.Learned() == nil { // which the scribe tags itself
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
	defer func(level judge.Level) { q.rig.level = level }(q.rig.level)
	q.rig.level = loaded.Scenarios[0].Level
	if !q.recurs(ctx, loaded.Scenarios[0].Script, t.streamed) {
		return nil, q.rig.whyNot(ctx)
	}
	return feature, ""
}

// whyNot says why a failure was not seen again.
func (r *rig) whyNot(ctx context.Context) string {
	switch {
	case ctx.Err() != nil:
		return "the run was interrupted before the failure was seen again"
	case r.stage == nil:
		return "the translator could not be brought back for another try"
	}
	return "played alone, it did not fail in this way; the translator may depend on other requests, or on timing"
}
