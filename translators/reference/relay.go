package reference

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// passThrough forwards a request that needs no translation, and its reply.
func (x *exchange) passThrough(path string) {
	proxy := httputil.ReverseProxy{
		FlushInterval: -1, Transport: upstreamTransport{x, path}, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.Header = copyHeaders(http.Header{}, r.In.Header, "Content-Type", "Content-Encoding", "Accept")
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) {}, // call has told the client
	}
	proxy.ServeHTTP(x.client, x.incoming)
}

// upstreamTransport sends a passed-through request as a translated one is sent: with our key, and with its errors relayed.
type upstreamTransport struct {
	*exchange
	path string
}

func (t upstreamTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response := t.call(t.path, t.incoming.Body, r.Header)
	if response == nil {
		return nil, errors.New(t.problem)
	}
	response.Header = copyHeaders(http.Header{}, response.Header, "Content-Type", "Content-Encoding")
	return response, nil
}

// relay passes a Responses reply on byte for byte. It steps in only where the
// upstream breaks off, to keep half a call from running and to say so, and where a client could not read a search or the reply's end.
func (x *exchange) relay(request *wire.Request, upstream *http.Response) {
	if !request.Stream {
		if body, ok := x.readResponse(upstream); ok {
			x.writeJSON(http.StatusOK, body)
		}
		return
	}
	x.startStream(upstream)
	x.ending = wire.Cut
	opening, sequence, failure := "", 0, errCut
	for frame := range x.mendedFrames(upstream) {
		if event, ok := wire.ParseFrame(frame); ok {
			sequence = max(sequence, int(gjson.Get(event.Data, "sequence_number").Int())+1)
			switch kind := gjson.Get(event.Data, "type").Str; kind {
			case "response.created":
				opening = gjson.Get(event.Data, "response").Raw
			case responses.EventError:
				failure = upstreamFailure(event.Data)
			case responses.EventCompleted, responses.EventIncomplete, responses.EventFailed:
				x.ending = responses.Endings[kind]
			case responses.EventItemDone:
				item := gjson.Get(event.Data, "item")
				switch call, isCall := responses.ReadCall(item, 0); {
				case isCall && item.Get("status").Str == string(wire.Incomplete):
					frame = "" // Codex would run it all the same
				case isCall && call.Kind == wire.KindSearch && call.RawPayload != call.Payload && wire.Validate(call.Payload) == nil:
					// Some providers send a search's arguments in a string, and Codex then finds nothing.
					event.Data = rawjson.With(event.Data, "item", rawjson.With(item.Raw, "arguments", call.Payload))
					frame = event.String()
				}
			}
		}
		x.write(frame)
	}
	if x.ending == wire.Cut {
		x.emit(wire.Event{Name: responses.EventFailed, Data: failedEvent(x.id, opening, sequence, failure)})
	}
}
