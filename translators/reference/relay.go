package reference

import (
	"bufio"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// passThrough forwards a request that needs no translation, and its reply.
func (x *exchange) passThrough(path string) {
	upstream := x.call(path, x.incoming.Body, copyHeaders(http.Header{}, x.incoming.Header, "Content-Type", "Content-Encoding", "Accept"))
	if upstream == nil {
		return
	}
	defer upstream.Body.Close()
	copyHeaders(x.client.Header(), upstream.Header, "Content-Type", "Content-Encoding")
	x.client.WriteHeader(upstream.StatusCode)
	_, err := io.Copy(x.client, flushBeforeRead{upstream.Body, http.NewResponseController(x.client.ResponseWriter)})
	if err != nil && x.incoming.Context().Value(http.ServerContextKey) != nil {
		x.problem = "reply cut"
		panic(http.ErrAbortHandler) // drops the connection, so that half a reply does not look whole
	}
}

// relay passes a Responses reply on byte for byte. It steps in only where the
// upstream breaks off: to keep half a call from running, and to say so.
func (x *exchange) relay(request *wire.Request, upstream *http.Response) {
	if !isStream(request, upstream) {
		if body, ok := x.readResponse(upstream); ok {
			x.writeJSON(http.StatusOK, body)
		}
		return
	}
	x.startStream(upstream)
	x.ending = wire.Cut
	opening, sequence, failure := "", 0, errCut
	for frame := range frames(upstream.Body) {
		for _, event := range wire.Events(frame) {
			sequence = max(sequence, int(gjson.Get(event.Data, "sequence_number").Int())+1)
			switch kind := gjson.Get(event.Data, "type").Str; kind {
			case "response.created":
				opening = gjson.Get(event.Data, "response").Raw
			case wire.EventError:
				failure = upstreamFailure(event.Data)
			case wire.EventCompleted, wire.EventIncomplete, wire.EventFailed:
				x.ending = wire.Ending(strings.TrimPrefix(kind, "response."))
			case wire.EventItemDone:
				item := gjson.Get(event.Data, "item")
				if _, isCall := wire.ReadCall(item, 0); isCall && item.Get("status").Str == string(wire.Incomplete) {
					frame = "" // Codex would run it all the same
				}
			}
		}
		x.write(frame)
	}
	if x.ending == wire.Cut {
		x.emit(wire.Event{Name: wire.EventFailed, Data: failedEvent(x.id, opening, sequence, failure)})
	}
}

// frames yields a stream's bytes in pieces that end with a blank line. It stops
// at one that is unfinished or too large.
func frames(stream io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		var (
			lines     = bufio.NewReader(stream)
			frame     []byte
			lineStart int
		)
		for len(frame) <= wire.MaxEventSize {
			piece, err := lines.ReadSlice('\n')
			if frame = append(frame, piece...); err == bufio.ErrBufferFull { //nolint:errorlint // ReadSlice returns it as it is
				continue
			} else if err != nil {
				return
			}
			if line := frame[lineStart:]; string(line) == "\n" || string(line) == "\r\n" {
				if !yield(string(frame)) {
					return
				}
				frame = frame[:0]
			}
			lineStart = len(frame)
		}
	}
}
