package fuzz

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolcert/toolcert/internal/judge"
)

// findKiller plays a batch again, one case at a time, after the translator died
// or hung in it. If no case does that alone, it reports those that were in flight.
func (r *run) findKiller(ctx context.Context, victim *rig, entries []*entry) error {
	why := victim.down
	for _, e := range entries {
		again := *e
		if again.outcome = e.rig.alone(ctx, e.script(), e.streamed); !again.played {
			if e.fatal != nil || !e.played || e.broken {
				r.Tally.Cases, r.Failed = r.Tally.Cases+1, r.Failed+1
				break
			}
			again = *e // all there is to go by
		}
		if err := r.review(ctx, &again); err != nil {
			return err
		}
	}
	suspects := suspects(slices.DeleteFunc(entries, func(e *entry) bool { return e.rig != victim }), r.Jobs)
	cause := Cause{Style: victim.style, Title: noAnswer, Finding: fatalFinding(why), Unconfirmed: "no case did that again when it was played alone"}
	if victim.stage == nil {
		cause.Unconfirmed = "it could not be brought back to try them one at a time"
	}
	for _, e := range suspects {
		cause.Number, cause.Suspects = e.number, append(cause.Suspects, e.suspect())
	}
	return cmp.Or(r.report(cause), errFatal)
}

// suspects returns the cases that were in flight at the end: those that were cut off, or else the last to be answered.
func suspects(entries []*entry, jobs int) []*entry {
	if cut := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.broken }); len(cut) > 0 {
		return cut[:min(len(cut), jobs)]
	}
	answered := slices.IndexFunc(entries, func(e *entry) bool { return e.fatal != nil })
	if answered < 0 {
		answered = len(entries)
	}
	return entries[max(answered-jobs, 0):answered]
}

// The judge's rule for a request that gets no answer.
const noAnswer = "no-answer"

func fatalFinding(why error) judge.Finding {
	return judge.Finding{Rule: noAnswer, Harm: judge.Lost, Fault: judge.ByTranslator, Side: judge.ClientSide, Message: why.Error()}
}
