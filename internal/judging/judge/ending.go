package judge

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
)

const (
	completedTurn = "a completed turn"
	visibleError  = "an HTTP error or response.failed"
	finalError    = "HTTP 400, or response.failed with a code that Codex does not retry, such as invalid_prompt"
)

// endingCheck judges how the turn ended for the client, given how it ended upstream.
type endingCheck struct{ *turnFacts }

func (t endingCheck) run() {
	got, broken := t.clientReply, t.turn.Client.Response.Broken
	f := Finding{Expected: completedTurn, Actual: quote(got.Failure), Message: got.Failure}
	switch {
	case t.upstreamFailed():
		t.checkFailurePassedOn()
	case t.malformed() != nil && (got.HasExplicitError() || got.Failure == ""):
		t.checkMalformedRejected()
		t.checkRefusalIsFinal()
	case got.Failure == "":
		if t.live && len(t.turn.Upstream) == 0 && !t.summarises() {
			t.reportUpstream(notForwarded, Finding{
				Expected: "a request with the user's text", Actual: nothing,
				Message: "the client got a completed turn, and no request with its text reached the upstream",
			})
		}
	case !t.live && !t.turn.OwnError && t.upstreamReply == nil:
		t.judgement.UnownedError = quote(got.Failure)
	case got.Refused() && cmp.Or(t.providerCannot(), t.reasonToRefuse()) != "":
		t.checkAllowedRefusal(f)
	case got.Refused() && got.Status < http.StatusInternalServerError:
		if t.upstreamReply != nil {
			f.Message = "it failed on a sound reply of the upstream: " + f.Message
		}
		t.reportClient(refused, f)
	case !broken.IsZero() && got.Reply.Ending == wire.Cut:
		t.reportClient(noAnswer, f)
	case got.Status/100 != 2:
		if t.reasonToRefuse() != "" {
			f.Expected += ", or " + finalError
			f.Message = "a refusal is allowed here, but not as an HTTP 500, whose reason Codex does not show: " + got.Failure
		}
		t.reportClient(serverError, f)
	case got.BadFinish:
		t.reportClient(badFinish, f)
	default:
		body := t.turn.Client.Response.Body
		switch data, why := client.SkippedEnd(body); {
		case why != "" && got.Reply.Streamed && got.Reply.Ending == wire.Cut:
			f.Actual += "\n" + quote(data)
			f.Message += ": Codex skips the one that came, since " + why
		case len(got.Reply.Events) == 0:
			f.Actual += "\n" + quote(body)
		}
		t.reportClient(unreadableReply, f)
	}
}

func (t endingCheck) checkAllowedRefusal(f Finding) {
	if t.modelInventedName() && t.applies(turnKilled) {
		f.Expected = "the call as the model made it, to which Codex answers that there is no such tool"
		f.Message = "the model called a name that it was not offered, and the translator failed a turn that could have recovered: " + t.clientReply.Failure
		t.reportClient(turnKilled, f)
		return
	}
	note := t.note
	if t.providerCannot() != "" {
		note = t.noteBeyondProvider
	}
	note("refused, as allowed (%s): %s", cmp.Or(t.providerCannot(), t.reasonToRefuse()), t.clientReply.Failure)
	t.checkRefusalIsFinal()
}

// checkRefusalIsFinal sees that Codex does not send a request again that the translator will refuse again.
func (t endingCheck) checkRefusalIsFinal() {
	got := t.clientReply
	// Codex sends neither of these by HTTP, and each has a status of its own.
	optional := got.Status == http.StatusUnsupportedMediaType || t.clientRequest.Continues
	if got.HasExplicitError() && got.Kind == client.Passing && t.clientRequest.Stream && t.upstreamRequest == nil && !optional {
		t.reportClient(errorRetried, Finding{
			Expected: finalError, Actual: quote(got.Failure),
			Message: "the translator refused the request in a way that Codex takes for a passing error, so it is sent at least six times",
		})
	}
}

func (t *attempt) upstreamFailed() bool {
	return t.upstreamRequest != nil && t.hop.Response != nil && (t.upstreamReply == nil || t.upstreamReply.Ending != wire.Completed)
}

func (t endingCheck) checkMalformedRejected() {
	// If the provider would reject the request, the client would see that error.
	if ns := t.malformed(); !t.clientReply.HasExplicitError() && len(t.violations) == 0 {
		t.reportClient(malformedAccepted, Finding{
			Expected: visibleError, Actual: completedTurn,
			Message: fmt.Sprintf("the namespace at %s is malformed (%s), and the client was not told", t.clientRequest.Spell(ns.Ref()), ns.Malformed),
		})
	}
}

func (t endingCheck) checkFailurePassedOn() {
	got, response := t.clientReply, t.hop.Response
	what := fmt.Sprintf("reply was HTTP %d: %s", response.Status, wire.ErrorMessage(response.Body))
	if t.upstreamReply != nil {
		what = strings.TrimSuffix(fmt.Sprintf("reply was %s: %s", t.upstreamReply.Ending, t.upstreamReply.Failure), ": ")
	}
	if len(t.violations) == 0 {
		t.blameOther(ByProvider, providerFailed, Finding{Side: UpstreamSide, Message: "the upstream's " + what})
	}
	f := Finding{Expected: visibleError, Actual: quote(cmp.Or(got.Failure, completedTurn))}
	if t.upstreamReply != nil && t.upstreamReply.Ending == wire.Incomplete {
		f.Expected = "response.incomplete, or an error"
	}
	// If the upstream just stopped, any failure of the client will do. If it sent an error, the client must get one too.
	told := t.upstreamReply == nil || t.upstreamReply.Ending == wire.Failed
	switch {
	case t.turn.Client.Response.TimedOut() && !got.HasExplicitError():
		f.Message = got.Failure
		t.reportClient(noAnswer, f)
	case got.Resends && !got.HasExplicitError() && (!told || t.isPassing()): // a closed socket tells Codex as much
	case got.Failure == "" || told && !got.HasExplicitError():
		f.Message = fmt.Sprintf("the upstream's %s; the client got %s", what, f.Actual)
		t.reportClient(errorSwallowed, f)
	case told:
		t.checkKindKept(f)
	case got.Status/100 == 2:
		t.checkEndExplained(f)
	}
}

// checkEndExplained is for clients other than Codex, which take a stream that just ends for a whole one.
func (t endingCheck) checkEndExplained(f Finding) {
	got := t.clientReply.Reply
	switch {
	case got.Ending == wire.Cut && got.Streamed && got.Failure == "" && t.turn.Client.Response.Broken.IsZero():
		f.Expected, f.Message = "response.failed, or a broken connection", "the upstream's stream broke off, and the client's ended with no word of why"
		t.reportClient(endUnexplained, f)
	case got.Ending == wire.Incomplete && got.Response.Get("incomplete_details.reason").Str == "":
		f.Expected, f.Actual, f.Message = "incomplete_details.reason", nothing, "the response is incomplete, and does not say why"
		t.reportClient(endUnexplained, f)
	case t.upstreamReply.Ending == wire.Cut && got.Streamed && t.clientReply.Kind == client.Final:
		f.Expected = "response.failed with a code that Codex retries, such as server_error"
		f.Message = "the upstream's stream broke off, and Codex takes what it got for a reason to end the turn without a retry"
		t.reportClient(cutAsFinal, f)
	}
}

// upstreamError is what Codex would take the upstream's error for, and its message.
func (t endingCheck) upstreamError() (client.ErrorKind, string) {
	if t.upstreamReply != nil {
		return client.KindOfStreamError(t.upstreamReply.Code), t.upstreamReply.Failure
	}
	failure := t.upstreamRequest.API.ReadError(t.hop.Response.Body)
	if t.live && providererror.TellsOverflow(t.hop.Response) {
		return client.Overflow, failure.Message
	}
	return client.KindOfHTTPError(&wire.Message{Status: t.hop.Response.Status, Body: failure.Body()}), failure.Message
}

func (t endingCheck) isPassing() bool {
	kind, _ := t.upstreamError()
	return kind == client.Passing
}

// checkKindKept sees that Codex acts on the upstream's error as it would without the translator.
func (t endingCheck) checkKindKept(f Finding) {
	got, response := t.clientReply, t.hop.Response
	kind, message := t.upstreamError()
	f.Expected = quote(fmt.Sprintf("%s: %s", kind, message))
	f.Actual = quote(fmt.Sprintf("%s: %s", got.Kind, got.Failure))
	// Other clients read a failed response that is not streamed as they please.
	readByCodex := t.clientRequest.Stream || got.Status/100 != 2
	outage := response.Status >= http.StatusInternalServerError || t.upstreamReply != nil && t.upstreamReply.Code == wire.CodeOutage
	switch {
	case !readByCodex:
	case kind != client.Final && kind != client.Passing && got.Kind != kind:
		f.Message = fmt.Sprintf("the upstream reported %s, and Codex takes what it got for %s", kind, got.Kind)
		t.reportClient(errorUnrecognised, f)
	case kind == client.Final && got.Kind == client.Passing:
		f.Message = "the upstream's rejection is final, and Codex takes what it got for a passing error, so it sends the request at least six times"
		t.reportClient(t.ruleForChanged(), f)
	case kind == client.Final && !t.showsMessage(response.Body):
		f.Message = "the upstream's rejection reached the client without its message"
		t.reportClient(t.ruleForChanged(), f)
	case kind == client.Passing && outage && got.Kind != client.Passing && got.Kind != client.RateLimit:
		f.Message = "the upstream failed for the moment, and Codex takes what it got for a reason to end the turn without a retry"
		t.reportClient(anyErrorChanged, f)
	case kind == client.RateLimit && got.Status == http.StatusTooManyRequests && t.live && response.Header.Get(retryAfter) != "" && t.turn.Client.Response.Header.Get(retryAfter) == "":
		t.reportClient(hintLost, Finding{
			At: wire.Ref{Part: wire.PartHeader}.Member(retryAfter), Expected: response.Header.Get(retryAfter), Actual: nothing,
			Message: "the rate limit reached the client without the time to wait",
		})
	}
	t.checkNotRetriedUpstream(kind)
}

const retryAfter = "Retry-After"

// ruleForChanged tells the cases that version 0.1.0 judged from the others.
func (t endingCheck) ruleForChanged() *Rule {
	got := t.clientReply
	if t.hop.Response.Status == http.StatusBadRequest && got.Status/100 != 2 && (got.Status/100 != 4 || !t.showsMessage(t.hop.Response.Body)) {
		return errorChanged
	}
	return anyErrorChanged
}

// showsMessage goes by the marker, since a translator may reword a real provider's message.
func (t endingCheck) showsMessage(upstreamBody string) bool {
	return strings.Contains(t.turn.Client.Response.Body, marker.Text.First(upstreamBody))
}

// checkNotRetriedUpstream lets a translator try once more, but not again and again, what the provider will always reject.
func (t endingCheck) checkNotRetriedUpstream(kind client.ErrorKind) {
	const mostTries = 2
	tries := 0
	for _, hop := range t.turn.Upstream {
		if hop.Request != nil && hop.Request.Body == t.hop.Request.Body {
			tries++
		}
	}
	if tries > mostTries && (kind == client.Final || kind == client.Overflow) {
		t.reportUpstream(errorRetried, Finding{
			Expected: fmt.Sprintf("at most %d tries", mostTries), Actual: fmt.Sprintf("%d tries", tries),
			Message: "the translator sent a request again and again that the provider had rejected for good",
		})
	}
}
