package recorder

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httputil"
	"sync"

	"github.com/toolcert/toolcert/internal/judging/framelog"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// isSocket reports a request for the Responses API over WebSocket.
func isSocket(r *http.Request) bool {
	return socket.IsUpgrade(r) && responses.API.Match(http.MethodPost, r.URL.Path)
}

// frameHop is a request on its way over a socket.
type frameHop struct {
	request *wire.Message
	ended   chan struct{}
	reply   *wire.Message // set before ended is closed
}

func (h *frameHop) sentRequest() *wire.Message { return h.request }
func (h *frameHop) done() <-chan struct{}      { return h.ended }

func (h *frameHop) messages() wire.Hop {
	select {
	case <-h.ended:
		return wire.Hop{Request: h.request, Response: h.reply}
	default:
		return wire.Hop{Request: h.request, Response: &wire.Message{Broken: wire.Break{Cause: wire.NotKept}}}
	}
}

// relaySocket passes the frames of a socket on, both ways. It tells watch of each request before
// that goes on, and calls what watch returns before the caller can see the end of the reply.
func (t *tap) relaySocket(w http.ResponseWriter, r *http.Request, watch func(watched) (atEnd func())) {
	begun := func(request *wire.Message) func(wire.Hop) {
		h := &frameHop{request: request, ended: make(chan struct{})}
		atEnd := watch(h)
		return func(hop wire.Hop) {
			h.reply = hop.Response
			close(h.ended)
			atEnd()
		}
	}
	outgoing := &httputil.ProxyRequest{In: r, Out: r.Clone(r.Context())}
	t.rewrite(outgoing)
	upgrade := requestHead(r, t.target)
	server, reply, err := socket.Dial(&http.Client{Transport: t.transport, CheckRedirect: keepRedirect}, outgoing.Out)
	if err != nil {
		t.unreachable(w, r, err)
		return
	}
	maps.Copy(w.Header(), socket.WithoutHandshake(reply.Header))
	if server == nil {
		if hop, notable := framelog.Refusal(upgrade, reply); notable {
			begun(hop.Request)(hop)
		}
		w.Header().Del("Content-Length") // only the start of the body was read
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Body)
		return
	}
	defer server.Close(0, "")
	if client := socket.Accept(w, r); client != nil {
		relayFrames(r, client, server, &framelog.Watcher{Log: framelog.Log{Upgrade: upgrade}, Begun: begun})
	}
}

func keepRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func relayFrames(r *http.Request, client, server socket.Peer, watcher *framelog.Watcher) {
	var (
		mu    sync.Mutex
		pipes sync.WaitGroup
	)
	note := func(change func()) bool {
		mu.Lock()
		defer mu.Unlock()
		change()
		return true
	}
	pipes.Go(func() {
		socket.Pipe(r.Context(), server, client,
			func(frame *socket.Frame) bool { return note(func() { watcher.FromServer(*frame) }) },
			func(err error) {
				note(func() {
					if r.Context().Err() != nil { // the recorder is stopping
						watcher.Leave(wire.NotKept)
					}
					watcher.ServerClosed(err)
				})
			})
	})
	socket.Pipe(r.Context(), client, server,
		func(frame *socket.Frame) bool { return note(func() { _ = watcher.FromClient(frame.Text) }) }, // what cannot be read passes unrecorded
		func(error) { note(func() { watcher.Leave(wire.HungUp) }) })
	pipes.Wait()
}

func (t *tap) unreachable(w http.ResponseWriter, _ *http.Request, err error) {
	message := fmt.Sprintf("toolcert record: no reply from %s: %v", t.target.Host, err)
	wire.WriteJSON(w, http.StatusBadGateway, wire.Error{Message: message, Type: "server_error"}.Body())
}
