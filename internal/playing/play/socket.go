package play

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// SocketSupport is what a translator does with a client that asks for a WebSocket.
type SocketSupport string

// The kinds of support.
const (
	TakesSockets    SocketSupport = "taken"
	DeclinesSockets SocketSupport = "declined"
	RefusesSlowly   SocketSupport = "slowly refused"
	HangsOnSockets  SocketSupport = "hangs"
)

// Sockets asks the translator, once.
func (h *Harness) Sockets(ctx context.Context) SocketSupport {
	h.socketProbe.Do(func() {
		probe := h.workingProbe.Case
		probe.Transport = TriesSocket
		switch turns := h.Play(ctx, Script{probe}, true).Turns; {
		case h.socketHung.Load():
			h.sockets = HangsOnSockets
		case len(turns) > 0 && turns[0].Client.Response.Socket != nil:
			h.sockets = TakesSockets
		case len(turns) > 0 && slices.ContainsFunc(turns[0].Before, isWastedTry):
			h.sockets = RefusesSlowly
		default:
			h.sockets = DeclinesSockets
		}
	})
	return h.sockets
}

// isWastedTry reports a try before a POST after which Codex tries again.
func isWastedTry(try wire.Exchange) bool {
	upgrade := client.ReadUpgrade(try.Client.Response)
	return upgrade == client.Taken || upgrade == client.SlowlyRefused
}

// socketClient is the WebSocket of one thread, used as Codex uses it.
type socketClient struct {
	conversation *Conversation
	link         *Link // nil while there is none
	// settings are those of the last request. Only a request with the same may leave its history out.
	settings string
	// refusal is the reply to an upgrade that was not taken.
	refusal *wire.Message
	// posts says that the client has given sockets up.
	posts bool
}

// socketFor returns the socket for a request. A thread that starts or is resumed opens one, and sends its prewarm.
func (c *Conversation) socketFor(ctx context.Context, next *Case, out *outgoing) *socketClient {
	if c.socket != nil && next.Follows != ByResuming && next.Follows != "" {
		return c.socket
	}
	c.socket.close()
	c.socket = &socketClient{conversation: c}
	if c.socket.connect(ctx, out) && c.harness.Budget.Take(ctx) == nil {
		c.Prewarm(out.Raw, func() wire.Hop { return c.socket.prewarm(ctx, out) })
	}
	return c.socket
}

func (s *socketClient) close() {
	if s != nil && s.link != nil {
		s.link.Close()
		s.link = nil
	}
}

// connect reports whether there is a socket to send on.
func (s *socketClient) connect(ctx context.Context, out *outgoing) bool {
	if s.link != nil || s.refusal != nil {
		return s.link != nil
	}
	if s.conversation.harness.Budget.Take(ctx) != nil {
		return false
	}
	header := out.header.Clone()
	header.Del(socket.LiteHeader)                   // each frame carries it
	if turn := header.Get(turnHeader); turn != "" { // the socket keeps this label for all of its turns
		header.Set(turnHeader, rawjson.With(turn, "request_kind", `"prewarm"`))
	}
	header.Set("Openai-Beta", "responses_websockets=2026-02-06")
	var reply *wire.Message
	if s.link, reply = s.conversation.Upgrade(ctx, header); s.link == nil {
		s.refusal = reply
	}
	return s.link != nil
}

// prewarm sends the base prompt, unless the request is lite.
func (s *socketClient) prewarm(ctx context.Context, out *outgoing) wire.Hop {
	input := "[]"
	if first := lists.Head(out.Items, 1); len(first) > 0 && first[0].Type == wire.ItemMessage && first[0].Role == "developer" {
		input = rawjson.Array(first[0].Raw)
	}
	s.settings = settingsOf(out)
	return s.ask(ctx, socket.FrameOf(rawjson.With(out.Raw, "input", input, "generate", "false"), out.header), func(socket.Frame) {})
}

func settingsOf(out *outgoing) string {
	return rawjson.With(out.Raw, "input", "", "client_metadata", "")
}

// ask gives the socket up after a failure.
func (s *socketClient) ask(ctx context.Context, frame string, seen func(socket.Frame)) wire.Hop {
	hop := s.link.Ask(ctx, frame, seen)
	if client.Read(hop.Response, true).Failure != "" {
		s.close()
	}
	return hop
}

// send makes a turn's hop. It tries again as Codex does, without the pauses, and then falls back to a POST.
func (s *socketClient) send(ctx context.Context, t *Sending) (wire.Hop, error) {
	for try := 0; try < client.SocketTries && !s.posts && s.connect(ctx, t.out); try++ {
		hop, err := t.harness.Budget.Send(ctx, func() (wire.Hop, error) { return s.askAgain(ctx, t) })
		if errors.Is(err, errNoSocket) {
			break
		}
		if err != nil {
			return hop, err
		}
		hop.Request.Body = t.out.Raw // the link cannot know it if the frame names an unknown response
		if !t.TriesAgain(hop) {
			return hop, nil
		}
		s.posts = client.Read(hop.Response, true).Posts
	}
	s.posts = true
	return t.PostAfter(ctx, s.refusal)
}

var errNoSocket = errors.New("no socket")

// askAgain opens a new socket if a failure has ended the last.
func (s *socketClient) askAgain(ctx context.Context, t *Sending) (wire.Hop, error) {
	if !s.connect(ctx, t.out) {
		return wire.Hop{}, errNoSocket
	}
	return s.ask(ctx, s.frameFor(t), s.watcher(ctx, t)), nil
}

// frameFor leaves out what the socket's last response stands for, if the request only adds to that.
func (s *socketClient) frameFor(t *Sending) string {
	body, known, items := t.out.Raw, s.link.History(), responses.RawItems(t.out.Request)
	settings, last := settingsOf(t.out), s.conversation.last
	compacted := last != nil && last.c.Compacts != ""
	if known.ID != "" && settings == s.settings && !compacted && slices.EqualFunc(known.Items, lists.Head(items, len(known.Items)), sameAsKept) {
		if t.c.UnknownID {
			known.ID = UnknownResponse
		}
		body = rawjson.With(body, responses.PreviousID, rawjson.Quote(known.ID), "input", rawjson.Array(items[len(known.Items):]...))
	}
	s.settings = settings
	return socket.FrameOf(body, t.out.header)
}

// sameAsKept passes over ids, since the client makes up those that are missing.
func sameAsKept(a, b string) bool {
	return rawjson.With(asKept(a), "id", "") == rawjson.With(asKept(b), "id", "")
}

// watcher returns what to do with each frame of a turn's reply.
func (s *socketClient) watcher(ctx context.Context, t *Sending) func(socket.Frame) {
	interrupts := t.c.Interrupts
	return func(frame socket.Frame) {
		if id := gjson.Get(frame.Text, "response.id"); interrupts && id.Exists() && !client.EndsReply(frame.Text) {
			interrupts = false
			s.link.Send(ctx, rawjson.Texts("type", socket.Interrupt, "response_id", id.Str, "mode", "discard_partial_items"))
			t.Delivered()
		}
		if strings.HasSuffix(gjson.Get(frame.Text, "type").Str, ".delta") {
			t.Delivered()
		}
	}
}
