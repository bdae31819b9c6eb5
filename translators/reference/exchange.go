package reference

import (
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// exchange is all the state there is: one request and its reply.
type exchange struct {
	*Options
	style
	client   *statusWriter
	incoming *http.Request
	id       string
	api      wire.API // the upstream's
	tools    *toolset // in the styles that flatten

	// For the log line.
	endpoint, problem             string
	toolsIn, toolsOut, namespaces int
	shapes                        []string
	conversion                    time.Duration
	ending                        wire.Ending
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (x *exchange) writeJSON(status int, body string) { wire.WriteJSON(x.client, status, body) }

func (x *exchange) fail(status int, failure wire.Error) { x.writeJSON(status, failure.Body()) }

func (x *exchange) reject(status int, message string) {
	x.fail(status, wire.Error{Message: message, Type: wire.InvalidRequest})
}

// write ignores errors: a client that has gone cancels the upstream call, which ends the reply.
func (x *exchange) write(text string) { _, _ = io.WriteString(x.client.ResponseWriter, text) }

func (x *exchange) emit(event wire.Event) { x.write(event.String()) }

// startStream begins an event stream that is fed from upstream.
func (x *exchange) startStream(upstream *http.Response) {
	x.client.Header().Set("Content-Type", "text/event-stream")
	x.client.Header().Set("Cache-Control", "no-cache")
	x.client.WriteHeader(http.StatusOK)
	upstream.Body = flushBeforeRead{upstream.Body, http.NewResponseController(x.client.ResponseWriter)}
}

// startReply begins a reply that the proxy writes item by item.
func (x *exchange) startReply(request *wire.Request, upstream *http.Response) *responses.Writer {
	var emit func(wire.Event)
	if request.Stream {
		x.startStream(upstream)
		emit = x.emit
	}
	return responses.NewWriter(x.id, request, time.Now().Unix(), emit)
}

// outcome is how the upstream's reply ended.
type outcome struct {
	ending wire.Ending
	// reason is for one that is incomplete, and failure for one that failed or was cut.
	reason  string
	failure wire.Error
	usage   *wire.Usage
}

// endReply ends what startReply began.
func (x *exchange) endReply(request *wire.Request, out *responses.Writer, end outcome) {
	x.ending = end.ending
	var body string
	switch {
	case end.ending == wire.Completed:
		body = out.Complete(end.usage)
	case end.ending == wire.Incomplete:
		body = out.Stop(end.reason, end.usage)
	case request.Stream:
		out.Fail(end.failure.Code, end.failure.Message)
	default:
		x.fail(http.StatusBadGateway, end.failure)
		return
	}
	if !request.Stream {
		x.writeJSON(http.StatusOK, body)
	}
}

// flushBeforeRead sends the client all there is whenever the proxy might have
// to wait for more. Events that arrived together leave together.
type flushBeforeRead struct {
	io.ReadCloser
	client *http.ResponseController
}

func (f flushBeforeRead) Read(p []byte) (int, error) {
	_ = f.client.Flush() // as in write
	return f.ReadCloser.Read(p)
}

// A log line names this many kinds of shape at most, so that it stays a line.
const maxShapes = 16

var typeWord = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// unsupported notes a shape that was left out or left alone, and returns its
// type as far as that is safe to repeat.
func (x *exchange) unsupported(what, kind string) string {
	if !typeWord.MatchString(kind) {
		kind = "unknown"
	}
	if shape := what + ":" + kind; len(x.shapes) < maxShapes && !slices.Contains(x.shapes, shape) {
		x.shapes = append(x.shapes, shape)
	}
	return kind
}

// log writes counts and fixed words only. Even an error message may quote a prompt.
func (x *exchange) log(start time.Time) {
	ctx := x.incoming.Context()
	if !x.Log.Enabled(ctx, slog.LevelInfo) {
		return
	}
	line := []any{"id", x.id, "endpoint", cmp.Or(x.endpoint, "none"), "status", x.client.status}
	if x.conversion > 0 || x.ending != "" {
		line = append(line, "style", x.Style, "namespaces", x.namespaces, "tools_in", x.toolsIn, "tools_out", x.toolsOut,
			"unsupported", x.shapes, "conversion", x.conversion)
	}
	if x.ending != "" {
		line = append(line, "ending", x.ending)
	}
	if x.problem != "" {
		line = append(line, "problem", x.problem)
	}
	x.Log.InfoContext(ctx, "request", append(line, "total", time.Since(start))...)
}
