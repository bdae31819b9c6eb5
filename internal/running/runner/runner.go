// Package runner plays selected scenarios against translators and makes a result.
//
// godog is the executor only. Selection, verdicts and exit codes are ours,
// because godog passes a run that selects nothing, and counts a skip as a pass.
package runner

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/codex"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
)

// DefaultJobs keeps a proxy busy without queueing it into timeouts on a small CI machine.
const DefaultJobs = 8

// Options configures a run.
type Options struct {
	play.Options
	// Targets are one translator, in one or more styles. A scenario must pass on all.
	Targets []translators.Target
	Client  client.Model
	// Codex, if set, is the real client, which plays in place of the modelled one.
	Codex *codex.Client
	Jobs  int
	// Evidence keeps the exchanges of the scenarios that pass.
	Evidence bool
	// Progress is called as scenarios finish, from any goroutine.
	Progress func(done, total int)
	// Again returns the command that repeats a scenario.
	Again func(*suite.Scenario) string

	// With T set, each scenario is a subtest that fails with what Explain says,
	// and godog's own report goes to Output.
	T       *testing.T
	Output  io.Writer
	Explain func(*result.Scenario) string
}

type run struct {
	Options
	selection *suite.Selection
	stages    []*play.Stage
	outcomes  map[*suite.Scenario]*result.Scenario
	// watched holds the scenarios that are played first and judged last.
	watched map[*suite.Scenario]*performance
	retries sync.Map // the reasons for which requests were sent again
	done    atomic.Int64
}

// Run plays the selection. An error means that it could not run, or was
// interrupted. The result then holds what was judged, and is marked as incomplete.
func Run(ctx context.Context, selection *suite.Selection, options Options) (*result.Result, error) {
	r := &run{Options: options, selection: selection, outcomes: map[*suite.Scenario]*result.Scenario{}, watched: map[*suite.Scenario]*performance{}}
	r.Client, r.Jobs = cmp.Or(r.Client, client.Codex), cmp.Or(r.Jobs, DefaultJobs)
	r.Profile, r.Secrets = cmp.Or(r.Profile, provider.Strict()), cmp.Or(r.Secrets, new(secret.Masker))
	started, out := time.Now(), r.newResult()
	err := r.playAll(ctx)
	r.describe(out, err)
	out.Started, out.Seconds = started.UTC().Truncate(time.Second), seconds(time.Since(started))
	return out, err
}

func (r *run) playAll(ctx context.Context) error {
	defer r.closeStages()
	for _, target := range r.Targets {
		stage, err := play.Open(ctx, target, r.Options.Options)
		if err != nil {
			return err
		}
		r.stages = append(r.stages, stage)
	}
	// A failing upstream can put a proxy into a cooldown, so those scenarios go last and alone.
	var calm, disturbing, watched []*suite.Scenario
	for _, scenario := range r.selection.Scenarios {
		switch p := r.begin(scenario); {
		case len(p.stages) == 0: // godog would count it as passed
			if outcome := r.finish(p); r.T != nil {
				r.T.Run(scenario.Name, func(t *testing.T) { t.Skip(outcome.Reason) })
			}
		case scenario.Watches:
			// What a process prints may stay in its buffer until later output or its end pushes it out.
			r.play(ctx, p, len(p.Script))
			r.watched[scenario], watched = p, append(watched, scenario)
		case scenario.Script.Disturbs():
			disturbing = append(disturbing, scenario)
		default:
			calm = append(calm, scenario)
		}
	}
	if err := cmp.Or(r.execute(ctx, batch{calm, r.Jobs}), r.execute(ctx, batch{disturbing, 1})); err != nil {
		return err
	}
	r.checkHealth(ctx)
	r.closeStages()
	if err := r.execute(ctx, batch{watched, 1}); err != nil || r.Codex == nil {
		return err
	}
	return r.Codex.Hung()
}

func (r *run) closeStages() {
	for _, stage := range r.stages {
		stage.Close()
	}
}

// checkHealth finds out whether failures may be those of a translator that stopped working.
func (r *run) checkHealth(ctx context.Context) {
	for scenario, outcome := range r.outcomes {
		if r.watched[scenario] != nil || outcome.Faults() == nil {
			continue
		}
		for _, stage := range r.stages {
			stage.CheckHealth(ctx)
		}
		return
	}
}

// describe adds to the result what is known only at the end. err is what stopped the run.
func (r *run) describe(out *result.Result, err error) {
	out.Translator.Name = r.Secrets.Mask(r.Targets[0].Name)
	for _, stage := range r.stages {
		out.Translator.Styles = append(out.Translator.Styles, stage.Style)
		err = cmp.Or(err, stage.Down())
	}
	if err != nil {
		out.Incomplete = err.Error()
	}
	if r.Codex != nil {
		out.Codex = r.Codex.Version
	}
	if r.Codex != nil && out.Scope == result.Whole {
		out.Scope = result.Partial
	}
	for _, retry := range []judge.Retry{judge.Queued, judge.Restarted} {
		if _, happened := r.retries.Load(retry); happened {
			out.Notes = append(out.Notes, retry.Note())
		}
	}
	out.Tally()
}

// advance plays whatever turns the next step completes, and reports whether it was the last step.
func (r *run) advance(ctx context.Context, p *performance) bool {
	r.play(ctx, p, p.TurnsAfter[p.step])
	p.step++
	return p.step == len(p.Steps)
}

// play plays a scenario up to that many turns. The real client plays all of them at once.
func (r *run) play(ctx context.Context, p *performance, turns int) {
	switch {
	case r.Codex == nil:
		for _, conversation := range p.conversations {
			conversation.Advance(ctx, p.Script[:turns])
		}
	case turns == len(p.Script) && !p.played:
		p.played = true
		r.playReal(ctx, p)
	}
}

func seconds(d time.Duration) float64 { return d.Round(time.Millisecond).Seconds() }

// newResult lists the scenarios as blocked, which they stay unless they are played.
func (r *run) newResult() *result.Result {
	out := &result.Result{
		Format: result.Format, Toolcert: version.String(), Scope: r.selection.Scope(),
		Profile: r.Profile.Name, Client: r.Client, Level: r.selection.Level, Suite: r.selection.Suite.Digest(),
	}
	for _, s := range r.selection.Scenarios {
		r.outcomes[s] = &result.Scenario{
			ID: s.ID, Name: s.Name, Feature: s.Feature, File: s.File.Name, Line: s.Line, Steps: s.Steps,
			Level: cmp.Or(s.Level, r.selection.Untagged), Tags: append([]string{}, s.Requirements...),
			Verdict: result.Blocked, Reason: result.NotRun, Findings: []result.Finding{},
		}
		out.Scenarios = append(out.Scenarios, r.outcomes[s])
	}
	for _, s := range r.selection.Suite.Scenarios {
		if r.outcomes[s] == nil {
			out.Unselected = append(out.Unselected, s.ID)
		}
	}
	return out
}

// performance is a scenario under way: a conversation for each stage and mode that it applies to.
type performance struct {
	*suite.Scenario
	conversations []*play.Conversation
	plays         []result.Play
	stages        []*play.Stage // those that it applies to
	inapplicable  []string
	leftOut       bool // it applies, and this run cannot check it
	played        bool
	step          int
	started       time.Time
}

func (p *performance) leaveOut(why string) { p.inapplicable, p.leftOut = []string{why}, true }

func (r *run) begin(scenario *suite.Scenario) *performance {
	if p := r.watched[scenario]; p != nil {
		return p
	}
	p := &performance{Scenario: scenario, started: time.Now()}
	for _, stage := range r.stages {
		if why := scenario.Inapplicable(stage.Style, stage.Profile); why != "" {
			p.inapplicable = append(p.inapplicable, why)
			continue
		}
		if scenario.Watches && !stage.CanWatch() {
			p.leaveOut("the output of a translator that toolcert did not start cannot be watched")
			continue
		}
		if p.stages = append(p.stages, stage); r.Codex != nil {
			continue // it plays in one piece, with the last step
		}
		for _, streamed := range scenario.Modes() {
			p.conversations = append(p.conversations, stage.Converse(streamed))
			p.plays = append(p.plays, result.Play{Style: stage.Style, Streamed: streamed})
		}
	}
	return p
}

func (r *run) finish(p *performance) *result.Scenario {
	outcome := r.outcomes[p.Scenario]
	outcome.Plays, outcome.Reason = p.plays, strings.Join(slices.Compact(p.inapplicable), "; ")
	outcome.LeftOut = p.leftOut && len(p.plays) == 0
	r.decide(outcome, p.conversations)
	outcome.Seconds = seconds(time.Since(p.started))
	if r.Again != nil && outcome.Faults() != nil {
		outcome.Again = r.Again(p.Scenario)
	}
	if r.Progress != nil {
		r.Progress(int(r.done.Add(1)), len(r.outcomes))
	}
	return outcome
}

// decide judges the exchanges as they were, and only then masks them. No turn gets
// into a result by another way.
func (r *run) decide(outcome *result.Scenario, conversations []*play.Conversation) {
	setting := judge.Setting{Profile: r.Profile, Client: r.Client, Level: outcome.Level}
	rulings, shown := make([]judge.Ruling, len(conversations)), r.Evidence
	for i, conversation := range conversations {
		conversation.AddPrinted()
		setting.Style = outcome.Plays[i].Style
		rulings[i] = judge.Judge(setting, conversation.Turns)
		shown = shown || len(rulings[i].Findings)+len(rulings[i].Notes) > 0 || conversation.Blocked != ""
		for _, turn := range conversation.Turns {
			r.retries.Store(turn.Retried, true)
		}
	}
	for i, conversation := range conversations {
		if shown {
			setting.Style = outcome.Plays[i].Style
			conversation.Mask(setting, &rulings[i])
			outcome.Plays[i].Turns, outcome.Plays[i].Blocked = conversation.Turns, conversation.Blocked
		}
	}
	outcome.Decide(rulings)
}
