// Package live judges an endpoint from the client's side alone, with its own model behind it.
//
// Goals: the table of capabilities in about 40 requests; a model that will not cooperate is never a fault.
//
// Non-goals: a level, and whatever only the upstream's side shows.
//
// A question is a few cases, and what each answer must hold. One try of it is a hit, a miss, or
// a lapse of the model's, which says nothing. verdict.go says how many misses make a fault.
// A shortcut asks several questions at once, and can only pass them.
package live

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// Options say whom to ask.
type Options struct {
	Harness *play.Harness
	Name    string
	// Again returns the command that repeats a question. Progress may be nil.
	Again    func(id string) string
	Progress func(done, total int)
}

// Report is what a run has seen.
type Report struct {
	*result.Result
	// ControlsFailed says that the model did not get a plain control right, and that no fault explains it.
	ControlsFailed bool
}

// run is one plan under way.
type run struct {
	Options
	asked    []*asking
	attempts []*attempt
	// sockets says that the endpoint has taken a WebSocket.
	sockets bool
}

func newRun(plan *Plan, options Options) *run {
	r := &run{Options: options}
	byID := map[string]*asking{}
	for _, q := range plan.questions {
		byID[q.id] = &asking{question: q, control: byID[q.control]}
		r.asked = append(r.asked, byID[q.id])
	}
	named := func(id string) *asking { return byID[id] }
	for _, a := range r.asked {
		a.skills = lists.Map(a.skillShownBy, named)
	}
	for _, s := range plan.shortcuts {
		together := &attempt{write: s.write, members: lists.Map(s.standsFor, named)}
		r.attempts = append(r.attempts, together)
		for _, a := range together.members {
			a.together = together
		}
	}
	return r
}

// Run asks until every question is settled, or the budget stops it. It returns what it has.
func Run(ctx context.Context, plan *Plan, options Options) Report {
	started := time.Now()
	r := newRun(plan, options)
	// Each round asks every open question once, so that a passing trouble cannot strike all tries of one.
	for askedAny := true; askedAny; {
		askedAny = r.round(ctx)
	}
	stopped := r.stopped()
	if stopped == nil {
		stopped = r.checkStillAnswers(ctx)
	}
	out := r.report(plan, stopped)
	out.Started, out.Seconds = started.UTC(), time.Since(started).Seconds()
	return out
}

func (r *run) stopped() error {
	err := r.Harness.Budget.Stopped
	if err != nil {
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
		askedAny = true
		r.ask(ctx, a)
		if r.Progress != nil {
			r.Progress(len(lists.Without(r.asked, r.isOpen)), len(r.asked))
		}
	}
	return askedAny
}

// ask tries a question once more, unless its shortcut passes it.
func (r *run) ask(ctx context.Context, a *asking) {
	if r.canShorten(a) {
		a.together.try = new(r.try(ctx, a.together.write, "", false))
	}
	if a.hasHit() || r.stopped() != nil {
		return
	}
	t := r.try(ctx, a.write, a.missedPiece(), a.control == nil)
	if r.stopped() == nil {
		a.tries = append(a.tries, t)
	}
}

// checkStillAnswers asks the plainest question again, since an endpoint that has gone down fails every other.
func (r *run) checkStillAnswers(ctx context.Context) error {
	first := r.asked[0]
	if r.state(first) != passed || !slices.ContainsFunc(r.asked, func(a *asking) bool { return r.state(a) == failed }) {
		return nil
	}
	last := r.try(ctx, first.write, "", true)
	isDown := r.stopped() == nil && last.outcome.kind == untold && last.outcome.isError
	if !isDown {
		return nil
	}
	for _, a := range r.asked {
		a.tries = a.of(hit)
	}
	return errors.New("the endpoint stopped answering during the run: " + last.why())
}
