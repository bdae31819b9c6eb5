package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// compactionCheck follows a remote compaction: the trigger, the item that answers it, and the summary in later turns.
type compactionCheck struct{ *turnFacts }

// summarises reports a translator that asks the model for a summary in its own words. It may then leave
// out the tools and lay the history out as it likes, and the model's text is not for the client.
func (t *turnFacts) summarises() bool {
	return t.clientRequest.AsksCompaction() && (t.upstreamRequest == nil || !t.upstreamRequest.Holds(wire.ItemTrigger))
}

func (t compactionCheck) checkRequest(earlier []*turnFacts) {
	t.checkTrigger()
	if t.summarises() {
		t.checkWorkSeen()
	}
	for _, other := range earlier {
		if t.live && other.clientRequest != nil && other.clientRequest.AsksCompaction() && other.clientReply != nil {
			t.checkSummary(other)
		}
	}
}

func (t compactionCheck) checkTrigger() {
	items := t.upstreamRequest.Items
	i := slices.IndexFunc(items, func(item wire.Item) bool { return item.Type == wire.ItemTrigger })
	f := Finding{At: wire.ItemRef(i), Actual: wire.ItemTrigger}
	switch {
	case i < 0:
	case !t.clientRequest.Holds(wire.ItemTrigger):
		f.Expected, f.Message = nothing, "the trigger of an earlier compaction reached the upstream again"
		t.reportUpstream(triggerMisplaced, f)
	case t.clientRequest.AsksCompaction() && i < len(items)-1:
		f.Expected, f.Message = "the trigger as the last item", "an item stands behind the compaction's trigger, which OpenAI refuses"
		t.reportUpstream(triggerMisplaced, f)
	}
}

// checkWorkSeen sees that the model which writes the summary gets the results that it is to sum up.
func (t compactionCheck) checkWorkSeen() {
	for _, p := range piecesOf(t.clientRequest) {
		if mark := marker.Text.First(p.Text); p.role == roleResult && !strings.Contains(t.upstreamRequest.Raw, mark) {
			t.reportUpstream(summaryLost, Finding{
				At: theItems, Expected: quote(p.Text), Actual: nothing,
				Message: "the result at " + t.clientRequest.Spell(wire.ItemRef(p.item)) + " did not reach the model that writes the summary",
			})
		}
	}
}

// checkReply reports whether the reply lacks its compaction item, which is then why a real client fails the turn.
func (t compactionCheck) checkReply() bool {
	if !t.clientRequest.AsksCompaction() || client.Read(t.turn.Client.Response, t.clientRequest.Stream).Failure != "" {
		return false
	}
	items := t.clientReply.Reply.Items
	count := len(responses.Compactions(items))
	if count != 1 {
		kinds := lists.Map(items, func(item gjson.Result) string { return item.Get("type").Str })
		t.reportClient(compactionMissing, Finding{
			At: theOutput, Expected: "one compaction item with encrypted_content", Actual: quote(cmp.Or(strings.Join(kinds, "\n"), nothing)),
			Message: fmt.Sprintf("a request for a remote compaction got %d compaction items, so the session is stuck, also after a resume", count),
		})
	}
	return count != 1
}

// checkStandalone reports whether the request went to the endpoint for compactions, and judges it then.
// Its reply is a new history, which a translator may lay out as it likes.
func (t compactionCheck) checkStandalone() bool {
	if !strings.HasSuffix(t.turn.Client.Request.Path, responses.CompactEndpoint) {
		return false
	}
	if t.upstreamRequest != nil {
		violationCheck(t).run()
	}
	if t.clientReply == nil || t.upstreamFailed() {
		return true
	}
	reply := t.clientReply.Reply
	isPlainAnswer := reply.Response.Get("object").Str == "response" && len(responses.Compactions(reply.Items)) == 0
	if t.clientReply.Failure != "" || len(reply.Items) == 0 || isPlainAnswer {
		t.reportClient(compactEndpointMissing, Finding{
			Expected: "a response.compaction object, with the new history as its output", Actual: quote(cmp.Or(t.clientReply.Failure, reply.Response.Raw)),
			Message: "POST /responses/compact gave no new history, so earlier versions of Codex and other clients cannot compact",
		})
	}
	return true
}

// checkSummary sees that the model gets what stands for the history, if the request holds the item of that compaction.
func (t compactionCheck) checkSummary(compaction *turnFacts) {
	items := responses.Compactions(compaction.clientReply.Reply.Items)
	if len(items) != 1 || !slices.Contains(compactionsOf(t.clientRequest), items[0]) {
		return
	}
	f := Finding{At: theItems, Actual: nothing, Message: "the summary of the compaction did not reach the model, which so has lost all the work before it"}
	if !compaction.summarises() && compaction.upstreamReply != nil {
		for _, item := range compaction.upstreamReply.Items {
			if own := responses.Compactions([]gjson.Result{item}); own != nil && !t.checkSealedReplayed(summaryLost, wire.ItemCompaction, item) {
				f.Expected = "the provider's compaction item: " + quote(own[0])
				t.reportUpstream(summaryLost, f)
			}
		}
		return
	}
	summary := compaction.summary()
	if !slices.ContainsFunc(summary, func(mark string) bool { return strings.Contains(t.upstreamRequest.Raw, mark) }) && summary != nil {
		f.Expected = "text that holds " + summary[0]
		t.reportUpstream(summaryLost, f)
	}
}

// summary lists the markers of which a translator's own compaction must keep one: those in the model's
// summary, or if the model was not asked, those in the results.
func (t *turnFacts) summary() []string {
	if t.upstreamReply == nil {
		return slices.Collect(marker.Text.All(strings.Join(lists.Map(t.clientRequest.Results, func(r wire.Result) string { return string(r.Output) }), " ")))
	}
	payloads := lists.Map(t.upstreamReply.Calls, func(call wire.Call) string { return call.Payload })
	return slices.Collect(marker.Text.All(t.upstreamReply.Text + strings.Join(payloads, " ")))
}

func compactionsOf(request *wire.Request) []string {
	items := lists.Only(request.Items, func(item wire.Item) bool { return item.Type == wire.ItemCompaction })
	return responses.Compactions(lists.Map(items, func(item wire.Item) gjson.Result { return gjson.Parse(item.Raw) }))
}
