package chat

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// chunksOf returns the chunks of a reply. An unstreamed one is one chunk.
func chunksOf(body string) []wire.Event {
	switch {
	case wire.IsStream(body):
		return wire.Events(body)
	case wire.Validate(body) != nil:
		return nil
	case gjson.Get(body, "choices.0.message").IsObject():
		return []wire.Event{{Data: body}, {Data: wire.Done}}
	}
	return []wire.Event{{Data: body}}
}

func (api) ReadReply(m *wire.Message) *wire.Reply {
	var (
		assembler       Assembler
		text, reasoning strings.Builder
		done            bool
	)
	for _, chunk := range chunksOf(m.Body) {
		if chunk.Data == wire.Done {
			done = true
		} else if wire.Validate(chunk.Data) == nil {
			delta := assembler.Add(chunk.Data)
			text.WriteString(delta.Text)
			reasoning.WriteString(delta.Reasoning)
		}
	}
	r := &wire.Reply{Streamed: wire.IsStream(m.Body), Ending: assembler.Ending(done), Failure: assembler.Failure, Text: text.String(), Reasoning: reasoning.String()}
	r.Code, r.Usage = assembler.Code, assembler.Tokens()
	for index, call := range assembler.Calls {
		r.Calls = append(r.Calls, wire.Call{Tool: wire.ToolID{Name: call.Name}, Kind: call.Kind, CallID: call.CallID, Payload: call.Payload.String(), Index: index})
	}
	return r
}

// Ending says how the reply ended, given whether its closing [DONE] arrived.
func (a *Assembler) Ending(done bool) wire.Ending {
	switch {
	case a.Failure != "" || a.FinishReason == "error":
		return wire.Failed
	case a.FinishReason == "length" || a.FinishReason == "content_filter":
		return wire.Incomplete
	case a.FinishReason != "" || done:
		return wire.Completed
	}
	return wire.Cut
}

const deltaPath wire.Path = "choices.0.delta"

func (api) StreamedTexts(events []wire.Event) []*wire.StreamedText {
	var texts reading.Texts
	var assembler Assembler
	for i, event := range events {
		if !strings.Contains(event.Data, `"choices"`) || wire.Validate(event.Data) != nil {
			continue
		}
		for _, key := range []string{"content", "refusal", "reasoning_content", "reasoning"} {
			texts.Add(key, false, i, event.Data, deltaPath.Member(key))
		}
		for position, call := range assembler.Add(event.Data).Calls {
			piece := deltaPath.Member("tool_calls").Index(position)
			texts.Add(call, true, i, event.Data, piece.Join("function.arguments"))
			texts.Add(call, false, i, event.Data, piece.Join("custom.input"))
		}
	}
	return texts.All
}
