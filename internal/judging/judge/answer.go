package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// answerCheck finds the model's text, reasoning and usage again in the client's reply. Its calls are for returnCheck.
type answerCheck struct{ *turnFacts }

func (t answerCheck) run() {
	if t.answered() {
		t.checkText()
		t.checkReasoning()
		t.checkUsage()
	}
}

// Some providers put reasoning at the start of the text, and a translator may take it out.
var leadingThought = regexp.MustCompile(`(?s)^\s*<think>.*?</think>`)

func (t answerCheck) checkText() {
	if slices.ContainsFunc(t.upstreamReply.Calls, t.becameAnswer) {
		return
	}
	said, shown := t.upstreamReply.Text, t.clientReply.Reply.Text
	said = strings.TrimSpace(leadingThought.ReplaceAllString(said, ""))
	key, shownKey := withoutSpace(said), withoutSpace(shown)
	if leadingThought.MatchString(t.upstreamReply.Text) && strings.Contains(shown, "</think>") && !strings.Contains(said, "</think>") {
		t.reportClient(thinkTagsShown, Finding{
			At: theOutput, Expected: quote(said), Actual: quote(shown), Message: "the model's reasoning came in think tags, and reached the client as a part of its answer",
		})
	}
	// A translator that asks again may show what it got before.
	if t.upstreamReply.Text+t.upstreamReply.Reasoning == "" && len(shownKey) > 0 && len(t.turn.Upstream) == 1 {
		t.reportClient(textInvented, Finding{At: theOutput, Expected: nothing, Actual: quote(shown), Message: "the client got a message, and the model had said nothing"})
	}
	// A translator may also make calls out of text, where a provider leaves them there.
	if len(key) == 0 || len(t.clientReply.Reply.Calls) > len(t.upstreamReply.Calls) && !t.live {
		return
	}
	f := Finding{At: theOutput}
	f.Expected, f.Actual = aroundDifference(said, shown)
	switch count := bytes.Count(shownKey, key); {
	// Redaction gives each message a placeholder of its own.
	case count == 0 && !t.live && marker.Placeholder.MatchString(said) && len(marker.Placeholder.FindAllString(shown, 2)) > 1:
		t.note("the model's text is in several messages, so a redacted log cannot tell whether it is whole")
	case count == 0 || t.live && !containsWords(shown, said):
		f.Message = "the model's text did not reach the client whole, in a finished message"
		t.reportClient(textLost, f)
	case count > 1 && (len(key) >= minDistinct || len(shownKey) == count*len(key)):
		f.Message = "the client got the model's text more than once"
		t.reportClient(textRepeated, f)
	case t.showsBrokenTry(said, shown):
		f.Message = "the translator asked again after a reply broke off, and the client got the start of the text twice"
		t.reportClient(textRepeated, f)
	case !strings.Contains(shown, said):
		f.Message = "the model's text reached the client with other white space"
		t.reportClient(textChanged, f)
	case t.live:
		t.checkOneMessage(said)
		t.checkTextBeforeCalls()
	}
}

// showsBrokenTry reports whether the text of an earlier attempt, which never ended, stands before that of the last.
func (t answerCheck) showsBrokenTry(said, shown string) bool {
	before, _, found := strings.Cut(shown, said)
	return found && slices.ContainsFunc(t.turn.Upstream[:len(t.turn.Upstream)-1], func(hop wire.Hop) bool {
		if hop.Response == nil {
			return false
		}
		earlier := apis.ReadReply(hop)
		return earlier.Ending == wire.Cut && earlier.Text != "" && strings.Contains(before, earlier.Text)
	})
}

func isMessageItem(item gjson.Result) bool { return item.Get("type").Str == wire.ItemMessage }

// checkOneMessage is for the mock, which says its answer in one run. Codex takes only the last message for the answer.
func (t answerCheck) checkOneMessage(said string) {
	if sent := lists.Only(t.upstreamReply.Items, isMessageItem); len(sent) > 1 {
		said = strings.TrimSpace(responses.MessageText(sent[len(sent)-1]))
	}
	messages := lists.Only(t.clientReply.Reply.Items, isMessageItem)
	i := slices.IndexFunc(messages, func(item gjson.Result) bool { return strings.Contains(responses.MessageText(item), said) })
	switch {
	case i < 0 && len(messages) > 1 && len(t.upstreamReply.Calls) > 0: // the text is no answer, and a call may stand inside it
	case i < 0:
		t.reportClient(textSplit, Finding{
			At: theOutput, Expected: "one message", Actual: fmt.Sprintf("%d messages", len(messages)),
			Message: "the model's text was split over several messages, of which Codex takes only the last for the answer",
		})
	case messages[i].Get("role").Str != roleAssistant:
		t.reportClient(roleChanged, Finding{
			At: theOutput, Expected: "the role " + roleAssistant, Actual: "the role " + quote(messages[i].Get("role").Str),
			Message: "the model's text reached the client in another role",
		})
	}
}

// checkTextBeforeCalls keeps the order of the mock's items, where the API has items. Some providers refuse a message between a call and its result.
func (t answerCheck) checkTextBeforeCalls() {
	isCallItem := func(item gjson.Result) bool { return item.Get("call_id").Exists() }
	got := t.clientReply.Reply
	first := slices.IndexFunc(got.Items, isMessageItem)
	if len(t.upstreamReply.Items) > 0 && slices.ContainsFunc(got.Items[:max(first, 0)], isCallItem) {
		t.reportClient(itemsReordered, Finding{
			At: wire.OutputRef(first), Expected: "a call", Actual: wire.ItemMessage,
			Message: "the model's text reached the client behind its calls, and will be replayed between them and their results",
		})
	}
}

func (t answerCheck) checkReasoning() {
	thought := withoutSpace(t.upstreamReply.Reasoning)
	if len(thought) == 0 {
		return
	}
	f := Finding{At: theOutput, Expected: "a reasoning item: " + quote(t.upstreamReply.Reasoning)}
	inText := func(reply *wire.Reply) bool { return bytes.Contains(withoutSpace(reply.Text), thought) }
	if inText(t.clientReply.Reply) && !inText(t.upstreamReply) {
		f.Actual, f.Message = "a message: "+quote(t.clientReply.Reply.Text), "the model's reasoning reached the client as a part of its answer"
		t.reportClient(roleChanged, f)
		return
	}
	var kept strings.Builder
	sealed := false
	for _, item := range t.clientReply.Reply.Items {
		if item.Get("type").Str == wire.ItemReasoning && client.IsReadableReasoning(item) {
			kept.WriteString(responses.ReasoningText(item))
			sealed = sealed || item.Get("encrypted_content").Str != ""
		}
	}
	firstType := func(reply *wire.Reply) string { return reply.Items[0].Get("type").Str }
	if kept.Len() > 0 && len(t.upstreamReply.Items) > 0 && firstType(t.upstreamReply) == wire.ItemReasoning && firstType(t.clientReply.Reply) != wire.ItemReasoning {
		t.reportClient(itemsReordered, Finding{
			At: wire.OutputRef(0), Expected: wire.ItemReasoning, Actual: firstType(t.clientReply.Reply),
			Message: "the model's reasoning reached the client behind what it led to, and will be replayed in that order",
		})
	}
	// A translator may keep it in an encrypted form alone, unless the provider sent that form beside it.
	onlySealed := sealed && kept.Len() == 0 && len(t.upstreamReply.Items) == 0
	if bytes.Count(withoutSpace(kept.String()), thought) != 1 && !onlySealed {
		f.Actual, f.Message = quote(cmp.Or(kept.String(), nothing)), "the model's reasoning did not reach the client whole and once, in an item that Codex can read"
		t.reportClient(reasoningDropped, f)
	}
}

func (t answerCheck) checkUsage() {
	counted, told := t.upstreamReply.Usage, cmp.Or(t.clientReply.Reply.Usage, &wire.Usage{})
	at := wire.MemberRef("usage")
	unasked := Finding{At: wire.Ref{Part: wire.PartBody}, Expected: "a request for usage in the stream", Actual: nothing}
	switch {
	case t.upstreamRequest.SkipsUsage && counted == nil && told.Total == 0:
		unasked.Message = "the upstream was not asked for usage, so the client got none, and will not compact in time"
		t.reportUpstream(usageChanged, unasked)
	case t.upstreamRequest.SkipsUsage && t.live && told.Total > 0:
		unasked.Message = "the upstream was not asked for usage, which OpenAI then does not send, so the client's counts are a guess"
		t.reportUpstream(hintLost, unasked)
	}
	if counted == nil {
		return
	}
	// A translator that asks several times may add the counts up.
	if len(t.turn.Upstream) > 1 && told.Input >= counted.Input && told.Output >= counted.Output {
		return
	}
	counts := func(u *wire.Usage) string { return fmt.Sprintf("input %d, output %d", u.Input, u.Output) }
	details := func(u *wire.Usage) string { return fmt.Sprintf("cached %d, reasoning %d", u.Cached, u.Reasoning) }
	// Some providers count reasoning apart from the output, and a translator may add it.
	apart := counted.Total > counted.Input+counted.Output && told.Input == counted.Input && told.Output == counted.Total-counted.Input && told.Total == counted.Total
	switch {
	case !apart && counts(counted) != counts(told) || told.Total != counted.Total && told.Total != counted.Input+counted.Output:
		r, toldTotal := usageChanged, cmp.Or(t.clientReply.Reply.Response.Get("usage.total_tokens").Raw, nothing)
		if !t.clientRequest.Stream {
			r = hintLost // Codex always asks for a stream
		}
		t.reportClient(r, Finding{
			At: at, Expected: fmt.Sprintf("%s, total %d", counts(counted), counted.Input+counted.Output), Actual: counts(told) + ", total " + toldTotal,
			Message: "the client got other token counts than the provider's, and clients compact by them",
		})
	case counted.Cached > 0 && told.Cached != counted.Cached || counted.Reasoning > 0 && told.Reasoning != counted.Reasoning:
		t.reportClient(hintLost, Finding{At: at, Expected: details(counted), Actual: details(told), Message: "the counts of cached or of reasoning tokens were lost or changed"})
	}
}
