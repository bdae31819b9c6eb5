package logs

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// errorReply is an error of which a log has the text alone. The text may be, or
// end in, the body that was sent. A status that the log lacks is 0.
func errorReply(status int, text string) *wire.Message {
	if start := strings.IndexByte(text, '{'); start >= 0 {
		if body := leadingValue(text[start:]); wire.ErrorMessage(body) != "" {
			return &wire.Message{Status: cmp.Or(status, providererror.Status(text[:start])), Body: body}
		}
	}
	return &wire.Message{Status: status, Body: wire.Encode(map[string]map[string]string{"error": {"message": text}})}
}

// leadingValue is the JSON value that text starts with, or is empty.
func leadingValue(text string) string {
	decoder := wire.NewDecoder(text)
	if decoder.SkipValue() != nil {
		return ""
	}
	return text[:decoder.InputOffset()]
}

var lostBlankLines = strings.NewReplacer("}\nevent:", "}\n\nevent:", "}\ndata:", "}\n\ndata:")

// loggedStream mends what saving a stream as text does to it: other line ends, and the
// loss of the last blank line, or of all of them. whole is false if it stops inside an event.
func loggedStream(text string) (stream string, whole bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	trimmed := strings.TrimRight(text, "\n")
	if !strings.Contains(trimmed, "\n\n") { // journald keeps no empty line
		trimmed = lostBlankLines.Replace(trimmed)
	}
	data, isData := strings.CutPrefix(trimmed[strings.LastIndexByte(trimmed, '\n')+1:], "data:")
	data = strings.TrimSpace(data)
	if strings.HasSuffix(text, "\n\n") || isData && (data == wire.Done || wire.Validate(data) == nil) {
		return trimmed + "\n\n", true
	}
	return text, false
}

var streamEnds = []string{`"response.completed"`, `"response.failed"`, `"response.incomplete"`, `"type":"error"`, `{"error"`, wire.Done}

// stopsShort reports a stream to the client that shows neither an end nor why it has none.
func stopsShort(reply *wire.Message) bool {
	if reply == nil || reply.Status != http.StatusOK || !reply.Broken.IsZero() || reply.Socket != nil || !wire.IsStream(reply.Body) {
		return false
	}
	return !slices.ContainsFunc(streamEnds, func(end string) bool { return strings.Contains(reply.Body, end) })
}

// markHangUp takes two streams that just stop for the client's leaving. A proxy logs an error if its upstream breaks off.
func markHangUp(turn *cassette.Turn) {
	attempt, got := turn.LastAttempt(), turn.Client.Response
	provided := attempt.Response
	if attempt.Request == nil || provided == nil || provided.Status != http.StatusOK || got != nil && !stopsShort(got) {
		return
	}
	cancelled := strings.Contains(provided.Broken.Detail, "context canceled")
	if cancelled || provided.Broken.IsZero() && wire.IsStream(provided.Body) && apis.ReadReply(attempt).Ending == wire.Cut {
		provided.Broken = wire.Break{Cause: wire.HungUp}
		turn.Client.Response = cmp.Or(got, &wire.Message{})
		turn.Client.Response.Broken = provided.Broken
	}
}

// dropIfCut is for a log that does not show whether its last reply is all there.
func dropIfCut(turn *cassette.Turn) {
	markHangUp(turn)
	if stopsShort(turn.Client.Response) {
		turn.Client.Response = nil
		note(turn, "the client's stream stops before its end; the log may just be cut, so that reply is not judged")
	}
}

// dropGarbledReply leaves out an upstream reply that has lost characters which the client still got.
func dropGarbledReply(turn *cassette.Turn) {
	const lost = string(utf8.RuneError)
	provided, got := turn.LastAttempt().Response, turn.Client.Response
	if provided != nil && got != nil && provided.Status == http.StatusOK && strings.Contains(provided.Body, lost) &&
		!strings.Contains(got.Body, lost) && !strings.Contains(got.Body, `\ufffd`) {
		turn.Upstream[len(turn.Upstream)-1].Response = nil
		note(turn, "the capture has garbled the upstream's reply, so it is not judged")
	}
}
