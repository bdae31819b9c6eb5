// Package survey finds out what a provider refuses, by asking it, and writes that down as a profile.
//
// Goals: a rule only where a request was refused and its control taken; the provider's own
// status and words; what stayed unknown is listed; a survey that is stopped keeps what it has.
//
// Non-goals: rules that a profile cannot hold, and what a model does with a request that is taken.
package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Findings are what a survey has learnt.
type Findings struct {
	provider.Profile
	// Unknown says what could not be told, and Lenient which rules of every profile the provider does not hold to.
	Unknown, Lenient []string
	// Stopped is why it ended early, or is nil.
	Stopped error
}

// Sender posts a request to a path below the provider's base URL.
type Sender func(ctx context.Context, path, body string, header http.Header) (wire.Hop, error)

// Options say whom to ask.
type Options struct {
	APIs       []wire.API
	Model, Key string
	Send       Sender
	// Progress may be nil.
	Progress func(done, total int)
}

// Plan says for each API how many requests go to a provider that takes them all, and which rules they are about.
func Plan(options Options) (counts []int, rules [][]string) {
	for _, api := range options.APIs {
		sent := 0
		Run(context.Background(), Options{APIs: []wire.API{api}, Send: func(_ context.Context, _, body string, _ http.Header) (wire.Hop, error) {
			sent++
			return wire.Hop{Request: &wire.Message{Body: body}, Response: &wire.Message{Status: http.StatusOK}}, nil
		}})
		checks := lists.Map(load(api).Trials, func(t trial) string { return string(ruleOf(t.Rule, provider.Rule{}).Check) })
		counts, rules = append(counts, sent), append(rules, lists.Distinct(checks))
	}
	return counts, rules
}

// Run surveys each API that the provider serves. The findings have no style if it serves none.
func Run(ctx context.Context, options Options) *Findings {
	found := new(Findings)
	questionnaires, total, done := lists.Map(options.APIs, load), 0, 0
	for _, q := range questionnaires {
		total += len(q.Trials)
	}
	for _, q := range questionnaires {
		s := &surveyor{Options: options, Findings: found, writer: &writer{q, options.Model, map[string]string{}}, answers: map[string]answer{}}
		isServed := s.takeForks(ctx)
		for _, t := range q.Trials {
			if isServed {
				s.try(ctx, t)
			}
			done++
			if options.Progress != nil {
				options.Progress(done, total)
			}
		}
		if isServed {
			s.watchCalls(ctx)
		}
	}
	found.Unknown = slices.Compact(found.Unknown)
	return found
}

// surveyor asks about one API.
type surveyor struct {
	Options
	*Findings
	*writer
	answers map[string]answer // by request, so that a control is sent once
	// control is the latest request that was taken.
	control string
}

type verdict int

const (
	taken verdict = iota
	refused
	covered // a rule that is already known refuses it, so it is not sent
	untold
)

type answer struct {
	verdict
	hop wire.Hop
	why string // of one that is not taken
}

func (s *surveyor) read(body string) (*wire.Request, error) {
	return s.api.ReadRequest(s.message(body))
}

// message is the request to send for a body.
func (s *surveyor) message(body string) *wire.Message {
	m := &wire.Message{Method: http.MethodPost, Path: s.api.Address(s.Model, false), Header: s.header(), Body: body}
	for name, value := range gjson.Get(body, headerMember).ForEach {
		m.Header.Set(name.Str, value.Str)
		m.Body = rawjson.With(body, headerMember, "")
	}
	return m
}

func (s *surveyor) header() http.Header {
	header := http.Header{}
	for name, value := range s.Header {
		header["Authorization"] = nil
		if s.Key != "" || !strings.Contains(value, "{key}") {
			header.Set(name, strings.ReplaceAll(value, "{key}", s.Key))
		}
	}
	return header
}

func (s *surveyor) ask(ctx context.Context, body string) answer {
	return s.askUnless(ctx, &s.Profile, body)
}

// askUnless does not send what the known rules refuse.
func (s *surveyor) askUnless(ctx context.Context, rules *provider.Profile, body string) answer {
	if known, isAsked := s.answers[body]; isAsked && known.verdict == taken {
		return known
	}
	if request, err := s.read(body); err == nil && len(rules.CheckAtMock(request)) > 0 {
		return answer{verdict: covered, why: "a rule that is already known refuses it"}
	}
	if known, isAsked := s.answers[body]; isAsked {
		return known
	}
	got := s.send(ctx, body)
	// Some servers refuse with a 500. An outage would strike the control too, and would not pass in between.
	if got.verdict == refused && got.hop.Response.Status >= http.StatusInternalServerError {
		isUp := s.control != "" && s.send(ctx, s.control).verdict == taken
		got = s.send(ctx, body)
		if got.verdict == refused && !isUp {
			got.verdict = untold
		}
	}
	if got.verdict == taken && (s.control == "" || len(body) < len(s.control)) {
		s.control = body
	}
	s.answers[body] = got
	return got
}

const maxReason = 200

func (s *surveyor) send(ctx context.Context, body string) answer {
	if s.Stopped != nil {
		return answer{verdict: untold, why: notAsked}
	}
	request := s.message(body)
	hop, err := s.Send(ctx, request.Path, request.Body, request.Header)
	if err != nil {
		s.Stopped = err
		return answer{verdict: untold, why: notAsked}
	}
	reply := hop.Response
	message := wire.ErrorMessage(reply.Body)
	got := answer{verdict: refused, hop: hop, why: fmt.Sprintf("HTTP %d: %s", reply.Status, display.Clip(cmp.Or(message, reply.Body), maxReason))}
	switch {
	case !reply.Broken.IsZero():
		got.verdict, got.why = untold, reply.Broken.String()
	case reply.Status/100 == 2 && message == "":
		got.verdict = taken
	case reply.Status/100 == 3, slices.Contains(aboutNoRule, reply.Status), providererror.ReadReply(reply).ID == providererror.Overflow:
		got.verdict = untold
	}
	return got
}

const notAsked = "it was not asked"

var aboutNoRule = []int{http.StatusForbidden, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

func (s *surveyor) unknown(what, why string) {
	s.Unknown = append(s.Unknown, s.api.Name()+", "+what+": "+why)
}

// takeForks reports whether the API is served.
func (s *surveyor) takeForks(ctx context.Context) bool {
	for i, f := range s.Forks {
		if first, isTaken := s.takeFork(ctx, f); !isTaken && i == 0 {
			s.unknown("every rule", "the plainest request was not taken; "+first.why)
			return false
		}
	}
	s.Styles = append(s.Styles, lists.Only(apis.Styles(), func(style wire.Style) bool { return apis.OfStyle(style) == s.api })...)
	return true
}

func (s *surveyor) takeFork(ctx context.Context, f fork) (first answer, isTaken bool) {
	for i, way := range f.Ways {
		s.ways[f.Name] = way.Text
		got := s.ask(ctx, s.request(f.Ask, values{}))
		if i == 0 {
			first = got
		}
		if got.verdict == taken && !way.Rule.IsZero() {
			s.keep(ruleOf(way.Rule, provider.Rule{}), &first)
		}
		// Another way will not help where the route is missing.
		if got.verdict != refused || got.hop.Response.Status == http.StatusNotFound || got.hop.Response.Status == http.StatusMethodNotAllowed {
			return first, got.verdict == taken
		}
	}
	s.ways[f.Name] = f.Ways[0].Text
	return first, false
}

// watchCalls finds the habits of a reply, and whether a namespace that is taken reaches the model.
func (s *surveyor) watchCalls(ctx context.Context) {
	calls := func(got answer) bool { return got.verdict == taken && len(s.api.ReadReply(got.hop.Response).Calls) > 0 }
	if s.Call == "" {
		return
	}
	flat := s.ask(ctx, s.request(s.Call, values{Word: "required"}))
	choice := "required"
	if flat.verdict != taken {
		choice = "auto"
		flat = s.ask(ctx, s.request(s.Call, values{Word: choice}))
	}
	if calls(flat) {
		s.Habits.Shapes = lists.Distinct(append(s.Habits.Shapes, s.api.Shapes(flat.hop)...))
	} else {
		s.unknown("the shapes of a streamed call", cmp.Or(flat.whyNot(), "the model made no call"))
	}
	if s.NamespacedCall == "" {
		return
	}
	nested := s.ask(ctx, s.request(s.NamespacedCall, values{Word: choice}))
	s.IgnoresNamespaces = calls(flat) && nested.verdict == taken && !calls(nested)
	if s.IgnoresNamespaces || nested.verdict == refused || nested.verdict == covered {
		s.Styles = slices.DeleteFunc(s.Styles, func(style wire.Style) bool { return apis.OfStyle(style) == s.api && apis.KeepsNamespaces(style) })
	} else if !calls(nested) {
		s.unknown("whether a namespace reaches the model", cmp.Or(nested.whyNot(), "the model made no call"))
	}
}

func (a answer) whyNot() string {
	if a.verdict == taken {
		return ""
	}
	return a.why
}

// Through sends with a harness, whose errors hold no key.
func Through(harness *play.Harness) Sender {
	return func(ctx context.Context, path, body string, header http.Header) (wire.Hop, error) {
		hop, err := harness.Post(ctx, path, body, header)
		if err != nil {
			return hop, harness.MaskError(err)
		}
		if hop.Response.Status/100 != 2 || wire.ErrorMessage(hop.Response.Body) != "" {
			hop.Response.Body = harness.MaskError(errors.New(hop.Response.Body)).Error()
		}
		return hop, nil
	}
}
