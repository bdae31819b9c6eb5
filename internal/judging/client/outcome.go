// Package client models how the Codex client reads a reply and finds the tool
// to run. It sends nothing. The calibration test holds it to the real client.
package client

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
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
	// BadFinish says that the failure is a final event that the client cannot parse.
	BadFinish bool
}

// Read reads the reply to a request that asked for a stream, or did not.
func Read(response *wire.Message, streamed bool) Outcome {
	o := Outcome{Status: response.Status, Reply: &wire.Reply{Ending: wire.Cut}}
	if o.Status/100 != 2 {
		o.Failure = cmp.Or(response.Broken.String(), "no reply")
		if o.Status != 0 {
			o.Failure = fmt.Sprintf("HTTP %d: %s", o.Status, cmp.Or(wire.ErrorMessage(response.Body), response.Body, http.StatusText(o.Status)))
		}
		return o
	}
	if streamed && strings.HasPrefix(response.Body, "\uFEFF") {
		o.Failure = "the stream begins with a byte-order mark, which the client cannot read"
		return o
	}
	if reply := responses.ReadReply(response.Body); reply.Streamed == streamed {
		o.Reply = reply
	}
	if streamed {
		o.Reply.Text = shownText(o.Reply.Items)
	}
	switch o.Reply.Ending {
	case wire.Failed:
		o.Failure = "response.failed: " + o.Reply.Failure
	case wire.Incomplete:
		o.Failure = "response.incomplete: " + o.Reply.Response.Get("incomplete_details.reason").Str
	case wire.Cut:
		o.Failure = "the body is not a response object"
		if streamed {
			o.Failure = "stream closed before response.completed"
		}
		o.Failure = cmp.Or(response.Broken.String(), o.Failure)
	case wire.Completed:
		// This is the demand of Codex's parser, and Codex reads only streams.
		if field := missingField(o.Reply.Response); field != "" && streamed {
			o.Failure, o.BadFinish = "the completed response lacks "+field, true
		}
	}
	return o
}

// Refused reports an HTTP 4xx or a failed response.
func (o Outcome) Refused() bool { return o.Status/100 == 4 || o.Reply.Ending == wire.Failed }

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

func missingField(response gjson.Result) string {
	if response.Get("id").Type != gjson.String {
		return "id"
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

// shownText is the text of the messages that the client can parse. It drops the others in silence.
func shownText(items []gjson.Result) string {
	unknown := func(part gjson.Result) bool {
		return !slices.Contains([]string{"output_text", "input_text", "input_image"}, part.Get("type").Str)
	}
	var text strings.Builder
	for _, item := range items {
		content := item.Get("content")
		if item.Get("type").Str == wire.ItemMessage && item.Get("role").Type == gjson.String && !slices.ContainsFunc(content.Array(), unknown) {
			text.WriteString(wire.Content(content.Raw).Text())
		}
	}
	return text.String()
}
