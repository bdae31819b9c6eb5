// Package socket is the Responses API over WebSocket: a request is one response.create
// frame, and each event of its reply is one frame.
//
// Goals: any handler of POST /responses can be served this way; what is remembered
// of a conversation is bounded, and ends with its socket.
//
// Non-goals: what a client does after an error, and several replies at once on one socket.
package socket

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"github.com/toolcert/toolcert/wire"
)

// MaxFrameSize is the largest frame. A larger one closes the socket with TooLarge.
const MaxFrameSize = wire.MaxBodySize

// The close codes of RFC 6455 that have a meaning here.
const (
	Normal      = int(websocket.StatusNormalClosure)
	Unsupported = int(websocket.StatusUnsupportedData)
	TooLarge    = int(websocket.StatusMessageTooBig)
	Failed      = int(websocket.StatusInternalError)
)

// Frame is one message. The API has only text.
type Frame struct {
	Text   string
	Binary bool
}

// Peer is the other end of a socket.
type Peer interface {
	Receive(context.Context) (Frame, error)
	Send(context.Context, Frame) error
	// Close ends the socket with that code, or with 0 without a word.
	Close(code int, reason string)
}

type conn struct{ *websocket.Conn }

func newConn(c *websocket.Conn) Peer {
	c.SetReadLimit(MaxFrameSize)
	return conn{c}
}

func (c conn) Receive(ctx context.Context) (Frame, error) {
	kind, data, err := c.Read(ctx)
	return Frame{string(data), kind == websocket.MessageBinary}, err
}

func (c conn) Send(ctx context.Context, frame Frame) error {
	kind := websocket.MessageText
	if frame.Binary {
		kind = websocket.MessageBinary
	}
	return c.Write(ctx, kind, []byte(frame.Text))
}

// Close ignores errors: a peer that has gone needs no word.
func (c conn) Close(code int, reason string) {
	if code != 0 {
		_ = c.Conn.Close(websocket.StatusCode(code), reason)
	}
	_ = c.CloseNow()
}

// CloseOf returns the code and reason with which a peer closed, given the error of Receive. The code is 0 if it gave none.
func CloseOf(err error) (code int, reason string) {
	closed, _ := errors.AsType[websocket.CloseError](err)
	return int(closed.Code), closed.Reason
}

// IsTooLarge reports whether Receive failed on a frame past MaxFrameSize.
func IsTooLarge(err error) bool { return errors.Is(err, websocket.ErrMessageTooBig) }

// IsUpgrade reports whether a request asks for a WebSocket.
func IsUpgrade(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// Accept takes an upgrade. If it cannot, it sends the error reply itself and returns nil.
func Accept(w http.ResponseWriter, r *http.Request) Peer {
	accepted, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil
	}
	return newConn(accepted)
}

// Dial sends an upgrade with the URL, host and headers of a request. The peer is nil unless
// it was taken. The reply is nil if none came, and the error then says why.
func Dial(client *http.Client, request *http.Request) (Peer, *wire.Message, error) {
	options := &websocket.DialOptions{HTTPClient: client, HTTPHeader: WithoutHandshake(request.Header), Host: request.Host}
	dialled, response, err := websocket.Dial(request.Context(), request.URL.String(), options) //nolint:bodyclose // the library does
	if response == nil {
		return nil, nil, err
	}
	reply := &wire.Message{Status: response.StatusCode, Header: response.Header}
	if err == nil {
		return newConn(dialled), reply, nil
	}
	if response.Body != nil {
		reply.Body, _ = wire.ReadBody(response.Body, "", -1) // the library has read its start into memory
	}
	return nil, reply, nil
}

// WithoutHandshake returns a copy of an upgrade's headers without those that only make it one.
func WithoutHandshake(header http.Header) http.Header {
	kept := http.Header{}
	for name, values := range header {
		if name != "Connection" && name != "Upgrade" && !strings.HasPrefix(name, "Sec-Websocket-") {
			kept[name] = values
		}
	}
	return kept
}

// Pipe passes frames on until their sender ends. It then tells ended why, and closes the other side
// in the same way. Each frame goes through pass, which may change it, or keep it back by returning false.
func Pipe(ctx context.Context, from, to Peer, pass func(*Frame) bool, ended func(error)) {
	for {
		frame, err := from.Receive(ctx)
		if err != nil {
			ended(err)
			to.Close(CloseOf(err))
			return
		}
		if pass(&frame) {
			_ = to.Send(ctx, frame) // if that side has gone, its own pipe ends both
		}
	}
}
