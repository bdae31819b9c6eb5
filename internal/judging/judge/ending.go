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

// UnownedError begins the note on a logged error that may be the translator's or the provider's.
const UnownedError = "the client got an error, and without the upstream's reply it cannot be told whose it is"

// checkEnding judges how the turn ended for the client, given how it ended upstream.
func (t *trial) checkEnding() {
	got, broken := t.got, t.turn.Client.Response.Broken
	f := Finding{Expected: completedTurn, Actual: quote(got.Failure), Message: got.Failure}
	switch {
	case t.upstreamFailed():
		t.checkFailurePassedOn()
	case t.malformed() != nil && (got.Loud() || got.Failure == ""):
		t.checkLoud()
	case got.Failure == "":
		if t.turn.Live && len(t.turn.Upstream) == 0 {
			t.upstream(notForwarded, Finding{
				Expected: "a request with the user's text", Actual: nothing,
				Message: "the client got a completed turn, and no request with its text reached the upstream",
			})
		}
	case !t.turn.Live && !t.turn.OwnError && t.sent == nil:
		t.note("%s: %s", UnownedError, got.Failure)
	case got.Refused():
		if grounds := cmp.Or(t.providerCannot(), t.groundsForRefusal()); grounds != "" {
			t.note("refused, as allowed (%s): %s", grounds, got.Failure)
		} else {
			t.client(refused, f)
		}
	case broken != "" && got.Reply.Ending == wire.Cut:
		t.client(noAnswer, f)
	case got.Status/100 != 2:
		if t.groundsForRefusal() != "" {
			f.Expected += ", an HTTP 4xx or response.failed"
			f.Message = "a refusal is allowed here, but not as an error that clients retry: " + got.Failure
		}
		t.client(serverError, f)
	case got.BadFinish:
		t.client(badFinish, f)
	default:
		if len(got.Reply.Events) == 0 {
			f.Actual += "\n" + quote(t.turn.Client.Response.Body)
		}
		t.client(unreadableReply, f)
	}
}

func (t *trial) upstreamFailed() bool {
	return t.seen != nil && t.hop.Response != nil && (t.sent == nil || t.sent.Ending != wire.Completed)
}

func (t *trial) checkLoud() {
	// A provider that would have rejected the request makes the error for the translator.
	if ns := t.malformed(); !t.got.Loud() && len(t.violations) == 0 {
		t.client(malformedAccepted, Finding{
			Expected: visibleError, Actual: completedTurn,
			Message: fmt.Sprintf("the namespace at %s is malformed (%s), and the client was not told", ns.At.Path(), ns.Malformed),
		})
	}
}

func (t *trial) checkFailurePassedOn() {
	got, response := t.got, t.hop.Response
	what := fmt.Sprintf("reply was HTTP %d: %s", response.Status, wire.ErrorMessage(response.Body))
	if t.sent != nil {
		what = strings.TrimSuffix(fmt.Sprintf("reply was %s: %s", t.sent.Ending, t.sent.Failure), ": ")
	}
	if len(t.violations) == 0 {
		t.excuse(ByProvider, providerFailed, Finding{Side: UpstreamSide, Message: "the upstream's " + what})
	}
	f := Finding{Expected: visibleError, Actual: quote(cmp.Or(got.Failure, completedTurn))}
	// What says nothing upstream need not be explained downstream, so long as it fails.
	told := t.sent == nil || t.sent.Ending == wire.Failed
	switch {
	case IsTimeout(t.turn.Client.Response) && !got.Loud():
		f.Message = got.Failure
		t.client(noAnswer, f)
	case got.Failure == "" || told && !got.Loud():
		f.Message = fmt.Sprintf("the upstream's %s; the client got %s", what, f.Actual)
		t.client(errorSwallowed, f)
	case response.Status == http.StatusBadRequest && got.Status/100 != 2:
		t.checkRejectionKept(response, f)
	}
}

// Codex retries a 5xx thirty times, and shows the user only the message.
func (t *trial) checkRejectionKept(response *wire.Message, f Finding) {
	mark := marker.Text.First(response.Body)
	if t.got.Status/100 != 4 || !strings.Contains(t.turn.Client.Response.Body, mark) {
		f.Expected = quote(fmt.Sprintf("HTTP %d: %s", response.Status, wire.ErrorMessage(response.Body)))
		f.Message = "the upstream's rejection reached the client with another status, or without its message"
		t.client(errorChanged, f)
	}
}
