package reference

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// The standard two would make parallel agents open a connection for most requests.
const idleConnections = 128

// A usual request fits, and so leaves in one write.
const writeBufferSize = 64 << 10

var defaultTransport = sync.OnceValue(func() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	transport := standard.Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = idleConnections, idleConnections
	transport.WriteBufferSize = writeBufferSize
	return transport
})

var (
	errCut     = gatewayError("The upstream's reply stopped before it was finished.")
	errNotJSON = gatewayError("The upstream's reply is cut off or is not JSON.")
)

func gatewayError(message string) wire.Error {
	return wire.Error{Message: message, Type: "server_error", Code: "server_error"}
}

// upstreamFailure reads an error sent after a 200. Its code is kept, because
// Codex acts on some, such as context_length_exceeded.
func upstreamFailure(data string) wire.Error {
	failure := gatewayError(cmp.Or(wire.ErrorMessage(data), "The upstream reported an error."))
	failure.Code = cmp.Or(gjson.Get(data, "error.code").Str, gjson.Get(data, "code").Str, failure.Code)
	return failure
}

// copyHeaders copies only what is named, so that keys and cookies stay on their own side.
func copyHeaders(to, from http.Header, names ...string) http.Header {
	for _, name := range names {
		if value := from.Get(name); value != "" {
			to.Set(name, value)
		}
	}
	return to
}

// address is the path of a translated request below the base URL, and its query.
func (x *exchange) address(request *wire.Request) string {
	path := x.api.Address(url.PathEscape(request.Model), request.Stream)
	if x.native != nil && x.native.streamQuery != "" && request.Stream {
		return path + "?" + x.native.streamQuery
	}
	return path
}

func (x *exchange) translatedHeader(request *wire.Request) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	if request.Stream {
		header.Set("Accept", "text/event-stream")
	}
	if x.Style == wire.StyleResponses {
		copyHeaders(header, x.incoming.Header, socket.LiteHeader, "Session-Id", "Session_id")
	}
	return header
}

// call sends one request upstream. If the answer is not a success, it tells the
// client and returns nil.
func (x *exchange) call(path string, body io.Reader, header http.Header) *http.Response {
	response, err := x.roundTrip(path, body, header)
	if err != nil {
		x.problem = "upstream unreachable"
		if x.incoming.Context().Err() != nil {
			x.problem = "client hung up"
		}
		x.fail(http.StatusBadGateway, gatewayError("Cannot reach the upstream: "+err.Error()+"."))
		return nil
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		x.relayError(response)
		return nil
	}
	// A redirect would take the key, or the client's, somewhere that nobody chose.
	x.problem = "upstream redirected"
	x.fail(http.StatusBadGateway, gatewayError(fmt.Sprintf("The upstream answered with a redirect (%d), which is not followed. Give the proxy the final URL.", response.StatusCode)))
	return nil
}

// relayError gives the client the upstream's own status and words.
func (x *exchange) relayError(upstream *http.Response) {
	x.problem = "upstream error"
	copyHeaders(x.client.Header(), upstream.Header, "Retry-After", "Retry-After-Ms")
	body, _ := readBody(upstream) // the status counts even if the body is cut
	if x.Key != "" && (upstream.StatusCode == http.StatusUnauthorized || upstream.StatusCode == http.StatusForbidden) {
		body = strings.ReplaceAll(body, x.Key, "[upstream key]") // some providers quote a key that they refuse
	}
	switch {
	case wire.Validate(body) != nil:
		body = wire.Error{Message: strings.TrimSpace("The upstream answered " + upstream.Status + ". " + body), Type: "upstream_error"}.Body()
	// Codex knows an overflow only by OpenAI's code.
	case gjson.Get(body, "error.code").Str != wire.CodeOverflow && providererror.TellsOverflow(&wire.Message{Status: upstream.StatusCode, Body: body}):
		body = wire.Error{Message: wire.ErrorMessage(body), Type: wire.InvalidRequest, Code: wire.CodeOverflow}.Body()
	case x.native != nil:
		body = x.api.ReadError(body).Body()
	}
	x.writeJSON(upstream.StatusCode, body)
}

func (x *exchange) roundTrip(path string, body io.Reader, header http.Header) (*http.Response, error) {
	base, err := url.Parse(x.Upstream)
	if err != nil {
		return nil, errors.New("its address is not a URL") // which may hold a secret
	}
	path, query, _ := strings.Cut(path, "?")
	target := base.JoinPath(path)
	target.RawQuery = strings.Trim(target.RawQuery+"&"+query, "&")
	// The client's context, so that a hang-up cancels the call.
	request, err := http.NewRequestWithContext(x.incoming.Context(), x.incoming.Method, target.String(), body)
	if err != nil {
		return nil, err
	}
	if body == x.incoming.Body {
		request.ContentLength = x.incoming.ContentLength
	}
	request.Header = copyHeaders(header, x.incoming.Header, "User-Agent")
	x.authorize(request.Header)
	return x.Transport.RoundTrip(request)
}

func (x *exchange) authorize(header http.Header) {
	keyHeader, key := "Authorization", "Bearer "+x.Key
	if x.native != nil {
		maps.Copy(header, x.native.header)
		keyHeader, key = x.native.keyHeader, x.Key
	}
	if x.Key != "" {
		header.Set(keyHeader, key)
	}
}

func readBody(upstream *http.Response) (string, error) {
	return wire.ReadBody(upstream.Body, upstream.Header.Get("Content-Encoding"), upstream.ContentLength)
}

// readChunks yields a reply's chunks. An unstreamed reply is one chunk.
func readChunks(upstream *http.Response) iter.Seq2[wire.Event, error] {
	if strings.Contains(upstream.Header.Get("Content-Type"), "event-stream") {
		return wire.ReadEvents(upstream.Body)
	}
	return func(yield func(wire.Event, error) bool) {
		body, err := readBody(upstream)
		if wire.IsStream(body) {
			wire.ReadEvents(strings.NewReader(body))(yield)
		} else if yield(wire.Event{Data: body}, err) {
			yield(wire.Event{Data: wire.Done}, nil)
		}
	}
}

// readResponse reads an unstreamed Responses reply. If it is no response, it
// tells the client and returns false.
func (x *exchange) readResponse(upstream *http.Response) (string, bool) {
	body, err := readBody(upstream)
	reply := responses.ReadReply(body)
	x.ending = reply.Ending
	switch {
	case err != nil || reply.Ending == wire.Cut:
		x.fail(http.StatusBadGateway, errNotJSON)
	case reply.Ending == wire.Failed:
		x.fail(http.StatusBadGateway, upstreamFailure(reply.Response.Raw))
	case reply.Streamed: // its final output may be empty
		items := lists.Map(reply.Items, func(item gjson.Result) string { return item.Raw })
		return rawjson.With(reply.Response.Raw, "output", rawjson.Array(items...)), true
	default:
		return body, true
	}
	return "", false
}

// failedEvent ends a Responses stream that the upstream left unfinished.
func failedEvent(id, opening string, sequence int, failure wire.Error) string {
	response := rawjson.With(cmp.Or(opening, rawjson.Object("id", rawjson.Quote("resp_"+id), "object", `"response"`, "output", "[]")),
		"status", rawjson.Quote(wire.Failed), "error", rawjson.Object("code", rawjson.Quote(failure.Code), "message", rawjson.Quote(failure.Message)))
	return rawjson.Object("type", rawjson.Quote(responses.EventFailed), "sequence_number", fmt.Sprint(sequence), "response", response)
}
