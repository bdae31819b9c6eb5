package judge

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// streamedItem is what the events said about one item.
type streamedItem struct {
	added, done gjson.Result
	deltas      strings.Builder
	hasDeltas   bool
	interrupted bool         // another item was added or done between its added event and a piece of its text
	partAdded   bool         // before the first delta
	whole       gjson.Result // the arguments or input in the event that ends its deltas
	index       string       // its first output_index
	disorder    string       // the first thing that came out of order
}

// groupEvents returns the items that were marked done, in that order, and those
// that were not. An event belongs to an item by its id or, lacking one,
// its output_index.
func groupEvents(events []gjson.Result) (done, open []*streamedItem) {
	byID, byIndex := map[string]*streamedItem{}, map[string]*streamedItem{}
	var active *streamedItem // Codex gives each piece of text to the item that was added last, until any is done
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
		switch {
		case kind == responses.EventItemAdded:
			active = item
		case kind == responses.EventItemDone:
			done = append(done, item)
			active = nil
		case kind == "response.output_text.delta" && item != active:
			item.interrupted = true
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
	isSummary := kind == "response.reasoning_summary_text.delta"
	if kind == "response.function_call_arguments.delta" && i.added.Get("type").Str != wire.ItemCustomCall ||
		kind == "response.custom_tool_call_input.delta" || kind == "response.output_text.delta" || isSummary {
		i.hasDeltas = true
		// Codex passes over a piece of a summary that has no index.
		if !isSummary || event.Get("summary_index").Type == gjson.Number {
			i.deltas.WriteString(event.Get("delta").Str)
		}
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
	case item.interrupted && item.disorder == "":
		t.reportClient(anyEventOrder, Finding{
			At: at, Expected: "the message's deltas straight after its added event", Actual: "another item's added or done event before one",
			Message: "the message's deltas go on behind an event of another item, so Codex does not show them as they come",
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
	summary, shown := strings.Join(lists.Map(item.done.Get("summary.#.text").Array(), gjson.Result.String), ""), item.deltas.String()
	switch {
	case item.added.Exists() && (item.added.Get("type").Str != wire.ItemReasoning || !client.IsReadableReasoning(item.added)):
		t.reportClient(anyEventsDisagree, Finding{
			At: at, Expected: "a reasoning item with a list as its summary", Actual: quote(item.added.Raw),
			Message: "the reasoning in output_item.added lacks a list as its summary, even an empty one, so Codex shows it only at the end",
		})
	case !bytes.Equal(withoutSpace(summary), withoutSpace(shown)):
		t.reportClient(anyEventsDisagree, Finding{At: at, Expected: quote(summary), Actual: quote(shown), Message: "the deltas of the reasoning do not add up to its summary"})
	case item.whole.Exists() && item.done.Get("summary.#").Int() == 1 && !containsWords(item.whole.Str, summary):
		t.reportClient(anyEventsDisagree, Finding{At: at, Expected: quote(summary), Actual: quote(item.whole.Raw), Message: "reasoning_summary_text.done shows other text than output_item.done"})
	}
}
