// Package live judges an endpoint from the client's side alone, with its own model behind it.
//
// Goals: the table of capabilities in about 40 short requests; a model that will not cooperate is never a fault.
//
// Non-goals: a level, and whatever only the upstream's side shows.
//
// A question is a few cases, and what each answer must hold. One try of it is a hit, a miss, or
// a lapse of the model's, which says nothing. verdict.go says how many misses make a fault.
package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// Plan is the questions to ask.
type Plan struct {
	questions []*question
	left      []*question
}

// Select plans the questions with those ids or capabilities, and their controls. Without any, it plans all.
func Select(ids []string) (*Plan, error) {
	wanted := map[string]bool{}
	for _, id := range ids {
		named := lists.Only(questions, func(q *question) bool { return q.id == id || string(q.capability()) == id })
		if len(named) == 0 {
			return nil, fmt.Errorf("no question has the id or capability %q; --dry-run lists them", id)
		}
		for _, q := range named {
			wanted[q.id] = true
		}
	}
	for _, q := range slices.Backward(questions) {
		wanted[q.control] = wanted[q.control] || wanted[q.id]
	}
	isWanted := func(q *question) bool { return len(ids) == 0 || wanted[q.id] }
	return &Plan{lists.Only(questions, isWanted), lists.Without(questions, isWanted)}, nil
}

// Requests is how many are sent if every first answer is right, and how many more if the endpoint takes a WebSocket.
func (p *Plan) Requests() (count, overSocket int) {
	for _, q := range p.questions {
		if q.needsSocket {
			overSocket += q.requests()
		} else {
			count += q.requests()
		}
	}
	return count, overSocket
}

// String lists the questions, one to a line.
func (p *Plan) String() string {
	return strings.Join(lists.Map(p.questions, func(q *question) string { return fmt.Sprintf("%-28s %d  %s\n", q.id, q.requests(), q.title) }), "")
}

// Options say whom to ask.
type Options struct {
	Harness *play.Harness
	Name    string
	// Again returns the command that repeats a question. Progress may be nil.
	Again    func(id string) string
	Progress func(done, total int)
}

// run is one plan under way.
type run struct {
	Options
	asked []*asking
	byID  map[string]*asking
	// sockets says that the endpoint has taken a WebSocket.
	sockets bool
}

// Run asks until every question is settled, or the budget stops it. It returns what it has.
func Run(ctx context.Context, plan *Plan, options Options) *result.Result {
	started, r := time.Now(), &run{Options: options, byID: map[string]*asking{}}
	for _, q := range plan.questions {
		a := &asking{question: q, control: r.byID[q.control]}
		r.asked, r.byID[q.id] = append(r.asked, a), a
	}
	// Each round asks every open question once, so that a passing trouble cannot strike all tries of one.
	for askedAny := true; askedAny; {
		askedAny = r.round(ctx)
	}
	stopped := r.stopped()
	if stopped == nil {
		stopped = r.checkStillAnswers(ctx)
	}
	out := r.result(plan, stopped)
	out.Started, out.Seconds = started.UTC(), time.Since(started).Seconds()
	return out
}

func (r *run) stopped() error {
	if err := r.Harness.Budget.Stopped; err != nil {
		return r.Harness.MaskError(err)
	}
	return r.Harness.Down()
}

// round reports whether it asked anything.
func (r *run) round(ctx context.Context) (askedAny bool) {
	for _, a := range r.asked {
		if r.stopped() != nil || !r.isDue(a) {
			continue
		}
		if t := r.try(ctx, a); r.stopped() == nil {
			a.tries, askedAny = append(a.tries, t), true
		}
		if r.Progress != nil {
			r.Progress(len(lists.Without(r.asked, r.isOpen)), len(r.asked))
		}
	}
	return askedAny
}

// checkStillAnswers asks the plainest question again, since an endpoint that has gone down fails every other.
func (r *run) checkStillAnswers(ctx context.Context) error {
	first := r.asked[0]
	if r.state(first) != passed || !slices.ContainsFunc(r.asked, func(a *asking) bool { return r.state(a) == failed }) {
		return nil
	}
	if t := r.try(ctx, first); r.stopped() == nil && t.outcome.kind == untold && t.outcome.isError {
		for _, a := range r.asked {
			a.tries = lists.Only(a.tries, func(t try) bool { return t.outcome.kind == hit })
		}
		return errors.New("the endpoint stopped answering during the run: " + t.outcome.why)
	}
	return nil
}

func (r *run) result(plan *Plan, stopped error) *result.Result {
	out := &result.Result{
		Format: result.Format, Toolcert: version.String(), Scope: result.Live, Client: client.Codex, Model: r.Harness.Model,
		Translator: result.Translator{Name: r.Name, Styles: []wire.Style{}, Sockets: r.sockets},
		Notes:      []string{fmt.Sprintf("It saw only the client's side, in %d requests, so it awards no level.", r.Harness.Budget.Sent)},
		Unselected: lists.Map(plan.left, func(q *question) string { return q.id }),
		Unchecked:  lists.Map(plan.left, (*question).capability),
	}
	for _, a := range r.asked {
		s := r.scenario(a)
		out.Scenarios = append(out.Scenarios, s)
		if s.LeftOut && !a.isOptional {
			out.Unchecked = append(out.Unchecked, s.Capability)
		}
		if s.LeftOut && a.isPlainControl && out.Incomplete == "" && (a.control == nil || r.state(a.control) != failed) {
			out.Incomplete = "even the control " + a.id + " failed: " + s.Reason
		}
	}
	if stopped != nil {
		out.Incomplete = stopped.Error()
	}
	out.Unchecked = lists.Distinct(out.Unchecked)
	out.Tally()
	return out
}

func (r *run) scenario(a *asking) *result.Scenario {
	s := &result.Scenario{
		ID: a.id, Name: a.title, Feature: a.capability().About(), Level: judge.Codex, Reach: result.Everyday,
		Capability: a.capability(), Tags: []string{string(a.capability())}, Again: r.Again(a.id),
	}
	state, shown := r.state(a), a.telling()
	var judgements []judge.Judgement
	if shown != nil {
		s.Plays, s.Steps, judgements = []result.Play{shown.play}, shown.steps, make([]judge.Judgement, 1)
	}
	if state == failed {
		f := shown.outcome.finding
		f.Message += fmt.Sprintf(" (in %d of %d tries)", len(a.misses()), len(a.tries))
		judgements[0].Findings = []judge.Finding{f}
	}
	s.Decide(judgements)
	if state != passed && state != failed {
		s.Verdict, s.Reason, s.LeftOut = result.NotApplicable, r.whyUntold(a), !a.needsSocket || r.sockets
	}
	return s
}
