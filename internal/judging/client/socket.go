package client

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// SocketTries is how often Codex tries a request over WebSocket before it sends a POST.
const SocketTries = 6

// Upgrade is what Codex makes of the reply to its upgrade.
type Upgrade string

// The outcomes of an upgrade.
const (
	Taken         Upgrade = "taken"
	Declined      Upgrade = "declined"          // it sends a POST at once
	SlowlyRefused Upgrade = "slowly refused"    // it sends a POST after seven tries, which take about 7 s
	Unanswered    Upgrade = "never answered"    // the same, after about 110 s
	Rejected      Upgrade = "rejected for good" // the turn fails
)

// ReadUpgrade reads the reply to an upgrade.
func ReadUpgrade(reply *wire.Message) Upgrade {
	switch {
	case reply.TimedOut():
		return Unanswered
	case reply.Status == http.StatusSwitchingProtocols && reply.Broken.IsZero():
		return Taken
	case reply.Status == http.StatusUpgradeRequired:
		return Declined
	case reply.Status == http.StatusBadRequest:
		return Rejected
	}
	return SlowlyRefused
}

// EndsReply reports whether Codex stops reading at this frame.
func EndsReply(frame string) bool {
	kind := gjson.Get(frame, "type").Str
	if kind != responses.EventError && responses.Endings[kind] == "" || wire.Validate(frame) != nil {
		return false
	}
	return errorStatus(frame) != 0 || isReadable(frame) && responses.Endings[gjson.Get(asFailure(frame), "type").Str] != ""
}

// LooksFinal reports whether a frame is meant to end a reply, whether or not Codex takes it so.
func LooksFinal(frame string) bool {
	if event, isEvent := wire.ParseFrame(frame); isEvent {
		frame = event.Data
	}
	kind := gjson.Get(frame, "type").Str
	return kind == responses.EventError || responses.Endings[kind] != "" || kind == "" && gjson.Get(frame, "error").IsObject()
}

// LastFrame is the last frame of a reply that came over a socket.
func LastFrame(reply *wire.Message) string {
	body := strings.TrimSuffix(reply.Body, "\n\n")
	event, _ := wire.ParseFrame(body[strings.LastIndex(body, "\n\n")+1:])
	return event.Data
}

// asksAgain reports an error code on which Codex sends the whole request over a new socket, whatever the status.
func asksAgain(code string) bool {
	return code == responses.CodeUnknownID || code == "websocket_connection_limit_reached"
}

// errorStatus is the HTTP status that an error frame stands for. It is 0 for any other frame, and for one that Codex ignores.
func errorStatus(frame string) int {
	if gjson.Get(frame, "type").Str != responses.EventError {
		return 0
	}
	status := cmp.Or(int(gjson.Get(frame, "status").Num), int(gjson.Get(frame, "status_code").Num))
	switch {
	case status >= http.StatusMultipleChoices:
		return status
	case asksAgain(gjson.Get(frame, "error.code").Str):
		return http.StatusBadRequest
	}
	return 0
}

// readFrames reads a reply that came over a socket.
func readFrames(reply *wire.Message) Outcome {
	o, last := readBody(reply, true), LastFrame(reply)
	if status := errorStatus(last); status != 0 {
		o.Status, o.Kind = status, KindOfHTTPError(&wire.Message{Status: status, Body: last})
		o.Failure = fmt.Sprintf("an error frame with the status %d: %s", status, wire.ErrorMessage(last))
	}
	if asksAgain(o.Reply.Code) {
		o.Kind = Passing
	}
	// Codex itself would go on reading a reply that toolcert gives up on.
	givenUp := reply.TimedOut() || reply.Broken.Detail == wire.ErrBodyTooLarge.Error()
	o.Resends = o.Failure != "" && o.Kind == Passing && !givenUp
	o.Posts = reply.Socket.Close == socket.TooLarge
	return o
}

// EndsTurn reports whether no POST follows while a user would still wait.
func (u Upgrade) EndsTurn() bool { return u == Rejected || u == Unanswered }
