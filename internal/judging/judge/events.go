package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// streamedItem is what the events said about one item.
type streamedItem struct {
	added, done gjson.Result
	deltas      strings.Builder
	hasDeltas   bool
	partAdded   bool         // before the first delta
	whole       gjson.Result // the arguments or input in the event that ends its deltas
	index       string       // its first output_index
	disorder    string       // the first thing that came out of order
}

// eventCheck holds the events of a completed client reply to one another.
type eventCheck struct {
	*findingLog
	reply    *wire.Reply
	upstream *wire.Reply // nil if the exchange lacks it
	heldBack bool
	body     string // of the reply
}

var frameWithoutData = regexp.MustCompile(`(?:^|\n\r?\n)event:[^\n]*\n\r?\n`)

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
	t.checkSequence()
	t.checkEventsOwned()
	if frame := frameWithoutData.FindString(t.body); frame != "" {
		t.reportClient(anyEventOrder, Finding{Expected: "an event line and its data in one frame", Actual: quote(frame), Message: "an event has no data, on which OpenAI's SDKs fail"})
	}
	if first := reply.Events[0].Get("type").Str; first != "response.created" {
		t.reportClient(anyEventOrder, Finding{Expected: "response.created", Actual: quote(first), Message: "the stream does not begin with response.created, which OpenAI's SDKs wait for"})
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
	// Some providers leave the final output empty, and a translator need not fill it.
	if t.upstream != nil && t.upstream.Response.Get("output").Raw == "[]" && reply.Response.Get("output").Raw == "[]" {
		return
	}
	t.checkFinalOutput()
	t.checkFinalItems()
	final := responses.ReadReply(reply.Response.Raw)
	t.compareText(theOutput, "the output of response.completed shows other text than the done events", reply.Text, final.Text)
}

// checkEventsOwned sees that each event says which response or item it is about.
func (t eventCheck) checkEventsOwned() {
	id := t.reply.Response.Get("id").Str
	for _, event := range t.reply.Events {
		kind, other := event.Get("type").Str, event.Get("response.id").Str
		switch {
		case strings.HasSuffix(kind, ".delta") && !event.Get("item_id").Exists() && !event.Get("output_index").Exists():
			t.reportClient(anyEventOrder, Finding{Expected: "item_id and output_index", Actual: nothing, Message: kind + " does not say which item it belongs to"})
			return
		case other != "" && id != "" && other != id && !t.upstreamChangesID():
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
		if !message.Get("status").Exists() {
			lacks = cmp.Or(lacks, "a status in a message")
		}
	}
	if lacks != "" {
		t.reportClient(anyBadFinish, Finding{Expected: lacks, Actual: nothing, Message: "the completed response lacks " + lacks})
	}
}

func (t eventCheck) checkStreamedMessage(at wire.Ref, item *streamedItem) {
	if item.done.Get("type").Str != wire.ItemMessage || !item.hasDeltas {
		return
	}
	text := responses.MessageText(item.done)
	t.compareText(at, "the message's deltas do not add up to what its done event holds", text, item.deltas.String())
	switch {
	case item.added.Exists() && (item.added.Get("type").Str != wire.ItemMessage || !client.IsReadableMessage(item.added)):
		t.reportClient(anyEventsDisagree, Finding{
			At: at, Expected: "a message with a role and a list of content", Actual: quote(item.added.Raw),
			Message: "Codex cannot read the message in output_item.added, so it shows nothing of the text until the end",
		})
	case item.added.Exists() && !item.partAdded:
		t.reportClient(anyEventOrder, Finding{
			At: at, Expected: "response.content_part.added", Actual: nothing,
			Message: "the message's deltas come without an added part before them, on which OpenAI's SDKs fail",
		})
	case item.whole.Exists() && item.done.Get("content.#").Int() == 1 && !containsWords(item.whole.Str, text):
		t.reportClient(anyEventsDisagree, Finding{At: at, Expected: quote(text), Actual: quote(item.whole.Raw), Message: "output_text.done shows other text than output_item.done"})
	}
}

func (t eventCheck) checkStreamedReasoning(at wire.Ref, item *streamedItem) {
	if item.done.Get("type").Str != wire.ItemReasoning || !item.hasDeltas {
		return
	}
	summary, shown := strings.Join(texts(item.done.Get("summary.#.text")), ""), item.deltas.String()
	switch {
	case item.added.Exists() && (item.added.Get("type").Str != wire.ItemReasoning || !client.IsReadableReasoning(item.added)):
		t.reportClient(anyEventsDisagree, Finding{
			At: at, Expected: "a reasoning item with a list as its summary", Actual: quote(item.added.Raw),
			Message: "Codex cannot read the reasoning in output_item.added, so it shows nothing of it until the end",
		})
	case !bytes.Equal(withoutSpace(summary), withoutSpace(shown)):
		t.reportClient(anyEventsDisagree, Finding{At: at, Expected: quote(summary), Actual: quote(shown), Message: "the deltas of the reasoning do not add up to its summary"})
	case item.whole.Exists() && item.done.Get("summary.#").Int() == 1 && !containsWords(item.whole.Str, summary):
		t.reportClient(anyEventsDisagree, Finding{At: at, Expected: quote(summary), Actual: quote(item.whole.Raw), Message: "reasoning_summary_text.done shows other text than output_item.done"})
	}
}

func texts(list gjson.Result) (all []string) {
	for _, text := range list.Array() {
		all = append(all, text.Str)
	}
	return all
}

// checkFinalItems compares the items by type and id, in any order.
func (t eventCheck) checkFinalItems() {
	outline := func(items []gjson.Result) string {
		lines := make([]string, len(items))
		for i, item := range items {
			lines[i] = display.Line(item.Get("type").Str + " " + item.Get("id").Str)
		}
		slices.Sort(lines)
		return quote(cmp.Or(strings.Join(lines, "\n"), nothing))
	}
	if streamed, final := outline(t.reply.Items), outline(t.reply.Response.Get("output").Array()); streamed != final && t.counts[eventsDisagree.ID] == 0 {
		t.reportClient(anyEventsDisagree, Finding{At: theOutput, Expected: streamed, Actual: final, Message: "the output of response.completed shows other items than the done events"})
	}
}

func (t eventCheck) compareText(at wire.Ref, message, done, other string) {
	if strings.Join(strings.Fields(done), "") != strings.Join(strings.Fields(other), "") {
		t.reportClient(eventsDisagree, Finding{At: at, Expected: quote(cmp.Or(done, nothing)), Actual: quote(cmp.Or(other, nothing)), Message: message})
	}
}

// groupEvents returns the items that were marked done, in that order, and those
// that were not. An event belongs to an item by its id or, lacking one,
// its output_index.
func groupEvents(events []gjson.Result) (done, open []*streamedItem) {
	byID, byIndex := map[string]*streamedItem{}, map[string]*streamedItem{}
	for _, event := range events {
		kind, index := event.Get("type").Str, event.Get("output_index").Raw
		id := cmp.Or(event.Get("item_id").Str, event.Get("item.id").Str)
		if id == "" && index == "" && kind != responses.EventItemDone {
			continue
		}
		item := byID[id]
		if id == "" {
			item = byIndex[index]
		}
		if item == nil || kind == responses.EventItemAdded && item.added.Exists() {
			item = &streamedItem{index: index}
			open = append(open, item)
		}
		byID[id], byIndex[index] = item, item
		item.add(kind, index, event)
		if kind == responses.EventItemDone {
			done = append(done, item)
		}
	}
	return done, slices.DeleteFunc(open, func(item *streamedItem) bool { return item.done.Exists() })
}

func (i *streamedItem) add(kind, index string, event gjson.Result) {
	switch {
	case i.disorder != "":
	case index == "":
		i.disorder = kind + " has no output_index"
	case index != i.index:
		i.disorder = kind + " has output_index " + index + ", after " + i.index
	case i.done.Exists():
		i.disorder = kind + " comes after its done event"
	case kind != responses.EventItemAdded && !i.added.Exists():
		i.disorder = kind + " comes without an added event before it"
	}
	switch kind {
	case responses.EventItemAdded:
		i.added = event.Get("item")
	case responses.EventItemDone:
		i.done = event.Get("item")
	case "response.function_call_arguments.done":
		i.whole = event.Get("arguments")
	case "response.content_part.added":
		i.partAdded = i.partAdded || !i.hasDeltas
	case "response.output_text.done", "response.reasoning_summary_text.done":
		i.whole = event.Get("text")
	case "response.custom_tool_call_input.done":
		i.whole = event.Get("input")
	}
	if kind == "response.function_call_arguments.delta" && i.added.Get("type").Str != wire.ItemCustomCall ||
		kind == "response.custom_tool_call_input.delta" || kind == "response.output_text.delta" || kind == "response.reasoning_summary_text.delta" {
		i.hasDeltas = true
		i.deltas.WriteString(event.Get("delta").Str)
	}
}

func (t eventCheck) checkStreamedCall(at wire.Ref, item *streamedItem) {
	call, ok := responses.ReadCall(item.done, 0)
	if !ok {
		return
	}
	added, _ := responses.ReadCall(item.added, 0)
	deltas := item.deltas.String()
	sameKind := !item.added.Exists() || added.Kind == call.Kind
	addUp := deltas == call.Payload || added.Payload+deltas == call.Payload || deltas == "" && call.Payload == "{}"
	if item.hasDeltas && sameKind && call.Kind != wire.KindSearch && !addUp {
		t.reportClient(deltasDiffer, Finding{
			At: at, Tool: call.Tool, Expected: quote(call.Payload), Actual: quote(deltas),
			Message: "the call's deltas do not add up to what its done event holds",
		})
	}
	if item.whole.Exists() && call.Kind != wire.KindSearch && call.Payload != "{}" {
		t.compareText(at, "the event that ends the call's deltas shows other arguments or input than output_item.done", call.Payload, item.whole.Str)
	}
	if item.added.Exists() && callLine(added) != callLine(call) {
		t.reportClient(eventsDisagree, Finding{
			At: at, Tool: call.Tool, Expected: callLine(call), Actual: callLine(added),
			Message: "output_item.added shows another call than output_item.done",
		})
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
		streamed, done[line] = append(streamed, line), true
	}
	agree := true
	for _, item := range t.reply.Response.Get("output").Array() {
		if call, ok := responses.ReadCall(item, 0); ok {
			line := callLine(call) + " " + quote(wire.Canonical(call.Payload))
			final, agree = append(final, line), agree && done[line]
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
		// No provider is known to check a search call's prefix.
		if prefix := responses.ItemIDPrefix(kind); id != "" && kind != wire.ItemSearchCall && !strings.HasPrefix(id, prefix) {
			t.reportClient(itemIDMismatch, Finding{
				At: wire.OutputRef(i).Member("id"), Expected: prefix + "…", Actual: quote(id),
				Message: fmt.Sprintf("a %s has the id %s, which OpenAI rejects when the client replays it", kind, id),
			})
		}
	}
}
