package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// conversationCheck holds a turn to those before it.
type conversationCheck struct{ *turnFacts }

func (t conversationCheck) run(earlier []*turnFacts) {
	earlier = lists.Without(earlier, func(other *turnFacts) bool { return other.upstreamRequest == nil })
	if i := slices.IndexFunc(earlier, t.asksTheSame); i >= 0 {
		for _, entry := range t.declared.Entries {
			t.compareAlias(aliasUnstable, earlier[i], entry.ID, 0)
		}
	}
	t.checkEncryptedTask()
	if len(earlier) == 0 {
		return
	}
	t.checkNothingStale(earlier)
	if previous := earlier[len(earlier)-1]; previous.upstreamReply != nil && previous.clientReply != nil {
		t.checkReasoningReplayed(previous)
		t.checkEncryptedReasoningReplayed(previous)
		t.checkSignaturesReplayed(previous)
		t.checkPlainReasoningUnchanged(previous)
		t.checkRemembered(previous)
		t.checkIDsFresh(previous)
	}
}

// checkEncryptedTask sees that a task which only OpenAI can read stays in its place, since without it a sub-agent guesses.
func (t conversationCheck) checkEncryptedTask() {
	task, sent := lists.First(t.clientRequest.Items, isEncryptedTask)
	if !sent || slices.ContainsFunc(t.upstreamRequest.Items, isEncryptedTask) {
		return
	}
	f := Finding{
		At: theItems, Expected: "the encrypted task, or an error for the client", Actual: nothing,
		Message: "a sub-agent's task is encrypted for OpenAI, and the model was asked without it",
	}
	if ciphertext := encryptedPart(task); strings.Contains(t.upstreamRequest.Raw, ciphertext) {
		f.Actual, f.Message = quote("the text "+ciphertext), "a sub-agent's task is encrypted for OpenAI, and reached the model as text that it cannot read"
	}
	t.reportUpstream(encryptedTaskLost, f)
}

// checkNothingStale looks upstream for texts that earlier requests held and this one does not.
func (t conversationCheck) checkNothingStale(earlier []*turnFacts) {
	// A translator's own summary may quote the history.
	ownSummary := t.clientRequest.Holds(wire.ItemCompaction) && !t.upstreamRequest.Holds(wire.ItemCompaction)
	if !t.live || t.clientRequest.Continues || ownSummary {
		return
	}
	stale := map[string]bool{}
	for mark := range marker.Text.All(t.upstreamRequest.Raw) {
		stale[mark] = true
	}
	for mark := range marker.Text.All(t.clientRequest.Raw) {
		delete(stale, mark)
	}
	for _, other := range earlier {
		if len(stale) == 0 {
			return
		}
		if p, found := lists.First(piecesOf(other.clientRequest), func(p piece) bool { return stale[marker.Text.First(p.Text)] }); found {
			t.reportUpstream(historyStale, Finding{
				At: theItems, Expected: nothing, Actual: quote(p.Text),
				Message: fmt.Sprintf("the upstream got a text of turn %d, which this request does not hold", other.index+1),
			})
			return
		}
	}
}

// asksTheSame reports whether two requests give a namer the same input.
func (t *turnFacts) asksTheSame(other *turnFacts) bool {
	a, b := t.clientRequest, other.clientRequest
	return a.Choice.Raw == b.Choice.Raw &&
		slices.EqualFunc(a.Tools, b.Tools, func(x, y wire.Tool) bool { return x.ID == y.ID && x.Raw == y.Raw }) &&
		slices.EqualFunc(a.Calls, b.Calls, func(x, y wire.Call) bool { return x.Tool == y.Tool })
}

// compareAlias reports under a Then step, or with 0 under the step that sent the request.
func (t requestPair) compareAlias(r *Rule, earlier *turnFacts, id wire.ToolID, step int) {
	before, now := earlier.aliases.Of(id), t.aliases.Of(id)
	if before != nil && now != nil && before.ID != now.ID {
		t.reportUpstream(r, Finding{
			At: now.Ref().With(wire.DetailName), Step: step, Tool: id, Expected: spell(before.ID), Actual: spell(now.ID),
			Message: fmt.Sprintf("%s was offered as %s in turn %d, and now as %s", t.name(id), spell(before.ID), earlier.index+1, spell(now.ID)),
		})
	}
}

func (t conversationCheck) checkReasoningReplayed(previous *turnFacts) {
	_, wanted := t.Profile.Rule(provider.ReasoningReplay, t.upstreamRequest.API)
	reasoning := previous.upstreamReply.Reasoning
	signed := previous.upstreamReply.Signatures != nil // the provider then asks for the signature
	if !wanted || signed || reasoning == "" || !t.live || t.violates(provider.ReasoningReplay) || !t.continues(previous) {
		return
	}
	if !strings.Contains(t.upstreamRequest.Raw, strings.Trim(wire.Encode(reasoning), `"`)) {
		t.reportUpstream(reasoningLost, Finding{
			At: theItems, Expected: quote(reasoning), Actual: nothing,
			Message: "the reasoning that came with the replayed call did not go back to the provider",
		})
	}
}

// checkEncryptedReasoningReplayed sees that what only the provider can read goes back to it.
func (t conversationCheck) checkEncryptedReasoningReplayed(previous *turnFacts) {
	if !t.live || !t.continues(previous) || t.upstreamRequest.Continues {
		return
	}
	for _, item := range previous.upstreamReply.Items {
		sealed := item.Get("encrypted_content").Str
		if sealed != "" && !t.checkSealedReplayed(anyReasoningLost, wire.ItemReasoning, item) && previous.counts[optionLost.ID] == 0 {
			t.reportUpstream(anyReasoningLost, Finding{
				At: theItems, Expected: quote(sealed), Actual: nothing,
				Message: "the encrypted reasoning that came with the replayed call did not go back to the provider",
			})
		}
	}
}

// checkSealedReplayed reports whether an item that the provider encrypted went back to it. The encryption covers the id:
// https://github.com/BerriAI/litellm/issues/15782, https://github.com/Soju06/codex-lb/pull/1316
func (t *turnFacts) checkSealedReplayed(broken *Rule, itemType string, sealed gjson.Result) bool {
	i := slices.IndexFunc(t.upstreamRequest.Items, func(item wire.Item) bool {
		return item.Type == itemType && gjson.Get(item.Raw, "encrypted_content").Str == sealed.Get("encrypted_content").Str
	})
	if i < 0 {
		return false
	}
	if given, sent := sealed.Get("id").Str, t.upstreamRequest.Items[i].ID; given != "" && sent != "" && sent != given {
		t.reportUpstream(broken, Finding{
			At: wire.ItemRef(i).Member("id"), Expected: quote(given), Actual: quote(sent),
			Message: "an encrypted " + itemType + " item went back under another id than the provider gave it, which OpenAI refuses",
		})
	}
	return true
}

// checkSignaturesReplayed sees that each signature goes back once, unchanged, and with the calls that it came with.
// A provider may take a stand-in or nothing in its place, and the model then goes on without its reasoning.
func (t conversationCheck) checkSignaturesReplayed(previous *turnFacts) {
	refused := t.violates(provider.ReasoningReplay) || t.violates(provider.SignatureInvalid)
	// A client that does not ask for it gives the translator no place for a signature. Codex always asks.
	carries := strings.Contains(previous.clientRequest.Field("include").Raw, "reasoning.encrypted_content")
	if !t.live || refused || !carries || !t.continues(previous) || !previous.upstreamRequest.WantsSignatures {
		return
	}
	firstCall := t.replays[t.firstReplayed(previous)]
	for _, given := range previous.upstreamReply.Signatures {
		back := lists.Only(t.upstreamRequest.Signatures, func(s wire.Signature) bool { return s.Token == given.Token })
		if len(back) == 0 {
			t.reportUpstream(signatureLost, Finding{
				At: theItems, Expected: quote(given.Token), Actual: nothing,
				Message: "the signature that came with the replayed call did not go back to the provider, so the model has lost its reasoning",
			})
			continue
		}
		switch f := (Finding{At: back[0].At}); {
		case back[0].Text != given.Text:
			f.Expected, f.Actual = aroundDifference(given.Text, back[0].Text)
			f.Message = "signed reasoning went back to the provider with another text"
			t.reportUpstream(textChanged, f)
		case len(back) > 1:
			f.Expected, f.Actual, f.Message = "once", fmt.Sprintf("%d times", len(back)), "a signature went back to the provider more than once"
			t.reportUpstream(signatureMoved, f)
		case back[0].Late && !given.Late, firstCall != nil && back[0].At.Place.Item != firstCall.Item:
			f.Expected, f.Actual, f.Message = "at the start of the model's message", "elsewhere", "a signature went back to the provider in another place than it came"
			t.reportUpstream(signatureMoved, f)
		}
	}
}

// checkPlainReasoningUnchanged lets reasoning be left out or stood in for, but not go back in part or twice.
func (t conversationCheck) checkPlainReasoningUnchanged(previous *turnFacts) {
	reasoning := previous.upstreamReply.Reasoning
	if !t.live || len(reasoning) < minDistinct || !t.continues(previous) {
		return
	}
	for i, item := range t.upstreamRequest.Items {
		replayed := t.reasoningIn(item)
		if strings.Contains(replayed, wire.Prefix(reasoning, len(reasoning)/3)) && strings.Count(replayed, reasoning) != 1 {
			f := Finding{At: wire.ItemRef(i).Member(t.traits.ReasoningKey), Message: "the model's reasoning went back to the provider cut or repeated"}
			f.Expected, f.Actual = aroundDifference(reasoning, replayed)
			t.reportUpstream(textChanged, f)
		}
	}
}

// checkIDsFresh sees that the translator does not make up the same ids in every turn.
func (t conversationCheck) checkIDsFresh(previous *turnFacts) {
	if !t.live || !t.answered() || !t.continues(previous) {
		return
	}
	t.checkIDFresh(itemIDRepeated, "id", previous)
	t.checkIDFresh(anyCallIDMissing, "call_id", previous)
}

func (t conversationCheck) checkIDFresh(r *Rule, key string, previous *turnFacts) {
	for i, item := range t.clientReply.Reply.Items {
		id := item.Get(key).Str
		earlier := func(other gjson.Result) bool { return other.Get(key).Str == id }
		if id != "" && slices.ContainsFunc(previous.clientReply.Reply.Items, earlier) && !strings.Contains(t.hop.Response.Body, `"`+id+`"`) {
			t.reportClient(r, Finding{
				At: wire.OutputRef(i).Member(key), Expected: "an id of its own", Actual: quote(id),
				Message: fmt.Sprintf("the %s %s was made up for the turn before too, and providers refuse a history that repeats it", key, id),
			})
		}
	}
}

// continues reports whether the history replays a call of the previous turn.
func (t *turnFacts) continues(previous *turnFacts) bool {
	return t.firstReplayed(previous) != wire.None
}

// firstReplayed is the index among the client's calls of the previous turn's first call, or wire.None.
func (t *turnFacts) firstReplayed(previous *turnFacts) int {
	calls := previous.clientReply.Reply.Calls
	for i, call := range slices.Backward(t.clientRequest.Calls) {
		if len(calls) > 0 && call.CallID == calls[0].CallID {
			return i
		}
	}
	return wire.None
}

func (t conversationCheck) checkRemembered(previous *turnFacts) {
	id := t.clientRequest.Field(responses.PreviousID).Str
	if id == "" || id != previous.clientReply.Reply.Response.Get("id").Str || t.upstreamRequest.Continues {
		return
	}
	for i, replay := range matchCalls(previous.upstreamReply.Calls, t.upstreamRequest.Calls) {
		if replay == nil {
			t.reportUpstream(conversationLost, Finding{
				At: theItems, Expected: "the earlier call to " + spell(previous.upstreamReply.Calls[i].Tool), Actual: nothing,
				Message: "the request continues an earlier response, and the upstream got neither its id nor its items",
			})
		}
	}
}
