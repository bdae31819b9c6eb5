package mockupstream

import (
	"encoding/base64"

	"github.com/toolcert/toolcert/wire"
)

type chatObject struct {
	ID      string       `json:"id"`
	Object  string       `json:"object"`
	Created int64        `json:"created"`
	Model   string       `json:"model"`
	Choices []chatChoice `json:"choices"`
	Usage   *chatUsage   `json:"usage,omitzero"`
}

type chatChoice struct {
	Index        int          `json:"index"`
	Delta        *chatMessage `json:"delta,omitzero"`
	Message      *chatMessage `json:"message,omitzero"`
	FinishReason *string      `json:"finish_reason"`
}

type chatMessage struct {
	Role      string     `json:"role,omitzero"`
	Content   wire.Raw   `json:"content,omitzero"` // a string or null
	Reasoning string     `json:"reasoning_content,omitzero"`
	Calls     []chatCall `json:"tool_calls,omitzero"`
}

type chatCall struct {
	Index    *int        `json:"index,omitzero"`
	ID       *string     `json:"id,omitzero"`
	Type     wire.Kind   `json:"type,omitzero"`
	Function *chatTarget `json:"function,omitzero"`
	Custom   *chatTarget `json:"custom,omitzero"`
	Extra    wire.Raw    `json:"extra_content,omitzero"`
}

type chatTarget struct {
	Name      *string `json:"name,omitzero"`
	Arguments *string `json:"arguments,omitzero"`
	Input     *string `json:"input,omitzero"`
}

type chatUsage struct {
	Prompt     int64 `json:"prompt_tokens"`
	Completion int64 `json:"completion_tokens"`
	Total      int64 `json:"total_tokens"`
}

func (r *renderer) chatObject(usage *wire.Usage, choices ...chatChoice) string {
	object := chatObject{ID: "chatcmpl-" + r.id, Object: "chat.completion", Created: created, Model: r.req.Model, Choices: choices}
	if r.streamed {
		object.Object += ".chunk"
	}
	if usage != nil {
		object.Usage = &chatUsage{usage.Input, usage.Output, usage.Input + usage.Output}
	}
	return wire.Encode(object)
}

func (r *renderer) chatWhole() {
	message := &chatMessage{Role: "assistant", Content: wire.Raw("null")}
	for _, p := range r.parts {
		switch {
		case p.reasoning:
			message.Reasoning = p.content
		case p.call == nil:
			message.Content = wire.Raw(wire.Encode(p.content))
		default:
			message.Calls = append(message.Calls, r.openingPiece(p, p.call.Tool.Name, p.content))
		}
	}
	r.body.WriteString(r.chatObject(r.usage(), chatChoice{Message: message, FinishReason: r.finishReason()}))
}

func (r *renderer) chatStream() {
	if r.has(ShapeEmptyChoices) {
		r.event(wire.Event{Data: r.chatObject(nil)})
	}
	r.chunk(chatMessage{Role: "assistant", Content: wire.Raw(`""`)})
	r.play(func(p *part, delta int) {
		switch {
		case p.reasoning:
			r.chunk(chatMessage{Reasoning: p.deltas[delta]})
		case p.call == nil:
			r.chunk(chatMessage{Content: wire.Raw(wire.Encode(p.deltas[delta]))})
		default:
			for _, piece := range r.pieces(p, delta) {
				r.chunk(chatMessage{Calls: []chatCall{piece}})
			}
		}
	})
	if r.failure.Mode == FailInside {
		r.event(wire.Event{Data: wire.Error{Message: r.failure.Message, Type: "server_error"}.Body()})
	}
	if r.failure.Mode == FailInside || r.breaksOff() {
		return
	}
	if reason := r.finishReason(); reason != nil {
		r.event(wire.Event{Data: r.chatObject(nil, chatChoice{Delta: &chatMessage{}, FinishReason: reason})})
	}
	if usage := r.usage(); usage != nil && r.req.Field("stream_options").Get("include_usage").Bool() {
		r.event(wire.Event{Data: r.chatObject(usage)})
	}
	r.event(wire.Event{Data: wire.Done})
}

func (r *renderer) chunk(delta chatMessage) {
	r.event(wire.Event{Data: r.chatObject(nil, chatChoice{Delta: &delta})})
}

func (r *renderer) finishReason() *string {
	switch n := len(r.parts); {
	case r.failure.Mode == FailLength:
		return new("length")
	case r.has(ShapeNoFinish):
		return nil
	case n == 0 || r.parts[n-1].call == nil || r.has(ShapeFinishStop):
		return new("stop")
	}
	return new("tool_calls")
}

// pieces returns the chunks' entries that carry one delta of a call. Those of
// the first delta begin with the call's name.
func (r *renderer) pieces(p *part, delta int) []chatCall {
	name := p.call.Tool.Name
	if r.wholeCalls() {
		return []chatCall{r.openingPiece(p, name, p.content)}
	}
	var pieces []chatCall
	if delta == 0 {
		// Two equal halves would read as a repeated name.
		if head := firstHalf(name); r.has(ShapeSplitName) && head != "" && head+head != name {
			pieces = append(pieces, r.openingPiece(p, head, ""), r.piece(p, new(name[len(head):]), ""))
		} else {
			pieces = append(pieces, r.openingPiece(p, name, ""))
		}
	}
	var later chatCall
	switch payload := p.deltas[delta]; {
	case r.has(ShapeRepeatedHeader):
		later = r.openingPiece(p, name, payload)
		later.Extra = nil
	case r.has(ShapeEmptyRepeats):
		later = r.piece(p, new(""), payload)
		later.ID = new("")
	default:
		later = r.piece(p, nil, payload)
	}
	return append(pieces, later)
}

func (r *renderer) piece(p *part, name *string, payload string) chatCall {
	var piece chatCall
	if r.streamed && !r.has(ShapeNoIndex) {
		piece.Index = &p.index
	}
	if p.call.Kind == wire.KindCustom {
		piece.Custom = &chatTarget{Name: name, Input: &payload}
	} else {
		piece.Function = &chatTarget{Name: name, Arguments: &payload}
	}
	return piece
}

func (r *renderer) openingPiece(p *part, name, payload string) chatCall {
	piece := r.piece(p, &name, payload)
	if piece.Type = wire.KindFunction; piece.Custom != nil {
		piece.Type = wire.KindCustom
	}
	if !r.has(ShapeNoID) {
		piece.ID = &p.call.CallID
	}
	if r.habits.ThoughtSignature && p.index == 0 {
		signature := base64.StdEncoding.EncodeToString([]byte("thought before " + p.call.CallID))
		piece.Extra = wire.Raw(`{"google":{"thought_signature":"` + signature + `"}}`)
	}
	return piece
}
