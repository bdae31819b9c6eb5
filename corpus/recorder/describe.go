package recorder

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/internal/base/display"
)

// Describe says in one line how a recorded turn went, with the error that the cassette may not keep.
func Describe(turn *cassette.Turn) string {
	if failure := inspect.ErrorOf(turn.Exchange); failure != "" {
		return outcome(turn) + "; " + display.Line(failure)
	}
	return outcome(turn)
}

func outcome(turn *cassette.Turn) string {
	if turn.Unpaired() {
		return strings.Join(turn.Notes, "; ")
	}
	reply := turn.Client.Response
	if facts := turn.Client.Request.Socket; facts != nil && facts.Upgrade {
		return fmt.Sprintf("HTTP %d to the request for a WebSocket", reply.Status)
	}
	if reply.Socket != nil && reply.Broken.IsZero() {
		return fmt.Sprintf("answered over WebSocket, upstream requests: %d", len(turn.Upstream))
	}
	if !reply.Broken.IsZero() {
		return fmt.Sprintf("%s, upstream requests: %d", reply.Broken, len(turn.Upstream))
	}
	return fmt.Sprintf("HTTP %d, upstream requests: %d", reply.Status, len(turn.Upstream))
}
