package play

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/framelog"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

const (
	// After a frame that is meant as the end and that Codex ignores, the true end gets this long to follow.
	ignoredFrameGrace = time.Second
	// Once a socket has hung, later ones get this long, or each would only delay the same verdict.
	briefSocketTimeout = 2 * time.Second
)

// UnknownResponse is the id of a response that nobody has made.
const UnknownResponse = "resp_0000000000000000000000000000unknown"

// Link is an open WebSocket to the translator.
type Link struct {
	harness *Harness
	peer    socket.Peer

	mu  sync.Mutex // a real client's interrupt comes while a reply is being read
	log framelog.Log
}

// Upgrade asks the translator for a WebSocket, with these headers beside the key and the user's.
// The link is nil unless it was taken.
func (c *Conversation) Upgrade(ctx context.Context, header http.Header) (*Link, *wire.Message) {
	h := c.harness
	h.pace(ctx)
	ctx, cancel := context.WithTimeout(ctx, h.socketTimeout())
	defer cancel()
	hop := wire.Hop{Request: &wire.Message{Method: http.MethodGet, Socket: &wire.OverSocket{Upgrade: true}}}
	var peer socket.Peer
	request, err := h.newRequest(ctx, http.MethodGet, responses.API.Endpoint(), "", socket.WithoutHandshake(header))
	if err == nil {
		hop.Request.Path, hop.Request.Header = request.URL.Path, request.Header
		peer, hop.Response, err = socket.Dial(h.client, request)
	}
	switch {
	case err != nil:
		hop.Response = &wire.Message{Broken: h.describeOnSocket(err)}
	case peer == nil && hop.Response.Status == http.StatusSwitchingProtocols:
		hop.Response.Broken.Detail = "its headers are not those of a WebSocket"
	}
	c.before = append(c.before, wire.Exchange{Client: hop})
	if peer == nil {
		return nil, hop.Response
	}
	return &Link{harness: h, peer: peer, log: framelog.Log{Upgrade: hop.Request}}, hop.Response
}

// Prewarm has send make a prewarm with that body. The mock answers in text whatever it causes upstream.
func (c *Conversation) Prewarm(body string, send func() wire.Hop) {
	c.harness.pace(context.Background())
	attempts := make(chan wire.Hop, maxAttempts)
	observe := func(_ context.Context, hop wire.Hop) {
		select {
		case attempts <- hop:
		default:
		}
	}
	release := c.harness.claim(slices.Collect(marker.Text.All(body)), func(*wire.Request) mockupstream.Reply {
		return mockupstream.Reply{Text: "Ready.", Observe: observe}
	})
	exchange := wire.Exchange{Client: send()}
	release()
	for range len(attempts) {
		exchange.Upstream = append(exchange.Upstream, <-attempts)
	}
	c.before = append(c.before, exchange)
}

func (h *Harness) socketTimeout() time.Duration {
	if h.socketHung.Load() {
		return min(h.Timeout, briefSocketTimeout)
	}
	return h.Timeout
}

func (h *Harness) describeOnSocket(err error) wire.Break {
	why := describe(err, h.socketTimeout())
	if why.Cause == wire.TimedOut {
		h.socketHung.Store(true)
	}
	return why
}

// Close leaves without a word, as Codex does.
func (l *Link) Close() { l.peer.Close(0, "") }

// History is what the next frame can go on from.
func (l *Link) History() responses.History {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.log.History
}

// Send sends a frame that is known to be readable. A socket that has ended shows in the next read,
// which may still find the translator's reason.
func (l *Link) Send(ctx context.Context, frame string) {
	l.note(func() { _, _ = l.log.Sent(frame) })
	_ = l.peer.Send(ctx, socket.Frame{Text: frame})
}

// note changes the log, and reports whether a reply is still due.
func (l *Link) note(change func()) (waiting bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	return l.log.Waiting()
}

// Ask sends a request, and reads to the end of its reply. It shows each frame to seen.
func (l *Link) Ask(ctx context.Context, frame string, seen func(socket.Frame)) wire.Hop {
	ctx, cancel := context.WithTimeout(ctx, l.harness.socketTimeout())
	defer cancel()
	l.Send(ctx, frame)
	for waiting, ignored := true, false; waiting; {
		received, err := l.receive(ctx, ignored)
		waiting = l.note(func() {
			switch {
			case err == nil:
				l.log.Received(received)
			case ctx.Err() != nil:
				l.log.Stop(l.harness.describeOnSocket(ctx.Err()))
			case errors.Is(err, context.DeadlineExceeded):
				l.log.Stop(describe(err, ignoredFrameGrace))
			default:
				l.log.Closed(err)
			}
		})
		if err == nil {
			seen(received)
			ignored = client.LooksFinal(received.Text)
		}
	}
	return l.log.Hop()
}

func (l *Link) receive(ctx context.Context, briefly bool) (socket.Frame, error) {
	if briefly {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, ignoredFrameGrace)
		defer cancel()
	}
	frame, err := l.peer.Receive(ctx)
	if err != nil {
		return frame, cmp.Or(ctx.Err(), err)
	}
	return frame, nil
}
