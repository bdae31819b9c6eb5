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
)

// exchange is all the state there is: one request and its reply.
type exchange struct {
	*Options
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
