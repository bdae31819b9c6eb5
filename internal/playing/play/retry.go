package play

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolcert/toolcert/internal/judging/judge"
)

const (
	// A supervisor brings a proxy back well within this time.
	maxRestart = 5 * time.Second
	// restartPoll is short beside any restart.
	restartPoll = 50 * time.Millisecond
	// A translator hangs if this many probes time out while nothing reaches the mock.
	maxSilentProbes = 2
	// Each probe that times out lets at least one queued request through, and few are ever in flight.
	maxQueuedProbes = 64
)

// traffic lets a request be the only one in flight.
type traffic struct {
	mu sync.RWMutex
	// queues says that the translator is known to queue requests, so that they go one at a time.
	queues atomic.Bool
}

// enter waits for a request's turn. Call what it returns when the reply is in.
func (t *traffic) enter() (leave func()) {
	t.mu.RLock()
	if !t.queues.Load() {
		return t.mu.RUnlock
	}
	t.mu.RUnlock()
	return t.enterAlone()
}

func (t *traffic) enterAlone() (leave func()) {
	t.mu.Lock()
	return t.mu.Unlock
}

// attempt is what came of sending a request once.
type attempt struct {
	*Sending
	turn        judge.Turn
	unreachable error
}

func (t *Sending) attempt(ctx context.Context) attempt {
	turn, err := t.play(ctx)
	return attempt{t, turn, err}
}

// retryIfDisturbed sends a request again, alone, if its first try may have suffered from
// other requests or from a restart. It returns the try that counts.
func (h *Harness) retryIfDisturbed(ctx context.Context, first attempt) attempt {
	why := h.reasonToRetry(ctx, first)
	if why == "" {
		return first
	}
	defer h.traffic.enterAlone()()
	h.CheckHealth(ctx)
	if h.Down() != nil {
		return first
	}
	second := (&Sending{harness: h, c: first.c, out: first.out, group: newGroup(1)}).attempt(ctx)
	switch {
	case second.unreachable != nil:
	case why != judge.Queued:
		second.turn.Retried = why
	case !second.turn.Client.Response.TimedOut():
		second.turn.Retried = why
		h.traffic.queues.Store(true)
	}
	return second
}

func (h *Harness) reasonToRetry(ctx context.Context, a attempt) judge.Retry {
	switch {
	case h.SingleTry || ctx.Err() != nil || a.send != nil: // a socket's state cannot be had again
		return ""
	case a.unreachable != nil:
		return judge.Restarted
	case a.c.Answer.Fails != "": // it was alone, and may break off by right
		return ""
	case a.turn.Client.Response.TimedOut():
		return judge.Queued
	case h.metCooldown(ctx, &a.turn):
		return judge.Cooling
	case a.turn.Client.Response.Broken.IsZero():
		return ""
	}
	// A translator that broke a reply off and still works is at fault.
	if turn, err := h.probe(ctx, h.workingProbe); err != nil || turn.Client.Response.Status == 0 {
		return judge.Restarted
	}
	return ""
}

// metCooldown reports whether a turn was turned away by a translator that now turns away what it took at the start.
// Any odd reply of the provider can cause that, in another scenario.
func (h *Harness) metCooldown(ctx context.Context, turn *judge.Turn) bool {
	if len(turn.Upstream) > 0 || turn.Client.Response.Status < http.StatusInternalServerError {
		return false
	}
	after, err := h.probe(ctx, h.workingProbe)
	return err == nil && len(after.Upstream) == 0
}

// awaitRecovery probes until the translator has restarted, or has worked off the requests
// that were given up on. It returns the last probe, which got a reply, or why none did.
func (h *Harness) awaitRecovery(ctx context.Context) (judge.Turn, error) {
	deadline := time.Now().Add(min(maxRestart, h.Timeout))
	for silent, queued := 0, 0; silent < maxSilentProbes && queued < maxQueuedProbes; {
		strays := h.strays.Load()
		turn, err := h.probe(ctx, h.workingProbe)
		exited := h.running().Exited != nil && h.running().Exited() != nil
		late := time.Now().After(deadline)
		switch timedOut := err == nil && turn.Client.Response.TimedOut(); {
		case ctx.Err() != nil:
			return turn, ErrInterrupted
		case timedOut && h.strays.Load() == strays:
			silent++
		case timedOut:
			queued++
		case err != nil && (exited || late):
			return turn, h.gone(err)
		case err == nil && (len(turn.Upstream) > 0 || late):
			return turn, nil
		default:
			sleep(ctx, restartPoll)
		}
	}
	return judge.Turn{}, fmt.Errorf("the translator hangs: it no longer answers any request within %s", h.Timeout)
}
