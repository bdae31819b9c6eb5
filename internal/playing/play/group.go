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

func (g *group) arrive() {
	g.arrivals <- struct{}{}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.missing--
	if g.missing == 0 {
		g.release()
	}
}

// gather waits for the rest of a group. A translator may work on only a few
// requests at a time, so the first wait that runs out lets the whole group go.
func (h *Harness) gather(ctx context.Context, g *group) {
	limit := maxHold
	if h.splitsGroups.Load() {
		limit = briefHold
	}
	if !h.hold(ctx, g.complete, limit) && ctx.Err() == nil {
		h.splitsGroups.Store(true)
		g.release()
	}
}
