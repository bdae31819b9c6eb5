package gemini

import (
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/signing"
)

// signatures begin as real ones do, which are protocol buffers in base64.
var signatures = signing.Form{Head: []byte("\x12\x3f\x0a\x3d\x01"), Body: 32, Checksum: 28}

// earlyFinishes gives the reason that each shape has in place of the token limit's.
var earlyFinishes = map[wire.Shape]string{
	wire.ShapeFiltered: "SAFETY", ShapeMalformedCall: "MALFORMED_FUNCTION_CALL", ShapeRecitation: "RECITATION",
	ShapeOtherReason: "OTHER", ShapeBlockedPrompt: "PROHIBITED_CONTENT",
}

// writer writes one answer.
type writer struct {
	*wire.Answer
	model string
}

func (api) WriteReply(request *wire.Request, answer *wire.Answer) string {
	w := writer{answer, request.Model}
	if w.Emit != nil {
		w.stream()
		return ""
	}
	if layout, isOwn := request.Layout.(*reader); isOwn && layout.asList {
		return rawjson.Array(w.whole())
	}
	return w.whole()
}

func (w writer) isBlocked() bool { return w.Ending == wire.Incomplete && w.Has(ShapeBlockedPrompt) }

func (w writer) whole() string {
	if w.isBlocked() {
		return rawjson.With(w.response(nil, ""), "candidates", "", "promptFeedback", rawjson.Texts("blockReason", w.finishReason()))
	}
	var parts []string
	for _, p := range w.Parts {
		parts = append(parts, w.parts(p, []string{p.Content})...)
	}
	return w.response(parts, w.finishReason())
}

// parts has one for each piece of a text. A call comes whole or not at all.
func (w writer) parts(p *wire.AnswerPart, pieces []string) (parts []string) {
	if p.Call != nil && p.Unfinished {
		return nil
	}
	if p.Call != nil {
		return []string{w.call(p)}
	}
	for _, piece := range pieces {
		part := textPart(piece)
		if p.Reasoning {
			part = rawjson.With(part, "thought", "true")
		}
		parts = append(parts, part)
	}
	return parts
}

// call leaves out arguments that are no object, since the model can make no others.
func (w writer) call(p *wire.AnswerPart) string {
	var arguments, id, signature string
	if wire.IsObject(p.Content) {
		arguments = gjson.Get(p.Content, "@ugly").Raw
	}
	if !w.Has(wire.ShapeNoID) && !earlyModel.MatchString(w.model) {
		id = rawjson.OptionalQuote(p.Call.CallID)
	}
	if p.Index == 0 {
		signature = rawjson.Quote(signatures.Sign(w.ID + p.Call.CallID))
	}
	return rawjson.Object("functionCall", rawjson.Object("name", rawjson.Quote(p.Call.Tool.Name), "args", arguments, "id", id), "thoughtSignature", signature)
}

func (w writer) finishReason() string {
	if w.Ending != wire.Incomplete {
		return finished
	}
	for _, shape := range w.Shapes {
		if reason := earlyFinishes[shape]; reason != "" {
			return reason
		}
	}
	return "MAX_TOKENS"
}

// response has the final token counts only beside a finish reason.
func (w writer) response(parts []string, finishReason string) string {
	usage := wire.Usage{Input: w.Usage.Input}
	if finishReason != "" {
		usage = *w.Usage
	}
	count := func(n int64) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10)
	}
	counts := rawjson.Object("promptTokenCount", count(usage.Input), "candidatesTokenCount", count(usage.Output-usage.Reasoning),
		"totalTokenCount", count(usage.Input+usage.Output), "cachedContentTokenCount", count(usage.Cached), "thoughtsTokenCount", count(usage.Reasoning))
	content := rawjson.Object("parts", rawjson.OptionalArray(parts), "role", `"model"`)
	candidate := rawjson.Object("content", content, "finishReason", rawjson.OptionalQuote(finishReason), "index", "0")
	return rawjson.Object("candidates", rawjson.Array(candidate), "usageMetadata", counts, "modelVersion", rawjson.Quote(w.model), "responseId", rawjson.Quote(w.ID))
}

func (w writer) send(data string) { w.Emit(wire.Event{Data: data}) }

func (w writer) stream() {
	if w.isBlocked() || w.Ending == wire.Completed && w.Has(wire.ShapeOneChunk) {
		w.send(w.whole())
		return
	}
	last := w.streamParts()
	switch w.Ending {
	case wire.Failed:
		_, body := API.WriteError(http.StatusInternalServerError, w.Failure)
		w.send(body)
	case wire.Cut:
		w.send(w.response([]string{last}, ""))
	default:
		w.send(w.response([]string{last}, w.finishReason()))
	}
}

// streamParts returns the part that is left for the last chunk, which is usually an empty text.
func (w writer) streamParts() (last string) {
	for i, p := range w.Parts {
		parts := w.parts(p, p.Deltas)
		for j, part := range parts {
			if i == len(w.Parts)-1 && j == len(parts)-1 && w.Ending == wire.Completed && w.Has(wire.ShapeEarlyFinish) {
				return part
			}
			w.send(w.response([]string{part}, ""))
			// A whole call gives the client no delta to wait for.
			if p.Call == nil {
				w.Sent(p)
			}
		}
	}
	return textPart("")
}
