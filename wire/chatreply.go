package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

// ChatAssembler puts a Chat Completions reply together from its chunks. It
// takes the shapes that real providers send: calls that lack an index or an
// id, repeat them, interleave, or spell their name in pieces.
type ChatAssembler struct {
	Calls        []*ChatCall
	FinishReason string
	Usage        gjson.Result
	Failure      string // the message of an error sent inside the stream

	byIndex map[int64]*ChatCall
	last    *ChatCall
}

// ChatCall is a call as far as it has arrived.
type ChatCall struct {
	Kind         Kind
	CallID, Name string
	Payload      strings.Builder
	Extra        string // raw extra_content, where Gemini puts its thought signature
}

// ChatDelta is what one chunk added.
type ChatDelta struct {
	Text, Reasoning string
	Calls           []*ChatCall // the calls that grew
}

// Add takes one chunk, or a whole unstreamed reply.
func (a *ChatAssembler) Add(chunk string) ChatDelta {
	var delta ChatDelta
	for key, value := range gjson.Parse(chunk).ForEach {
		switch {
		case value.Type == gjson.Null:
		case key.Str == "usage":
			a.Usage = value
		case key.Str == "error":
			if a.Failure = ErrorMessage(chunk); a.Failure == "" {
				a.Failure = value.Raw
			}
		case key.Str == "choices":
			a.addChoice(value.Get("0"), &delta)
		}
	}
	return delta
}

func (a *ChatAssembler) addChoice(choice gjson.Result, delta *ChatDelta) {
	for key, value := range choice.ForEach {
		switch {
		case key.Str == "finish_reason" && value.Str != "":
			a.FinishReason = value.Str
		case key.Str == "delta" || key.Str == "message":
			a.addMessage(value, key.Str == "message", delta)
		}
	}
}

func (a *ChatAssembler) addMessage(message gjson.Result, whole bool, delta *ChatDelta) {
	for key, value := range message.ForEach {
		switch key.Str {
		case "content", "refusal":
			delta.Text += Content(value.Raw).Text()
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

func (a *ChatAssembler) addPiece(object gjson.Result, whole bool) *ChatCall {
	piece, index := readChatCall(newCursor(object.Raw, 0)), object.Get("index")
	call := a.last
	if index.Type == gjson.Number {
		call = a.byIndex[index.Int()]
	}
	if whole || call == nil || call.endsBefore(&piece) {
		call = &ChatCall{Kind: piece.Kind}
		a.Calls = append(a.Calls, call)
	}
	if a.byIndex == nil {
		a.byIndex = map[int64]*ChatCall{}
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
func (c *ChatCall) endsBefore(piece *Call) bool {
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
	return strings.HasPrefix(piece.Payload, "{") && strings.HasSuffix(strings.TrimSpace(payload), "}") && Validate(payload) == nil
}
