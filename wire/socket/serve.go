package socket

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Serve takes an upgrade, and answers on the socket until it ends.
func Serve(w http.ResponseWriter, r *http.Request, handler http.Handler) {
	if peer := Accept(w, r); peer != nil {
		Answer(peer, r, handler)
	}
}

type omittedKey struct{}

// Omitted is how many items of a handler's request were put in from its socket's history.
func Omitted(r *http.Request) int {
	count, _ := r.Context().Value(omittedKey{}).(int)
	return count
}

// session is all that a socket remembers: its latest response, with the history behind that.
type session struct {
	peer    Peer
	upgrade *http.Request
	handler http.Handler
	history responses.History
}

// Answer has a handler of POST /responses answer each request on a socket, with the whole
// history put in. A reply with the header "Connection: close" is the socket's last.
func Answer(peer Peer, upgrade *http.Request, handler http.Handler) {
	defer peer.Close(0, "")
	ctx, cancel := context.WithCancel(upgrade.Context())
	defer cancel()
	s := &session{peer: peer, upgrade: upgrade, handler: handler}
	requests := make(chan Frame, 1)
	// Reading goes on during a reply, to answer pings, and so that a client that leaves cancels its request.
	go func() {
		defer cancel()
		defer close(requests)
		s.receive(ctx, requests)
	}()
	for frame := range requests {
		if code, reason := s.answer(ctx, frame); code != 0 {
			peer.Close(code, reason)
			return
		}
	}
}

// receive drops interrupts: to finish the reply is a right answer to one.
func (s *session) receive(ctx context.Context, requests chan<- Frame) {
	for {
		frame, err := s.peer.Receive(ctx)
		if err != nil {
			return
		}
		if gjson.Get(frame.Text, "type").Str == Interrupt {
			continue
		}
		select {
		case requests <- frame:
		case <-ctx.Done():
			return
		}
	}
}

// answer returns a close code if the socket must end.
func (s *session) answer(ctx context.Context, frame Frame) (code int, reason string) {
	if frame.Binary {
		return Unsupported, "frames must be text"
	}
	request, refusal := s.read(frame.Text)
	// As the specification asks, a request that fails leaves nothing to go on from.
	s.history = responses.History{}
	reply := &replyWriter{ctx: ctx, peer: s.peer, header: http.Header{}, status: http.StatusOK}
	switch {
	case request == nil:
		wire.WriteJSON(reply, http.StatusBadRequest, refusal.Body())
	case request.Prewarm:
		responses.NewWriter(strings.ToLower(rand.Text()), request.Request, time.Now().Unix(), reply.send).Complete(&wire.Usage{})
	default:
		post := responses.Post(context.WithValue(ctx, omittedKey{}, request.Omitted), s.upgrade, request.Raw)
		post.Header = request.Header
		post.Header.Del("Accept-Encoding") // the reply becomes frames of text
		s.handler.ServeHTTP(reply, post)
	}
	sent := reply.finish()
	switch {
	case reply.status != http.StatusOK:
	case sent.Ending == wire.Cut:
		return Failed, "the reply broke off"
	case reply.header.Get("Connection") == "close":
		return Normal, ""
	case sent.Ending == wire.Completed:
		s.history = responses.HistoryAfter(request.Request, sent)
	}
	return 0, ""
}

func (s *session) read(frame string) (*Request, wire.Error) {
	invalid := func(message string) (*Request, wire.Error) {
		return nil, wire.Error{Message: message, Type: wire.InvalidRequest}
	}
	request, err := ReadRequest(frame, s.upgrade.Header, s.history)
	switch {
	case err != nil:
		return invalid("Cannot read the frame: " + err.Error() + ".")
	case gjson.Get(frame, "type").Str != Create:
		return invalid("The type of a frame must be " + Create + ".")
	case request.Previous != "" && request.Previous != s.history.ID:
		return nil, responses.UnknownID(request.Previous)
	case len(request.Raw) > wire.MaxBodySize:
		return invalid("Cannot take the request with its history: " + wire.ErrBodyTooLarge.Error() + ".")
	}
	return request, wire.Error{}
}

// replyWriter sends each event of a stream as a frame, and an HTTP error as an error frame.
type replyWriter struct {
	ctx    context.Context
	peer   Peer
	header http.Header
	status int

	pending []byte       // what has been written and not sent
	kept    []wire.Event // those that the history is made of
}

func (w *replyWriter) Header() http.Header    { return w.header }
func (w *replyWriter) WriteHeader(status int) { w.status = status }
func (w *replyWriter) Flush()                 {}

func (w *replyWriter) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	if w.status != http.StatusOK || !bytes.HasSuffix(p, []byte("\n")) {
		return len(p), nil
	}
	unread := ""
	for text, err := range wire.ReadFrames(bytes.NewReader(w.pending)) {
		if err != nil {
			unread = text
		} else if event, ok := wire.ParseFrame(text); ok {
			w.send(event)
		}
	}
	w.pending = append(w.pending[:0], unread...)
	return len(p), nil
}

// send ignores errors: a client that has gone cancels the request.
func (w *replyWriter) send(event wire.Event) {
	if event.Data == wire.Done {
		return
	}
	if kind := gjson.Get(event.Data, "type").Str; kind == responses.EventItemDone || responses.Endings[kind] != "" {
		w.kept = append(w.kept, event)
	}
	_ = w.peer.Send(w.ctx, Frame{Text: event.Data})
}

// finish returns the reply that was sent.
func (w *replyWriter) finish() *wire.Reply {
	if w.status != http.StatusOK {
		w.send(wire.Event{Data: ErrorFrame(w.status, string(w.pending))})
	}
	return responses.ReadStream(w.kept)
}
