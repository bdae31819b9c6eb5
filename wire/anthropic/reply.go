package anthropic

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/blocks"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// The stop reasons of a model that had not finished.
const (
	stopLimit   = "max_tokens"
	stopRefusal = "refusal"
	stopContext = "model_context_window_exceeded"
	stopPause   = "pause_turn"
)

// assembler puts a reply together from its events.
type assembler struct {
	reply   blocks.Reply
	byIndex map[int64]*blocks.Block
	// counts are the latest of each kind. A later event repeats only some.
	counts map[string]int64
}

// NewAssembler returns an assembler for one reply.
func NewAssembler() blocks.Assembler {
	return &assembler{reply: blocks.Reply{Ending: wire.Cut}, byIndex: map[int64]*blocks.Block{}, counts: map[string]int64{}}
}

func (a *assembler) Reply() *blocks.Reply { return &a.reply }

func (a *assembler) Add(chunk string) {
	switch event := gjson.Parse(chunk); event.Get("type").Str {
	case "message":
		a.addMessage(event)
	case "message_start":
		a.addMessage(event.Get("message"))
	case "content_block_start":
		a.byIndex[event.Get("index").Int()] = a.open(event.Get("content_block"))
	case "content_block_delta":
		if block := a.byIndex[event.Get("index").Int()]; block != nil {
			delta := event.Get("delta")
			block.Content.WriteString(cmp.Or(delta.Get("text").Str, delta.Get("thinking").Str, delta.Get("partial_json").Str))
			block.Signature = cmp.Or(delta.Get("signature").Str, block.Signature)
		}
	case "message_delta":
		a.count(event.Get("usage"))
		a.stop(event.Get("delta.stop_reason").Str)
	case "message_stop":
		a.stop(cmp.Or(a.reply.Reason, "end_turn"))
	case "error":
		a.reply.Ending, a.reply.Failure = wire.Failed, API.ReadError(chunk)
	}
}

func (a *assembler) addMessage(message gjson.Result) {
	var last *blocks.Block
	for _, block := range message.Get("content").Array() {
		last = a.open(block)
	}
	a.count(message.Get("usage"))
	a.stop(message.Get("stop_reason").Str)
	// What there is of a call that was stopped is made to look like whole arguments.
	if a.reply.Ending == wire.Incomplete && last != nil && last.Kind == blocks.Call {
		last.Content.Reset()
	}
}

// open returns nil for the block of a hosted tool.
func (a *assembler) open(value gjson.Result) (block *blocks.Block) {
	switch value.Get("type").Str {
	case blockText:
		block = a.reply.Open(blocks.Text)
		block.Content.WriteString(value.Get("text").Str)
	case blockThinking:
		block = a.reply.Open(blocks.Reasoning)
		block.Content.WriteString(value.Get("thinking").Str)
		block.Signature = value.Get("signature").Str
	case blockRedacted:
		block = a.reply.Open(blocks.Redacted)
		block.Signature = value.Get("data").Str
	case blockCall:
		block = a.reply.Open(blocks.Call)
		block.Name, block.CallID = value.Get("name").Str, value.Get("id").Str
		// A streamed call opens with an empty object, which its deltas replace.
		if input := value.Get("input"); input.Get("@keys.0").Exists() {
			block.Content.WriteString(input.Raw)
		}
	}
	return block
}

func (a *assembler) stop(reason string) {
	if reason == "" || a.reply.Ending == wire.Failed {
		return
	}
	a.reply.Ending, a.reply.Reason = wire.Completed, reason
	if slices.Contains([]string{stopLimit, stopRefusal, stopContext, stopPause}, reason) {
		a.reply.Ending = wire.Incomplete
	}
}

const thinkingTokens = "output_tokens_details.thinking_tokens"

// count adds up the input, which the API gives in three parts.
func (a *assembler) count(usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	for _, kind := range []string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens", thinkingTokens} {
		a.counts[kind] = cmp.Or(usage.Get(kind).Int(), a.counts[kind])
	}
	cached, output := a.counts["cache_read_input_tokens"], a.counts["output_tokens"]
	input := a.counts["input_tokens"] + a.counts["cache_creation_input_tokens"] + cached
	a.reply.Usage = &wire.Usage{Input: input, Cached: cached, Output: output, Reasoning: a.counts[thinkingTokens], Total: input + output}
}

func (api) ReadReply(m *wire.Message) *wire.Reply { return blocks.Read(NewAssembler(), m.Body) }

func (api) Shapes(hop wire.Hop) []wire.Shape {
	assembler := NewAssembler()
	blocks.Read(assembler, hop.Response.Body)
	var shapes []wire.Shape
	for _, block := range assembler.Reply().Blocks {
		switch {
		case block.Kind == blocks.Redacted:
			shapes = append(shapes, ShapeRedactedThinking)
		case block.Kind == blocks.Reasoning && block.Content.Len() == 0:
			shapes = append(shapes, ShapeOmittedThinking)
		}
	}
	for shape, reason := range earlyStops {
		if reason == assembler.Reply().Reason {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func (api) StreamedTexts(events []wire.Event) []*wire.StreamedText {
	var texts reading.Texts
	for i, event := range events {
		if wire.Validate(event.Data) != nil || gjson.Get(event.Data, "type").Str != "content_block_delta" {
			continue
		}
		index := gjson.Get(event.Data, "index").Int()
		texts.Add(index, false, i, event.Data, "delta.text")
		texts.Add(index, false, i, event.Data, "delta.thinking")
		texts.Add(index, true, i, event.Data, "delta.partial_json")
	}
	return texts.All
}
