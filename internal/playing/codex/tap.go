package codex

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// tap is what Codex takes for its provider. It hands each request to the session, which decides on the reply.
type tap struct {
	url  string
	stop func()

	requests chan *asked
	// work is what the session must do for a socket between requests: an upgrade, or a prewarm.
	work         chan func(context.Context)
	conversation *play.Conversation
	// refusal is the translator's reply to the last upgrade that it did not take.
	refusal *wire.Message
	// hasSubAgent ends once spawned is called.
	hasSubAgent context.Context
	spawned     func()
}

// asked is a request that Codex has sent.
type asked struct {
	*wire.Request
	header http.Header
	// A POST waits for its reply. A frame has its line in place of that.
	reply chan *wire.Message
	line  *line
	frame string
}

func (a *asked) thread() string { return a.header.Get("Thread-Id") }

// newTap relays a WebSocket into the conversation, unless sockets takes it.
func newTap(servers *servers, conversation *play.Conversation, sockets http.HandlerFunc) (*tap, error) {
	t := &tap{requests: make(chan *asked), work: make(chan func(context.Context)), conversation: conversation}
	t.hasSubAgent, t.spawned = context.WithCancel(context.Background())
	if sockets == nil {
		sockets = t.serveSocket
	}
	routes := http.NewServeMux()
	routes.Handle("/mcp/{namespace}", servers.handler())
	routes.HandleFunc("POST /v1/responses", t.servePost)
	routes.HandleFunc("GET /v1/responses", sockets)
	url, stop, err := loopback.Serve("", routes)
	t.url, t.stop = strings.TrimSuffix(url, "/v1"), stop
	return t, err
}

// hand reports whether the session took the value before ctx ended.
func hand[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func (t *tap) servePost(w http.ResponseWriter, r *http.Request) {
	request := wire.ReadRequest(w, r, responses.API)
	if request == nil {
		return
	}
	ask := &asked{Request: request, header: ownHeaders(r.Header), reply: make(chan *wire.Message, 1)}
	if !hand(r.Context(), t.requests, ask) {
		return
	}
	select {
	case reply := <-ask.reply:
		t.write(w, reply)
	case <-r.Context().Done():
	}
}

// ownHeaders leaves out those of which each hop has its own.
func ownHeaders(header http.Header) http.Header {
	header = socket.WithoutHandshake(header)
	for _, name := range []string{"Accept-Encoding", "Content-Encoding", "Content-Length"} {
		header.Del(name)
	}
	return header
}

// answer gives Codex a reply that did not come over a socket. Over one, it has no id to go on from,
// since the translator would not know it.
func (a *asked) answer(ctx context.Context, reply *wire.Message) {
	if a.line == nil {
		a.reply <- reply
		return
	}
	for _, event := range wire.Events(reply.Body) {
		if gjson.Get(event.Data, "response.id").Exists() {
			event.Data, _ = sjson.Set(event.Data, "response.id", "") // the path is valid
		}
		a.line.forward(ctx, socket.Frame{Text: event.Data})
	}
}

// write passes on no header but the content type, so no redirect leads Codex away.
func (t *tap) write(w http.ResponseWriter, reply *wire.Message) {
	if reply.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	w.Header()["Content-Type"] = reply.Header["Content-Type"]
	w.WriteHeader(reply.Status)
	for frame := range strings.SplitAfterSeq(reply.Body, "\n\n") {
		event, _ := wire.ParseFrame(frame)
		t.holdWait(event.Data)
		_, _ = io.WriteString(w, frame) // Codex may hang up at the final event
		_ = http.NewResponseController(w).Flush()
	}
	if !reply.Broken.IsZero() {
		panic(http.ErrAbortHandler)
	}
}

// A sub-agent starts within milliseconds, unless the translator has spoilt the call.
const maxSpawning = 2 * time.Second

// holdWait keeps a call of wait_agent back until there is a sub-agent. Codex runs the calls of
// one reply in any order, and a wait that comes first locks the spawn out.
func (t *tap) holdWait(event string) {
	if gjson.Get(event, "type").Str == responses.EventItemDone && gjson.Get(event, "item.name").Str == play.WaitAgent.ID.Name {
		select {
		case <-t.hasSubAgent.Done():
		case <-time.After(maxSpawning):
		}
	}
}
