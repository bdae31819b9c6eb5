package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Ending is how a reply ended.
type Ending string

// The endings.
const (
	Completed  Ending = "completed"
	Incomplete Ending = "incomplete" // the model was stopped, and said so
	Failed     Ending = "failed"
	Cut        Ending = "cut" // the reply just stops, or is no reply at all
)

// Types of Responses events that carry an item or end the stream.
const (
	EventItemAdded  = "response.output_item.added"
	EventItemDone   = "response.output_item.done"
	EventCompleted  = "response.completed"
	EventIncomplete = "response.incomplete"
	EventFailed     = "response.failed"
	EventError      = "error"
)

// Reply is the body of a 2xx reply in either dialect, streamed or not.
type Reply struct {
	Streamed        bool
	Ending          Ending
	Failure         string // the error's message
	Text, Reasoning string
	Calls           []Call

	// The rest is for Responses only.
	Items    []gjson.Result // from output_item.done events, or from output
	Events   []gjson.Result // the data of each whole, valid event up to the one that ends the stream
	Response gjson.Result   // the final response object
}

// ReadReply reads the body of a 2xx reply.
func ReadReply(api API, body string) *Reply {
	r := &Reply{Streamed: IsStream(body), Ending: Cut}
	switch {
	case api == Chat:
		r.readChat(body)
	case r.Streamed:
		r.readEvents(body)
	case Validate(body) == nil:
		r.readResponse(gjson.Parse(body))
	}
	for index, item := range r.Items {
		r.addItem(item, index)
	}
	return r
}

func (r *Reply) readChat(body string) {
	chunks := []Event{{Data: body}}
	switch {
	case r.Streamed:
		chunks = Events(body)
	case Validate(body) != nil:
		return
	case gjson.Get(body, "choices.0.message").IsObject():
		chunks = append(chunks, Event{Data: Done})
	}
	var (
		assembler       ChatAssembler
		text, reasoning strings.Builder
	)
	for _, chunk := range chunks {
		if chunk.Data == Done {
			r.Ending = Completed
		} else if Validate(chunk.Data) == nil {
			delta := assembler.Add(chunk.Data)
			text.WriteString(delta.Text)
			reasoning.WriteString(delta.Reasoning)
		}
	}
	r.Text, r.Reasoning, r.Failure = text.String(), reasoning.String(), assembler.Failure
	for index, call := range assembler.Calls {
		r.Calls = append(r.Calls, Call{Tool: ToolID{Name: call.Name}, Kind: call.Kind, CallID: call.CallID, Payload: call.Payload.String(), Index: index})
	}
	r.Ending = assembler.Ending(r.Ending == Completed)
}

// Ending says how the reply ended, given whether its closing [DONE] arrived.
func (a *ChatAssembler) Ending(done bool) Ending {
	switch {
	case a.Failure != "" || a.FinishReason == "error":
		return Failed
	case a.FinishReason == "length" || a.FinishReason == "content_filter":
		return Incomplete
	case a.FinishReason != "" || done:
		return Completed
	}
	return Cut
}

var endings = map[string]Ending{EventCompleted: Completed, EventIncomplete: Incomplete, EventFailed: Failed}

func (r *Reply) readEvents(body string) {
	for _, raw := range Events(body) {
		if raw.Unterminated || Validate(raw.Data) != nil {
			continue
		}
		event := gjson.Parse(raw.Data)
		r.Events = append(r.Events, event)
		switch kind := event.Get("type").Str; kind {
		case EventItemDone:
			r.Items = append(r.Items, event.Get("item"))
		case EventError:
			r.Failure = ErrorMessage(raw.Data)
		case EventCompleted, EventIncomplete, EventFailed:
			r.Ending, r.Response = endings[kind], event.Get("response")
			r.Failure = cmp.Or(r.Response.Get("error.message").Str, r.Failure)
			return
		}
	}
}

func (r *Reply) readResponse(response gjson.Result) {
	output, status := response.Get("output"), Ending(response.Get("status").Str)
	r.Response = response
	switch {
	case status == Failed || response.Get("error").Type != gjson.Null:
		r.Ending, r.Failure = Failed, ErrorMessage(response.Raw)
	case status == Incomplete:
		r.Ending = Incomplete
	case output.IsArray():
		r.Ending = Completed
	}
	if output.IsArray() {
		r.Items = output.Array()
	}
}

func (r *Reply) addItem(item gjson.Result, index int) {
	f := readItem(newCursor(item.Raw, 0), nil)
	if call, ok := f.call(index); ok {
		r.Calls = append(r.Calls, call)
	}
	switch f.Type {
	case ItemMessage:
		r.Text += f.Content.Text()
	case ItemReasoning:
		r.Reasoning += ReasoningText(item)
	}
}

// ReasoningText is the text of a reasoning item: its content, or else its summary.
func ReasoningText(item gjson.Result) string {
	return cmp.Or(Content(item.Get("content").Raw).Text(), Content(item.Get("summary").Raw).Text())
}
