// Package client models how the Codex client reads a reply and finds the tool
// to run. It sends nothing. The calibration test holds it to the real client.
package client

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Outcome is what the client makes of a reply.
type Outcome struct {
	Status int
	// Reply is the reading of a 2xx body, and empty otherwise. The client runs its
	// calls as they arrive, so also when the turn fails afterwards.
	Reply *wire.Reply
	// Failure is why the turn fails, or is empty if it completes.
	Failure string
	// Kind is what the client takes that failure for.
	Kind ErrorKind
	// BadFinish says that the failure is a final event that the client cannot parse.
	BadFinish bool
	// Resends says that the client goes on to send the whole request over a new socket.
	Resends bool
	// Posts says that Codex gives sockets up at once.
	Posts bool
}

// Read reads the reply to a request that asked for a stream, or did not.
func Read(response *wire.Message, streamed bool) Outcome {
	if response.Socket != nil {
		return readFrames(response)
	}
	return readBody(response, streamed)
}

func readBody(response *wire.Message, streamed bool) Outcome {
	o := Outcome{Status: response.Status, Reply: &wire.Reply{Ending: wire.Cut}}
	if o.Status/100 != 2 {
		o.Failure, o.Kind = cmp.Or(response.Broken.String(), "no reply"), KindOfHTTPError(response)
		if o.Status != 0 {
			o.Failure = fmt.Sprintf("HTTP %d: %s", o.Status, cmp.Or(wire.ErrorMessage(response.Body), response.Body, http.StatusText(o.Status)))
		}
		return o
	}
	if streamed && strings.HasPrefix(response.Body, "\uFEFF") {
		o.Failure, o.Kind = "the stream begins with a byte-order mark, which the client cannot read", Passing
		return o
	}
	switch {
	case streamed:
		o.Reply = responses.ReadStream(readableEvents(response.Body))
		o.Reply.Text = shownText(o.Reply.Items)
	case !wire.IsStream(response.Body):
		o.Reply = responses.ReadReply(response.Body)
	}
	switch o.Reply.Ending {
	case wire.Failed:
		o.Failure, o.Kind = "response.failed: "+o.Reply.Failure, KindOfStreamError(o.Reply.Code)
	case wire.Incomplete:
		o.Failure, o.Kind = incomplete(o.Reply.Response.Get("incomplete_details.reason").Str)
	case wire.Cut:
		o.Failure, o.Kind = "the body is not a response object", Passing
		if streamed {
			o.Failure = "stream closed before response.completed"
		} else if err := wire.Validate(response.Body); err != nil {
			o.Failure += ": " + err.Error()
		}
		o.Failure = cmp.Or(response.Broken.String(), o.Failure)
	case wire.Completed:
		// This is the demand of Codex's parser, and Codex reads only streams.
		if field := MissingField(o.Reply.Response); field != "" && streamed {
			o.Failure, o.Kind, o.BadFinish = "the completed response lacks "+field, Passing, true
		}
	}
	return o
}

// Refused reports an error whose reason the user is shown: any but an HTTP 500, for which Codex has words of its own.
func (o Outcome) Refused() bool {
	return o.HasExplicitError() && o.Status != http.StatusInternalServerError
}

// HasExplicitError reports whether the client was told of an error, and did not just run into one.
func (o Outcome) HasExplicitError() bool {
	return o.Status >= http.StatusBadRequest || o.Reply.Ending == wire.Failed
}

// neededCounts are the numbers that the client needs in each usage object that is not null.
var neededCounts = []struct{ object, count string }{
	{"usage", "input_tokens"},
	{"usage", "output_tokens"},
	{"usage", "total_tokens"},
	{"usage.input_tokens_details", "cached_tokens"},
	{"usage.output_tokens_details", "reasoning_tokens"},
}

// MissingField names what the client needs of a completed response and does not find in it, or is empty.
func MissingField(response gjson.Result) string {
	if response.Get("id").Type != gjson.String {
		return "id"
	}
	if endTurn := response.Get("end_turn"); endTurn.Type != gjson.Null && !endTurn.IsBool() {
		return "true or false at end_turn"
	}
	if written := response.Get("usage.input_tokens_details.cache_write_tokens"); written.Exists() && !isInteger(written) {
		return "an integer at usage.input_tokens_details.cache_write_tokens"
	}
	for _, need := range neededCounts {
		if object := response.Get(need.object); object.Type != gjson.Null && !isInteger(object.Get(need.count)) {
			if object.Get(need.count).Type == gjson.Number {
				return "an integer at " + need.object + "." + need.count
			}
			return need.object + "." + need.count
		}
	}
	return ""
}

func isInteger(value gjson.Result) bool {
	return value.Type == gjson.Number && !strings.ContainsAny(value.Raw, ".eE")
}
