package clienttest

import (
	"fmt"
	"net/http"

	"github.com/coder/websocket"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/framelog"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// UpgradeRows is what the real Codex makes of each status with which its upgrade is refused.
var UpgradeRows = map[int]client.Upgrade{
	http.StatusUpgradeRequired: client.Declined, http.StatusBadRequest: client.Rejected,
	http.StatusOK: client.SlowlyRefused, http.StatusUnauthorized: client.SlowlyRefused, http.StatusForbidden: client.SlowlyRefused,
	http.StatusNotFound: client.SlowlyRefused, http.StatusMethodNotAllowed: client.SlowlyRefused, http.StatusBadGateway: client.SlowlyRefused,
}

// Step is what a client does once a request over a socket has got its frames.
type Step string

// The steps.
const (
	Ends        Step = "ends the turn"
	Fails       Step = "fails the turn"
	Waits       Step = "waits"
	Resends     Step = "sends the whole request again"
	Posts       Step = "sends a POST"
	GoesOnShort Step = "goes on with only what is new"
	GoesOnWhole Step = "goes on with the whole history"
)

// SocketRow is the frames that a request gets, and what the real Codex does then.
type SocketRow struct {
	Name   string
	Frames []socket.Frame
	// Close is the code with which the socket is closed after them, if it is.
	Close int
	Want  Step
}

// SocketRows is the table of replies over WebSocket.
func SocketRows() []SocketRow {
	row := func(name string, want Step, texts ...string) SocketRow {
		r := SocketRow{Name: name, Want: want}
		for _, text := range texts {
			r.Frames = append(r.Frames, socket.Frame{Text: text})
		}
		return r
	}
	closed := func(code int, r SocketRow) SocketRow {
		r.Close = code
		return r
	}
	failure := func(members, code string, want Step) SocketRow {
		return row("error with "+members+" code "+code, want, `{"type":"error",`+members+`"error":{"code":"`+code+`","message":"no"}}`)
	}
	failed := func(code string, want Step) SocketRow {
		return row("failed with "+code, want, `{"type":"response.failed","response":{"id":"r","error":{"code":"`+code+`","message":"no"}}}`)
	}
	const (
		call   = `{"type":"response.output_item.done","item":{"type":"function_call","name":"list_mcp_resources","call_id":"c","arguments":"{}"}}`
		done   = `{"type":"response.completed","response":{"id":"r"}}`
		doneAs = `{"type":"response.completed","response":{"id":""}}`
	)
	rows := []SocketRow{
		row("completed", Ends, done), row("a trailing [DONE]", Ends, done, wire.Done), closed(socket.Normal, row("a close after the end", Ends, done)),
		row("a call", GoesOnShort, call, done), row("a call under an empty id", GoesOnWhole, call, doneAs),
		row("an event as in a stream", Waits, "data: "+done), row("an error without a type", Waits, `{"error":{"message":"no"}}`),
		failure("", "invalid_value", Waits), failure("", responses.CodeUnknownID, Resends), failure("", "websocket_connection_limit_reached", Resends),
		failure(`"status":400,`, responses.CodeUnknownID, Resends), failure(`"status":400,`, "invalid_value", Fails), failure(`"status_code":400,`, "invalid_value", Fails),
		failure(`"status":404,`, "x", Resends), failure(`"status":409,`, "x", Resends), failure(`"status":500,`, "x", Resends), failure(`"status":429,`, "x", Fails),
		failed(responses.CodeUnknownID, Resends), failed("server_error", Resends), failed("server_is_overloaded", Fails), failed(client.CodeOverflow, Fails),
		{Name: "a binary frame", Frames: []socket.Frame{{Text: done, Binary: true}}, Want: Resends},
		closed(socket.TooLarge, row("closed as too large", Posts)),
	}
	for _, code := range []websocket.StatusCode{websocket.StatusNormalClosure, websocket.StatusPolicyViolation, websocket.StatusInternalError, websocket.StatusServiceRestart} {
		rows = append(rows, closed(int(code), row(fmt.Sprint("closed with ", int(code)), Resends)))
	}
	return rows
}

// Modelled is what the model does with the row.
func (r SocketRow) Modelled() Step {
	log := framelog.Log{Upgrade: &wire.Message{}}
	_, _ = log.Sent(socket.FrameOf(`{"input":[]}`, nil)) // it is readable
	for _, frame := range r.Frames {
		log.Received(frame)
	}
	if r.Close != 0 {
		log.Closed(websocket.CloseError{Code: websocket.StatusCode(r.Close)})
	}
	if log.Waiting() {
		return Waits
	}
	switch outcome := client.Read(log.Hop().Response, true); {
	case outcome.Posts:
		return Posts
	case outcome.Resends:
		return Resends
	case outcome.Failure != "":
		return Fails
	case len(outcome.Reply.Calls) == 0:
		return Ends
	case log.History.ID == "":
		return GoesOnWhole
	}
	return GoesOnShort
}
