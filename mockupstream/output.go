package mockupstream

import (
	"context"
	"html"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// output is a whole reply, ready to be sent.
type output struct {
	status   int
	body     string
	streamed bool
	// ownHeader, if set, is sent in place of the usual one.
	ownHeader http.Header
	stops     []stop // in order
	dropped   bool   // the connection drops after the body
}

// stop is a place in a body where what came before it is flushed.
type stop struct {
	offset int
	pause  bool // for Reply.Pause; otherwise a cut that the reader should notice
}

// Without this gap the two sides of a cut would often reach the reader in one read.
const cutGap = time.Millisecond

func rejection(profile *provider.Profile, api wire.API, status int, e wire.Error) *output {
	status, body := profile.Refusal(api, status, e)
	return &output{status: status, body: body}
}

// errorPage is what a gateway before the provider sends.
func errorPage(failure Failure) *output {
	body := "<html><body><h1>" + http.StatusText(failure.Status) + "</h1><p>" + html.EscapeString(failure.Message) + "</p></body></html>\n"
	return &output{status: failure.Status, body: body, ownHeader: http.Header{"Content-Type": {"text/html"}}}
}

func (o *output) header() http.Header {
	if o.ownHeader != nil {
		return o.ownHeader.Clone()
	}
	if o.streamed {
		return http.Header{"Content-Type": {"text/event-stream"}, "Cache-Control": {"no-cache"}}
	}
	header := http.Header{"Content-Type": {"application/json"}}
	if o.status == http.StatusTooManyRequests {
		header.Set("Retry-After", "1")
	}
	return header
}

func (o *output) message() *wire.Message {
	message := &wire.Message{Status: o.status, Header: o.header(), Body: o.body}
	if o.dropped {
		message.Broken.Cause = wire.Dropped
	}
	return message
}

// send ignores write errors: a peer that has gone needs no answer.
func (o *output) send(ctx context.Context, w http.ResponseWriter, pause func(context.Context)) {
	maps.Copy(w.Header(), o.header())
	if !o.streamed && !o.dropped {
		w.Header().Set("Content-Length", strconv.Itoa(len(o.body)))
	}
	w.WriteHeader(o.status)
	sent := 0
	flushTo := func(offset int) {
		_, _ = io.WriteString(w, o.body[sent:offset])
		_ = http.NewResponseController(w).Flush()
		sent = offset
	}
	for _, stop := range o.stops {
		switch {
		case ctx.Err() != nil:
		case !stop.pause:
			flushTo(stop.offset)
			time.Sleep(cutGap)
		case pause != nil:
			flushTo(stop.offset)
			pause(ctx)
		}
	}
	if o.dropped {
		flushTo(len(o.body))
		panic(http.ErrAbortHandler)
	}
	_, _ = io.WriteString(w, o.body[sent:])
}
