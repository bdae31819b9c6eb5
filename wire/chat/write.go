package chat

import (
	"encoding/base64"

	"github.com/toolcert/toolcert/internal/base/lists"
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
	Refusal   string       `json:"refusal,omitzero"`
	Reasoning string       `json:"reasoning_content,omitzero"`
	Thinking  string       `json:"reasoning,omitzero"`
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
	Prompt        int64 `json:"prompt_tokens"`
	Completion    int64 `json:"completion_tokens"`
	Total         int64 `json:"total_tokens"`
	PromptDetails struct {
		Cached int64 `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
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
		object.Usage = &usageObject{Prompt: usage.Input, Completion: usage.Output, Total: usage.Input + usage.Output}
		object.Usage.PromptDetails.Cached = usage.Cached
		object.Usage.CompletionDetails.Reasoning = usage.Reasoning
	}
	return wire.Encode(object)
}

func (w writer) whole() string {
	return w.withHabits(w.completion(w.Usage, choiceObject{Message: w.wholeMessage(), FinishReason: w.finishReason()}), "message")
}

func (w writer) wholeMessage() *messageObject {
	message := &messageObject{Role: "assistant", Content: wire.Raw("null")}
	for _, p := range w.Parts {
		if p.Call == nil {
			w.setProse(message, p, p.Content)
		} else {
			message.Calls = append(message.Calls, w.openingPiece(p, p.Call.Tool.Name, p.Content))
		}
	}
	return message
}

// setProse puts reasoning or text under the key that the shapes ask for.
func (w writer) setProse(message *messageObject, p *wire.AnswerPart, text string) {
	switch {
	case p.Reasoning && w.Has(wire.ShapeBothReasonings):
		message.Reasoning, message.Thinking = text, text
	case p.Reasoning && w.Has(wire.ShapeReasoningKey):
		message.Thinking = text
	case p.Reasoning:
		message.Reasoning = text
	case w.Has(wire.ShapeRefusal):
		message.Refusal = text
	case w.Has(wire.ShapeContentParts):
		message.Content = wire.Raw(`[{"type":"text","text":` + wire.Encode(text) + `}]`)
	default:
		message.Content = wire.Raw(wire.Encode(text))
	}
}

func (w writer) stream() {
	if w.Has(wire.ShapeEmptyChoices) {
		w.send(w.completion(nil))
	}
	finished := false
	if w.Has(wire.ShapeOneChunk) {
		w.chunk(*w.wholeMessage(), false)
	} else {
		finished = w.streamDeltas()
	}
	switch w.Ending {
	case wire.Failed:
		w.Emit(wire.Event{Data: w.Failure.Body()})
	case wire.Completed, wire.Incomplete:
		if !finished {
			w.finish()
		}
		if !w.Has(wire.ShapeNoDone) || w.finishReason() == nil {
			w.Emit(wire.Event{Data: wire.Done})
		}
	}
}

// streamDeltas reports whether the last piece has finished the reply.
func (w writer) streamDeltas() (finished bool) {
	if !w.Has(wire.ShapeFewMembers) {
		w.chunk(messageObject{Role: "assistant", Content: wire.Raw(`""`)}, false)
	}
	left := 0
	for _, p := range w.Parts {
		left += len(p.Deltas)
	}
	var late []messageObject
	var carried messageObject
	for p, delta := range w.EachDelta(w.Has(wire.ShapeInterleaved) && w.indexesDiffer()) {
		left--
		messages := w.deltas(p, delta)
		if len(messages) > 0 {
			messages[0].addProse(carried)
			carried = messageObject{}
		}
		endsProse := p.Call == nil && delta == len(p.Deltas)-1
		switch {
		case left == 0:
			messages = append(messages, late...)
		case endsProse && !p.Reasoning && w.Has(wire.ShapeLateText):
			late, messages = messages, nil
		case endsProse && w.Has(wire.ShapeSharedChunks):
			carried, messages = messages[0], nil
		}
		for i, message := range messages {
			finished = left == 0 && i == len(messages)-1 && w.Ending == wire.Completed && w.Has(wire.ShapeEarlyFinish)
			w.chunk(message, finished)
		}
	}
	return finished
}

// addProse takes over the reasoning and text of a delta of an earlier part.
func (m *messageObject) addProse(earlier messageObject) {
	m.Reasoning += earlier.Reasoning
	m.Thinking += earlier.Thinking
	m.Refusal += earlier.Refusal
	if earlier.Content != nil {
		m.Content = earlier.Content
	}
}

func (w writer) indexesDiffer() bool { return !w.Has(wire.ShapeNoIndex) && !w.Has(wire.ShapeOneIndex) }

// deltas returns what the chunks of one delta hold.
func (w writer) deltas(p *wire.AnswerPart, delta int) []messageObject {
	if p.Call == nil {
		var message messageObject
		w.setProse(&message, p, p.Deltas[delta])
		return []messageObject{message}
	}
	return lists.Map(w.pieces(p, delta), func(piece callObject) messageObject { return messageObject{Calls: []callObject{piece}} })
}

func (w writer) finish() {
	var closing []choiceObject
	if reason := w.finishReason(); reason != nil {
		closing = []choiceObject{{Delta: &messageObject{}, FinishReason: reason}}
		w.send(w.completion(nil, closing...))
	}
	if !w.Has(wire.ShapeFinishTwice) {
		closing = nil
	}
	if w.Usage != nil && (!w.request.SkipsUsage || w.Has(wire.ShapeRunningUsage) || closing != nil) {
		w.send(w.completion(w.Usage, closing...))
	}
}

func (w writer) send(chunk string) { w.Emit(wire.Event{Data: w.withHabits(chunk, "delta")}) }

func (w writer) chunk(delta messageObject, finishes bool) {
	choice := choiceObject{Delta: &delta}
	var usage *wire.Usage
	switch {
	case finishes:
		choice.FinishReason, usage = w.finishReason(), w.Usage
	case w.Usage != nil && w.Has(wire.ShapeRunningUsage):
		usage = &wire.Usage{Input: w.Usage.Input, Output: 1}
	}
	w.send(w.completion(usage, choice))
}

func (w writer) finishReason() *string {
	endsInCall := len(w.Parts) > 0 && w.Parts[len(w.Parts)-1].Call != nil
	switch {
	case w.Ending == wire.Incomplete && w.Has(wire.ShapeFiltered):
		return new("content_filter")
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
	whole := w.Has(wire.ShapeWholeCall) || !w.indexesDiffer() && w.Has(wire.ShapeNoID)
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
	case w.Has(wire.ShapeLateName) && w.indexesDiffer():
		pieces = append(pieces, w.openingPiece(p, "", ""), w.piece(p, &name, ""))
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
	switch {
	case w.Emit == nil || w.Has(wire.ShapeNoIndex):
	case w.Has(wire.ShapeOneIndex):
		piece.Index = new(0)
	case w.Has(wire.ShapeIndexFromOne):
		piece.Index = new(p.Index + 1)
	default:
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
