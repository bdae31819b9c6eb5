package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// eventCheck holds the events of a completed client reply to one another.
type eventCheck struct {
	*findingLog
	reply    *wire.Reply
	upstream *wire.Reply // nil if the exchange lacks it
	heldBack bool
	body     string // of the reply
}

// frameWithoutData returns the first event line that stands alone in its frame.
func frameWithoutData(stream string) string {
	var before, last string
	for line := range strings.Lines(stream) {
		line = strings.TrimRight(line, "\r\n")
		if before == "" && strings.HasPrefix(last, "event:") && line == "" {
			return last
		}
		before, last = last, line
	}
	return ""
}

func (t eventCheck) run() {
	reply := t.reply
	if reply.Ending != wire.Completed {
		return
	}
	t.checkItemIDs()
	t.checkResponseObject()
	if t.heldBack {
		t.reportClient(streamHeldBack, Finding{
			Expected: "the first piece, while the upstream pauses", Actual: "nothing until the upstream went on",
			Message: "the client got nothing of the answer while the upstream paused halfway",
		})
	}
	if !reply.Streamed {
		return
	}
	if t.applies(eventOrder) {
		t.checkFraming()
	}
	indexes := map[string]bool{}
	done, open := groupEvents(reply.Events)
	for _, item := range open {
		if !item.added.Exists() {
			t.reportClient(anyEventOrder, Finding{At: theOutput, Expected: "the id of an item", Actual: item.disorder, Message: "an event is about an item that the stream never adds or finishes"})
			continue
		}
		t.reportClient(eventOrder, Finding{
			At: theOutput.Member(item.index), Expected: responses.EventItemDone, Actual: nothing,
			Message: "a " + item.added.Get("type").Str + " item was added, and the stream completed without its done event",
		})
	}
	for position, item := range done {
		at := wire.OutputRef(position)
		if indexes[item.index] {
			item.disorder = cmp.Or(item.disorder, "it shares output_index "+item.index+" with another item")
		}
		indexes[item.index] = true
		if item.disorder != "" {
			t.reportClient(eventOrder, Finding{At: at, Expected: "added, deltas and done under one output_index", Actual: item.disorder, Message: "the item's events are out of order: " + item.disorder})
		}
		t.checkStreamedCall(at, item)
		t.checkStreamedMessage(at, item)
		t.checkStreamedReasoning(at, item)
	}
	if t.upstream != nil && t.upstream.Response.Get("output").Raw == "[]" && reply.Response.Get("output").Raw == "[]" && len(done) > 0 {
		t.reportClient(finalOutputUnfilled, Finding{
			At: theOutput, Expected: "the items that were marked done", Actual: "[]",
			Message: "the provider left the output of response.completed empty, and a client that reads only that gets nothing",
		})
		return
	}
	if !t.applies(eventsDisagree) {
		return
	}
	t.checkFinalOutput()
	t.checkFinalItems()
	t.checkFinalPlaces(done)
	final := responses.ReadReply(reply.Response.Raw)
	t.compareText(theOutput, "the output of response.completed shows other text than the done events", reply.Text, final.Text)
}

// checkFraming is about the stream as a whole.
func (t eventCheck) checkFraming() {
	t.checkSequence()
	t.checkResponseID()
	if late := responses.EventAfterEnd(t.body); late != "" {
		t.reportClient(anyEventOrder, Finding{Expected: "the end of the stream", Actual: quote(late), Message: "the stream goes on with " + display.Line(late) + " after response.completed"})
	}
	if frame := frameWithoutData(t.body); frame != "" {
		t.reportClient(anyEventOrder, Finding{Expected: "an event line and its data in one frame", Actual: quote(frame), Message: "an event has no data, on which OpenAI's SDKs fail"})
	}
	if first := t.reply.Events[0].Get("type").Str; first != "response.created" {
		t.reportClient(anyEventOrder, Finding{Expected: "response.created", Actual: quote(first), Message: "the stream does not begin with response.created, which OpenAI's SDKs wait for"})
	}
}

func (t eventCheck) checkResponseID() {
	id := t.reply.Response.Get("id").Str
	for _, event := range t.reply.Events {
		kind, other := event.Get("type").Str, event.Get("response.id").Str
		if other != "" && id != "" && other != id && !t.upstreamChangesID() {
			t.reportClient(anyEventsDisagree, Finding{Expected: quote(id), Actual: quote(other), Message: kind + " gives the response another id than response.completed does"})
			return
		}
	}
}

func (t eventCheck) upstreamChangesID() bool {
	return t.upstream != nil && len(t.upstream.Events) > 0 && t.upstream.Events[0].Get("response.id").Str != t.upstream.Response.Get("id").Str
}

// checkResponseObject asks for what OpenAI's SDKs read of a response, beyond what Codex does.
func (t eventCheck) checkResponseObject() {
	response := t.reply.Response
	lacks := client.MissingField(response)
	switch {
	case t.reply.Streamed && lacks != "":
		return // Codex fails on that
	case response.Get("status").Str != string(wire.Completed):
		lacks = `the status "completed"`
	case response.Get("object").Str != "response":
		lacks = `the object "response"`
	}
	for _, message := range response.Get(`output.#(type=="message")#`).Array() {
		if !client.IsReadableMessage(message) && !message.Get(`content.#(type=="refusal")`).Exists() && t.counts[textLost.ID] == 0 {
			lacks = "a role and parts of type output_text in a message"
		}
	}
	if lacks != "" {
		t.reportClient(anyBadFinish, Finding{Expected: lacks, Actual: nothing, Message: "the completed response lacks " + lacks})
	}
}

// checkFinalItems compares the items by type and id, in any order.
func (t eventCheck) checkFinalItems() {
	outline := func(items []gjson.Result) string {
		lines := lists.Map(items, func(item gjson.Result) string { return display.Line(item.Get("type").Str + " " + item.Get("id").Str) })
		slices.Sort(lines)
		return quote(cmp.Or(strings.Join(lines, "\n"), nothing))
	}
	if streamed, final := outline(t.reply.Items), outline(t.reply.Response.Get("output").Array()); streamed != final && t.counts[eventsDisagree.ID] == 0 {
		t.reportClient(anyEventsDisagree, Finding{At: theOutput, Expected: streamed, Actual: final, Message: "the output of response.completed shows other items than the done events"})
	}
}

// checkFinalPlaces sees that an item's output_index is its place in the final output, by which SDKs look it up.
func (t eventCheck) checkFinalPlaces(done []*streamedItem) {
	final := t.reply.Response.Get("output")
	for _, item := range done {
		id, placed := item.done.Get("id").Str, final.Get(gjson.Escape(item.index)+".id").Str
		if id != placed && item.disorder == "" && t.counts[eventsDisagree.ID] == 0 {
			t.reportClient(anyEventsDisagree, Finding{
				At: theOutput.Member(item.index), Expected: quote(id), Actual: quote(cmp.Or(placed, nothing)),
				Message: "an item's output_index is not its place in the output of response.completed",
			})
		}
	}
}

func (t eventCheck) compareText(at wire.Ref, message, done, other string) {
	if !bytes.Equal(withoutSpace(done), withoutSpace(other)) {
		t.reportClient(eventsDisagree, Finding{At: at, Expected: quote(cmp.Or(done, nothing)), Actual: quote(cmp.Or(other, nothing)), Message: message})
	}
}

func callLine(call wire.Call) string {
	return fmt.Sprintf("%s %s, call id %s", call.Kind.CallType(), spell(call.Tool), strconv.Quote(call.CallID))
}

func (t eventCheck) checkFinalOutput() {
	done := map[string]bool{}
	var streamed, final []string
	for _, call := range t.reply.Calls {
		line := callLine(call) + " " + quote(wire.Canonical(call.Payload))
		streamed = append(streamed, line)
		done[line] = true
	}
	agree := true
	for _, item := range t.reply.Response.Get("output").Array() {
		if call, ok := responses.ReadCall(item, 0); ok {
			line := callLine(call) + " " + quote(wire.Canonical(call.Payload))
			final = append(final, line)
			agree = agree && done[line]
		}
	}
	if !agree || len(final) != len(streamed) {
		t.reportClient(eventsDisagree, Finding{
			At: theOutput, Expected: cmp.Or(strings.Join(streamed, "\n"), nothing), Actual: cmp.Or(strings.Join(final, "\n"), nothing),
			Message: "the output of response.completed shows other calls than the done events",
		})
	}
}

func (t eventCheck) checkSequence() {
	last := int64(-1)
	for _, event := range t.reply.Events {
		number := event.Get("sequence_number")
		if number.Type != gjson.Number || number.Int() <= last {
			kind := event.Get("type").Str
			t.reportClient(eventOrder, Finding{
				At: wire.MemberRef("sequence_number"), Expected: fmt.Sprintf("more than %d", last), Actual: cmp.Or(number.Raw, nothing),
				Message: fmt.Sprintf("the sequence_number of %s is missing or does not rise", kind),
			})
			return
		}
		last = number.Int()
	}
}

// OpenAI's limit: https://github.com/router-for-me/CLIProxyAPI/issues/4401
const maxItemID = 64

func (t eventCheck) checkItemIDs() {
	seen := map[string]bool{}
	for i, item := range t.reply.Items {
		kind, id := item.Get("type").Str, item.Get("id").Str
		if id != "" && seen[id] && t.counts[callRepeated.ID]+t.counts[textRepeated.ID] == 0 {
			t.reportClient(itemIDRepeated, Finding{
				At: wire.OutputRef(i).Member("id"), Expected: "an id of its own", Actual: quote(id), Message: "two items of the reply have the id " + id,
			})
		}
		seen[id] = true
		if len(id) > maxItemID {
			t.reportClient(itemIDTooLong, Finding{
				At: wire.OutputRef(i).Member("id"), Expected: fmt.Sprintf("at most %d bytes", maxItemID), Actual: quote(id),
				Message: fmt.Sprintf("a %s has an id of %d bytes, which OpenAI rejects when the client replays it", kind, len(id)),
			})
		}
		// No provider is known to check a search call's prefix.
		if prefix := responses.ItemIDPrefix(kind); id != "" && kind != wire.ItemSearchCall && !strings.HasPrefix(id, prefix) {
			t.reportClient(itemIDMismatch, Finding{
				At: wire.OutputRef(i).Member("id"), Expected: prefix + "…", Actual: quote(id),
				Message: fmt.Sprintf("a %s has the id %s, which OpenAI rejects when the client replays it", kind, id),
			})
		}
	}
}
