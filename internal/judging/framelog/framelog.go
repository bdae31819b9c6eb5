// Package framelog turns the frames of one WebSocket into requests and replies, so that
// the judge reads them as it reads a POST and its stream.
//
// Goals: a reply ends where it ends for Codex, which does not match frames to requests;
// memory is bounded, whatever a peer sends.
//
// Non-goals: sending anything, and being safe for concurrent use.
package framelog

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

const (
	// Of a reply that never ended, this much is kept as evidence.
	maxBrokenBody = 64 << 10
	// So many frames may wait for the next request to read them. One is enough to spoil it.
	maxStrays = 16
)

// Log follows one socket.
type Log struct {
	// Upgrade is the request that opened it.
	Upgrade *wire.Message
	// History is what the next request can go on from.
	History responses.History

	request *socket.Request
	hop     wire.Hop
	frames  strings.Builder
	last    string // of the reply's frames
	ended   bool
	strays  []socket.Frame
	// Of the request before: the id of its response, and whether it was interrupted.
	idBefore          string
	interruptedBefore bool
}

// Sent takes a frame of the client's. It returns the request that the frame is, or nil.
func (l *Log) Sent(frame string) (*socket.Request, error) {
	switch gjson.Get(frame, "type").Str {
	case socket.Create:
		return l.begin(frame)
	case socket.Interrupt:
		if l.request != nil {
			l.hop.Request.Socket.Interrupted = true
		}
	}
	return nil, nil
}

func (l *Log) begin(frame string) (*socket.Request, error) {
	request, err := socket.ReadRequest(frame, l.Upgrade.Header, l.History)
	if err != nil {
		return nil, err
	}
	facts := &wire.OverSocket{Prewarm: request.Prewarm, Omitted: request.Omitted}
	strays, interrupted := l.strays, l.request != nil && l.hop.Request.Socket.Interrupted
	*l = Log{Upgrade: l.Upgrade, request: request, idBefore: l.History.ID, interruptedBefore: interrupted, hop: wire.Hop{
		Request:  &wire.Message{Method: http.MethodPost, Path: l.Upgrade.Path, Header: request.Header, Body: request.Raw, Socket: facts},
		Response: &wire.Message{Status: http.StatusOK, Socket: &wire.OverSocket{}},
	}}
	for _, stray := range strays {
		l.Received(stray)
	}
	l.hop.Response.Socket.Stray = l.ended
	return request, nil
}

// Waiting reports whether a request has been sent whose reply has not ended.
func (l *Log) Waiting() bool { return l.request != nil && !l.ended }

// Received takes a frame of the server's.
func (l *Log) Received(frame socket.Frame) {
	switch {
	case !l.Waiting():
		l.strays = lists.Head(append(l.strays, frame), maxStrays)
	case frame.Binary:
		l.Stop(wire.Break{Detail: "a binary frame came"})
	case l.frames.Len()+len(frame.Text) > wire.MaxBodySize:
		l.Stop(wire.Break{Detail: wire.ErrBodyTooLarge.Error()})
	default:
		l.last = frame.Text
		l.frames.WriteString(wire.Event{Data: frame.Text}.String())
		if client.EndsReply(frame.Text) {
			l.finish()
		}
	}
}

func (l *Log) finish() {
	l.ended, l.hop.Response.Body = true, l.frames.String()
	outcome := client.Read(l.hop.Response, true)
	l.hop.Response.Socket.Stray = len(outcome.Reply.Events) == 1 && l.answersEarlier(outcome)
	if outcome.Failure == "" {
		l.History = responses.HistoryAfter(l.request.Request, outcome.Reply)
	}
}

// answersEarlier reports a frame that repeats the ending before it, or that refuses the interrupt of that.
func (l *Log) answersEarlier(outcome client.Outcome) bool {
	repeats := l.idBefore != "" && gjson.Get(l.last, "response.id").Str == l.idBefore
	return repeats || l.interruptedBefore && !outcome.Resends && gjson.Get(l.last, "type").Str == responses.EventError
}

// Closed ends the reply at hand, if there is one, with the error that ended the socket.
func (l *Log) Closed(err error) {
	if !l.Waiting() {
		return
	}
	code, reason := socket.CloseOf(err)
	l.hop.Response.Socket.Close = code
	switch {
	case socket.IsTooLarge(err):
		l.Stop(wire.Break{Detail: fmt.Sprintf("a frame is over the limit of %d MiB", socket.MaxFrameSize>>20)})
	case code == 0:
		l.Stop(wire.Break{Cause: wire.Dropped})
	default:
		l.Stop(wire.Break{Cause: wire.Closed, Detail: strings.TrimSpace(fmt.Sprint(code, " ", reason))})
	}
}

// Stop ends the reply at hand, if there is one, for that reason.
func (l *Log) Stop(why wire.Break) {
	if !l.Waiting() {
		return
	}
	l.ended, l.hop.Response.Body, l.hop.Response.Broken = true, l.frames.String(), why
	if body := l.hop.Response.Body; len(body) > maxBrokenBody {
		l.hop.Response.Body = body[:strings.LastIndex(body[:maxBrokenBody], "\n\n")+1] + "\n"
	}
}

// Hop is the latest request and its reply, once that has ended.
func (l *Log) Hop() wire.Hop { return l.hop }
