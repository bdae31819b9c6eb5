package wire

import (
	"strconv"
	"strings"
)

// Usage is a reply's token counts.
type Usage struct {
	Input, Cached, Output, Reasoning int64
}

// ResponseWriter builds a Responses reply item by item, with the events, ids
// and numbering that the API documents. Items may be open at the same time.
type ResponseWriter struct {
	id, model string
	created   int64
	emit      func(Event)
	sequence  int
	items     []*OutputItem
}

// OutputItem is an item that a ResponseWriter has opened.
type OutputItem struct {
	// EncryptedContent may be set on a reasoning item until it is closed.
	EncryptedContent string

	kind, id string
	call     Call
	index    int
	text     strings.Builder
	closed   bool
}

// NewResponseWriter starts the reply resp_<id>. With a nil emit there are no
// events, and the reply is what Complete, Stop or Fail returns.
func NewResponseWriter(id, model string, created int64, emit func(Event)) *ResponseWriter {
	w := &ResponseWriter{id: id, model: model, created: created, emit: emit}
	if emit != nil {
		opening := Raw(Encode(w.response("in_progress")))
		w.send(&event{Type: "response.created", Response: opening})
		w.send(&event{Type: "response.in_progress", Response: opening})
	}
	return w
}

// itemForm is how one type of item is streamed.
type itemForm struct {
	idPrefix string
	stream   string // its events are <stream>.delta and <stream>.done
	part     string // the type of its one content part
}

var itemForms = map[string]itemForm{
	ItemMessage:      {"msg_", "response.output_text", "output_text"},
	ItemReasoning:    {"rs_", "response.reasoning_text", "reasoning_text"},
	ItemFunctionCall: {"fc_", "response.function_call_arguments", ""},
	ItemCustomCall:   {"ctc_", "response.custom_tool_call_input", ""},
	ItemSearchCall:   {"tsc_", "", ""},
}

// ItemIDPrefix is how the id of an item of this type begins. It is empty for
// types that a model does not write.
func ItemIDPrefix(itemType string) string { return itemForms[itemType].idPrefix }

// OpenMessage starts an assistant message.
func (w *ResponseWriter) OpenMessage() *OutputItem { return w.open(ItemMessage, Call{}) }

// OpenReasoning starts a reasoning item.
func (w *ResponseWriter) OpenReasoning() *OutputItem { return w.open(ItemReasoning, Call{}) }

// OpenCall starts a call. Its payload follows through Append; that of a search
// is written as a string unless it adds up to valid JSON.
func (w *ResponseWriter) OpenCall(tool ToolID, kind Kind, callID string) *OutputItem {
	return w.open(kind.CallType(), Call{Tool: tool, Kind: kind, CallID: callID})
}

func (w *ResponseWriter) open(kind string, call Call) *OutputItem {
	form, index := itemForms[kind], len(w.items)
	item := &OutputItem{kind: kind, call: call, index: index, id: form.idPrefix + w.id + "_" + strconv.Itoa(index)}
	w.items = append(w.items, item)
	w.send(&event{Type: EventItemAdded, OutputIndex: &item.index, Item: item.object()})
	if form.part != "" {
		opened := item.event("response.content_part.added")
		opened.Part = item.part()
		w.send(opened)
	}
	return item
}

// Append adds to an item's text, arguments or input.
func (w *ResponseWriter) Append(item *OutputItem, delta string) {
	item.text.WriteString(delta)
	if stream := itemForms[item.kind].stream; stream != "" && delta != "" {
		grown := item.event(stream + ".delta")
		grown.Delta = delta
		w.send(grown)
	}
}

// Close marks an item done, which makes a client run it if it is a call.
func (w *ResponseWriter) Close(item *OutputItem) {
	item.closed = true
	form, text := itemForms[item.kind], item.text.String()
	if form.stream != "" {
		done := item.event(form.stream + ".done")
		switch item.kind {
		case ItemFunctionCall:
			done.Arguments = &text
		case ItemCustomCall:
			done.Input = &text
		default:
			done.Text = &text
		}
		w.send(done)
	}
	if form.part != "" {
		closed := item.event("response.content_part.done")
		closed.Part = item.part()
		w.send(closed)
	}
	w.send(&event{Type: EventItemDone, OutputIndex: &item.index, Item: item.object()})
}

// Complete ends the reply and returns the response object. Usage may be nil.
// Here and in Stop and Fail, items that are still open are left out.
func (w *ResponseWriter) Complete(usage *Usage) string {
	response := w.response(Completed)
	response.Usage = usage.object()
	return w.finish(EventCompleted, response)
}

// Stop ends the reply as incomplete, for a reason such as max_output_tokens.
func (w *ResponseWriter) Stop(reason string, usage *Usage) string {
	response := w.response(Incomplete)
	response.Usage, response.IncompleteDetails = usage.object(), &incompleteObject{reason}
	return w.finish(EventIncomplete, response)
}

// Fail ends the reply with an error.
func (w *ResponseWriter) Fail(code, message string) string {
	response := w.response(Failed)
	response.Error = &errorObject{code, message}
	return w.finish(EventFailed, response)
}

func (w *ResponseWriter) finish(eventType string, response *responseObject) string {
	body := Encode(response)
	w.send(&event{Type: eventType, Response: Raw(body)})
	return body
}

func (w *ResponseWriter) send(e *event) {
	if w.emit == nil {
		return
	}
	e.Sequence = w.sequence
	w.sequence++
	w.emit(Event{Name: e.Type, Data: Encode(e)})
}
