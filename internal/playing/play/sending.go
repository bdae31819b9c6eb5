package play

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

const (
	// The mock waits this long for the rest of a group, or for the client to get a
	// paused stream: far more than a busy proxy needs, so only one that buffers runs it out.
	maxHold = 3 * time.Second
	// A translator that loops on the upstream leaves this many attempts as evidence.
	maxAttempts = 16
)

// Sender makes the client's hop of a turn. Its error says that nobody listens.
type Sender func(context.Context, *Sending) (wire.Hop, error)

// Sending is one turn in flight.
type Sending struct {
	harness *Harness
	c       *Case
	out     *outgoing
	group   *group
	// conversation is set for a turn that a real client sends, or that may go over a socket. send is set for the second.
	conversation *Conversation
	send         Sender
	// Delivered tells a paused upstream that the client has a piece of its reply.
	Delivered func()
	// refused is a kind of violation that the mock refuses in this turn.
	refused violationKind

	mu       sync.Mutex
	turn     judge.Turn
	aliases  map[string]string // by handle
	finished bool
	// violations are those of the latest upstream request, and tookViolation says that the mock answered it all the same.
	violations    []violationKind
	tookViolation bool
}

// play sends the request and returns the turn. The error is errUnreachable.
func (t *Sending) play(ctx context.Context) (judge.Turn, error) {
	h := t.harness
	t.turn, t.aliases = judge.Turn{Live: true, Key: h.clientKey(), Handles: t.c.handles(), Expect: t.c.Expect, Step: t.c.Step}, map[string]string{}
	model, declared := newModel(t.c.Answer, t.turn.Handles), client.NewRegistry(t.out.Request)
	t.watch(t.out.Raw)
	firstDelta := make(chan struct{})
	arrive := sync.OnceFunc(t.group.arrive)
	defer arrive() // a request that is refused must not hold up the rest
	t.Delivered = sync.OnceFunc(func() { close(firstDelta) })
	tokens := []string{t.out.token}
	if t.conversation != nil {
		// A real sub-agent has no token, and a translator may lose it with the history that a frame left out.
		tokens = slices.AppendSeq(tokens, marker.Text.All(t.out.Raw))
	}
	defer h.claim(tokens, func(request *wire.Request) mockupstream.Reply {
		offered := h.Profile.Offered(request)
		aliases := judge.Identify(declared, offered)
		reply := model.respond(declared, aliases, request, offered)
		reply.Strict = t.noteViolations(request)
		reply.Observe = func(ctx context.Context, hop wire.Hop) {
			t.watch(hop.Response.Body)
			t.observe(hop, aliases)
			arrive()
			h.gather(ctx, t.group)
		}
		if t.c.Answer.Pauses || t.c.Interrupts && t.send != nil {
			reply.Pause = func(ctx context.Context) {
				heldBack := !h.hold(ctx, firstDelta, maxHold)
				t.record(func(turn *judge.Turn) { turn.HeldBack = heldBack })
			}
		}
		return reply
	})()
	h.pace(ctx)
	printedBefore := h.watcher.written.Load()
	hop, err := t.ask(ctx)
	t.mu.Lock()
	t.finished = true
	t.mu.Unlock()
	if err != nil {
		return judge.Turn{}, err
	}
	t.turn.Client = hop
	if t.c.Answer.Fails == "" && (hop.Response.Status >= http.StatusInternalServerError || !hop.Response.Broken.IsZero()) {
		t.turn.Output = h.printedSince(ctx, printedBefore)
	}
	return t.turn, nil
}

func (t *Sending) ask(ctx context.Context) (wire.Hop, error) {
	if t.send != nil {
		return t.send(ctx, t)
	}
	return t.PostAfter(ctx, nil)
}

// PostAfter sends the request by HTTP, unless an upgrade has been refused in a way that ends the turn.
func (t *Sending) PostAfter(ctx context.Context, refusal *wire.Message) (wire.Hop, error) {
	if refusal == nil || !client.ReadUpgrade(refusal).EndsTurn() {
		return t.harness.send(ctx, t.c, t.out, t.Delivered)
	}
	unsent := &wire.Message{Method: http.MethodPost, Path: "/v1" + responses.API.Endpoint(), Header: t.out.header, Body: t.out.Raw}
	return wire.Hop{Request: unsent, Response: refusal}, nil
}

// TriesAgain reports whether the turn goes on after this try over a socket, and if so sets the try aside.
// A failure that the scenario has the upstream make is judged at once, since it would only come again.
func (t *Sending) TriesAgain(hop wire.Hop) (again bool) {
	t.record(func(turn *judge.Turn) {
		again = client.Read(hop.Response, true).Resends && (t.c.Answer.Fails == "" || len(turn.Upstream) == 0)
		if again {
			t.conversation.before = append(t.conversation.before, wire.Exchange{Client: hop, Upstream: turn.Upstream})
			turn.Upstream = nil
		}
	})
	return again
}

func (t *Sending) watch(body string) {
	if t.c.Watch {
		t.harness.watcher.watch(t.out.token, body)
	}
}

// record changes the turn, unless the client is done with it.
func (t *Sending) record(change func(*judge.Turn)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.finished {
		change(&t.turn)
	}
}

func (t *Sending) observe(hop wire.Hop, aliases *judge.Aliases) {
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
