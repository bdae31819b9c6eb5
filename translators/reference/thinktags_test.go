package reference_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// chatStream sends a text in those pieces.
func chatStream(pieces []string) string {
	chunks := lists.Map(pieces, func(piece string) string {
		return `data: {"choices":[{"delta":{"content":` + wire.Encode(piece) + "}}]}\n\n"
	})
	return strings.Join(chunks, "") + `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"
}

func TestThinkTagsAreFoundWhereverTheTextIsSplit(t *testing.T) {
	var upstream fixedReply
	url := proxyTo(t, reference.Options{}, &upstream)
	for _, c := range []struct{ said, reasoning, text string }{
		{"<think>Is a<b </thin?</think>\n\nYes, <think>.", "Is a<b </thin?", "Yes, <think>."},
		{"\r\n\t<think>Hm.</think>\r\n\r\n  Indented.", "Hm.", "  Indented."},
		{"<think></think>Hi", "", "Hi"},
		{"<think>Open</thi", "Open</thi", ""},
		{" <thinker>Hi</think>", "", " <thinker>Hi</think>"},
		{"So <think>a</think>", "", "So <think>a</think>"},
		{"<thin", "", "<thin"},
	} {
		splits := [][]string{strings.Split(c.said, "")}
		for at := range len(c.said) {
			splits = append(splits, []string{c.said[:at], c.said[at:]})
		}
		for _, pieces := range splits {
			upstream.set("text/event-stream", chatStream(pieces))
			reply := streamedReply(t, url)
			if reply.Ending != wire.Completed || reply.Reasoning != c.reasoning || reply.Text != c.text {
				t.Errorf("%q: %s, with the reasoning %q and the text %q", pieces, reply.Ending, reply.Reasoning, reply.Text)
			}
		}
	}
}

func TestASummaryLeavesOutTheThoughtBeforeIt(t *testing.T) {
	r := newFixture(t, reference.Options{}, nil)
	compact := request("", hello+`,{"type":"compaction_trigger"}`)
	r.answer(mockupstream.Reply{Text: "<think>Musing.</think>\nThe work so far."})
	r.send(request("", nextInput(hello, r.send(compact))))
	if seen := r.seen.Load().Raw; strings.Contains(seen, "Musing") || !strings.Contains(seen, "The work so far.") {
		t.Errorf("upstream saw %s", seen)
	}

	r.answer(mockupstream.Reply{Text: "<think>Only musing.</think>"})
	if status, body := post(t, r.url+responses.API.Endpoint(), compact); status != http.StatusBadGateway {
		t.Errorf("a thought alone passed for a summary: %d %s", status, body)
	}
}
