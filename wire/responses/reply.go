package responses

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// Types of events that carry an item or end the stream.
const (
	EventItemAdded  = "response.output_item.added"
	EventItemDone   = "response.output_item.done"
	EventCompleted  = "response.completed"
	EventIncomplete = "response.incomplete"
	EventFailed     = "response.failed"
	EventError      = "error"
)

// Endings gives the ending that each final event stands for.
var Endings = map[string]wire.Ending{EventCompleted: wire.Completed, EventIncomplete: wire.Incomplete, EventFailed: wire.Failed}

func (api) ReadReply(m *wire.Message) *wire.Reply { return ReadReply(m.Body) }

// ReadReply reads the body of a 2xx reply. A stream that marks no item done has those of its completed response.
func ReadReply(body string) *wire.Reply {
	r := &wire.Reply{Streamed: wire.IsStream(body), Ending: wire.Cut}
	switch {
	case r.Streamed:
		readEvents(r, wire.Events(body))
		if r.Items == nil && r.Ending == wire.Completed && r.Response.Get("output.0").Exists() {
			r.Items = r.Response.Get("output").Array()
		}
	case wire.Validate(body) == nil:
		readResponse(r, gjson.Parse(body))
	}
	readOutput(r)
	return r
}

// ReadStream reads the events of a 2xx reply as Codex does, which takes only the items that are marked done.
func ReadStream(events []wire.Event) *wire.Reply {
	r := &wire.Reply{Streamed: true, Ending: wire.Cut}
	readEvents(r, events)
	readOutput(r)
	return r
}

func readOutput(r *wire.Reply) {
	var text, reasoning strings.Builder
	for index, item := range r.Items {
		f := readItem(rawjson.NewCursor(item.Raw, 0))
		if call, ok := f.call(index); ok {
			r.Calls = append(r.Calls, call)
		}
		switch f.Type {
		case wire.ItemMessage:
			text.WriteString(MessageText(item))
		case wire.ItemReasoning:
			reasoning.WriteString(ReasoningText(item))
		}
	}
	r.Text, r.Reasoning = text.String(), reasoning.String()
	r.Code = cmp.Or(r.Response.Get("error.code").Str, r.Code)
	if usage := r.Response.Get("usage"); usage.IsObject() {
		r.Usage = &wire.Usage{
			Input: usage.Get("input_tokens").Int(), Cached: usage.Get("input_tokens_details.cached_tokens").Int(),
			Output: usage.Get("output_tokens").Int(), Reasoning: usage.Get("output_tokens_details.reasoning_tokens").Int(),
			Total: usage.Get("total_tokens").Int(),
		}
	}
}

// MessageText is the text of a message item, with nothing between its parts.
func MessageText(item gjson.Result) string {
	var text strings.Builder
	for _, part := range API.ReadContent(wire.Content(item.Get("content").Raw)) {
		text.WriteString(part.Text)
	}
	return text.String()
}

func readEvents(r *wire.Reply, events []wire.Event) {
	for _, raw := range events {
		if raw.Unterminated || wire.Validate(raw.Data) != nil {
			continue
		}
		event := gjson.Parse(raw.Data)
		r.Events = append(r.Events, event)
		switch kind := event.Get("type").Str; kind {
		case EventItemDone:
			r.Items = append(r.Items, event.Get("item"))
		case EventError:
			r.Failure, r.Code = wire.ErrorMessage(raw.Data), event.Get("error.code").Str
		case EventCompleted, EventIncomplete, EventFailed:
			r.Ending, r.Response = Endings[kind], event.Get("response")
			r.Failure = cmp.Or(r.Response.Get("error.message").Str, r.Failure)
			return
		}
	}
}

// EventAfterEnd is the type of the first event about the response that follows the final one, or is empty.
func EventAfterEnd(stream string) string {
	hasEnded := false
	for _, event := range wire.Events(stream) {
		kind := gjson.Get(event.Data, "type").Str
		if hasEnded && strings.HasPrefix(kind, "response.") {
			return kind
		}
		hasEnded = hasEnded || Endings[kind] != ""
	}
	return ""
}

func readResponse(r *wire.Reply, response gjson.Result) {
	output, status := response.Get("output"), wire.Ending(response.Get("status").Str)
	r.Response = response
	switch {
	case status == wire.Failed || response.Get("error").Type != gjson.Null:
		r.Ending, r.Failure = wire.Failed, wire.ErrorMessage(response.Raw)
	case status == wire.Incomplete:
		r.Ending = wire.Incomplete
	case output.IsArray():
		r.Ending = wire.Completed
	}
	if output.IsArray() {
		r.Items = output.Array()
	}
}

// ReasoningText is the text of a reasoning item: its content, or else its summary.
func ReasoningText(item gjson.Result) string {
	return cmp.Or(wire.Content(item.Get("content").Raw).Text(), wire.Content(item.Get("summary").Raw).Text())
}

func (api) Shapes(hop wire.Hop) []wire.Shape {
	if reply := ReadReply(hop.Response.Body); reply.Ending == wire.Completed && !reply.Response.Get("usage").IsObject() {
		return []wire.Shape{wire.ShapeNoUsage}
	}
	return nil
}

func (api) StreamedTexts(events []wire.Event) []*wire.StreamedText {
	var texts reading.Texts
	for i, event := range events {
		if wire.Validate(event.Data) != nil || gjson.Get(event.Data, "delta").Type != gjson.String {
			continue
		}
		data := gjson.Parse(event.Data)
		kind, item := data.Get("type").Str, cmp.Or(data.Get("item_id").Str, data.Get("output_index").Raw)
		key := [...]string{kind, item, data.Get("content_index").Raw, data.Get("summary_index").Raw}
		texts.Add(key, strings.Contains(kind, "arguments"), i, event.Data, "delta")
	}
	return texts.All
}
