// Package redact makes a turn safe to commit.
//
// Goals: by default only what is on a list stays: tool names, the protocol's own
// keys and words, and the shape of schemas. What the judge compares still
// compares in the same way: equal texts get equal placeholders, a text inside
// another stays inside it, JSON stays JSON, and deltas add up.
//
// Non-goals: hiding tool names and property names, or how many things there are.
//
// A placeholder is a serial number, such as [text 7], so it says nothing about
// the text, and the same turns always give the same result.
package redact

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Redactor redacts the turns of one conversation, so that a text has the same
// placeholder in each. The zero value is ready. It is not safe for concurrent use.
type Redactor struct {
	// KeepText keeps all content but the keys that package secret finds.
	KeepText bool

	masker secret.Masker
	placeholders
}

// Turn redacts a turn by itself.
func Turn(turn cassette.Turn, keepText bool) cassette.Turn {
	return (&Redactor{KeepText: keepText}).Turn(turn)
}

// Turn returns a redacted copy of turn.
func (r *Redactor) Turn(turn cassette.Turn) cassette.Turn {
	turn.Upstream = slices.Clone(turn.Upstream)
	// In the order in which they were sent, as each may quote those before it.
	messages := []**wire.Message{&turn.Client.Request}
	for i := range turn.Upstream {
		messages = append(messages, &turn.Upstream[i].Request, &turn.Upstream[i].Response)
	}
	messages = slices.DeleteFunc(append(messages, &turn.Client.Response), func(m **wire.Message) bool { return *m == nil })
	largest := 0
	for _, m := range messages {
		r.masker.LearnHeader((*m).Header)
		largest = max(largest, len((*m).Body))
	}
	r.startTurn(largest)
	known := r.masker.Learned()
	for _, m := range messages {
		r.startMessage()
		*m = r.message(*m)
	}
	// A credential that a body names may have been echoed before it.
	for _, m := range messages {
		if r.masker.Learned() > known {
			*m = r.message(*m)
		}
	}
	// Rollouts are named after their session.
	turn.Source.File = secret.UUID.ReplaceAllString(r.masker.Mask(turn.Source.File), "ID")
	turn.Redacted = turn.Redacted || !r.KeepText
	return turn
}

// keptHeaders gives the part of a header's value that stays. All others go.
var keptHeaders = map[string]*regexp.Regexp{
	"Accept":                                 mediaType,
	"Content-Type":                           mediaType,
	"Retry-After":                            regexp.MustCompile(`^\d{1,6}$`),
	"User-Agent":                             regexp.MustCompile(`^(codex[a-z_-]{0,12}|Codex Desktop)/\d+\.\d+\.\d+`),
	"X-Openai-Internal-Codex-Responses-Lite": regexp.MustCompile(`^true$`),
}

var mediaType = regexp.MustCompile(`^(application/json|text/(event-stream|plain|html))`)

func (r *Redactor) message(m *wire.Message) *wire.Message {
	out := &wire.Message{Status: m.Status, Broken: m.Broken, Socket: m.Socket}
	if m.Method != "" || m.Path != "" {
		// Gateways put account ids in the rest of the path.
		out.Method, out.Path = http.MethodPost, r.address(m)
	}
	for name, pattern := range keptHeaders {
		if value := pattern.FindString(m.Header.Get(name)); value != "" {
			if out.Header == nil {
				out.Header = http.Header{}
			}
			out.Header.Set(name, value)
		}
	}
	out.Broken.Detail = r.prose(m.Broken.Detail)
	if body := strings.TrimPrefix(m.Body, "\uFEFF"); wire.IsStream(body) {
		out.Body = r.stream(body)
	} else {
		out.Body = r.document(body)
	}
	return out
}

// address keeps of a request's path only what its API reads there.
func (r *Redactor) address(m *wire.Message) string {
	api := apis.Of(m)
	told, _ := api.ReadRequest(&wire.Message{Path: m.Path, Body: "{}"}) // that body can be read
	if told.Model != "" {
		told.Model = (&rewriter{Redactor: r}).string(told.Model, model)
	}
	return "/v1" + api.Address(told.Model, told.Stream)
}

// prose redacts any free text.
func (r *Redactor) prose(text string) string {
	if r.KeepText {
		return r.masker.Mask(text)
	}
	return r.text(text)
}

// document redacts a body, or an event's data.
func (r *Redactor) document(text string) string {
	valid := wire.Validate(text) == nil
	switch {
	case r.KeepText && valid:
		return r.maskJSON(text)
	case r.KeepText:
		return r.masker.Mask(text)
	case valid:
		return r.rewrite(text, protocol)
	}
	return r.complaint(text)
}

// Reply redacts an error that stands by itself.
func Reply(reply *wire.Message, keepText bool) *wire.Message {
	return Turn(cassette.Turn{Exchange: wire.Exchange{Client: wire.Hop{Response: reply}}}, keepText).Client.Response
}
