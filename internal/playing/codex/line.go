package codex

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// line is one of Codex's sockets, and its link to the translator.
type line struct {
	tap   *tap
	codex socket.Peer
	link  *play.Link
	// endedWell says that the last reply on it was whole, so that a new socket is no second try.
	endedWell bool
	// interrupted is closed once Codex has asked to stop a reply.
	interrupted chan struct{}
}

// serveSocket takes Codex's upgrade if the translator does.
func (t *tap) serveSocket(w http.ResponseWriter, r *http.Request) {
	header, links := ownHeaders(r.Header), make(chan *play.Link)
	var reply *wire.Message
	if !hand(r.Context(), t.work, func(ctx context.Context) {
		var link *play.Link
		if link, reply = t.conversation.Upgrade(ctx, header); link == nil {
			t.refusal = reply
		}
		links <- link
	}) {
		return
	}
	link := <-links
	if link == nil {
		t.refuse(w, reply)
		return
	}
	defer link.Close()
	if peer := socket.Accept(w, r); peer != nil {
		defer peer.Close(0, "")
		t.follow(r.Context(), &line{tap: t, codex: peer, link: link, interrupted: make(chan struct{})}, header)
	}
}

// refuse declines in place of a refusal that would end the turn, since Codex shows its request only in the POST that follows.
func (t *tap) refuse(w http.ResponseWriter, reply *wire.Message) {
	if client.ReadUpgrade(reply).EndsTurn() {
		reply = &wire.Message{Status: http.StatusUpgradeRequired}
	}
	t.write(w, reply)
}

// follow reads Codex's frames until it leaves.
func (t *tap) follow(ctx context.Context, l *line, header http.Header) {
	interrupt := sync.OnceFunc(func() { close(l.interrupted) })
	for {
		frame, err := l.codex.Receive(ctx)
		if err != nil {
			return
		}
		if gjson.Get(frame.Text, "type").Str != socket.Create {
			l.link.Send(ctx, frame.Text)
			interrupt()
			continue
		}
		switch request, err := socket.ReadRequest(frame.Text, header, l.link.History()); {
		case err != nil:
			return
		case request.Prewarm:
			hand(ctx, t.work, func(ctx context.Context) {
				t.conversation.Prewarm(frame.Text, func() wire.Hop { return l.prewarm(ctx, frame.Text) })
			})
		default:
			hand(ctx, t.requests, &asked{Request: request.Request, header: request.Header, line: l, frame: frame.Text})
		}
	}
}

// prewarm ends the socket if no answer comes, as Codex would after 15 s.
func (l *line) prewarm(ctx context.Context, frame string) wire.Hop {
	hop := l.relay(ctx, frame, func(socket.Frame) {})
	if hop.Response.TimedOut() {
		l.codex.Close(0, "")
	}
	return hop
}

// relay sends a request to the translator, and passes each frame of the reply on to Codex, and any close.
func (l *line) relay(ctx context.Context, frame string, seen func(socket.Frame)) wire.Hop {
	hop := l.link.Ask(ctx, frame, func(received socket.Frame) {
		l.forward(ctx, received)
		seen(received)
	})
	l.endedWell = hop.Response.Broken.IsZero() && responses.ReadReply(hop.Response.Body).Ending == wire.Completed
	if !hop.Response.Broken.IsZero() && !hop.Response.TimedOut() {
		l.codex.Close(hop.Response.Socket.Close, "")
	}
	return hop
}

// forward ignores errors: Codex leaves a socket at the first frame that it takes for a failure.
func (l *line) forward(ctx context.Context, frame socket.Frame) {
	l.tap.holdWait(frame.Text)
	_ = l.codex.Send(ctx, frame)
}

// sender relays a turn's frames, and those with which Codex asks again, or the POST that it falls back to.
func (s *session) sender(cs *play.Case) play.Sender {
	return func(ctx context.Context, t *play.Sending) (wire.Hop, error) {
		for s.pending.line != nil {
			ask := s.pending
			frame := ask.frame
			if cs.UnknownID && gjson.Get(frame, responses.PreviousID).Exists() {
				frame = rawjson.With(frame, responses.PreviousID, rawjson.Quote(play.UnknownResponse))
			}
			hop := ask.line.relay(ctx, frame, s.watcher(ctx, cs, t))
			hop.Request.Body = ask.Raw // the link cannot know it if the frame names an unknown response
			if !t.TriesAgain(hop) {
				return hop, nil
			}
			if err := s.await(ctx); err != nil {
				s.pending = nil
				return hop, nil //nolint:nilerr // that Codex did not ask again is this turn's outcome
			}
		}
		return t.PostAfter(ctx, s.tap.refusal)
	}
}

// watcher returns what to do with each frame of a turn's reply. To interrupt, the user types at its first piece of text.
func (s *session) watcher(ctx context.Context, cs *play.Case, t *play.Sending) func(socket.Frame) {
	interrupts, ask := cs.Interrupts, s.pending
	return func(frame socket.Frame) {
		if !strings.HasSuffix(gjson.Get(frame.Text, "type").Str, ".delta") {
			return
		}
		if interrupts {
			interrupts = false
			s.steer(ctx, ask)
		}
		t.Delivered()
	}
}

// Codex sends its interrupt within milliseconds, if it sends one.
const maxSteering = time.Second

func (s *session) steer(ctx context.Context, ask *asked) {
	turn := ask.Field("client_metadata").Get("turn_id").Raw
	s.app.send("turn/steer", "threadId", s.thread, "expectedTurnId", turn, "input", userInput("Stop. "+marker.Text.New()))
	select {
	case <-ask.line.interrupted:
	case <-time.After(maxSteering):
	case <-ctx.Done():
	}
}
