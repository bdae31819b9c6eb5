package play

import (
	"context"
	"sync"
	"time"
)

const (
	// Once a group has failed to gather, later ones wait this long: the requests queued behind them are on the clock.
	briefHold = 100 * time.Millisecond
	// A group's next request follows when one has arrived, or after this long. A burst overflows
	// a short accept queue, such as Python's of 5, and each dropped connection costs a second.
	groupPace = 10 * time.Millisecond
)

// group holds the mock's replies until all of its requests have arrived.
type group struct {
	mu       sync.Mutex
	missing  int
	complete chan struct{}
	release  func()
	arrivals chan struct{}
}

func newGroup(size int) *group {
	complete := make(chan struct{})
	return &group{missing: size, complete: complete, arrivals: make(chan struct{}, size), release: sync.OnceFunc(func() { close(complete) })}
}

func (c *group) arrive() {
	c.arrivals <- struct{}{}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.missing--
	if c.missing == 0 {
		c.release()
	}
}

// gather waits for the rest of a group. A translator may work on only a few
// requests at a time, so the first wait that runs out lets the whole group go.
func (s *Harness) gather(ctx context.Context, c *group) {
	limit := maxHold
	if s.splitsGroups.Load() {
		limit = briefHold
	}
	if !s.hold(ctx, c.complete, limit) && ctx.Err() == nil {
		s.splitsGroups.Store(true)
		c.release()
	}
}
