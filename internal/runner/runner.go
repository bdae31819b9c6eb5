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
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolcert/toolcert/internal/client"
	"github.com/toolcert/toolcert/internal/codex"
	"github.com/toolcert/toolcert/internal/play"
	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/internal/suite"
	"github.com/toolcert/toolcert/internal/version"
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
	done      atomic.Int64
}

// Run plays the selection. An error means that it could not run, or was interrupted.
func Run(ctx context.Context, selection *suite.Selection, options Options) (*result.Result, error) {
	r := &run{Options: options, selection: selection, outcomes: map[*suite.Scenario]*result.Scenario{}}
	r.Client, r.Jobs = cmp.Or(r.Client, client.Codex), cmp.Or(r.Jobs, DefaultJobs)
	started := time.Now()
	for _, target := range r.Targets {
		stage, err := play.Open(ctx, target, r.Options.Options)
		if err != nil {
			return nil, err
		}
		defer stage.Close()
		r.stages = append(r.stages, stage)
	}
	out := r.newResult()
	// A failing upstream can put a proxy into a cooldown, so those scenarios go last and alone.
	var calm, disturbing []*suite.Scenario
	for _, scenario := range selection.Scenarios {
		switch p := r.begin(scenario); {
		case len(p.stages) == 0: // godog would count it as passed
			if outcome := r.finish(p); r.T != nil {
				r.T.Run(scenario.Name, func(t *testing.T) { t.Skip(outcome.Reason) })
			}
		case scenario.Script.Disturbs():
			disturbing = append(disturbing, scenario)
		default:
			calm = append(calm, scenario)
		}
	}
	for _, batch := range []batch{{calm, r.Jobs}, {disturbing, 1}} {
		if err := r.execute(ctx, batch); err != nil {
			return nil, err
		}
	}
	if r.Codex != nil {
		if err := r.Codex.Hung(); err != nil {
			return nil, err
		}
		out.Codex = r.Codex.Version
	}
	out.Started, out.Seconds = started.UTC().Truncate(time.Second), seconds(time.Since(started))
	out.Tally()
	return out, nil
}

func seconds(d time.Duration) float64 { return d.Round(time.Millisecond).Seconds() }

// newResult lists the scenarios as blocked, which they stay unless they are played.
func (r *run) newResult() *result.Result {
	out := &result.Result{
		Format: result.Format, Toolcert: version.String(), Translator: result.Translator{Name: r.Targets[0].Name},
		Profile: r.stages[0].Profile.Name, Client: r.Client, Level: r.selection.Level, Suite: r.selection.Suite.Digest(),
	}
	for _, stage := range r.stages {
		out.Translator.Styles = append(out.Translator.Styles, stage.Style)
	}
	for _, s := range r.selection.Scenarios {
		r.outcomes[s] = &result.Scenario{
			ID: s.ID, Name: s.Name, Feature: s.Feature, File: s.File.Name, Line: s.Line, Steps: s.Steps,
			Level: cmp.Or(s.Level, r.selection.Untagged), Tags: append([]string{}, s.Requirements...),
			Verdict: result.Blocked, Reason: "it was not run", Findings: []result.Finding{},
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
	step          int
	started       time.Time
}

func (r *run) begin(scenario *suite.Scenario) *performance {
	p := &performance{Scenario: scenario, started: time.Now()}
	for _, stage := range r.stages {
		if why := scenario.Inapplicable(stage); why != "" {
			p.inapplicable = append(p.inapplicable, why)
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

// advance plays whatever turns the next step completes, and reports whether it was the last step.
func (p *performance) advance(ctx context.Context) bool {
	for _, conversation := range p.conversations {
		conversation.Advance(ctx, p.Script[:p.TurnsAfter[p.step]])
	}
	p.step++
	return p.step == len(p.Steps)
}

func (r *run) finish(p *performance) *result.Scenario {
	outcome := r.outcomes[p.Scenario]
	for i, conversation := range p.conversations {
		p.plays[i].Turns, p.plays[i].Blocked = conversation.Turns, conversation.Blocked
	}
	outcome.Plays, outcome.Reason = p.plays, strings.Join(slices.Compact(p.inapplicable), "; ")
	outcome.Decide(r.stages[0].Profile, r.Client)
	outcome.Seconds = seconds(time.Since(p.started))
	if r.Again != nil && outcome.Faults() != nil {
		outcome.Again = r.Again(p.Scenario)
	}
	if r.Progress != nil {
		r.Progress(int(r.done.Add(1)), len(r.outcomes))
	}
	return outcome
}
