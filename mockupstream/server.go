// Package mockupstream is a model provider without a model. It serves every
// API of package apis, streamed and not, and refuses what a profile of
// package provider refuses, in that provider's words.
//
// Goals: replies that are scripted to the byte, awkward streams and failures
// included; usable alone as an http.Handler; never the slow part of a test.
//
// Non-goals: authentication, and judging a translator.
//
// It has the routes that each API lists, and these, each also below /v1:
//
//	POST   /responses/compact
//	GET    /responses  a WebSocket
//	GET    /models, /models/{id}
//	GET    /journal    the latest requests, their violations and the replies
//	DELETE /journal
package mockupstream

import (
	"cmp"
	"compress/gzip"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gorilla/mux"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// Options configures a Server. The zero value is a strict provider.
type Options struct {
	// Profile defaults to strict.
	Profile *provider.Profile
	// Lenient answers 200 despite violations. They are still journalled.
	Lenient bool
	// Director is called for every request that parses, also one that is then rejected.
	Director Director
	// JournalSize is how many requests are kept: 0 for the default, negative for none.
	JournalSize int
}

// Server is the mock provider. Like any handler that drops a connection, it
// ends a reply with FailDrop by panicking with http.ErrAbortHandler.
type Server struct {
	options Options
	router  *mux.Router
	journal journal
	store   store
	served  atomic.Uint64
}

// listedModel is the one model in /models. Requests may name any.
const listedModel = "mock"

// New returns a Server.
func New(options Options) *Server {
	if options.Profile == nil {
		options.Profile = provider.Strict()
	}
	// Cleaning a path would answer a POST with a redirect, which hides the mistake.
	s := &Server{options: options, router: mux.NewRouter().SkipClean(true)}
	s.journal.size = cmp.Or(options.JournalSize, defaultJournalSize)
	for _, prefix := range []string{"/v1", ""} {
		for _, api := range apis.All() {
			for _, route := range api.Routes() {
				s.addRoute(prefix, route, api)
			}
		}
		s.router.HandleFunc(prefix+responses.CompactEndpoint, func(w http.ResponseWriter, r *http.Request) { responses.ServeCompact(w, r, s) }).Methods(http.MethodPost)
		s.router.HandleFunc(prefix+responses.API.Endpoint(), func(w http.ResponseWriter, r *http.Request) { socket.Serve(w, r, s) }).
			Methods(http.MethodGet).HeadersRegexp("Upgrade", "(?i)^websocket$")
		s.router.HandleFunc(prefix+"/models", func(w http.ResponseWriter, _ *http.Request) {
			wire.WriteJSON(w, http.StatusOK, `{"object":"list","data":[`+modelObject(listedModel)+`]}`)
		}).Methods(http.MethodGet)
		s.router.HandleFunc(prefix+"/models/{id:.+}", func(w http.ResponseWriter, r *http.Request) {
			wire.WriteJSON(w, http.StatusOK, modelObject(mux.Vars(r)["id"]))
		}).Methods(http.MethodGet)
		s.router.HandleFunc(prefix+"/journal", s.journal.serve).Methods(http.MethodGet, http.MethodDelete)
	}
	s.router.NotFoundHandler = s.noRoute(http.StatusNotFound, "Unknown URL")
	s.router.MethodNotAllowedHandler = s.noRoute(http.StatusMethodNotAllowed, "Wrong method")
	return s
}

func (s *Server) addRoute(prefix string, route wire.Route, api wire.API) {
	added := s.router.HandleFunc(prefix+route.Pattern, func(w http.ResponseWriter, r *http.Request) {
		if route.Answer == nil {
			s.answer(w, r, api)
			return
		}
		body, _ := wire.ReadBody(r.Body, r.Header.Get("Content-Encoding"), r.ContentLength) // what came is counted
		wire.WriteJSON(w, http.StatusOK, route.Answer(wire.Asked{Model: listedModel, Tokens: tokensIn(body)}))
	}).Methods(route.Method)
	if route.Header != "" {
		added.Headers(route.Header, "")
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

func modelObject(id string) string {
	return `{"id":` + wire.Encode(id) + `,"object":"model","created":` + strconv.Itoa(created) + `,"owned_by":"toolcert"}`
}

func (s *Server) noRoute(status int, problem string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		posts := lists.Map(apis.All(), func(api wire.API) string { return "POST /v1" + api.Endpoint() })
		message := problem + " (" + r.Method + " " + r.URL.Path + "). The mock serves " + strings.Join(posts, ", ") + ", POST /v1/responses/compact, a WebSocket at /v1/responses, GET /v1/models, and GET or DELETE /journal."
		s.refuse(w, r, responses.API, status, wire.Error{Message: message, Type: wire.InvalidRequest})
	}
}

// refuse answers a request that has no readable body or no route.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, api wire.API, status int, e wire.Error) {
	out := rejection(s.options.Profile, api, status, e)
	s.journal.add(r, nil, nil, out)
	out.send(r.Context(), w, nil)
}

// read returns the request with any history that it names put in, or else the error to answer with.
func (s *Server) read(r *http.Request, api wire.API) (*wire.Request, int, wire.Error) {
	req, status, refusal := wire.DecodeRequest(r, api)
	if req == nil || !req.Continues || req.Field(responses.PreviousID).Str == "" {
		return req, status, refusal
	}
	id := req.Field(responses.PreviousID).Str
	whole, err := s.store.whole(req, id)
	if err != nil {
		return nil, http.StatusBadRequest, wire.Error{Message: "Cannot take the request with its history: " + err.Error() + ".", Type: wire.InvalidRequest}
	}
	return whole, http.StatusBadRequest, responses.UnknownID(id)
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, api wire.API) {
	req, status, refusal := s.read(r, api)
	if req == nil {
		s.refuse(w, r, api, status, refusal)
		return
	}
	profile, id := s.options.Profile, "mock"+strconv.FormatUint(s.served.Add(1), 10)
	reply, directed := Reply{}, false
	if s.options.Director != nil {
		reply, directed = s.options.Director(req)
	}
	if !directed {
		reply = improvise(req, profile, id)
	}
	var violations []provider.Violation
	refuses := reply.Strict || !s.options.Lenient
	if refuses || s.journal.size > 0 {
		violations = profile.CheckAtMock(req)
	}
	var out *output
	if len(violations) > 0 && refuses {
		out = rejection(profile, api, violations[0].Status, violations[0].Error)
	} else {
		out = render(req, &reply, profile, id)
	}
	s.journal.add(r, req, violations, out)
	if reply.Forgets {
		w.Header().Set("Connection", "close")
	} else if api.Traits().StoresResponses && out.status == http.StatusOK && reply.Failure == nil {
		s.store.add("resp_"+id, req.Raw, out.body)
	}
	if reply.Observe != nil {
		reply.Observe(r.Context(), wire.Hop{
			Request:  &wire.Message{Method: r.Method, Path: r.URL.Path, Header: r.Header, Body: req.Raw},
			Response: out.message(),
		})
	}
	if slices.Contains(reply.Shapes, wire.ShapeGzip) && acceptsGzip(r) {
		packed := gzip.NewWriter(w)
		out.send(r.Context(), gzipWriter{w, packed}, reply.Pause)
		_ = packed.Close() // a peer that has gone needs no end
		return
	}
	out.send(r.Context(), w, reply.Pause)
}
