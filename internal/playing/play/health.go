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
var ErrInterrupted = errors.New("interrupted")

// health is whether the translator can still be asked.
type health struct {
	mu       sync.Mutex
	down     error
	timeouts int
	// cooling says that the last turn made the upstream fail, and the translator has not worked since.
	cooling bool
}

// Down returns why the translator can no longer be asked, or nil.
func (s *Harness) Down() error {
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	if s.health.down == nil {
		return nil
	}
	return s.maskError(s.health.down)
}

// markDown keeps the first reason.
func (s *Harness) markDown(why error) {
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	s.health.down = cmp.Or(s.health.down, why)
}

// CheckHealth marks the translator as down if it no longer passes on the request that it
// passed on at the start. Failures since then may say nothing about its translating.
func (s *Harness) CheckHealth(ctx context.Context) {
	if s.Down() != nil || s.health.cooling {
		return
	}
	turn, err := s.awaitRecovery(ctx)
	if err == nil && len(turn.Upstream) == 0 {
		err = fmt.Errorf("the translator stopped passing requests on during the run (%s)", s.failure(&turn, s.workingProbe.streamed))
	}
	s.markDown(err)
}

// ready waits out a cooldown, and returns why no request can be made.
func (s *Harness) ready(ctx context.Context) error {
	h := &s.health
	h.mu.Lock()
	defer h.mu.Unlock()
	for deadline := time.Now().Add(maxCooldown); h.cooling && h.down == nil && ctx.Err() == nil; {
		turn, err := s.probe(ctx, s.workingProbe)
		switch {
		case err != nil:
			h.down = s.gone(err)
		case len(turn.Upstream) > 0:
			h.cooling = false
		case time.Now().After(deadline) || turn.Client.Response.Status < http.StatusBadRequest:
			h.down = fmt.Errorf("the translator did not recover from an upstream error; switch its cooldown off (%s)", s.failure(&turn, s.workingProbe.streamed))
		default:
			sleep(ctx, pollInterval)
		}
	}
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return h.down
}

// review takes note of how a turn went. An error means that the turn says nothing about its request.
func (s *Harness) review(ctx context.Context, c *Case, turn *judge.Turn, unreachable error) error {
	h := &s.health
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return ErrInterrupted
	case unreachable != nil:
		if h.down == nil {
			h.down = s.gone(unreachable)
		}
		return h.down
	case turn.Client.Response.TimedOut():
		h.timeouts++
		if h.timeouts >= maxTimeouts && h.down == nil {
			h.down = fmt.Errorf("the translator let %d requests run into the timeout of %s", maxTimeouts, s.Timeout)
		}
	case c.Answer.Fails != "":
		after, err := s.probe(ctx, s.workingProbe)
		if err != nil {
			h.down = s.gone(err)
			return fmt.Errorf("after the upstream failed, %w", h.down)
		}
		h.cooling = len(after.Upstream) == 0
	}
	return turnedAway(turn)
}

// gone says why nothing listens any more.
func (s *Harness) gone(unreachable error) error {
	if s.running.Exited == nil {
		return fmt.Errorf("the translator has gone: %w", unreachable)
	}
	// The port closes a moment before the exit status is in.
	for deadline := time.Now().Add(time.Second); s.running.Exited() == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	exit := s.running.Exited()
	if exit == nil {
		return fmt.Errorf("the translator runs, but no longer listens: %w", unreachable)
	}
	return fmt.Errorf("the translator died (%w)%s", exit, process.LastWords(maskProse(s.Secrets, s.running.Output())))
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// failure says how a probe went, with the keys in its own headers masked too.
func (s *Harness) failure(turn *judge.Turn, streamed bool) string {
	masker := s.Secrets.Clone()
	learnHeaders(masker, *turn)
	return display.Clip(masker.Mask(client.Read(turn.Client.Response, streamed).Failure), maxFailure)
}
