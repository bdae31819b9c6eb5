package chat

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Assembler puts a Chat Completions reply together from its chunks. It
// takes the shapes that real providers send: calls that lack an index or an
// id, repeat them, interleave, or spell their name in pieces.
type Assembler struct {
	Calls        []*Call
	FinishReason string
	Usage        gjson.Result
	Failure      string // the message of an error sent inside the stream
	Code         string // and its code

	byIndex map[int64]*Call
	last    *Call
}

// Call is a call as far as it has arrived.
type Call struct {
	Kind         wire.Kind
	CallID, Name string
	Payload      strings.Builder
	Extra        string // raw extra_content, where Gemini puts its thought signature
}

// Delta is what one chunk added.
type Delta struct {
	Text, Reasoning string
	Calls           []*Call // the calls that grew
}

// Add takes one chunk, or a whole unstreamed reply.
func (a *Assembler) Add(chunk string) Delta {
	var delta Delta
	for key, value := range gjson.Parse(chunk).ForEach {
		switch {
		case value.Type == gjson.Null:
		case key.Str == "usage":
			a.Usage = value
		case key.Str == "error":
			a.Failure, a.Code = wire.ErrorMessage(chunk), value.Get("code").Str
			if a.Failure == "" {
				a.Failure = value.Raw
			}
		case key.Str == "choices":
			a.addChoice(value.Get("0"), &delta)
		}
	}
	return delta
}

func (a *Assembler) addChoice(choice gjson.Result, delta *Delta) {
	for key, value := range choice.ForEach {
		switch {
		case key.Str == "finish_reason" && value.Str != "":
			a.FinishReason = value.Str
		case key.Str == "delta" || key.Str == "message":
			a.addMessage(value, key.Str == "message", delta)
		}
	}
}

func (a *Assembler) addMessage(message gjson.Result, whole bool, delta *Delta) {
	for key, value := range message.ForEach {
		switch key.Str {
		case "content", "refusal":
			delta.Text += wire.Content(value.Raw).Text()
		case "reasoning_content", "reasoning":
			if delta.Reasoning == "" {
				delta.Reasoning = value.Str
			}
		case "tool_calls":
			for _, piece := range value.Array() {
				delta.Calls = append(delta.Calls, a.addPiece(piece, whole))
			}
		}
	}
}

func (a *Assembler) addPiece(object gjson.Result, whole bool) *Call {
	piece, index := readCall(rawjson.NewCursor(object.Raw, 0)), object.Get("index")
	call := a.last
	if index.Type == gjson.Number {
		call = a.byIndex[index.Int()]
	}
	if whole || call == nil || call.endsBefore(&piece) {
		call = &Call{Kind: piece.Kind}
		a.Calls = append(a.Calls, call)
	}
	if a.byIndex == nil {
		a.byIndex = map[int64]*Call{}
	}
	a.byIndex[index.Int()], a.last = call, call
	if call.CallID == "" {
		call.CallID = piece.CallID
	}
	// A name that comes again once the arguments have begun, or whole, is a repeat.
	if call.Name == "" || call.Payload.Len() == 0 && piece.Tool.Name != call.Name {
		call.Name += piece.Tool.Name
	}
	call.Payload.WriteString(piece.Payload)
	if extra := object.Get("extra_content"); extra.IsObject() {
		call.Extra = extra.Raw
	}
	return call
}

// endsBefore reports whether the piece opens another call under the same index, or under none.
func (c *Call) endsBefore(piece *wire.Call) bool {
	if piece.Tool.Name == "" {
		return false
	}
	if piece.CallID != "" && c.CallID != "" {
		return piece.CallID != c.CallID
	}
	payload := c.Payload.String()
	if c.Name != "" && payload != "" && piece.Tool.Name != c.Name {
		return true
	}
	return strings.HasPrefix(piece.Payload, "{") && strings.HasSuffix(strings.TrimSpace(payload), "}") && wire.Validate(payload) == nil
}

// Tokens returns the reply's counts, or nil unless it has those of both input and output.
func (a *Assembler) Tokens() *wire.Usage {
	input, output := a.Usage.Get("prompt_tokens"), a.Usage.Get("completion_tokens")
	if input.Type != gjson.Number || output.Type != gjson.Number {
		return nil
	}
	return &wire.Usage{
		Input: input.Int(), Output: output.Int(), Total: a.Usage.Get("total_tokens").Int(),
		Cached:    cmp.Or(a.Usage.Get("prompt_tokens_details.cached_tokens").Int(), a.Usage.Get("prompt_cache_hit_tokens").Int()),
		Reasoning: a.Usage.Get("completion_tokens_details.reasoning_tokens").Int(),
	}
}
