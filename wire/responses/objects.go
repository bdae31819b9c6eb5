package responses

import (
	"strings"

	"github.com/toolcert/toolcert/wire"
)

// The JSON shapes that Writer emits.

type event struct {
	Type         string      `json:"type"`
	Sequence     int         `json:"sequence_number"`
	ItemID       string      `json:"item_id,omitzero"`
	OutputIndex  *int        `json:"output_index,omitzero"`
	ContentIndex *int        `json:"content_index,omitzero"`
	SummaryIndex *int        `json:"summary_index,omitzero"`
	Item         *itemObject `json:"item,omitzero"`
	Part         *partObject `json:"part,omitzero"`
	Delta        string      `json:"delta,omitzero"`
	Text         *string     `json:"text,omitzero"`
	Arguments    *string     `json:"arguments,omitzero"`
	Input        *string     `json:"input,omitzero"`
	Logprobs     []wire.Raw  `json:"logprobs,omitzero"`
}

type responseObject struct {
	ID                string            `json:"id"`
	Object            string            `json:"object"`
	CreatedAt         int64             `json:"created_at"`
	Status            wire.Ending       `json:"status"`
	CompletedAt       *int64            `json:"completed_at"`
	Output            []*itemObject     `json:"output"`
	Error             *errorObject      `json:"error"`
	IncompleteDetails *incompleteObject `json:"incomplete_details"`
	Usage             *usageObject      `json:"usage"`
}

type errorObject struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type incompleteObject struct {
	Reason string `json:"reason"`
}

type usageObject struct {
	Input        int64 `json:"input_tokens"`
	InputDetails struct {
		Cached     int64 `json:"cached_tokens"`
		CacheWrite int64 `json:"cache_write_tokens"`
	} `json:"input_tokens_details"`
	Output        int64 `json:"output_tokens"`
	OutputDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
	Total int64 `json:"total_tokens"`
}

type itemObject struct {
	ID               string        `json:"id"`
	Type             string        `json:"type"`
	Status           string        `json:"status,omitzero"`
	Role             string        `json:"role,omitzero"`
	Phase            string        `json:"phase,omitzero"`
	Summary          []*partObject `json:"summary,omitzero"`
	Content          []*partObject `json:"content,omitzero"`
	EncryptedContent wire.Raw      `json:"encrypted_content,omitzero"`
	CallID           *string       `json:"call_id,omitzero"`
	Namespace        string        `json:"namespace,omitzero"`
	Name             *string       `json:"name,omitzero"`
	Execution        string        `json:"execution,omitzero"`
	Arguments        any           `json:"arguments,omitzero"` // a string, or for a search an object
	Input            *string       `json:"input,omitzero"`
}

type partObject struct {
	Type        string     `json:"type"`
	Text        string     `json:"text"`
	Annotations []wire.Raw `json:"annotations,omitzero"`
	Logprobs    []wire.Raw `json:"logprobs,omitzero"`
}

func (w *Writer) response(status wire.Ending) *responseObject {
	response := &responseObject{ID: "resp_" + w.id, Object: "response", CreatedAt: w.created, Status: status}
	for _, item := range w.items {
		if item.closed {
			response.Output = append(response.Output, item.object())
		}
	}
	return response
}

// encode adds the settings, which are JSON already.
func (w *Writer) encode(response *responseObject) string {
	return strings.TrimSuffix(wire.Encode(response), "}") + "," + strings.TrimPrefix(w.settings, "{")
}

func usageOf(u *wire.Usage) *usageObject {
	if u == nil {
		return nil
	}
	object := &usageObject{Input: u.Input, Output: u.Output, Total: u.Input + u.Output}
	object.InputDetails.Cached, object.OutputDetails.Reasoning = u.Cached, u.Reasoning
	return object
}

func (i *OutputItem) event(eventType string) *event {
	e := &event{Type: eventType, ItemID: i.id, OutputIndex: &i.index}
	switch i.form.parts {
	case contentParts:
		e.ContentIndex = new(0)
	case summaryParts:
		e.SummaryIndex = new(0)
	}
	if strings.HasPrefix(eventType, "response.output_text") {
		e.Logprobs = []wire.Raw{}
	}
	return e
}

func (i *OutputItem) part() *partObject {
	part := &partObject{Type: i.form.part, Text: i.text.String()}
	if i.kind == wire.ItemMessage {
		part.Annotations, part.Logprobs = []wire.Raw{}, []wire.Raw{}
	}
	return part
}

func (i *OutputItem) object() *itemObject {
	object, text := &itemObject{ID: i.id, Type: i.kind, Status: "in_progress"}, i.text.String()
	content := []*partObject{}
	if i.closed {
		object.Status = string(wire.Completed)
	}
	if i.closed && i.form.part != "" {
		content = append(content, i.part())
	}
	switch i.kind {
	case wire.ItemMessage:
		object.Role, object.Phase, object.Content = "assistant", i.phase, content
	case wire.ItemReasoning:
		object.Summary = content
		if i.EncryptedContent != "" {
			object.EncryptedContent = wire.Raw(wire.Encode(i.EncryptedContent))
		}
		if i.form.parts == contentParts {
			object.Summary, object.Content = []*partObject{}, content
		}
	case wire.ItemCompaction:
		object.Status, object.EncryptedContent = "", wire.Raw(wire.Encode(i.EncryptedContent))
	case wire.ItemSearchCall:
		object.CallID, object.Execution, object.Arguments = &i.call.CallID, "client", wire.Raw("{}")
		// The brackets stand for the event around it, which counts towards the nesting limit.
		if !i.payloadAsString && wire.Validate(text) == nil && wire.Validate("[[[["+text+"]]]]") == nil {
			object.Arguments = wire.Raw(text)
		} else if text != "" {
			object.Arguments = text
		}
	case wire.ItemCustomCall:
		object.CallID, object.Namespace, object.Name, object.Input = &i.call.CallID, i.call.Tool.Namespace, &i.call.Tool.Name, &text
	case wire.ItemFunctionCall:
		object.CallID, object.Namespace, object.Name, object.Arguments = &i.call.CallID, i.call.Tool.Namespace, &i.call.Tool.Name, text
	}
	return object
}
