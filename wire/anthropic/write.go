package anthropic

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/signing"
)

// signatures begin as real ones do, which are protocol buffers in base64.
var signatures = signing.Form{
	Head: []byte("\x12\x88\x01\x0a\x46\x08\x0b\x18\x02\x2a\x40"), Body: 64,
	Joint: []byte("\x22\x3e"), Checksum: 62, Tail: []byte("\x18\x01"),
}

// earlyStops gives the stop reason that each shape has in place of the token limit's.
var earlyStops = map[wire.Shape]string{wire.ShapeFiltered: stopRefusal, ShapeFullContext: stopContext}

// writer writes one answer.
type writer struct {
	*wire.Answer
	model string
}

// outBlock is a block to send.
type outBlock struct {
	// opening is how a stream begins it.
	whole, opening string
	deltas         []string
	// part is nil for a block that the answer does not have as one.
	part *wire.AnswerPart
}

func (api) WriteReply(request *wire.Request, answer *wire.Answer) string {
	w := writer{answer, request.Model}
	if w.Emit == nil {
		return w.message(lists.Map(w.blocks(), func(b outBlock) string { return b.whole }), w.stopReason(), w.Usage.Output)
	}
	w.stream()
	return ""
}

func (w writer) blocks() []outBlock {
	var all []outBlock
	for _, p := range w.Parts {
		if p.Reasoning && w.Has(ShapeRedactedThinking) {
			redacted := rawjson.Texts("type", blockRedacted, "data", signatures.Sign("redacted "+w.ID+p.Content))
			all = append(all, outBlock{whole: redacted, opening: redacted})
		}
		if p.Reasoning && w.Has(ShapeTwoThoughts) {
			const thought = "I will first see what the user wants."
			all = append(all, w.thinking(&wire.AnswerPart{Reasoning: true, Content: thought, Deltas: []string{thought}}))
		}
		switch {
		case p.Reasoning:
			all = append(all, w.thinking(p))
		case p.Call != nil:
			all = append(all, call(p))
		default:
			all = append(all, outBlock{textBlock(p.Content), textBlock(""), deltas("text_delta", "text", p.Deltas), p})
		}
	}
	return all
}

func textBlock(text string) string { return rawjson.Texts("type", blockText, "text", text) }

func deltas(kind, key string, pieces []string) []string {
	return lists.Map(pieces, func(piece string) string { return rawjson.Texts("type", kind, key, piece) })
}

func (w writer) thinking(p *wire.AnswerPart) outBlock {
	text, pieces, signature := p.Content, p.Deltas, signatures.Sign(w.ID+p.Content)
	if w.Has(ShapeOmittedThinking) {
		text, pieces = "", nil
	}
	return outBlock{
		whole:   rawjson.Texts("type", blockThinking, "thinking", text, "signature", signature),
		opening: rawjson.Texts("type", blockThinking, "thinking", "", "signature", ""),
		deltas:  append(deltas("thinking_delta", "thinking", pieces), rawjson.Texts("type", "signature_delta", "signature", signature)),
		part:    p,
	}
}

// call sends an empty object for arguments that are no object, since the model can make no others.
func call(p *wire.AnswerPart) outBlock {
	input, pieces := p.Content, p.Deltas
	if !wire.IsObject(input) {
		input = "{}"
	}
	if input == "{}" && !p.Unfinished {
		pieces = nil
	}
	id := "toolu_" + strings.TrimPrefix(strings.TrimPrefix(p.Call.CallID, "call_"), "toolu_")
	head := rawjson.Texts("type", blockCall, "id", id, "name", p.Call.Tool.Name)
	return outBlock{
		whole: rawjson.With(head, "input", input), opening: rawjson.With(head, "input", "{}"),
		deltas: deltas("input_json_delta", "partial_json", append([]string{""}, pieces...)), part: p,
	}
}

func (w writer) stopReason() string {
	if w.Ending == wire.Incomplete {
		for _, shape := range w.Shapes {
			if reason := earlyStops[shape]; reason != "" {
				return reason
			}
		}
		return stopLimit
	}
	if len(w.Parts) > 0 && w.Parts[len(w.Parts)-1].Call != nil {
		return blockCall
	}
	return "end_turn"
}

func number(n int64) string { return strconv.FormatInt(n, 10) }

func (w writer) message(content []string, stopReason string, output int64) string {
	usage := rawjson.Object("input_tokens", number(w.Usage.Input-w.Usage.Cached), "cache_creation_input_tokens", "0",
		"cache_read_input_tokens", number(w.Usage.Cached), "output_tokens", number(output))
	if stopReason != "" {
		usage = rawjson.Merge(usage, w.outputUsage())
	}
	head := rawjson.Texts("id", "msg_"+w.ID, "type", "message", "role", "assistant", "model", w.model)
	return rawjson.With(head, "content", rawjson.Array(content...), "stop_reason", rawjson.QuoteOrNull(stopReason), "stop_sequence", "null", "usage", usage)
}

func (w writer) outputUsage() string {
	return rawjson.Object("output_tokens", number(w.Usage.Output), "output_tokens_details", rawjson.Object("thinking_tokens", number(w.Usage.Reasoning)))
}

func (w writer) send(kind string, members ...string) {
	w.Emit(wire.Event{Name: kind, Data: rawjson.Object(append([]string{"type", rawjson.Quote(kind)}, members...)...)})
}

func (w writer) stream() {
	w.send("message_start", "message", w.message(nil, "", 1))
	w.send("ping")
	if w.Has(wire.ShapeOtherEvents) {
		w.send("message_annotation")
	}
	for i, block := range w.blocks() {
		w.streamBlock(strconv.Itoa(i), block)
	}
	switch w.Ending {
	case wire.Failed:
		_, body := API.WriteError(http.StatusInternalServerError, w.Failure)
		w.Emit(wire.Event{Name: "error", Data: body})
	case wire.Completed, wire.Incomplete:
		w.send("message_delta", "delta", rawjson.Object("stop_reason", rawjson.Quote(w.stopReason()), "stop_sequence", "null"), "usage", w.outputUsage())
		w.send("message_stop")
	}
}

func (w writer) streamBlock(index string, block outBlock) {
	w.send("content_block_start", "index", index, "content_block", block.opening)
	for i, delta := range block.deltas {
		w.send("content_block_delta", "index", index, "delta", delta)
		// The first delta of a call is empty.
		if block.part.Call == nil || i > 0 {
			w.Sent(block.part)
		}
	}
	// A model that is stopped still closes its block.
	if block.part == nil || !block.part.Unfinished || w.Ending == wire.Incomplete {
		w.send("content_block_stop", "index", index)
	}
}
