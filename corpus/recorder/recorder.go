// Package recorder taps the traffic on both sides of a proxy and writes cassettes.
//
// Goals: bytes pass through unchanged and as they come; a turn is on disk before
// its client sees the end of the reply; the two sides are paired on evidence or
// not at all; trouble with the disk never touches the traffic.
//
// Non-goals: other endpoints, which pass unrecorded.
package recorder

import (
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/pairing"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// Options say where and how turns are kept.
type Options struct {
	Folder   string
	KeepText bool
	// Report, if set, is told of each turn, one at a time: the cassette that has
	// it, or why it could not be written. The turn is not redacted.
	Report func(path string, turn *cassette.Turn, err error)
}

// Recorder writes what passes its taps.
type Recorder struct {
	store store

	mu       sync.Mutex
	inFlight []*recording
	watching bool         // there is a tap behind the proxy, and no sign that the proxy goes round it
	reached  bool         // a request has come to that tap
	open     sync.RWMutex // read-locked by each recorded request
}

// New returns a recorder, having made the folder and checked that it can be written.
func New(options Options) (*Recorder, error) {
	r := &Recorder{store: store{Options: options, started: time.Now()}}
	return r, r.store.prepare()
}

// Wait returns when every request that has begun is written. Call it after the taps are closed.
func (r *Recorder) Wait() {
	r.open.Lock()
	defer r.open.Unlock()
}

// watched is a request on its way, by POST or over a socket.
type watched interface {
	sentRequest() *wire.Message
	// messages is the hop as far as it has come, and done is closed when no more will come.
	messages() wire.Hop
	done() <-chan struct{}
}

// recording is a client's request and the upstream requests made for it.
type recording struct {
	client   watched
	upstream []watched // guarded by Recorder.mu, as is written
	written  bool
	unplaced int // guarded likewise: upstream requests that came meanwhile and joined no turn

	mu      sync.Mutex
	content *pairing.Content
}

func (t *recording) read() *pairing.Content {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.content == nil {
		request := t.client.sentRequest()
		if !request.Broken.IsZero() {
			return pairing.Read(request) // not yet all there
		}
		t.content = pairing.Read(request)
	}
	return t.content
}

// Front returns the tap that clients talk to in place of the proxy.
func (r *Recorder) Front(proxy *url.URL) http.Handler {
	tap := newTap(proxy)
	return r.holdingOpen(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case isSocket(request):
			tap.relaySocket(w, request, r.watchClient)
		case request.Method == http.MethodPost: // any may cause an upstream request, which must not be taken for another's
			h := newHop(request, proxy)
			h.atEnd = r.watchClient(h)
			tap.forward(w, request, h)
		default:
			tap.forward(w, request, nil)
		}
	})
}

// holdingOpen has Wait wait for each request to the handler.
func (r *Recorder) holdingOpen(handler http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.open.RLock()
		defer r.open.RUnlock()
		handler(w, request)
	})
}

// watchClient begins a turn. What it returns writes that down.
func (r *Recorder) watchClient(h watched) (atEnd func()) {
	t := &recording{client: h}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inFlight = append(r.inFlight, t)
	return func() { r.finish(t) }
}

// Back returns the tap that the proxy talks to in place of its provider.
func (r *Recorder) Back(upstream *url.URL) http.Handler {
	tap := newTap(upstream)
	r.mu.Lock()
	r.watching = true
	r.mu.Unlock()
	return r.holdingOpen(func(w http.ResponseWriter, request *http.Request) {
		if isSocket(request) {
			tap.relaySocket(w, request, func(h watched) func() {
				atSent, atEnd := r.watchUpstream(h)
				atSent()
				return atEnd
			})
			return
		}
		h := newHop(request, upstream)
		h.sent.atEnd, h.atEnd = r.watchUpstream(h)
		if apis.Matching(h.request) == nil {
			h = nil
		}
		tap.forward(w, request, h)
	})
}

// watchUpstream notes a request of the proxy's. It is paired once it has been sent, and written alone at its end if that failed.
func (r *Recorder) watchUpstream(h watched) (atSent, atEnd func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reached = true
	candidates := slices.Clone(r.inFlight)
	for _, t := range candidates {
		t.unplaced++
	}
	paired := sync.OnceValue(func() bool { return r.pair(h, candidates) })
	return func() { paired() }, func() {
		if !paired() {
			r.store.put(cassette.Turn{Exchange: wire.Exchange{Upstream: []wire.Hop{h.messages()}}, Notes: []string{pairing.Unpaired}})
		}
	}
}

func (r *Recorder) pair(h watched, candidates []*recording) bool {
	contents := lists.Map(candidates, (*recording).read)
	i := pairing.Match(pairing.Read(h.sentRequest()), contents)
	r.mu.Lock()
	defer r.mu.Unlock()
	if i == wire.None || candidates[i].written {
		return false
	}
	for _, t := range candidates {
		t.unplaced--
	}
	candidates[i].upstream = append(candidates[i].upstream, h)
	return true
}

// A proxy can finish its reply a moment before its upstream's stream closes.
// The client's last byte waits no longer than this for that.
const upstreamGrace = 200 * time.Millisecond

func (r *Recorder) finish(t *recording) {
	r.mu.Lock()
	r.inFlight = slices.DeleteFunc(r.inFlight, func(other *recording) bool { return other == t })
	t.written = true
	silent, reached := len(t.upstream) == 0 && t.unplaced == 0, r.reached
	r.mu.Unlock()
	exchange, deadline := wire.Exchange{Client: t.client.messages()}, time.Now().Add(upstreamGrace)
	if !responses.IsRequest(exchange.Client.Request) {
		return
	}
	for _, h := range t.upstream {
		select {
		case <-h.done():
		case <-time.After(time.Until(deadline)):
		}
		exchange.Upstream = append(exchange.Upstream, h.messages())
	}
	recorded := cassette.Turn{Exchange: exchange, NothingSent: silent && r.stillWatching(exchange.Client)}
	if recorded.NothingSent && !reached {
		recorded.Notes = []string{"no request had reached the upstream tap yet; if the proxy was not pointed at it, an error may be the provider's"}
	}
	r.store.put(recorded)
}

// stillWatching weighs the reply to a turn of which the upstream tap saw nothing.
// A completed one shows that the proxy has another way to a provider.
func (r *Recorder) stillWatching(hop wire.Hop) bool {
	if hop.Request.IsPreparation() {
		return false
	}
	reply := hop.Response
	completed := reply.Status/100 == 2 && responses.ReadReply(reply.Body).Ending == wire.Completed
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watching = r.watching && !completed
	return r.watching
}
