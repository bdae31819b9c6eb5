package framelog

import (
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/socket"
)

// Watcher follows the socket of two others, as a tap or a log shows it.
type Watcher struct {
	Log
	// Begun is told of each request. What it returns gets the hop, once the reply has ended.
	Begun func(request *wire.Message) (ended func(wire.Hop))

	ended func(wire.Hop)
}

// FromClient takes a frame of the client's. The error says why a request cannot be read.
func (w *Watcher) FromClient(frame string) error {
	if gjson.Get(frame, "type").Str == socket.Create {
		w.Leave(wire.NotKept)
	}
	request, err := w.Sent(frame)
	if request != nil {
		w.ended = w.Begun(w.Hop().Request)
		w.report()
	}
	return err
}

// FromServer takes a frame of the server's.
func (w *Watcher) FromServer(frame socket.Frame) {
	w.Received(frame)
	w.report()
}

// ServerClosed takes the error with which the server ended the socket.
func (w *Watcher) ServerClosed(err error) {
	w.Closed(err)
	w.report()
}

// Leave ends the reply at hand for a cause that is not the server's. If the server
// meant its last frame as the end, the client has been waiting in vain.
func (w *Watcher) Leave(cause wire.Cause) {
	if client.LooksFinal(w.last) {
		cause = wire.TimedOut
	}
	w.Stop(wire.Break{Cause: cause})
	w.report()
}

func (w *Watcher) report() {
	if ended := w.ended; ended != nil && !w.Waiting() {
		w.ended = nil
		ended(w.Hop())
	}
}

// Refusal is the hop of an upgrade that was not taken, in the form of a turn. Its ok is false if it was declined as it should be.
func Refusal(upgrade, reply *wire.Message) (hop wire.Hop, ok bool) {
	request := &wire.Message{Method: http.MethodPost, Path: upgrade.Path, Header: upgrade.Header, Body: `{"input":[]}`, Socket: &wire.OverSocket{Upgrade: true}}
	return wire.Hop{Request: request, Response: reply}, client.ReadUpgrade(reply) != client.Declined
}
