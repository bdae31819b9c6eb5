// Package blocks is a reply that is a list of blocks, each of them reasoning, text or a call, as it arrives.
// The assemblers of the APIs with such replies fill it in.
package blocks

import (
	"strings"

	"github.com/toolcert/toolcert/wire"
)

// Kind is what a block holds.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Reasoning
	// Redacted is reasoning that is all signature.
	Redacted
	Call
)

// Block is one block, as far as it has arrived.
type Block struct {
	Kind Kind
	// Content is the text, or a call's arguments.
	Content      strings.Builder
	Name, CallID string
	Signature    string
}

// Reply is the blocks so far, and how the reply would have ended if nothing more came.
type Reply struct {
	Blocks []*Block
	Ending wire.Ending
	// Reason is the API's word for the ending.
	Reason  string
	Failure wire.Error
	Usage   *wire.Usage
}

// Assembler puts a reply together.
type Assembler interface {
	// Add takes the valid JSON of one event, or of a whole unstreamed reply.
	Add(chunk string)
	Reply() *Reply
}

// Open adds a block.
func (r *Reply) Open(kind Kind) *Block {
	block := &Block{Kind: kind}
	r.Blocks = append(r.Blocks, block)
	return block
}

// Read reads a finished body.
func Read(assembler Assembler, body string) *wire.Reply {
	out := &wire.Reply{Streamed: wire.IsStream(body)}
	chunks := []wire.Event{{Data: body}}
	if out.Streamed {
		chunks = wire.Events(body)
	}
	for _, chunk := range chunks {
		if wire.Validate(chunk.Data) == nil {
			assembler.Add(chunk.Data)
		}
	}
	in := assembler.Reply()
	out.Ending, out.Usage = in.Ending, in.Usage
	out.Failure, out.Code = in.Failure.Message, in.Failure.Code
	var text, reasoning strings.Builder
	for _, block := range in.Blocks {
		signature := wire.Signature{Token: block.Signature}
		switch content := block.Content.String(); block.Kind {
		case Text:
			text.WriteString(content)
		case Reasoning, Redacted:
			reasoning.WriteString(content)
			signature.Text, signature.Late = content, text.Len()+len(out.Calls) > 0
		case Call:
			out.Calls = append(out.Calls, wire.Call{Tool: wire.ToolID{Name: block.Name}, Kind: wire.KindFunction, CallID: block.CallID, Payload: content, Index: len(out.Calls)})
		}
		if signature.Token != "" {
			out.Signatures = append(out.Signatures, signature)
		}
	}
	out.Text, out.Reasoning = text.String(), reasoning.String()
	return out
}
