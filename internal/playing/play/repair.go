package play

import (
	"context"
	"slices"
	"sync"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// The mock takes a request that a provider would refuse, so that one fault hides no other. But some translators
// repair a request only once they have read the refusal. So each kind of violation is refused once, to see what follows.

// violationKind is a violation without its place.
type violationKind struct {
	check            provider.Check
	member, expected string
}

// repairs is what is known of the translator's answer to each kind of refusal.
type repairs struct {
	mu       sync.Mutex
	repaired map[violationKind]bool
}

func (r *repairs) lookUp(kind violationKind) (repaired, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	repaired, known = r.repaired[kind]
	return repaired, known
}

func (r *repairs) learn(kind violationKind, repaired bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.repaired == nil {
		r.repaired = map[violationKind]bool{}
	}
	r.repaired[kind] = repaired
}

// violationsIn lists the kinds of violation in a request. The provider would name the first.
func (h *Harness) violationsIn(request *wire.Request) []violationKind {
	return lists.Map(h.Profile.CheckAtMock(request), func(v provider.Violation) violationKind {
		return violationKind{v.Check, v.Member, v.Expected}
	})
}

// noteViolations keeps those of the turn's latest request, and reports whether the mock is to refuse it.
func (t *Sending) noteViolations(request *wire.Request) (refuse bool) {
	kinds := t.harness.violationsIn(request)
	t.record(func(*judge.Turn) { t.violations = kinds })
	if len(kinds) == 0 {
		return false
	}
	repaired, _ := t.harness.repairs.lookUp(kinds[0])
	refuse = repaired || kinds[0] == t.refused
	t.record(func(*judge.Turn) { t.tookViolation = !refuse })
	return refuse
}

// retryIfRepairable sends a request again, alone, with the mock refusing the violation that it took.
// The second try counts only if the translator has repaired that.
func (h *Harness) retryIfRepairable(ctx context.Context, first attempt) attempt {
	canResend := first.send == nil && first.unreachable == nil && first.c.Answer.Fails == ""
	if h.Reject || !canResend || len(first.violations) == 0 || !first.tookViolation {
		return first
	}
	kind := first.violations[0]
	isLeftAlone := func() bool {
		repaired, known := h.repairs.lookUp(kind)
		return known && !repaired
	}
	if isLeftAlone() {
		return first
	}
	defer h.traffic.enterAlone()()
	if isLeftAlone() || h.ready(ctx) != nil {
		return first
	}
	second := (&Sending{harness: h, c: first.c, out: first.out, group: newGroup(1), refused: kind}).attempt(ctx)
	repaired := second.unreachable == nil && len(second.turn.Upstream) > 1 && !slices.Contains(second.violations, kind)
	h.repairs.learn(kind, repaired)
	if !repaired {
		h.expectCooldown()
		return first
	}
	second.turn.Retried = judge.Repairing
	return second
}
