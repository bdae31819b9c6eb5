package mockupstream

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

const (
	// created is fixed so that equal runs leave equal recordings.
	created = 1_767_225_600
	// Three deltas give a payload a start, a middle and an end.
	deltasPerPayload = 3
	// The usual rule of thumb, which is all that a usage count needs here.
	bytesPerToken = 4
	// A Chat stream of one call fits.
	shortStreamBytes = 2 << 10

	defaultReasoning = "A tool is needed for this."
	defaultFailure   = "The server had an error while processing your request."
)

// part is the reasoning, the text or one call of a reply.
type part struct {
	call      *wire.Call // nil for reasoning and text
	index     int        // among the calls
	reasoning bool
	content   string
	deltas    []string
	struck    bool // a failure ends the reply inside it
}

// renderer turns a Reply into the bytes of one endpoint.
type renderer struct {
	req     *wire.Request
	habits  provider.Habits
	id      string
	shapes  []Shape
	failure Failure
	parts   []*part

	body     strings.Builder
	stops    []stop
	paused   bool
	streamed bool
}

func render(req *wire.Request, reply *Reply, profile *provider.Profile, id string) *output {
	r := &renderer{req: req, habits: profile.Habits, id: id, shapes: slices.Clone(reply.Shapes), streamed: req.Stream}
	for _, shape := range profile.Habits.Shapes {
		r.shapes = append(r.shapes, Shape(shape))
	}
	if reply.Failure != nil {
		r.failure = *reply.Failure
		r.failure.Message = cmp.Or(r.failure.Message, defaultFailure)
	}
	switch {
	case r.failure.Mode == FailBefore:
		return r.httpError(profile, cmp.Or(r.failure.Status, http.StatusInternalServerError))
	case r.failure.Mode == FailInside && !r.streamed:
		return r.httpError(profile, http.StatusInternalServerError)
	}
	r.plan(reply, profile)
	if r.streamed {
		r.body.Grow(shortStreamBytes)
	}
	switch {
	case req.API == wire.Responses:
		r.responses()
	case r.streamed:
		r.chatStream()
	default:
		r.chatWhole()
	}
	out := &output{status: http.StatusOK, body: r.body.String(), streamed: r.streamed, stops: r.stops, dropped: r.failure.Mode == FailDrop}
	if !r.streamed && r.breaksOff() {
		out.body = r.brokenOff(out.body)
	}
	return out
}

func (r *renderer) has(shape Shape) bool { return slices.Contains(r.shapes, shape) }

func (r *renderer) breaksOff() bool { return r.failure.Mode == FailCut || r.failure.Mode == FailDrop }

// brokenOff ends an unstreamed body where the failure struck.
func (r *renderer) brokenOff(body string) string {
	if n := len(r.parts); n > 0 && r.parts[n-1].content != "" {
		content := r.parts[n-1].content
		for _, written := range []string{strings.TrimSuffix(wire.Encode(content), `"`), content} {
			if at := strings.LastIndex(body, written); at >= 0 {
				return body[:at+len(firstHalf(written))]
			}
		}
	}
	return firstHalf(body)
}

func (r *renderer) httpError(profile *provider.Profile, status int) *output {
	kind := wire.InvalidRequest
	if status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	return rejection(profile, status, wire.Error{Message: r.failure.Message, Type: kind})
}

func (r *renderer) plan(reply *Reply, profile *provider.Profile) {
	reasoning := reply.Reasoning
	if r.habits.Reasoning && len(reply.Calls) > 0 {
		reasoning = cmp.Or(reasoning, defaultReasoning)
	}
	if reasoning != "" {
		r.parts = append(r.parts, &part{reasoning: true, content: reasoning})
	}
	if reply.Text != "" {
		r.parts = append(r.parts, &part{content: reply.Text})
	}
	for index, call := range reply.Calls {
		call.CallID = profile.CallID(call.CallID)
		r.parts = append(r.parts, &part{call: &call, index: index, content: call.Payload})
	}
	if n := len(r.parts); n > 0 && r.failure.Mode != "" && (r.streamed || !r.breaksOff()) {
		last := r.parts[n-1]
		last.content, last.struck = firstHalf(last.content), true
	}
	for _, p := range r.parts {
		if p.deltas = []string{p.content}; r.streamed && (p.call == nil || !r.wholeCalls()) {
			p.deltas = split(p.content, r.has(ShapeSplitBytes))
		}
	}
}

func (r *renderer) wholeCalls() bool {
	return r.has(ShapeWholeCall) || r.req.API == wire.Chat && r.has(ShapeNoIndex) && r.has(ShapeNoID)
}

// play calls step for every delta of every part, in the order of sending.
func (r *renderer) play(step func(p *part, delta int)) {
	interleave := r.has(ShapeInterleaved) && (r.req.API == wire.Responses || !r.has(ShapeNoIndex))
	send := func(p *part, delta int) {
		step(p, delta)
		if r.streamed && !r.paused && !p.reasoning {
			r.paused, r.stops = true, append(r.stops, stop{offset: r.body.Len(), pause: true})
		}
	}
	var together []*part
	for _, p := range r.parts {
		if interleave && p.call != nil {
			together = append(together, p)
			continue
		}
		for delta := range p.deltas {
			send(p, delta)
		}
	}
	for delta := range deltasPerPayload {
		for _, p := range together {
			if delta < len(p.deltas) {
				send(p, delta)
			}
		}
	}
}

func (r *renderer) usage() *wire.Usage {
	if r.has(ShapeNoUsage) {
		return nil
	}
	usage := &wire.Usage{Input: int64(len(r.req.Raw)/bytesPerToken + 1)}
	for _, p := range r.parts {
		tokens := int64(len(p.content)/bytesPerToken + 1)
		if usage.Output += tokens; p.reasoning {
			usage.Reasoning = tokens
		}
	}
	return usage
}

// event adds one event to a stream, in the byte-level shapes.
func (r *renderer) event(e wire.Event) {
	text := e.String()
	if r.has(ShapeComments) {
		text = ": keep-alive\n\n: a comment\n" + text
	}
	if r.has(ShapeCRLF) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if r.has(ShapeSplitBytes) {
		for _, offset := range awkwardCuts(text) {
			r.stops = append(r.stops, stop{offset: r.body.Len() + offset})
		}
	}
	r.body.WriteString(text)
}

// awkwardCuts returns offsets inside an event's first escape, its first
// character of several bytes, and its closing line ends.
func awkwardCuts(event string) []int {
	cuts := []int{len(event) - 1}
	if at := strings.IndexByte(event, '\\'); at >= 0 {
		cuts = append(cuts, at+1)
	}
	if at := strings.IndexFunc(event, func(r rune) bool { return r >= utf8.RuneSelf }); at >= 0 {
		cuts = append(cuts, at+1)
	}
	slices.Sort(cuts)
	return cuts
}

// split cuts text between characters into at most deltasPerPayload deltas, and
// at least one. With inEscape the first ends in the text's first backslash.
func split(text string, inEscape bool) []string {
	deltas := make([]string, 0, deltasPerPayload)
	if at := strings.IndexByte(text, '\\') + 1; inEscape && at > 0 && at < len(text) {
		deltas, text = append(deltas, text[:at]), text[at:]
	}
	for left := deltasPerPayload - len(deltas); left > 1; left-- {
		if head := prefix(text, len(text)/left); head != "" {
			deltas, text = append(deltas, head), text[len(head):]
		}
	}
	return append(deltas, text)
}

func firstHalf(text string) string { return prefix(text, len(text)/2) }

// prefix is the whole characters within the first n bytes of text.
func prefix(text string, n int) string {
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}
