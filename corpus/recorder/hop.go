package recorder

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// capture is a body that keeps a copy of what is read from it.
type capture struct {
	reading sync.Mutex // the transport may still read while the rest is drained
	source  io.Reader
	length  int64 // negative if unknown
	atEnd   func()

	mu    sync.Mutex
	kept  []byte
	count int64
	whole bool
}

func (c *capture) Read(p []byte) (int, error) {
	c.reading.Lock()
	n, err := c.source.Read(p)
	c.mu.Lock()
	c.count += int64(n)
	if c.count <= wire.MaxBodySize {
		c.kept = append(c.kept, p[:n]...)
	}
	ended := !c.whole && (errors.Is(err, io.EOF) || c.count == c.length)
	c.whole = c.whole || ended
	c.mu.Unlock()
	c.reading.Unlock()
	if ended && c.atEnd != nil {
		c.atEnd()
	}
	return n, err
}

// Close leaves a request's body to the server, so that its rest can be read.
func (c *capture) Close() error { return nil }

// fill puts the decoded body in a copy of m. unfinished is why it may have stopped early.
func (c *capture) fill(m wire.Message, unfinished wire.Cause) *wire.Message {
	c.mu.Lock()
	kept, count, whole := c.kept, c.count, c.whole
	c.mu.Unlock()
	var err error
	m.Body, err = wire.ReadBody(bytes.NewReader(kept), m.Header.Get("Content-Encoding"), count)
	if count > wire.MaxBodySize || whole && err != nil {
		m.Broken.Cause = wire.NotKept
	} else if !whole {
		m.Broken.Cause = unfinished
	}
	return &m
}

// hop is a request on its way through a tap.
type hop struct {
	incoming *http.Request
	request  *wire.Message // without its body
	sent     capture
	received capture
	// ended is closed when no more of the reply will come, and then atEnd runs.
	ended chan struct{}
	atEnd func()
	once  sync.Once

	mu     sync.Mutex
	reply  *wire.Message // without its body
	reason wire.Cause    // why the reply stopped, if it is not whole
}

func newHop(r *http.Request, target *url.URL) *hop {
	return &hop{incoming: r, request: requestHead(r, target), sent: capture{source: r.Body, length: r.ContentLength}, ended: make(chan struct{})}
}

// requestHead is a request without its body.
func requestHead(r *http.Request, target *url.URL) *wire.Message {
	address := *r.URL
	address.RawQuery += "&" + target.RawQuery
	return cassette.Request(r.Method, address.String(), r.Header.Clone(), "")
}

func (h *hop) done() <-chan struct{} { return h.ended }

func (h *hop) watchReply(reply *http.Response) error {
	h.mu.Lock()
	h.reply = &wire.Message{Status: reply.StatusCode, Header: reply.Header.Clone()}
	h.mu.Unlock()
	h.received.source, h.received.length = reply.Body, reply.ContentLength
	if reply.ContentLength >= 0 {
		h.received.atEnd = h.end // the last byte is the end; a chunked reply ends after the handler
	}
	if reply.ContentLength == 0 { // the head is the end
		_, _ = io.Copy(io.Discard, &h.received)
	}
	reply.Body = struct {
		io.Reader
		io.Closer
	}{&h.received, reply.Body}
	return nil
}

func (h *hop) end() {
	h.once.Do(func() {
		// A peer may answer, or be down, without reading the request.
		_, _ = io.Copy(io.Discard, io.LimitReader(&h.sent, wire.MaxBodySize))
		h.mu.Lock()
		switch {
		case h.incoming.Context().Err() != nil:
			h.reason = wire.HungUp
		case h.reply == nil:
			h.reason = wire.Unreachable
		default:
			h.reason = wire.Dropped
		}
		h.mu.Unlock()
		close(h.ended)
		h.atEnd()
	})
}

func (h *hop) sentRequest() *wire.Message { return h.sent.fill(*h.request, wire.HungUp) }

// messages is the hop as far as it has come.
func (h *hop) messages() wire.Hop {
	h.mu.Lock()
	reply, reason := h.reply, cmp.Or(h.reason, wire.NotKept)
	h.mu.Unlock()
	request := h.sentRequest()
	if reply == nil {
		return wire.Hop{Request: request, Response: &wire.Message{Broken: wire.Break{Cause: reason}}}
	}
	reply = h.received.fill(*reply, reason)
	// Clients hang up as soon as they have the last event.
	if !reply.Broken.IsZero() && apis.Of(request).ReadReply(reply).Ending != wire.Cut {
		reply.Broken = wire.Break{}
	}
	return wire.Hop{Request: request, Response: reply}
}
