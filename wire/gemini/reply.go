package gemini

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/blocks"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// finished is the one finish reason of a model that was not stopped, also after calls.
const finished = "STOP"

// assembler puts a reply together from its partial responses.
type assembler struct{ reply blocks.Reply }

// NewAssembler returns an assembler for one reply.
func NewAssembler() blocks.Assembler { return &assembler{blocks.Reply{Ending: wire.Cut}} }

func (a *assembler) Reply() *blocks.Reply { return &a.reply }

func (a *assembler) Add(chunk string) {
	for _, response := range gjson.Parse(chunk).Array() {
		if a.reply.Ending != wire.Failed {
			a.addResponse(response)
		}
	}
}

func (a *assembler) addResponse(response gjson.Result) {
	if response.Get("error").IsObject() {
		a.reply.Ending, a.reply.Failure = wire.Failed, API.ReadError(response.Raw)
		return
	}
	for _, part := range response.Get("candidates.0.content.parts").Array() {
		a.addPart(part)
	}
	// The output leaves out the thoughts, and the total has them.
	if usage := response.Get("usageMetadata"); usage.Get("totalTokenCount").Exists() {
		a.reply.Usage = &wire.Usage{
			Input: usage.Get("promptTokenCount").Int() + usage.Get("toolUsePromptTokenCount").Int(), Cached: usage.Get("cachedContentTokenCount").Int(),
			Output: usage.Get("candidatesTokenCount").Int(), Reasoning: usage.Get("thoughtsTokenCount").Int(), Total: usage.Get("totalTokenCount").Int(),
		}
	}
	switch reason := cmp.Or(response.Get("candidates.0.finishReason").Str, response.Get("promptFeedback.blockReason").Str); reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case finished:
		a.reply.Ending, a.reply.Reason = wire.Completed, reason
	default:
		a.reply.Ending, a.reply.Reason = wire.Incomplete, reason
	}
}

func (a *assembler) addPart(part gjson.Result) {
	if call := part.Get("functionCall"); call.IsObject() {
		block := a.reply.Open(blocks.Call)
		block.Name, block.CallID, block.Signature = call.Get("name").Str, call.Get("id").Str, part.Get("thoughtSignature").Str
		block.Content.WriteString(cmp.Or(rawjson.Present(call.Get("args")), "{}"))
		return
	}
	text, kind := part.Get("text").Str, blocks.Text
	if part.Get("thought").Bool() {
		kind = blocks.Reasoning
	}
	if text == "" {
		return
	}
	if all := a.reply.Blocks; len(all) == 0 || all[len(all)-1].Kind != kind {
		a.reply.Open(kind)
	}
	a.reply.Blocks[len(a.reply.Blocks)-1].Content.WriteString(text)
}

func (api) ReadReply(m *wire.Message) *wire.Reply { return blocks.Read(NewAssembler(), m.Body) }

func (api) Shapes(hop wire.Hop) []wire.Shape {
	assembler := NewAssembler()
	var shapes []wire.Shape
	for _, call := range blocks.Read(assembler, hop.Response.Body).Calls {
		if call.CallID == "" {
			shapes = append(shapes, wire.ShapeNoID)
		}
	}
	for shape, reason := range earlyFinishes {
		if reason == assembler.Reply().Reason {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

const partsPath wire.Path = "candidates.0.content.parts"

func (api) StreamedTexts(events []wire.Event) []*wire.StreamedText {
	var texts reading.Texts
	for i, event := range events {
		if wire.Validate(event.Data) != nil {
			continue
		}
		for index, part := range gjson.Get(event.Data, string(partsPath)).Array() {
			texts.Add(part.Get("thought").Bool(), false, i, event.Data, partsPath.Index(index).Member("text"))
		}
	}
	return texts.All
}
