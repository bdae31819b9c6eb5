// Package faulty holds translators that each have one seeded fault, and right
// ones that only do things differently. Between them they test the suite: it
// must fail each of the first for the right reason, and pass the second.
//
// Each is the reference translator with one change: another namer (scheme.go),
// an edit to one of the four messages of a turn (messages.go), or to the frames of
// a WebSocket (frames.go). The other files hold the faults, by requirement.
//
// Goals: faults of the kinds that real translators have, a few lines each, with
// the same verdict in every run.
//
// Non-goals: use in front of a real provider, and speed.
package faulty

import (
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// Translator is the reference translator with one change.
type Translator struct {
	Name, Summary string
	// Tag is the requirement that it fails, Rule what it breaks there, and Level
	// the lowest at which that shows. All are empty if it passes everything.
	Tag, Rule, Level string
	Style            wire.Style
	// Profile names the provider that it takes to show the fault, if the default one does not.
	Profile string
	// Client names the client that a control is right for, if that is not Codex.
	Client string
	// Naming marks a fault in names or namespaces, which the fuzzer must find unaided.
	Naming bool

	change change
	// socket serves its upgrades. If nil, each frame becomes a POST, with the change.
	socket socketServer
}

const (
	core     = "core"
	codex    = "codex"
	hardened = "hardened"

	keeping = wire.StyleResponses
	flat    = wire.StyleResponsesFlat
)

// All lists the faulty translators, by requirement.
func All() []Translator {
	return slices.Concat(roundTrip(), nameLength(), namesInPrompts(), hazards(), namesakes(), repeats(), guessing(),
		toolKinds(), histories(), streams(), endings(), schemas(), bigIntegers(), requests(), events(), options(), contents(), settings(), answers(),
		relayFaults(), sessions(), socketFaults(), anthropicFaults(), geminiFaults())
}

// madeFor fills in what the translators of one requirement share.
func madeFor(tag, level string, all []Translator) []Translator {
	for i := range all {
		t := &all[i]
		t.Tag, t.Level, t.Style = tag, cmp.Or(t.Level, level), cmp.Or(t.Style, wire.StyleChat)
	}
	return all
}

// inStyle gives translators one style.
func inStyle(style wire.Style, all []Translator) []Translator {
	for i := range all {
		all[i].Style = style
	}
	return all
}

// namingFaults is madeFor a core requirement on names or namespaces.
func namingFaults(tag string, all []Translator) []Translator {
	for i := range all {
		all[i].Naming = all[i].Level == ""
	}
	return madeFor(tag, core, all)
}

// Handler builds the translator in front of upstream, a base URL that ends in
// /v1. Profile and log may be nil.
func (t Translator) Handler(upstream string, profile *provider.Profile, log *slog.Logger) http.Handler {
	if t.Naming {
		profile = nil // or the reference would check its output, and refuse to send the fault
	}
	options := reference.Options{
		Upstream: upstream, Style: t.Style, Profile: profile,
		Log: cmp.Or(log, slog.New(slog.DiscardHandler)), Transport: transport(),
	}
	unchanged, memory := reference.New(options), new(sync.Map)
	post := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked := wire.ReadRequest(w, r, responses.API); asked != nil {
			now := &translation{Options: options, incoming: r, asked: asked, body: asked.Raw, client: w, memory: memory}
			if t.change != nil {
				t.change(now)
			}
			now.translate()
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch isEndpoint := strings.HasSuffix(r.URL.Path, responses.API.Endpoint()); {
		case isEndpoint && r.Method == http.MethodPost:
			post(w, r)
		case strings.HasSuffix(r.URL.Path, responses.CompactEndpoint) && r.Method == http.MethodPost:
			responses.ServeCompact(w, r, post)
		case !isEndpoint || !socket.IsUpgrade(r):
			unchanged.ServeHTTP(w, r)
		case t.socket == nil:
			socket.Serve(w, r, post)
		default:
			t.socket(upgrade{w, r, post, upstream})
		}
	})
}

// translation is one request on its way to the reference. A change sets it up differently.
type translation struct {
	reference.Options
	incoming *http.Request
	asked    *wire.Request // as the client sent it
	body     string        // what the reference gets
	client   http.ResponseWriter
	answered bool      // the reference gets nothing
	memory   *sync.Map // shared with the translator's other requests

	// names is set by the time that the request goes upstream, in the styles that flatten.
	names reference.Names
}

// change is what sets a translator apart. It runs at the start of each turn.
type change func(*translation)

func (t *translation) translate() {
	if t.answered {
		return
	}
	options := t.Options
	if t.Namer == nil {
		t.Namer = reference.NamerFor(t.Style, nil)
	}
	options.Namer = func(declared []wire.ToolID) reference.Names {
		t.names = t.Namer(declared)
		return t.names
	}
	request := t.incoming.Clone(t.incoming.Context())
	request.Header.Del("Content-Encoding")
	request.Body, request.ContentLength = io.NopCloser(strings.NewReader(t.body)), int64(len(t.body))
	reference.New(options).ServeHTTP(t.client, request)
}

// Enough for every request that a run has in flight.
const idleConnections = 128

var transport = sync.OnceValue(func() http.RoundTripper {
	return &http.Transport{MaxIdleConnsPerHost: idleConnections}
})
