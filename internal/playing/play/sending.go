package play

import (
	"context"
	"sync"
	"time"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

const (
	// The mock waits this long for the rest of a group, or for the client to get a
	// paused stream: far more than a busy proxy needs, so only one that buffers runs it out.
	maxHold = 3 * time.Second
	// A translator that loops on the upstream leaves this many attempts as evidence.
	maxAttempts = 16
)

// sending is one turn in flight.
type sending struct {
	harness *Harness
	c       *Case
	out     *outgoing
	group   *group

	mu       sync.Mutex
	turn     judge.Turn
	aliases  map[string]string // by handle
	finished bool
}

// play sends the request and returns the turn. The error is errUnreachable.
func (t *sending) play(ctx context.Context) (judge.Turn, error) {
	h := t.harness
	t.turn, t.aliases = judge.Turn{Live: true, Key: h.clientKey(), Handles: t.c.handles(), Expect: t.c.Expect, Step: t.c.Step}, map[string]string{}
	model, declared := newModel(t.c.Answer, t.turn.Handles), client.NewRegistry(t.out.Request)
	t.watch(t.out.Raw)
	firstDelta := make(chan struct{})
	arrive := sync.OnceFunc(t.group.arrive)
	defer arrive() // a request that is refused must not hold up the rest
	defer h.claim(t.out.token, func(request *wire.Request) mockupstream.Reply {
		offered := h.Profile.Offered(request)
		aliases := judge.Identify(declared, offered)
		reply := model.respond(declared, aliases, request, offered)
		reply.Observe = func(ctx context.Context, hop wire.Hop) {
			t.watch(hop.Response.Body)
			t.observe(hop, aliases)
			arrive()
			h.gather(ctx, t.group)
		}
		if t.c.Answer.Pauses {
			reply.Pause = func(ctx context.Context) {
				heldBack := !h.hold(ctx, firstDelta, maxHold)
				t.record(func(turn *judge.Turn) { turn.HeldBack = heldBack })
			}
		}
		return reply
	})()
	hop, err := h.send(ctx, t.out, t.c.Zstd, sync.OnceFunc(func() { close(firstDelta) }))
	t.mu.Lock()
	t.finished = true
	t.mu.Unlock()
	if err != nil {
		return judge.Turn{}, err
	}
	t.turn.Client = hop
	return t.turn, nil
}

func (t *sending) watch(body string) {
	if t.c.Watch {
		t.harness.watcher.watch(t.out.token, body)
	}
}

// record changes the turn, unless the client is done with it.
func (t *sending) record(change func(*judge.Turn)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.finished {
		change(&t.turn)
	}
}

func (t *sending) observe(hop wire.Hop, aliases *judge.Aliases) {
	t.record(func(turn *judge.Turn) {
		turn.Upstream = append(turn.Upstream[:min(len(turn.Upstream), maxAttempts-1)], hop)
		for _, handle := range turn.Handles {
			if offered := aliases.Of(handle.Tool); offered != nil {
				t.aliases[handle.Name] = offered.ID.Name
			}
		}
	})
}

// hold waits for done, and reports whether it came in time.
func (h *Harness) hold(ctx context.Context, done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, min(limit, h.Timeout/2))
	defer cancel()
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return false
	}
}
