// Package runner has godog run scenarios against translators, and makes a result.
//
// Selection and exit codes are ours, because godog passes a run that selects
// nothing, and counts a skip as a pass.
package runner

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

// run is a selection being played.
type run struct {
	*Session
	selection *suite.Selection
	scenarios []*scenarioRun
	done      atomic.Int64
}

// Run plays the selection. An error means that it could not run, or was
// interrupted. The result then holds what was judged, and is marked as incomplete.
func Run(ctx context.Context, selection *suite.Selection, options Options) (*result.Result, error) {
	r, started := &run{Session: newSession(options), selection: selection}, time.Now()
	r.onlyCodex = selection.OnlyCodex
	err := r.open(ctx)
	for _, scenario := range selection.Scenarios {
		one := r.begin(ctx, scenario, selection.Untagged)
		one.finished, one.position, one.exhaustive = r.count, slices.Index(selection.Suite.Scenarios, scenario), len(selection.Scenarios) <= maxExhaustive
		r.scenarios = append(r.scenarios, one)
	}
	if err == nil {
		err = r.playAll(ctx)
	}
	r.Close()
	out := r.result(err)
	out.Started, out.Seconds = started.UTC().Truncate(time.Second), seconds(time.Since(started))
	return out, err
}

func (r *run) count() {
	if r.Progress != nil {
		r.Progress(int(r.done.Add(1)), len(r.scenarios))
	}
}

func (r *run) playAll(ctx context.Context) error {
	// A failing upstream can put a proxy into a cooldown, so those scenarios go last and alone.
	var calm, failing, restarting, watched []*scenarioRun
	for _, s := range r.scenarios {
		switch {
		case len(s.harnesses) == 0:
			s.finish(ctx)
		case s.Watches:
			// What a process prints may stay in its buffer until later output or its end pushes it out.
			s.play(ctx, len(s.Script))
			watched = append(watched, s)
		case s.Restarts:
			restarting = append(restarting, s)
		case s.Script.FailsUpstream():
			failing = append(failing, s)
		default:
			calm = append(calm, s)
		}
	}
	if err := r.execute(ctx, calm, r.Jobs); err != nil {
		return err
	}
	// One restart serves them all, since a translator can take many seconds to start. The real client plays a script in one go.
	for _, s := range lists.Only(restarting, func(*scenarioRun) bool { return r.Codex == nil }) {
		s.play(ctx, s.Script.BeforeRestart())
	}
	if err := r.execute(ctx, failing, 1); err != nil {
		return err
	}
	// Failures may be those of a translator that stopped working.
	if slices.ContainsFunc(slices.Concat(calm, failing), func(s *scenarioRun) bool { return s.outcome.Faults() != nil }) {
		for _, harness := range r.harnesses {
			harness.CheckHealth(ctx)
		}
	}
	r.restartFor(ctx, restarting)
	if err := r.execute(ctx, restarting, 1); err != nil {
		return err
	}
	r.Close()
	if err := r.execute(ctx, watched, 1); err != nil || r.Codex == nil {
		return err
	}
	return r.Codex.Hung()
}

// restartFor leaves the scenarios out if the translator cannot be started again, which says nothing about its translating.
func (r *run) restartFor(ctx context.Context, scenarios []*scenarioRun) {
	for _, harness := range r.harnesses {
		if len(scenarios) == 0 || harness.Down() != nil {
			continue
		}
		if err := harness.Restart(ctx); err != nil {
			for _, s := range scenarios {
				s.abandon(err.Error())
			}
			return
		}
	}
}

func seconds(d time.Duration) float64 { return d.Round(time.Millisecond).Seconds() }

// result gathers the outcomes. err is what stopped the run.
func (r *run) result(err error) *result.Result {
	out := &result.Result{
		Format: result.Format, Toolcert: version.String(), Translator: result.Translator{Name: r.Secrets.Mask(r.Targets[0].Name)},
		Profile: r.Profile.Name, Client: r.Client, Level: r.selection.Level, Suite: r.selection.Suite.Digest(), Scope: r.selection.Scope(),
	}
	out.Scenarios = lists.Map(r.scenarios, func(s *scenarioRun) *result.Scenario { return s.outcome })
	out.Translator.Sockets = slices.ContainsFunc(r.scenarios, func(s *scenarioRun) bool { return s.takesSockets })
	selected := out.ByID()
	for _, s := range r.selection.Suite.Scenarios {
		if selected[s.ID] == nil {
			out.Unselected = append(out.Unselected, s.ID)
		}
		if selected[s.ID] == nil && s.Reach == result.Everyday && !slices.Contains(out.Unchecked, s.Capability) {
			out.Unchecked = append(out.Unchecked, s.Capability)
		}
	}
	for _, harness := range r.harnesses {
		out.Translator.Styles = append(out.Translator.Styles, harness.Style)
		err = cmp.Or(err, harness.Down())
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
	for _, retry := range []judge.Retry{judge.Queued, judge.Restarted, judge.Cooling, judge.Repairing} {
		if _, happened := r.retries.Load(retry); happened {
			out.Notes = append(out.Notes, retry.Note())
		}
	}
	if slices.ContainsFunc(r.scenarios, func(s *scenarioRun) bool { return s.refusesSlowly }) {
		out.Notes = append(out.Notes, "it has no working WebSocket and does not answer HTTP 426, so Codex tries for about 7 s before its first POST")
	}
	out.Tally()
	return out
}
