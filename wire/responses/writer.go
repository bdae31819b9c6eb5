package responses

import (
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Writer builds a Responses reply item by item, with the events, ids
// and numbering that the API documents. Items may be open at the same time.
type Writer struct {
	id       string
	created  int64
	settings string // a JSON object
	emit     func(wire.Event)
	sequence int
	items    []*OutputItem

	// Habits of some providers, for the mock.
	emptyOutput, searchAsString bool
}

// OutputItem is an item that a Writer has opened.
type OutputItem struct {
	// EncryptedContent may be set on a reasoning or compaction item until it is closed.
	EncryptedContent string

	kind, id, phase string
	form            itemForm
	call            wire.Call
	index           int
	text            strings.Builder
	closed          bool
	// payloadAsString keeps a search's arguments a string.
	payloadAsString bool
}

// NewWriter starts the reply resp_<id> to a request. With a nil emit there are no
// events, and the reply is what Complete, Stop or Fail returns.
func NewWriter(id string, request *wire.Request, created int64, emit func(wire.Event)) *Writer {
	w := &Writer{id: id, settings: settingsOf(request), created: created, emit: emit}
	if emit != nil {
		opening := w.encode(w.response("in_progress"))
		w.sendResponse("response.created", opening)
		w.sendResponse("response.in_progress", opening)
	}
	return w
}

// itemForm is how one type of item is streamed.
type itemForm struct {
	idPrefix string
	stream   string // its events are <stream>.delta and <stream>.done
	part     string // the type of its one part
	parts    string // the events of that are <parts>.added and <parts>.done
}

var itemForms = map[string]itemForm{
	wire.ItemMessage:      {"msg_", "response.output_text", "output_text", contentParts},
	wire.ItemReasoning:    {"rs_", "response.reasoning_summary_text", "summary_text", summaryParts},
	wire.ItemFunctionCall: {idPrefix: "fc_", stream: "response.function_call_arguments"},
	wire.ItemCustomCall:   {idPrefix: "ctc_", stream: "response.custom_tool_call_input"},
	wire.ItemSearchCall:   {idPrefix: "tsc_"},
	wire.ItemCompaction:   {idPrefix: "cmp_"},
}

// plainReasoning is how providers of open models send their reasoning.
var plainReasoning = itemForm{"rs_", "response.reasoning_text", "reasoning_text", contentParts}

// ItemIDPrefix is how the id of an item of this type begins. It is empty for
// types that a model does not write.
func ItemIDPrefix(itemType string) string { return itemForms[itemType].idPrefix }

// OpenMessage starts an assistant message.
func (w *Writer) OpenMessage() *OutputItem {
	return w.open(wire.ItemMessage, itemForms[wire.ItemMessage], wire.Call{})
}

// OpenReasoning starts a reasoning item. Its text is a summary, since OpenAI refuses a replayed item with content.
func (w *Writer) OpenReasoning() *OutputItem {
	return w.open(wire.ItemReasoning, itemForms[wire.ItemReasoning], wire.Call{})
}

// OpenCall starts a call. Its payload follows through Append; that of a search
// is written as a string unless it adds up to valid JSON.
func (w *Writer) OpenCall(tool wire.ToolID, kind wire.Kind, callID string) *OutputItem {
	return w.open(kind.CallType(), itemForms[kind.CallType()], wire.Call{Tool: tool, Kind: kind, CallID: callID})
}

// AddCompaction writes the item that stands for a conversation from now on.
func (w *Writer) AddCompaction(encryptedContent string) {
	item := w.open(wire.ItemCompaction, itemForms[wire.ItemCompaction], wire.Call{})
	item.EncryptedContent = encryptedContent
	w.Close(item)
}

func (w *Writer) nextID(form itemForm) string {
	return form.idPrefix + w.id + "_" + strconv.Itoa(len(w.items))
}

func (w *Writer) open(kind string, form itemForm, call wire.Call) *OutputItem {
	index := len(w.items)
	item := &OutputItem{kind: kind, form: form, call: call, index: index, id: w.nextID(form), payloadAsString: w.searchAsString}
	w.items = append(w.items, item)
	w.send(&event{Type: EventItemAdded, OutputIndex: &item.index, Item: item.object()})
	if form.part != "" {
		opened := item.event(form.parts + ".added")
		opened.Part = item.part()
		w.send(opened)
	}
	return item
}

// Append adds to an item's text, arguments or input.
func (w *Writer) Append(item *OutputItem, delta string) {
	item.text.WriteString(delta)
	if stream := item.form.stream; stream != "" && delta != "" {
		grown := item.event(stream + ".delta")
		grown.Delta = delta
		w.send(grown)
	}
}

// Close marks an item done, which makes a client run it if it is a call.
func (w *Writer) Close(item *OutputItem) {
	item.closed = true
	form, text := item.form, item.text.String()
	if form.stream != "" {
		done := item.event(form.stream + ".done")
		switch item.kind {
		case wire.ItemFunctionCall:
			done.Arguments = &text
		case wire.ItemCustomCall:
			done.Input = &text
		default:
			done.Text = &text
		}
		w.send(done)
	}
	if form.part != "" {
		closed := item.event(form.parts + ".done")
		closed.Part = item.part()
		w.send(closed)
	}
	w.send(&event{Type: EventItemDone, OutputIndex: &item.index, Item: item.object()})
}

// Complete ends the reply and returns the response object. Usage may be nil.
// Here and in Stop and Fail, items that are still open are left out.
func (w *Writer) Complete(usage *wire.Usage) string {
	response := w.response(wire.Completed)
	response.Usage, response.CompletedAt = usageOf(usage), &w.created
	if w.emptyOutput {
		response.Output = nil
	}
	return w.finish(EventCompleted, response)
}

// Stop ends the reply as incomplete, for a reason such as max_output_tokens.
func (w *Writer) Stop(reason string, usage *wire.Usage) string {
	response := w.response(wire.Incomplete)
	response.Usage, response.IncompleteDetails = usageOf(usage), &incompleteObject{reason}
	return w.finish(EventIncomplete, response)
}

// Fail ends the reply with an error.
func (w *Writer) Fail(code, message string) string {
	response := w.response(wire.Failed)
	response.Error = &errorObject{code, message}
	return w.finish(EventFailed, response)
}

func (w *Writer) finish(eventType string, response *responseObject) string {
	body := w.encode(response)
	w.sendResponse(eventType, body)
	return body
}

func (w *Writer) sendResponse(eventType, response string) {
	if w.emit == nil {
		return
	}
	data := rawjson.Object("type", rawjson.Quote(eventType), "sequence_number", strconv.Itoa(w.sequence), "response", response)
	w.sequence++
	w.emit(wire.Event{Name: eventType, Data: data})
}

func (w *Writer) send(e *event) {
	if w.emit == nil {
		return
	}
	e.Sequence = w.sequence
	w.sequence++
	w.emit(wire.Event{Name: e.Type, Data: wire.Encode(e)})
}

// The events of an item's parts begin with one of these.
const (
	contentParts = "response.content_part"
	summaryParts = "response.reasoning_summary_part"
)
