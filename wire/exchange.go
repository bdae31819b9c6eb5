package wire

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// Message is one HTTP request or reply. Body is decoded, whatever
// Content-Encoding says; a streamed body is the whole event stream.
type Message struct {
	Method string `json:"method,omitempty"`
	Path   string `json:"path,omitempty"`
	// Query is known only while a request is served. It is never stored, since it may hold a key.
	Query  url.Values  `json:"-"`
	Status int         `json:"status,omitzero"`
	Header http.Header `json:"header,omitempty"`
	Body   string      `json:"body"`
	// Broken says why the message stopped early or never came.
	Broken Break `json:"broken,omitzero"`
	// Socket is set if the message went over a WebSocket. A request is then given as the
	// POST that its frame stands for, and a reply as the event stream that its frames make.
	Socket *OverSocket `json:"socket,omitzero"`
}

// OverSocket is what a message's frames have beyond its body.
type OverSocket struct {
	// Upgrade marks the request for the socket itself.
	Upgrade bool `json:"upgrade,omitzero"`
	// Prewarm marks a request that asks for no answer.
	Prewarm bool `json:"prewarm,omitzero"`
	// Omitted is how many items of a request its frame left out, by naming an earlier response.
	Omitted int `json:"omitted,omitzero"`
	// Interrupted says that the client asked to stop the reply to this request.
	Interrupted bool `json:"interrupted,omitzero"`
	// Close is the code with which the socket was closed during a reply.
	Close int `json:"close,omitzero"`
	// Stray says that a reply ended on a frame that belongs to the request before.
	Stray bool `json:"stray,omitzero"`
}

// IsPreparation reports an upgrade or a prewarm, neither of which needs the model.
func (m *Message) IsPreparation() bool {
	return m != nil && m.Socket != nil && (m.Socket.Upgrade || m.Socket.Prewarm)
}

// Hop is a request and its reply. Either is nil where a log lacks it.
type Hop struct {
	Request  *Message `json:"request,omitempty"`
	Response *Message `json:"response,omitempty"`
}

// Exchange is the four messages of one turn:
//
//	client ──client request──▶ translator ──upstream request──▶ provider
//	client ◀──client reply──── translator ◀──upstream reply──── provider
//
// Upstream has one hop for each attempt, in order.
type Exchange struct {
	Client   Hop   `json:"client"`
	Upstream []Hop `json:"upstream,omitempty"`
	// Before is what led up to it over WebSocket: upgrades, a prewarm, and tries after which the client asked again.
	Before []Exchange `json:"before,omitempty"`
}

// LastAttempt returns the last upstream hop, which is empty if there is none.
func (e Exchange) LastAttempt() Hop {
	if len(e.Upstream) == 0 {
		return Hop{}
	}
	return e.Upstream[len(e.Upstream)-1]
}

// Messages lists the messages that are there, the client's first.
func (e Exchange) Messages() []*Message {
	messages := []*Message{e.Client.Request, e.Client.Response}
	for _, hop := range e.Upstream {
		messages = append(messages, hop.Request, hop.Response)
	}
	for _, earlier := range e.Before {
		messages = append(messages, earlier.Messages()...)
	}
	return slices.DeleteFunc(messages, func(m *Message) bool { return m == nil })
}

// MapMessages returns a copy in which each message that is there has gone through change, in the order of sending.
func (e Exchange) MapMessages(change func(Message) *Message) Exchange {
	changed := func(m *Message) *Message {
		if m == nil {
			return nil
		}
		return change(*m)
	}
	e.Before = lists.Map(e.Before, func(earlier Exchange) Exchange { return earlier.MapMessages(change) })
	e.Client.Request = changed(e.Client.Request)
	e.Upstream = lists.Map(e.Upstream, func(hop Hop) Hop { return Hop{changed(hop.Request), changed(hop.Response)} })
	e.Client.Response = changed(e.Client.Response)
	return e
}
