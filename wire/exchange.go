package wire

import (
	"net/http"
	"slices"
)

// Message is one HTTP request or reply. Body is decoded, whatever
// Content-Encoding says; a streamed body is the whole event stream.
type Message struct {
	Method string      `json:"method,omitempty"`
	Path   string      `json:"path,omitempty"`
	Status int         `json:"status,omitzero"`
	Header http.Header `json:"header,omitempty"`
	Body   string      `json:"body"`
	// Broken says why the message stopped early or never came.
	Broken Break `json:"broken,omitzero"`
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
	return slices.DeleteFunc(messages, func(m *Message) bool { return m == nil })
}
