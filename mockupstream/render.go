package mockupstream

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

const (
	// created is fixed so that equal runs leave equal recordings.
	created = 1_767_225_600
	// Three deltas give a payload a start, a middle and an end.
	deltasPerPayload = 3
	// A longer payload comes in three all the same.
	mostTinyDeltas = 512
	// The usual rule of thumb, which is all that a usage count needs here.
	bytesPerToken = 4
	// A Chat stream of one call fits.
	shortStreamBytes = 2 << 10

	defaultReasoning = "A tool is needed for this."
	defaultFailure   = "The server had an error while processing your request."
)

// An empty object stays whole, as a model's token does, since proxies take such a delta for no arguments.
var tinyDelta = regexp.MustCompile(`(?s)\{\}|.`)

// renderer turns a Reply into the bytes of one endpoint.
type renderer struct {
	wire.Answer
	req     *wire.Request
	failure Failure

	body   strings.Builder
	stops  []stop
	paused bool
}

func render(req *wire.Request, reply *Reply, profile *provider.Profile, id string) *output {
	traits := req.API.Traits()
	reply = new(*reply)
	reply.Shapes = lists.Without(reply.Shapes, func(shape wire.Shape) bool { return slices.Contains(traits.UnsentShapes, shape) })
	if slices.Contains(reply.Shapes, wire.ShapeNoStream) {
		req = new(*req)
		req.Stream, req.SkipsUsage = false, false
	}
	r := &renderer{req: req}
	if reply.Failure != nil {
		r.failure = *reply.Failure
		r.failure.Message = cmp.Or(r.failure.Message, defaultFailure)
	}
	switch {
	case r.failure.Mode == FailBefore && r.failure.Status >= http.StatusInternalServerError && slices.Contains(reply.Shapes, wire.ShapeErrorPage):
		return errorPage(r.failure)
	case r.failure.Mode == FailBefore, r.failure.Mode == FailInside && r.failure.Code != "" && traits.LimitsBeforeStream:
		return r.httpError(profile, cmp.Or(r.failure.Status, http.StatusInternalServerError))
	case r.failure.Mode == FailInside && !req.Stream:
		return r.httpError(profile, http.StatusInternalServerError)
	case r.failure.Mode == FailInside && len(reply.Calls) == 0 && r.failure.Code != "":
		reply = &Reply{Shapes: reply.Shapes} // such an error comes before any output
	}
	r.Answer = wire.Answer{
		ID: id, Created: created, Shapes: slices.Concat(reply.Shapes, profile.Habits.Shapes), Signed: profile.Habits.ThoughtSignature,
		Ending: r.ending(), Failure: r.error(http.StatusInternalServerError), Sent: r.pauseAfterFirst, PlainReasoning: profile.Habits.Reasoning,
	}
	r.plan(reply, profile)
	if req.Stream {
		r.body.Grow(shortStreamBytes)
		r.Emit = r.event
	}
	whole := req.API.WriteReply(req, &r.Answer)
	out := &output{status: http.StatusOK, body: whole, streamed: req.Stream, stops: r.stops, dropped: r.failure.Mode == FailDrop}
	if r.Has(wire.ShapeNoContentType) {
		out.ownHeader = http.Header{"Content-Type": nil} // or net/http would guess one
	}
	switch {
	case r.breaksOff() && r.Has(wire.ShapeEmptyBody):
		out.body, out.stops = "", nil
	case req.Stream && r.breaksOff() && r.Has(wire.ShapeHalfEvent):
		out.body = r.body.String() + `data: {"id":"`
	case req.Stream:
		out.body = r.body.String()
	case r.breaksOff():
		out.body = r.brokenOff(whole)
	}
	return out
}

// ending is Completed for an unstreamed reply that breaks off: it is written whole, and then cut.
func (r *renderer) ending() wire.Ending {
	switch {
	case r.failure.Mode == FailInside:
		return wire.Failed
	case r.failure.Mode == FailLength:
		return wire.Incomplete
	case r.breaksOff() && r.req.Stream:
		return wire.Cut
	}
	return wire.Completed
}

// pauseAfterFirst puts the stream's pause behind its first piece of text or arguments.
func (r *renderer) pauseAfterFirst(p *wire.AnswerPart) {
	if r.req.Stream && !r.paused && !p.Reasoning {
		r.paused = true
		r.stops = append(r.stops, stop{offset: r.body.Len(), pause: true})
	}
}

func (r *renderer) breaksOff() bool { return r.failure.Mode == FailCut || r.failure.Mode == FailDrop }

// brokenOff ends an unstreamed body where the failure struck.
func (r *renderer) brokenOff(body string) string {
	if n := len(r.Parts); n > 0 && r.Parts[n-1].Content != "" {
		content := r.Parts[n-1].Content
		for _, written := range []string{strings.TrimSuffix(wire.Encode(content), `"`), content} {
			if at := strings.LastIndex(body, written); at >= 0 {
				return body[:at+len(firstHalf(written))]
			}
		}
	}
	return firstHalf(body)
}

func (r *renderer) httpError(profile *provider.Profile, status int) *output {
	return rejection(profile, r.req.API, status, r.error(status))
}

func (r *renderer) error(status int) wire.Error {
	kind := wire.InvalidRequest
	if status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	return wire.Error{Message: r.failure.Message, Type: cmp.Or(r.failure.Type, kind), Code: r.failure.Code}
}

func (r *renderer) plan(reply *Reply, profile *provider.Profile) {
	if r.req.AsksCompaction() {
		r.Compaction, reply = cmp.Or(reply.Text, "The conversation so far."), &Reply{}
	}
	reasoning := reply.Reasoning
	if profile.Habits.Reasoning && len(reply.Calls) > 0 {
		reasoning = cmp.Or(reasoning, defaultReasoning)
	}
	text := reply.Text
	if reasoning != "" && r.Has(wire.ShapeThinkTags) {
		reasoning, text = "", "<think>"+reasoning+"</think>\n\n"+text
	}
	if reasoning != "" {
		r.Parts = append(r.Parts, &wire.AnswerPart{Reasoning: true, Content: reasoning})
	}
	if text != "" {
		r.Parts = append(r.Parts, &wire.AnswerPart{Content: text})
	}
	for index, call := range reply.Calls {
		if r.Has(wire.ShapeNoName) {
			call.Tool = wire.ToolID{}
		}
		call.CallID = profile.CallID(call.CallID)
		r.Parts = append(r.Parts, &wire.AnswerPart{Call: &call, Index: index, Content: call.Payload})
	}
	if len(r.Parts) > 0 && r.Ending != wire.Completed {
		last := r.Parts[len(r.Parts)-1]
		last.Content, last.Unfinished = firstHalf(last.Content), true
	}
	for _, p := range r.Parts {
		p.Deltas = []string{p.Content}
		switch {
		case !r.req.Stream || p.Call != nil && r.Has(wire.ShapeWholeCall):
		// Interleaved calls have as many deltas each, so that they end in their order.
		case r.Has(wire.ShapeTinyDeltas) && !r.Has(wire.ShapeInterleaved) && p.Content != "" && len(p.Content) <= mostTinyDeltas:
			p.Deltas = tinyDelta.FindAllString(p.Content, -1)
		default:
			p.Deltas = split(p.Content, r.Has(wire.ShapeSplitBytes))
		}
	}
	r.Usage = r.usage()
}

func (r *renderer) usage() *wire.Usage {
	if r.Has(wire.ShapeNoUsage) {
		return nil
	}
	usage := &wire.Usage{Input: tokensIn(r.req.Raw)}
	usage.Cached = usage.Input / 3
	for _, p := range r.Parts {
		tokens := tokensIn(p.Content)
		usage.Output += tokens
		if p.Reasoning {
			usage.Reasoning = tokens
		}
	}
	return usage
}

func tokensIn(text string) int64 { return int64(len(text)/bytesPerToken + 1) }

// event adds one event to a stream, in the byte-level shapes.
func (r *renderer) event(e wire.Event) {
	if r.Has(wire.ShapeNoEventNames) {
		e.Name = ""
	}
	text := e.String()
	if r.Has(wire.ShapeNoSpace) {
		text = strings.ReplaceAll("\n"+strings.Replace(text, ": ", ":", 1), "\ndata: ", "\ndata:")[1:]
	}
	if r.Has(wire.ShapeComments) {
		text = ": keep-alive\n\n: a comment\n" + text
	}
	if r.Has(wire.ShapeCRLF) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if r.Has(wire.ShapeSplitBytes) {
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
		if head := wire.Prefix(text, len(text)/left); head != "" {
			deltas, text = append(deltas, head), text[len(head):]
		}
	}
	return append(deltas, text)
}

func firstHalf(text string) string { return wire.Prefix(text, len(text)/2) }
