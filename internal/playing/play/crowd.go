package play

import (
	"context"
	"sync"
	"time"
)

const (
	// Once a crowd has failed to gather, later ones wait this long: the requests queued behind them are on the clock.
	briefHold = 100 * time.Millisecond
	// A crowd's next request follows when one has arrived, or after this long. A burst overflows
	// a short accept queue, such as Python's of 5, and each dropped connection costs a second.
	crowdPace = 10 * time.Millisecond
)

// crowd holds the mock's replies until all of its requests have arrived.
type crowd struct {
	mu       sync.Mutex
	missing  int
	complete chan struct{}
	release  func()
	arrivals chan struct{}
}

func newCrowd(size int) *crowd {
	complete := make(chan struct{})
	return &crowd{missing: size, complete: complete, arrivals: make(chan struct{}, size), release: sync.OnceFunc(func() { close(complete) })}
}

func (c *crowd) arrive() {
	c.arrivals <- struct{}{}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.missing--; c.missing == 0 {
		c.release()
	}
}

// gather waits for the rest of a crowd. A translator may work on only a few
// requests at a time, so the first wait that runs out lets the whole crowd go.
func (s *Stage) gather(ctx context.Context, c *crowd) {
	limit := maxHold
	if s.narrow.Load() {
		limit = briefHold
	}
	if !s.hold(ctx, c.complete, limit) && ctx.Err() == nil {
		s.narrow.Store(true)
		c.release()
	}
}
