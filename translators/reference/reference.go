// Package reference is a translator between the Codex client and a provider,
// written to be read and good enough to use. styles.go lists its styles:
//
//	chat            Responses to Chat Completions  chatrequest.go, chatreply.go
//	responses-flat  Responses without namespaces   flatrequest.go, flatreply.go
//	responses       repeated namespaces merged     merge.go, relay.go
//	anthropic       Responses to Messages          anthropic.go, turns.go, blockreply.go
//	gemini          Responses to generateContent   gemini.go, and the same two
//
// Start with names.go, which holds the six naming hazards, and toolset.go, the
// one table per request behind tools, history, choice and the reply. What
// only some providers need is in adapt.go, and compaction and sub-agents are in session.go.
//
// Goals: the right tool runs, or the client gets an error; no state between
// requests, but for a socket's latest history; time and memory linear in the size of a request.
//
// Non-goals: routing, retries, accounts, stored responses, and switches that
// cause faults. A variant swaps Options.Namer or Options.Transport, or stands
// in front of the handler.
package reference

import (
	"cmp"
	"crypto/rand"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// Options configures a translator. Only Upstream is required.
type Options struct {
	// Upstream is the provider's base URL, which usually ends in /v1.
	Upstream string
	// Style is chat if empty.
	Style wire.Style
	// Key goes to the upstream as a bearer token, or in the header that its API has for it. The client's own never does.
	Key string
	// Profile is the provider. Requests are adapted to it where their meaning
	// can be kept, and refused where not. If nil, the provider speaks for itself.
	Profile *provider.Profile
	// Log gets one line per request, without any prompt, argument or key.
	Log *slog.Logger
	// Transport makes the upstream calls.
	Transport http.RoundTripper
	// Namer names the tools in the styles that flatten. If nil, it is what NamerFor returns.
	Namer Namer
}

// New returns a handler for /responses, by POST or WebSocket, and for /responses/compact,
// /chat/completions and /models, with or without /v1 in front. The last two pass through untouched.
func New(options Options) http.Handler {
	options.Style = cmp.Or(options.Style, wire.StyleChat)
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	if options.Transport == nil {
		options.Transport = defaultTransport()
	}
	if options.Namer == nil {
		options.Namer = NamerFor(options.Style, options.Profile)
	}
	return handler{&options}
}

type handler struct{ *Options }

// ServeHTTP turns the frames of a socket, and a request to compact, into the POSTs that they stand for.
func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, "/v1")
	x := &exchange{Options: h.Options, style: styleNamed(h.Style), client: &statusWriter{ResponseWriter: w}, incoming: r, api: apis.OfStyle(h.Style), id: strings.ToLower(rand.Text())}
	switch {
	case r.Header["Origin"] != nil: // or any web page could spend the key
		defer x.log(time.Now())
		x.reject(http.StatusForbidden, "Requests from a browser are refused: this one has an Origin header.")
	case path == responses.API.Endpoint() && socket.IsUpgrade(r):
		socket.Serve(w, r, h)
	case path == responses.CompactEndpoint && r.Method == http.MethodPost:
		responses.ServeCompact(w, r, h)
	default:
		defer x.log(time.Now())
		x.route(path)
	}
}

func (x *exchange) route(path string) {
	x.client.Header().Set("X-Request-Id", x.id)
	switch route := x.incoming.Method + " " + path; route {
	case "POST /responses":
		x.endpoint = route
		x.translate()
	case "POST /chat/completions", "GET /models":
		x.endpoint = route
		x.passThrough(path)
	default:
		x.reject(http.StatusNotFound, "This proxy serves /v1/responses by POST or WebSocket, POST /v1/responses/compact, POST /v1/chat/completions and GET /v1/models.")
	}
}

func (x *exchange) translate() {
	request := wire.ReadRequest(x.client, x.incoming, responses.API)
	if request == nil {
		return
	}
	if failure, misfits := continuationError(request, socket.Omitted(x.incoming)); misfits {
		x.fail(http.StatusBadRequest, failure)
		return
	}
	answer := x.answer
	if x.summarises(request) {
		answer = (*exchange).fromSummary
	}
	start := time.Now()
	x.toolsIn, x.toolsOut, x.namespaces = len(request.Tools), len(request.Tools), len(request.Namespaces)
	body, err := x.upstreamBody(request)
	x.conversion = time.Since(start)
	if err != nil {
		x.refused(err)
		return
	}
	upstream := x.call(x.address(request), strings.NewReader(body), x.translatedHeader(request))
	if upstream == nil {
		return
	}
	defer upstream.Body.Close()
	x.ending = wire.Completed
	answer(x, request, upstream)
}

// upstreamBody is what goes upstream for a request.
func (x *exchange) upstreamBody(request *wire.Request) (string, error) {
	if err := checkDeclarations(request); err != nil {
		return "", err
	}
	request, err := x.withPlainItems(request)
	if err != nil {
		return "", err
	}
	body, err := x.convert(x, request)
	if err != nil || x.Profile == nil {
		return body, err
	}
	return x.adapt(request, body)
}
