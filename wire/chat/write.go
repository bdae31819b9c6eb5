package chat

import (
	"encoding/base64"

	"github.com/toolcert/toolcert/wire"
)

type completionObject struct {
	ID      string         `json:"id"`
	Object  string         `json:"object"`
	Created int64          `json:"created"`
	Model   string         `json:"model"`
	Choices []choiceObject `json:"choices"`
	Usage   *usageObject   `json:"usage,omitzero"`
}

type choiceObject struct {
	Index        int            `json:"index"`
	Delta        *messageObject `json:"delta,omitzero"`
	Message      *messageObject `json:"message,omitzero"`
	FinishReason *string        `json:"finish_reason"`
}

type messageObject struct {
	Role      string       `json:"role,omitzero"`
	Content   wire.Raw     `json:"content,omitzero"` // a string or null
	Reasoning string       `json:"reasoning_content,omitzero"`
	Calls     []callObject `json:"tool_calls,omitzero"`
}

type callObject struct {
	Index    *int          `json:"index,omitzero"`
	ID       *string       `json:"id,omitzero"`
	Type     wire.Kind     `json:"type,omitzero"`
	Function *targetObject `json:"function,omitzero"`
	Custom   *targetObject `json:"custom,omitzero"`
	Extra    wire.Raw      `json:"extra_content,omitzero"`
}

type targetObject struct {
	Name      *string `json:"name,omitzero"`
	Arguments *string `json:"arguments,omitzero"`
	Input     *string `json:"input,omitzero"`
}

type usageObject struct {
	Prompt     int64 `json:"prompt_tokens"`
	Completion int64 `json:"completion_tokens"`
	Total      int64 `json:"total_tokens"`
}

// writer writes one answer.
type writer struct {
	*wire.Answer
	request *wire.Request
}

func (api) WriteReply(request *wire.Request, answer *wire.Answer) string {
	w := writer{answer, request}
	if w.Emit == nil {
		return w.whole()
	}
	w.stream()
	return ""
}

func (w writer) completion(usage *wire.Usage, choices ...choiceObject) string {
	object := completionObject{ID: "chatcmpl-" + w.ID, Object: "chat.completion", Created: w.Created, Model: w.request.Model, Choices: choices}
	if w.Emit != nil {
		object.Object += ".chunk"
	}
	if usage != nil {
		object.Usage = &usageObject{usage.Input, usage.Output, usage.Input + usage.Output}
	}
	return wire.Encode(object)
}

func (w writer) whole() string {
	message := &messageObject{Role: "assistant", Content: wire.Raw("null")}
	for _, p := range w.Parts {
		switch {
		case p.Reasoning:
			message.Reasoning = p.Content
		case p.Call == nil:
			message.Content = wire.Raw(wire.Encode(p.Content))
		default:
			message.Calls = append(message.Calls, w.openingPiece(p, p.Call.Tool.Name, p.Content))
		}
	}
	return w.completion(w.Usage, choiceObject{Message: message, FinishReason: w.finishReason()})
}

func (w writer) stream() {
	if w.Has(wire.ShapeEmptyChoices) {
		w.send(w.completion(nil))
	}
	w.chunk(messageObject{Role: "assistant", Content: wire.Raw(`""`)})
	for p, delta := range w.EachDelta(w.Has(wire.ShapeInterleaved) && !w.Has(wire.ShapeNoIndex)) {
		switch {
		case p.Reasoning:
			w.chunk(messageObject{Reasoning: p.Deltas[delta]})
		case p.Call == nil:
			w.chunk(messageObject{Content: wire.Raw(wire.Encode(p.Deltas[delta]))})
		default:
			for _, piece := range w.pieces(p, delta) {
				w.chunk(messageObject{Calls: []callObject{piece}})
			}
		}
	}
	switch w.Ending {
	case wire.Failed:
		w.send(wire.Error{Message: w.Failure, Type: "server_error"}.Body())
	case wire.Completed, wire.Incomplete:
		w.finish()
	}
}

func (w writer) finish() {
	if reason := w.finishReason(); reason != nil {
		w.send(w.completion(nil, choiceObject{Delta: &messageObject{}, FinishReason: reason}))
	}
	if w.Usage != nil && w.request.Field("stream_options").Get("include_usage").Bool() {
		w.send(w.completion(w.Usage))
	}
	w.send(wire.Done)
}

func (w writer) send(data string) { w.Emit(wire.Event{Data: data}) }

func (w writer) chunk(delta messageObject) { w.send(w.completion(nil, choiceObject{Delta: &delta})) }

func (w writer) finishReason() *string {
	endsInCall := len(w.Parts) > 0 && w.Parts[len(w.Parts)-1].Call != nil
	switch {
	case w.Ending == wire.Incomplete:
		return new("length")
	case w.Has(wire.ShapeNoFinish):
		return nil
	case !endsInCall || w.Has(wire.ShapeFinishStop):
		return new("stop")
	}
	return new("tool_calls")
}

// pieces returns the chunks' entries that carry one delta of a call. Those of
// the first delta begin with the call's name.
func (w writer) pieces(p *wire.AnswerPart, delta int) []callObject {
	name := p.Call.Tool.Name
	whole := w.Has(wire.ShapeWholeCall) || w.Has(wire.ShapeNoIndex) && w.Has(wire.ShapeNoID)
	head := wire.Prefix(name, len(name)/2)
	var pieces []callObject
	switch {
	case whole && delta == 0:
		return []callObject{w.openingPiece(p, name, p.Content)}
	case whole:
		return nil
	case delta > 0:
	case w.Has(wire.ShapeSplitName) && head != "" && head+head != name: // equal halves would read as a repeat
		pieces = append(pieces, w.openingPiece(p, head, ""), w.piece(p, new(name[len(head):]), ""))
	default:
		pieces = append(pieces, w.openingPiece(p, name, ""))
	}
	var later callObject
	switch payload := p.Deltas[delta]; {
	case w.Has(wire.ShapeRepeatedHeader):
		later = w.openingPiece(p, name, payload)
		later.Extra = nil
	case w.Has(wire.ShapeEmptyRepeats):
		later = w.piece(p, new(""), payload)
		later.ID = new("")
	default:
		later = w.piece(p, nil, payload)
	}
	return append(pieces, later)
}

func (w writer) piece(p *wire.AnswerPart, name *string, payload string) callObject {
	var piece callObject
	if w.Emit != nil && !w.Has(wire.ShapeNoIndex) {
		piece.Index = &p.Index
	}
	if p.Call.Kind == wire.KindCustom {
		piece.Custom = &targetObject{Name: name, Input: &payload}
	} else {
		piece.Function = &targetObject{Name: name, Arguments: &payload}
	}
	return piece
}

func (w writer) openingPiece(p *wire.AnswerPart, name, payload string) callObject {
	piece := w.piece(p, &name, payload)
	piece.Type = wire.KindFunction
	if piece.Custom != nil {
		piece.Type = wire.KindCustom
	}
	if !w.Has(wire.ShapeNoID) {
		piece.ID = &p.Call.CallID
	}
	if w.Signed && p.Index == 0 {
		signature := base64.StdEncoding.EncodeToString([]byte("thought before " + p.Call.CallID))
		piece.Extra = wire.Raw(`{"google":{"thought_signature":"` + signature + `"}}`)
	}
	return piece
}
