package reference

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/blocks"
	"github.com/toolcert/toolcert/wire/responses"
)

// blockReply turns a reply of a native API into a Responses reply as it arrives. Each block becomes an item.
type blockReply struct {
	*exchange
	out   *responses.Writer
	shown []*shownBlock
}

// shownBlock is a block that the client has been told about.
type shownBlock struct {
	*blocks.Block
	item   *responses.OutputItem
	kind   wire.Kind // of a call, as the client declared it
	sent   int       // bytes of the content
	closed bool
}

func (x *exchange) fromBlocks(request *wire.Request, upstream *http.Response) {
	r := blockReply{exchange: x, out: x.startReply(request, upstream)}
	reply := r.read(upstream)
	// The client runs a call once it is marked done, so none is until the ending is known.
	for _, block := range r.shown {
		if reply.Ending == wire.Completed || reply.Ending == wire.Incomplete && block.Kind != blocks.Call {
			r.close(block)
		}
	}
	// Gemini counts thoughts apart from the output, and OpenAI within it.
	if usage := reply.Usage; usage != nil {
		usage.Output = max(usage.Output, usage.Total-usage.Input)
	}
	x.endReply(request, r.out, outcome{reply.Ending, incompleteReason(reply.Reason), reply.Failure, reply.Usage})
}

// incompleteReason is OpenAI's word for the token limit, and else the provider's own.
func incompleteReason(reason string) string {
	return strings.Replace(strings.ToLower(reason), "max_tokens", "max_output_tokens", 1)
}

// read passes the reply on as far as it goes.
func (r *blockReply) read(upstream *http.Response) *blocks.Reply {
	assembler := r.native.assembler()
	reply := assembler.Reply()
	for chunk, err := range readChunks(upstream) {
		if err != nil || chunk.Data == wire.Done || reply.Ending == wire.Failed {
			break
		}
		if wire.Validate(chunk.Data) != nil { // skipping it could drop a piece of the arguments
			return &blocks.Reply{Ending: wire.Cut, Failure: errNotJSON}
		}
		assembler.Add(chunk.Data)
		r.show(reply.Blocks)
	}
	reply.Failure.Message = cmp.Or(reply.Failure.Message, errCut.Message)
	reply.Failure.Code = cmp.Or(reply.Failure.Code, wire.CodeOutage)
	return reply
}

// show passes on what is new. Only the last block can have grown.
func (r *blockReply) show(all []*blocks.Block) {
	for i := max(len(r.shown)-1, 0); i < len(all); i++ {
		if i == len(r.shown) {
			r.open(all[i])
		}
		block := r.shown[i]
		// A bridged payload has to be whole to be unwrapped.
		if block.Kind != blocks.Call || block.kind == wire.KindFunction {
			r.out.Append(block.item, block.Content.String()[block.sent:])
			block.sent = block.Content.Len()
		}
		if block.Kind != blocks.Call && i < len(all)-1 {
			r.close(block)
		}
	}
}

func (r *blockReply) open(block *blocks.Block) {
	shown := &shownBlock{Block: block}
	switch block.Kind {
	case blocks.Text:
		shown.item = r.out.OpenMessage()
	case blocks.Reasoning, blocks.Redacted:
		shown.item = r.out.OpenReasoning()
	case blocks.Call:
		callID := cmp.Or(block.CallID, mintCallID())
		if block.Signature != "" {
			carrier := r.out.OpenReasoning()
			carrier.EncryptedContent = sealSignature(callID, r.native.seal(block))
			r.out.Close(carrier)
		}
		var tool wire.ToolID
		tool, shown.kind = r.tools.client(block.Name, wire.KindFunction)
		shown.item = r.out.OpenCall(tool, shown.kind, callID)
	}
	r.shown = append(r.shown, shown)
}

func (r *blockReply) close(block *shownBlock) {
	switch {
	case block.closed:
		return
	case block.Kind == blocks.Call && block.sent == 0:
		r.out.Append(block.item, clientPayload(block.kind, cmp.Or(block.Content.String(), "{}")))
	case block.Kind != blocks.Call && block.Kind != blocks.Text && block.Signature != "":
		block.item.EncryptedContent = sealSignature(noCall, r.native.seal(block.Block))
	}
	block.closed = true
	r.out.Close(block.item)
}
