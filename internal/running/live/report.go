package live

import (
	"fmt"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/wire"
)

func (r *run) report(plan *Plan, stopped error) Report {
	out := &result.Result{
		Format: result.Format, Toolcert: version.String(), Scope: result.Live, Client: client.Codex, Model: r.Harness.Model,
		Translator: result.Translator{Name: r.Name, Styles: []wire.Style{}, Sockets: r.sockets},
		Notes:      []string{fmt.Sprintf("It saw only the client's side, in %d requests, so it awards no level.", r.Harness.Budget.Sent)},
		Unselected: lists.Map(plan.left, func(q *question) string { return q.id }),
		Unchecked:  lists.Map(plan.left, (*question).capability),
	}
	for _, a := range r.asked {
		if a.isOnDemand && len(a.tries) == 0 {
			continue
		}
		s := r.scenario(a)
		out.Scenarios = append(out.Scenarios, s)
		if s.LeftOut && !a.isOptional {
			out.Unchecked = append(out.Unchecked, s.Capability)
		}
	}
	control, controlsFailed := lists.First(r.asked, r.isFailedControl)
	switch {
	case stopped != nil:
		out.Incomplete = stopped.Error()
	case controlsFailed:
		out.Incomplete = "even the control " + control.id + " failed: " + r.whyUntold(control)
	}
	out.Unchecked = lists.Distinct(out.Unchecked)
	out.Tally()
	return Report{out, controlsFailed}
}

// isFailedControl reports a plain control that was given up, though no fault was found in it or before it.
func (r *run) isFailedControl(a *asking) bool {
	return a.isPlainControl && r.state(a) == unknown && (a.control == nil || r.state(a.control) != failed)
}

func (r *run) scenario(a *asking) *result.Scenario {
	s := &result.Scenario{
		ID: a.id, Name: a.title, Feature: a.capability().About(), Level: judge.Codex, Reach: result.Everyday,
		Capability: a.capability(), Tags: []string{string(a.capability())}, Again: r.Again(a.id),
	}
	state, telling := r.state(a), a.telling()
	var judgement judge.Judgement
	if telling != nil {
		played, o := telling.shown()
		s.Plays, s.Steps = []result.Play{played}, telling.steps
		if state == failed {
			o.finding.Message += a.tokenEvidence()
			judgement.Findings = []judge.Finding{o.finding}
		}
	}
	s.Decide([]judge.Judgement{judgement})
	for i := range s.Findings {
		s.Findings[i].Tries = result.Tries{Missed: len(a.misses()), Asked: len(a.tries)}
	}
	if state != passed && state != failed {
		s.Verdict, s.Reason, s.LeftOut = result.NotApplicable, r.whyUntold(a), !a.needsSocket || r.sockets
	}
	return s
}

// tokenEvidence ends a finding's message where the count of tokens bears it out, since a weak model's word alone would convince nobody.
func (a *asking) tokenEvidence() string {
	tokens, known := growth(a.misses())
	if !known || tokens >= droppedBelow {
		return ""
	}
	return "; the input tokens did not grow when that was made longer, so it does not reach the model"
}

// telling is the try to show, or nil.
func (a *asking) telling() *try {
	if a.together.hasHit() {
		return a.together.try
	}
	for _, tries := range [][]try{a.of(hit), a.misses(), a.tries} {
		if len(tries) > 0 {
			return &tries[0]
		}
	}
	return nil
}

func (r *run) whyUntold(a *asking) string {
	switch {
	case a.needsSocket && !r.sockets:
		return "the endpoint takes no WebSocket"
	case len(a.tries) == 0 && (a.control == nil || r.stopped() != nil):
		return "it was not asked"
	case a.control != nil && !a.control.hasHit():
		return "its control " + a.control.id + " did not pass"
	case len(a.misses()) > 0:
		return "it may be the model's doing that " + a.misses()[0].why()
	case len(a.tries) == 0:
		return "it was not asked"
	}
	return a.tries[len(a.tries)-1].why()
}
