package runner

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

// scenarioRun is a scenario under way: a conversation for each style and mode that it applies to.
type scenarioRun struct {
	*suite.Scenario
	session *Session
	// outcome is blocked until the scenario is decided.
	outcome *result.Scenario
	// finished, if set, is told when it is.
	finished func()
	// These tell the real client which dialects and styles to play.
	position   int
	exhaustive bool

	harnesses     []*play.Harness // those that it applies to
	conversations []*play.Conversation
	plays         []result.Play
	inapplicable  []string
	leftOut       bool // it applies, and this run cannot check it
	takesSockets  bool
	refusesSlowly bool // a WebSocket

	step    int // the number of the step at hand, from 1
	played  int // turns
	started time.Time
	// judgements are of the turns so far. They are nil until those have been judged.
	judgements []judge.Judgement
	decided    bool
	// undefined is the error of a step that nobody defines.
	undefined error
}

// begin readies a scenario. One without a level tag has that level.
func (s *Session) begin(ctx context.Context, scenario *suite.Scenario, level judge.Level) *scenarioRun {
	r := &scenarioRun{Scenario: scenario, session: s, outcome: &result.Scenario{
		ID: scenario.ID, Name: scenario.Name, Feature: scenario.Feature, File: scenario.File.Name, Line: scenario.Line, Steps: scenario.Steps,
		Level: cmp.Or(scenario.Level, level), Reach: scenario.Reach, Capability: scenario.Capability, Tags: append([]string{}, scenario.Requirements...),
		Verdict: result.Blocked, Reason: result.NotRun, Findings: []result.Finding{},
	}}
	for _, harness := range s.harnesses {
		var sockets play.SocketSupport
		if scenario.AsksAboutSockets() {
			sockets = harness.Sockets(ctx)
		}
		r.takesSockets = r.takesSockets || sockets == play.TakesSockets
		r.refusesSlowly = r.refusesSlowly || sockets == play.RefusesSlowly
		modes := scenario.Modes(sockets == play.TakesSockets)
		switch why := scenario.Inapplicable(harness.Style, harness.Profile); {
		case why != "":
			r.inapplicable = append(r.inapplicable, why)
		case scenario.Watches && !harness.CanWatch():
			r.leaveOut("the output of a translator that toolcert did not start cannot be watched")
		case scenario.Restarts && !harness.CanRestart():
			r.leaveOut("a translator that toolcert did not start cannot be restarted")
		case modes == nil && sockets == play.HangsOnSockets:
			r.leaveOut("the translator hangs on its first WebSocket")
		case modes == nil:
			r.inapplicable = append(r.inapplicable, "the translator takes no WebSocket")
		default:
			r.harnesses = append(r.harnesses, harness)
			r.addPlays(harness, modes)
		}
	}
	return r
}

// addPlays readies the modelled client's plays. The real one adds its own as it goes.
func (r *scenarioRun) addPlays(harness *play.Harness, modes []play.Mode) {
	if r.session.Codex != nil {
		return
	}
	for _, mode := range lists.Only(modes, func(mode play.Mode) bool { return mode.Streamed || !r.session.onlyCodex }) {
		r.conversations = append(r.conversations, harness.Converse(mode))
		r.plays = append(r.plays, result.Play{Style: harness.Style, Streamed: mode.Streamed, Socket: mode.Socket})
	}
}

// abandon leaves out a scenario that has begun.
func (r *scenarioRun) abandon(why string) {
	r.closeSockets()
	r.harnesses, r.conversations, r.plays = nil, nil, nil
	r.leaveOut(why)
}

func (r *scenarioRun) closeSockets() {
	for _, conversation := range r.conversations {
		conversation.Close()
	}
}

func (r *scenarioRun) leaveOut(why string) { r.inapplicable, r.leftOut = []string{why}, true }

// play plays the script up to that many turns. The real client plays all of them at once.
func (r *scenarioRun) play(ctx context.Context, turns int) {
	if turns <= r.played {
		return
	}
	r.played, r.judgements = turns, nil
	if r.session.Codex != nil {
		r.played = len(r.Script)
		r.playReal(ctx)
		return
	}
	for _, conversation := range r.conversations {
		conversation.Advance(ctx, r.Script[:turns])
	}
}

func (r *scenarioRun) setting(play int) judge.Setting {
	return judge.Setting{Profile: r.session.Profile, Client: r.session.Client, Level: r.outcome.Level, Style: r.plays[play].Style}
}

// judge judges the turns so far, as they were, and reports whether all is well.
func (r *scenarioRun) judge() (sound bool) {
	if r.judgements == nil {
		for i, conversation := range r.conversations {
			conversation.AddPrinted()
			r.judgements = append(r.judgements, judge.Judge(r.setting(i), conversation.Turns))
		}
	}
	return !slices.ContainsFunc(r.judgements, func(j judge.Judgement) bool { return len(j.Findings) > 0 }) &&
		!slices.ContainsFunc(r.conversations, func(c *play.Conversation) bool { return c.Blocked != "" })
}

// decide plays what is left, so that a first finding hides no other, and sets the outcome.
// The turns are masked here, after they are judged. None gets into a result by another way.
func (r *scenarioRun) decide(ctx context.Context) {
	if r.decided {
		return
	}
	r.decided = true
	r.play(ctx, len(r.Script))
	r.closeSockets()
	sound := r.judge()
	noted := slices.IndexFunc(r.judgements, func(j judge.Judgement) bool { return len(j.Notes) > 0 })
	shown := !sound || r.session.Evidence || noted >= 0 && !r.session.OnlyFailures
	for i, conversation := range r.conversations {
		for _, turn := range conversation.Turns {
			r.session.retries.Store(turn.Retried, true)
		}
		if conversation.Blocked != "" {
			r.plays[i].BlockedStep = r.Script[min(len(conversation.Turns), len(r.Script)-1)].Step
		}
		if shown {
			r.plays[i].Turns, r.plays[i].Blocked = conversation.Mask(r.setting(i), &r.judgements[i])
		} else if i == noted { // the outcome has the notes of this play alone
			conversation.MaskJudgement(r.setting(i), &r.judgements[i])
		}
	}
	r.outcome.Plays, r.outcome.Reason = r.plays, strings.Join(slices.Compact(r.inapplicable), "; ")
	r.outcome.LeftOut = r.leftOut && len(r.plays) == 0
	r.outcome.Decide(r.judgements)
}

// failOwnStep records that a step of the user's failed.
func (r *scenarioRun) failOwnStep(ctx context.Context, err error) {
	r.decide(ctx)
	finding := judge.StepFailed(r.step, r.session.Secrets.Mask(err.Error()))
	r.outcome.Verdict, r.outcome.Reason = result.Failed, ""
	r.outcome.Findings = append(r.outcome.Findings, result.Finding{Finding: finding})
}

func (r *scenarioRun) finish(ctx context.Context) {
	r.decide(ctx)
	if !r.started.IsZero() {
		r.outcome.Seconds = seconds(time.Since(r.started))
	}
	if r.session.Again != nil && r.outcome.Faults() != nil {
		r.outcome.Again = r.session.Again(r.Scenario)
	}
	r.conversations, r.judgements = nil, nil
	if r.finished != nil {
		r.finished()
	}
}
