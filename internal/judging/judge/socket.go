package judge

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// socketCheck judges what is particular to WebSocket. The request and the reply are judged as over HTTP.
type socketCheck struct{ *turnFacts }

// run reports whether it has explained the turn's reply, which then says nothing of the translating.
func (t socketCheck) run() (explained bool) {
	own := t.turn.Client
	if own.Response == nil {
		return own.Request.IsPreparation()
	}
	var tries []wire.Exchange
	for _, exchange := range t.turn.Before {
		switch {
		case exchange.Client.Request == nil || exchange.Client.Response == nil:
		case exchange.Client.Request.IsPreparation():
			explained = t.checkPreparation(exchange) || explained
		default:
			tries = append(tries, exchange)
			t.checkFrameMembers(exchange.Upstream)
		}
	}
	switch {
	case own.Request.IsPreparation(): // in a log, each is a turn
		t.checkPreparation(t.turn.Exchange)
		return true
	case tries != nil:
		t.noteTries(tries)
	}
	return explained || own.Response.Socket != nil && (t.checkIgnored(own.Response) || t.checkStray() || t.noteLoggedTry())
}

// checkPreparation reports whether its reply ends the turn.
func (t socketCheck) checkPreparation(exchange wire.Exchange) bool {
	t.checkFrameMembers(exchange.Upstream)
	if exchange.Client.Request.Socket.Upgrade {
		return t.checkUpgrade(exchange.Client.Response)
	}
	t.checkPrewarm(exchange.Client.Response)
	return false
}

// checkUpgrade reports whether the reply to an upgrade ends the turn.
func (t socketCheck) checkUpgrade(reply *wire.Message) bool {
	upgrade := client.ReadUpgrade(reply)
	got := cmp.Or(reply.Broken.String(), fmt.Sprint("HTTP ", reply.Status))
	f := Finding{Expected: "HTTP 101, or HTTP 426 to decline", Actual: got}
	switch upgrade {
	case client.Rejected:
		f.Message = "the request for a WebSocket got HTTP 400, on which Codex fails the turn and never tries a POST"
		t.reportClient(upgradeBroken, f)
	case client.Unanswered:
		f.Message = "the request for a WebSocket got no answer, so Codex waits about 110 s before it tries a POST"
		t.reportClient(upgradeBroken, f)
	case client.SlowlyRefused:
		t.note("a request for a WebSocket gets %s, so Codex tries for about 7 s before it sends a POST; answer HTTP 426 to spare that", got)
	case client.Taken, client.Declined:
	}
	return upgrade.EndsTurn()
}

func (t socketCheck) checkPrewarm(reply *wire.Message) {
	switch failure := client.Read(reply, true).Failure; {
	case reply.TimedOut():
		t.reportClient(prewarmUnanswered, Finding{
			Expected: responses.EventCompleted, Actual: quote(cmp.Or(client.LastFrame(reply), nothing)),
			Message: "the prewarm, a frame with generate false, got no ending that Codex reads, which costs 15 s at each start",
		})
	case failure != "":
		t.note("the prewarm failed, which costs Codex only a new socket: %s", failure)
	}
}

// checkFrameMembers looks at requests that do not count otherwise, since a provider's refusal of one is cheap to mend.
func (t socketCheck) checkFrameMembers(attempts []wire.Hop) {
	for _, hop := range attempts {
		for _, key := range []string{"generate", "type"} {
			if hop.Request != nil && hop.Request.Socket == nil && gjson.Get(hop.Request.Body, key).Exists() && t.counts[frameForwarded.ID] == 0 {
				t.reportUpstream(frameForwarded, Finding{
					Path: key + " of an earlier request", Expected: nothing, Actual: quote(gjson.Get(hop.Request.Body, key).Raw),
					Message: "the member " + key + " of a frame was posted to the upstream, which knows it only over WebSocket",
				})
			}
		}
	}
}

func (t socketCheck) noteTries(tries []wire.Exchange) {
	why := client.Read(tries[0].Client.Response, true).Failure
	if t.turn.Client.Response.Socket == nil && len(tries) > 1 {
		t.note("every try over WebSocket failed, so Codex sends a POST after about 7 s: %s", why)
		return
	}
	t.note("Codex sent the whole request again, as allowed: %s", why)
}

// noteLoggedTry reports a logged reply that only has Codex ask again, which the log shows as a turn of its own.
func (t socketCheck) noteLoggedTry() bool {
	got := t.clientReply
	if t.live || !got.Resends || len(t.turn.Upstream) > 0 && got.Reply.Code != responses.CodeUnknownID {
		return false
	}
	t.note("Codex sends the whole request again, as allowed: %s", got.Failure)
	return true
}

// checkIgnored finds a reply that ends in a frame which Codex passes over.
func (t socketCheck) checkIgnored(reply *wire.Message) bool {
	last := client.LastFrame(reply)
	if t.clientReply.Failure == "" || !client.LooksFinal(last) || client.EndsReply(last) || reply.Socket.Close != 0 || reply.Broken.Cause == wire.Dropped {
		return false
	}
	t.reportClient(frameIgnored, Finding{
		Expected: `one JSON event in a frame, and in an error a status: {"type":"error","status":400,"error":{…}}`, Actual: quote(last),
		Message: "Codex ignores the frame that ends the reply, and waits five minutes for another",
	})
	return true
}

// checkStray finds a frame that belongs to the request before, and that Codex took for this one's reply.
func (t socketCheck) checkStray() bool {
	reply := t.turn.Client.Response
	if !reply.Socket.Stray {
		return false
	}
	t.reportClient(frameStray, Finding{
		Expected: nothing, Actual: quote(client.LastFrame(reply)),
		Message: "a frame came after the end of the reply before, and Codex took it for the reply to this request",
	})
	return true
}

// wasStopped reports a reply that ended early because the user interrupted it.
func (t *turnFacts) wasStopped() bool {
	facts := t.turn.Client.Request.Socket
	return facts != nil && facts.Interrupted && t.clientReply.Failure == "" && t.clientReply.Reply.Ending == wire.Incomplete
}
