package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/process"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/budget"
)

const (
	// The longest known cooldown after a 5xx is a minute.
	maxCooldown  = 70 * time.Second
	pollInterval = 250 * time.Millisecond
	// After this many, each further wait would only delay the same verdict.
	maxTimeouts = 8
	// Enough of an error to tell its cause.
	maxFailure = 400
)

// ErrInterrupted is the error of whatever a cancelled context stopped.
var ErrInterrupted = budget.ErrInterrupted

// health is whether the translator can still be asked.
type health struct {
	mu       sync.Mutex
	down     error
	timeouts int
	// cooling says that the last turn made the upstream fail, and the translator has not worked since.
	cooling bool
}

// Down returns why the translator can no longer be asked, or nil.
func (h *Harness) Down() error {
	h.health.mu.Lock()
	defer h.health.mu.Unlock()
	if h.health.down == nil {
		return nil
	}
	return h.maskError(h.health.down)
}

// markDown keeps the first reason.
func (h *Harness) markDown(why error) {
	h.health.mu.Lock()
	defer h.health.mu.Unlock()
	h.health.down = cmp.Or(h.health.down, why)
}

// CheckHealth marks the translator as down if it no longer passes on the request that it
// passed on at the start. Failures since then may say nothing about its translating.
func (h *Harness) CheckHealth(ctx context.Context) {
	h.health.mu.Lock()
	isKnown := h.health.down != nil || h.health.cooling
	h.health.mu.Unlock()
	if isKnown {
		return
	}
	turn, err := h.awaitRecovery(ctx)
	if err == nil && len(turn.Upstream) == 0 {
		err = fmt.Errorf("the translator stopped passing requests on during the run (%s)", h.failure(&turn, h.workingProbe.streamed))
	}
	h.markDown(err)
}

// expectCooldown has the next request wait until the translator passes a probe on.
func (h *Harness) expectCooldown() {
	h.health.mu.Lock()
	defer h.health.mu.Unlock()
	h.health.cooling = true
}

// ready waits out a cooldown, and returns why no request can be made.
func (h *Harness) ready(ctx context.Context) error {
	state := &h.health
	state.mu.Lock()
	defer state.mu.Unlock()
	for deadline := time.Now().Add(maxCooldown); state.cooling && state.down == nil && ctx.Err() == nil; {
		turn, err := h.probe(ctx, h.workingProbe)
		switch {
		case err != nil:
			state.down = h.gone(err)
		case len(turn.Upstream) > 0:
			state.cooling = false
		case turn.Client.Response.TimedOut():
			state.down = fmt.Errorf("the translator hangs since the upstream failed; see whether it frees its connections after an error (%s)", h.failure(&turn, h.workingProbe.streamed))
		case time.Now().After(deadline) || turn.Client.Response.Status < http.StatusBadRequest:
			state.down = fmt.Errorf("the translator did not recover from an upstream error; switch its cooldown off (%s)", h.failure(&turn, h.workingProbe.streamed))
		default:
			sleep(ctx, pollInterval)
		}
	}
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return state.down
}

// review takes note of how a turn went. An error means that the turn says nothing about its request.
func (h *Harness) review(ctx context.Context, a *attempt) error {
	state, turn, unreachable := &h.health, &a.turn, a.unreachable
	state.mu.Lock()
	defer state.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return ErrInterrupted
	case unreachable != nil:
		if state.down == nil {
			state.down = h.gone(unreachable)
		}
		return state.down
	case turn.Client.Response.TimedOut() && a.send == nil:
		state.timeouts++
		if state.timeouts >= maxTimeouts && state.down == nil {
			state.down = fmt.Errorf("the translator let %d requests run into the timeout of %s", maxTimeouts, h.Timeout)
		}
	case a.c.Answer.Fails != "":
		after, err := h.probe(ctx, h.workingProbe)
		if err != nil {
			state.down = h.gone(err)
			return fmt.Errorf("after the upstream failed, %w", state.down)
		}
		state.cooling = len(after.Upstream) == 0
	case a.send != nil && !h.SingleTry && state.down == nil && h.metCooldown(ctx, turn): // its request cannot be sent again
		state.cooling = true
		return errors.New("the translator turned every request away just then")
	}
	return turnedAway(turn)
}

// gone says why nothing listens any more.
func (h *Harness) gone(unreachable error) error {
	if h.running().Exited == nil {
		return fmt.Errorf("the translator has gone: %w", unreachable)
	}
	// The port closes a moment before the exit status is in.
	for deadline := time.Now().Add(time.Second); h.running().Exited() == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	exit := h.running().Exited()
	if exit == nil {
		return fmt.Errorf("the translator runs, but no longer listens: %w", unreachable)
	}
	return fmt.Errorf("the translator died (%w)%s", exit, process.OutputTail(maskProse(h.Secrets, h.running().Output())))
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// failure says how a probe went, with the keys in its own headers masked too.
func (h *Harness) failure(turn *judge.Turn, streamed bool) string {
	masker := h.Secrets.Clone()
	learnHeaders(masker, *turn)
	return display.Clip(masker.Mask(client.Read(turn.Client.Response, streamed).Failure), maxFailure)
}
