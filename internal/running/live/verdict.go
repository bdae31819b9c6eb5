package live

import (
	"math"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// asking is a question and its tries so far.
type asking struct {
	*question
	control  *asking
	skills   []*asking
	together *attempt // nil if it has no shortcut
	tries    []try
}

type state int

const (
	open state = iota
	passed
	failed
	unknown
)

const (
	maxTries = 6
	// An optional question matters only if it fails, so it is given up after this many tries that point to no one fault.
	maxStrayTries = 2
	// A refusal or a malformed reply is not the model's doing, so one repeat shows that it is no accident.
	sureMisses = 2
	// Any other miss counts after at least this many, and as many as bring the chance that all were the model's below maxChance.
	minMisses, maxChance = 3, 1e-4
	// The padding has several hundred tokens. Less growth than the first means that it was dropped, and more than the second that it arrived.
	droppedBelow, arrivedAbove = 50, 150
	// A model is reliable after this many right answers for each one that was not.
	hitsForEachLapse = 10
)

func (a *asking) of(kinds ...kind) []try {
	return lists.Only(a.tries, func(t try) bool { return slices.Contains(kinds, t.outcome.kind) })
}

func (a *asking) hasHit() bool { return a.together.hasHit() || a.has(hit) }

func (a *asking) has(wanted kind) bool {
	return slices.ContainsFunc(a.tries, func(t try) bool { return t.outcome.kind == wanted })
}

// misses are those at the place that was missed most often, and never passed.
func (a *asking) misses() []try {
	type place struct{ rule, piece string }
	byPlace := lists.Group(lists.Without(a.of(miss, sureMiss), a.isSlip), func(t try) place { return place{t.outcome.finding.Rule, t.outcome.piece} })
	return slices.MaxFunc(append(byPlace, nil), func(x, y []try) int { return len(x) - len(y) })
}

// missedPiece is the one to pad in the next try, or is empty.
func (a *asking) missedPiece() string {
	misses := a.misses()
	if len(misses) == 0 {
		return ""
	}
	return misses[0].outcome.piece
}

// conduct counts how the model has answered so far.
func (r *run) conduct() (hits, slips, lapses int) {
	for _, a := range r.asked {
		lapses += len(lists.Only(a.of(lapse), a.isSlip))
		slips += len(lists.Only(a.of(miss), a.isSlip))
		for _, t := range a.tries {
			hits += t.hits
		}
	}
	for _, s := range r.attempts {
		if s.try != nil {
			hits += s.try.hits
		}
		if s.isSlip() {
			slips++
		}
	}
	return hits, slips, lapses
}

// growth is how many more input tokens were counted once the missed piece was padded.
func growth(misses []try) (tokens int64, known bool) {
	piece := misses[0].outcome.piece
	plain, hasPlain := lists.First(misses, func(t try) bool { return t.padded == "" && t.tokens > 0 })
	padded, hasPadded := lists.First(misses, func(t try) bool { return t.padded == piece && t.tokens > 0 })
	return padded.tokens - plain.tokens, piece != "" && hasPlain && hasPadded
}

// isShownAble reports whether the model has passed the question's control, and shown the skill that it takes.
func (a *asking) isShownAble() bool {
	hasSkill := len(a.skills) == 0 || slices.ContainsFunc(a.skills, (*asking).hasHit)
	return hasSkill && (a.control == nil || a.control.hasHit())
}

// isInDemand reports whether a miss elsewhere waits for this question to show a skill.
func (r *run) isInDemand(skill *asking) bool {
	return slices.ContainsFunc(r.asked, func(a *asking) bool { return slices.Contains(a.skills, skill) && a.has(miss) && !a.hasHit() })
}

// isFault weighs a question's misses against what the model has shown of itself.
func (r *run) isFault(a *asking) bool {
	misses := a.misses()
	if len(misses) >= sureMisses && misses[0].outcome.kind == sureMiss {
		return true
	}
	if len(misses) < minMisses || !a.isShownAble() {
		return false
	}
	hits, slips, lapses := r.conduct()
	tokens, known := growth(misses)
	switch {
	case misses[0].outcome.inOutput:
		return known && tokens > arrivedAbove
	case known && tokens < droppedBelow:
		return true
	case known && tokens > arrivedAbove && hits < hitsForEachLapse*(slips+lapses+1):
		return false
	}
	// The slips are doubled, since one run sees few, and may have seen too few.
	slipRate := float64(2*slips+lapses+1) / float64(hits+slips+lapses+2)
	return math.Pow(slipRate, float64(len(misses))) <= maxChance
}

func (r *run) state(a *asking) state {
	switch {
	case a.hasHit():
		return passed
	case r.isFault(a):
		return failed
	case a.needsSocket && !r.sockets && len(a.control.tries) > 0, a.isOnDemand && !r.isInDemand(a):
		return unknown
	}
	control := passed
	if a.control != nil {
		control = r.state(a.control)
	}
	// With an unwilling model, a refusal can still be seen.
	maySeeRefusal := r.asked[0].hasHit() && len(a.tries) == len(a.of(sureMiss))
	switch {
	case control == open:
		return open
	case control == failed, control == unknown && !maySeeRefusal, a.isGivenUp():
		return unknown
	}
	return open
}

func (a *asking) isGivenUp() bool {
	misses := a.misses()
	isNeverWritten := len(misses) >= minMisses && misses[0].outcome.inOutput
	isNotWorthMore := a.isOptional && len(a.tries)-len(misses) >= maxStrayTries
	return isNeverWritten || isNotWorthMore || len(a.tries) >= maxTries || len(a.of(untold)) >= a.untoldTries()
}

// untoldTries is after how many answers that say nothing a question is given up. An error may pass.
func (a *asking) untoldTries() int {
	if slices.ContainsFunc(a.tries, func(t try) bool { return t.outcome.isError }) {
		return sureMisses
	}
	return 1
}

func (r *run) isOpen(a *asking) bool { return r.state(a) == open }

func (r *run) isDue(a *asking) bool { return r.isOpen(a) && (a.control == nil || !r.isOpen(a.control)) }

// isSlip reports a miss or a lapse that another try has shown to be the model's, by getting past it.
func (a *asking) isSlip(t try) bool {
	return slices.ContainsFunc(a.tries, func(other try) bool { return other.hits > t.hits })
}
