package play

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

const (
	// More than a group of requests plus the other jobs, so that no connection is made twice.
	idleConnections = 64
	// After its last event a stream gets this long to end, which lets the connection be used again.
	lingerTime = 100 * time.Millisecond
	// maxAfterEnd is how much is kept of what a stream sends in that time.
	maxAfterEnd = 64 << 10
	// Of a reply that never ended, this much is kept as evidence.
	maxBrokenBody = 64 << 10
)

// The client takes no proxy from the environment and follows no redirect: it talks to the translator alone.
func newClient(keepAlive bool) *http.Client {
	idle := -1 // closes each connection after use, with no header that Codex would not send
	if keepAlive {
		idle = idleConnections
	}
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: idle},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

var compressor = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true)) // the options are valid
	return encoder
})

// errUnreachable marks a request that found nobody listening.
var errUnreachable = errors.New("cannot connect")

func (h *Harness) newRequest(ctx context.Context, method, path, body string, own http.Header) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, h.running().URL+path+h.query, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "toolcert")
	if !h.NoKey {
		request.Header.Set("Authorization", "Bearer "+h.APIKey)
	}
	maps.Copy(request.Header, own)
	maps.Copy(request.Header, h.Header)
	request.Host = h.Header.Get("Host")
	return request, nil
}

// send makes the client's hop. It calls onDelta when a piece of the answer
// arrives. The error is errUnreachable or the budget's: other failures are in the reply.
func (h *Harness) send(ctx context.Context, c *Case, out *outgoing, onDelta func()) (wire.Hop, error) {
	sent := out.Raw
	out.header = out.header.Clone()
	if out.Stream {
		out.header.Set("Accept", "text/event-stream")
	}
	if c.Zstd {
		out.header.Set("Content-Encoding", "zstd")
		sent = string(compressor().EncodeAll([]byte(sent), nil))
	}
	return h.post(ctx, c.endpoint(), out.Raw, sent, out.header, onDelta)
}

// post sends a body in the form sent, which may be compressed.
func (h *Harness) post(ctx context.Context, path, body, sent string, header http.Header, onDelta func()) (wire.Hop, error) {
	header.Set("Content-Type", "application/json")
	return h.Budget.Send(ctx, func() (wire.Hop, error) {
		ctx, cancel := context.WithTimeout(ctx, h.Timeout)
		defer cancel()
		request, err := h.newRequest(ctx, http.MethodPost, path, sent, header)
		if err != nil {
			return wire.Hop{}, fmt.Errorf("%w: %w", errUnreachable, err)
		}
		// Lets net/http send it again if a kept-alive connection turns out closed. The header is not sent.
		request.Header["Idempotency-Key"] = nil
		hop := wire.Hop{
			Request:  &wire.Message{Method: request.Method, Path: request.URL.Path, Header: request.Header, Body: body},
			Response: &wire.Message{},
		}
		response, err := h.client.Do(request)
		if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
			return hop, fmt.Errorf("%w to %s: %w", errUnreachable, h.running().URL, failure.Err)
		}
		if err == nil {
			defer response.Body.Close()
			hop.Response.Status, hop.Response.Header = response.StatusCode, response.Header
			hop.Response.Body, err = readReply(response.Body, onDelta, cancel)
		}
		if err != nil {
			hop.Response.Body, hop.Response.Broken = display.Clip(hop.Response.Body, maxBrokenBody), describe(err, h.Timeout)
		}
		return hop, nil
	})
}

// readReply reads up to the event that ends a stream, as Codex does, or else to the end.
func readReply(body io.Reader, onDelta, hangUp func()) (string, error) {
	var text strings.Builder
	limited := &io.LimitedReader{R: body, N: wire.MaxBodySize + 1}
	for event, err := range wire.ReadEvents(io.TeeReader(limited, &text)) {
		if err != nil {
			return text.String(), err
		}
		switch kind := gjson.Get(event.Data, "type").Str; {
		case strings.HasSuffix(kind, ".delta"):
			onDelta()
		case responses.Endings[kind] != "":
			defer time.AfterFunc(lingerTime, hangUp).Stop()
			_, _ = io.CopyN(&text, limited, maxAfterEnd)
			_, _ = io.Copy(io.Discard, limited)
			return text.String(), nil
		}
	}
	if limited.N == 0 {
		return text.String(), wire.ErrBodyTooLarge
	}
	return text.String(), nil
}

// describe words a failure the same way each time, without ports.
func describe(err error, timeout time.Duration) wire.Break {
	if errors.Is(err, context.DeadlineExceeded) {
		return wire.Break{Cause: wire.TimedOut, Detail: fmt.Sprint("no complete reply within ", timeout)}
	}
	if _, ok := errors.AsType[*net.OpError](err); ok || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return wire.Break{Detail: "the connection closed before the reply was complete"}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return wire.Break{Detail: err.Error()}
}
