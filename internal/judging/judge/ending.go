package judge

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

const (
	completedTurn = "a completed turn"
	visibleError  = "an HTTP error or response.failed"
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
	case got.Failure == "":
		if t.live && len(t.turn.Upstream) == 0 {
			t.reportUpstream(notForwarded, Finding{
				Expected: "a request with the user's text", Actual: nothing,
				Message: "the client got a completed turn, and no request with its text reached the upstream",
			})
		}
	case !t.live && !t.turn.OwnError && t.upstreamReply == nil:
		t.judgement.UnownedError = quote(got.Failure)
	case got.Refused():
		if reason := cmp.Or(t.providerCannot(), t.reasonToRefuse()); reason != "" {
			t.note("refused, as allowed (%s): %s", reason, got.Failure)
		} else {
			t.reportClient(refused, f)
		}
	case !broken.IsZero() && got.Reply.Ending == wire.Cut:
		t.reportClient(noAnswer, f)
	case got.Status/100 != 2:
		if t.reasonToRefuse() != "" {
			f.Expected += ", an HTTP 4xx or response.failed"
			f.Message = "a refusal is allowed here, but not as an error that clients retry: " + got.Failure
		}
		t.reportClient(serverError, f)
	case got.BadFinish:
		t.reportClient(badFinish, f)
	default:
		if len(got.Reply.Events) == 0 {
			f.Actual += "\n" + quote(t.turn.Client.Response.Body)
		}
		t.reportClient(unreadableReply, f)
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
	// If the upstream just stopped, any failure of the client will do. If it sent an error, the client must get one too.
	told := t.upstreamReply == nil || t.upstreamReply.Ending == wire.Failed
	switch {
	case t.turn.Client.Response.TimedOut() && !got.HasExplicitError():
		f.Message = got.Failure
		t.reportClient(noAnswer, f)
	case got.Failure == "" || told && !got.HasExplicitError():
		f.Message = fmt.Sprintf("the upstream's %s; the client got %s", what, f.Actual)
		t.reportClient(errorSwallowed, f)
	case response.Status == http.StatusBadRequest && got.Status/100 != 2:
		t.checkRejectionKept(response, f)
	}
}

// Codex retries a 5xx thirty times, and shows the user only the message.
func (t endingCheck) checkRejectionKept(response *wire.Message, f Finding) {
	mark := marker.Text.First(response.Body)
	if t.clientReply.Status/100 != 4 || !strings.Contains(t.turn.Client.Response.Body, mark) {
		f.Expected = quote(fmt.Sprintf("HTTP %d: %s", response.Status, wire.ErrorMessage(response.Body)))
		f.Message = "the upstream's rejection reached the client with another status, or without its message"
		t.reportClient(errorChanged, f)
	}
}
