package fuzz

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

// findFatalCase plays a batch again, one case at a time, after the translator died
// or hung in it. If no case does that alone, it reports those that were in flight.
func (r *run) findFatalCase(ctx context.Context, down *testedTranslator, entries []*entry) error {
	why := down.down
	for _, e := range entries {
		again := *e
		again.outcome = e.tested.alone(ctx, e.script(), e.streamed)
		if !again.played {
			if !e.answered() {
				r.Tally.Cases++
				r.Failed++
				break
			}
			again = *e // all there is to go by
		}
		if err := r.review(ctx, &again); err != nil {
			return err
		}
	}
	candidates := inFlight(slices.DeleteFunc(entries, func(e *entry) bool { return e.tested != down }), r.Jobs)
	cause := Cause{Style: down.style, Title: noAnswer, Finding: fatalFinding(why), Unconfirmed: down.whyNot(ctx)}
	for _, e := range candidates {
		cause.Number = e.number
		cause.Candidates = append(cause.Candidates, e.candidate())
	}
	return cmp.Or(r.report(cause), errFatal)
}

// inFlight returns the first cases that got no whole answer, or else the last to be played.
func inFlight(entries []*entry, jobs int) []*entry {
	if cut := lists.Without(entries, (*entry).answered); len(cut) > 0 {
		return cut[:min(len(cut), jobs)]
	}
	return entries[max(len(entries)-jobs, 0):]
}

func (e *entry) answered() bool { return e.played && e.fatal == nil && !e.broken }

// The judge's rule for a request that gets no answer.
const noAnswer = "no-answer"

func fatalFinding(why error) judge.Finding {
	return judge.Finding{Rule: noAnswer, Harm: judge.Lost, Fault: judge.ByTranslator, Side: judge.ClientSide, Message: why.Error()}
}
