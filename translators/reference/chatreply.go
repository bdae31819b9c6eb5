package reference

import (
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

// chatReply turns a Chat Completions reply into a Responses reply as it arrives.
type chatReply struct {
	*exchange
	in        chat.Assembler
	out       *responses.Writer
	prose     *responses.OutputItem // the open message or reasoning
	reasoning bool                  // which of the two it is
	said      bool
	tags      thinkTags
	calls     map[*chat.Call]*openCall
}

// openCall is a call that the client has been told about.
type openCall struct {
	item   *responses.OutputItem
	kind   wire.Kind
	sent   int // bytes of the payload
	signed bool
}

func (x *exchange) fromChat(request *wire.Request, upstream *http.Response) {
	r := chatReply{exchange: x, out: x.startReply(request, upstream), calls: map[*chat.Call]*openCall{}}
	ending, failure := r.read(upstream)
	r.addTagged(r.tags.end())
	switch ending {
	case wire.Completed:
		r.finishCalls()
	case wire.Incomplete:
		r.closeProse()
	}
	reason := strings.Replace(r.in.FinishReason, "length", "max_output_tokens", 1)
	x.endReply(request, r.out, outcome{ending, reason, failure, r.in.Tokens()})
}

// read passes the reply on as far as it goes, and says how it ended. The client
// runs a call once it is marked done, so none is until the ending is known.
func (r *chatReply) read(upstream *http.Response) (wire.Ending, wire.Error) {
	done := false
	for chunk, err := range readChunks(upstream) {
		done = chunk.Data == wire.Done
		if done || err != nil {
			break
		}
		if strings.TrimSpace(chunk.Data) == "" {
			continue
		}
		if wire.Validate(chunk.Data) != nil { // skipping it could drop a piece of the arguments
			return wire.Cut, errNotJSON
		}
		delta := r.in.Add(chunk.Data)
		if r.in.Ending(false) == wire.Failed {
			return wire.Failed, upstreamFailure(chunk.Data)
		}
		r.addProse(delta.Reasoning, true)
		r.addTagged(r.tags.add(delta.Text))
		if len(delta.Calls) > 0 {
			r.addTagged(r.tags.end())
		}
		r.addCalls(delta.Calls)
	}
	ending := r.in.Ending(done)
	if ending == wire.Completed && !r.looksWhole() {
		return wire.Cut, errCut
	}
	for _, call := range r.in.Calls {
		if call.Name == "" && ending == wire.Completed {
			return wire.Failed, gatewayError("The upstream sent a tool call without a name.")
		}
	}
	return ending, errCut
}

// looksWhole decides for providers that send no finish reason, or one of their own.
func (r *chatReply) looksWhole() bool {
	if r.in.FinishReason == "stop" || r.in.FinishReason == "tool_calls" {
		return true
	}
	for _, call := range r.in.Calls {
		if call.Kind == wire.KindFunction && call.Payload.Len() > 0 && wire.Validate(call.Payload.String()) != nil {
			return false
		}
	}
	return r.said || r.tags.held != "" || len(r.in.Calls) > 0
}

func (r *chatReply) addTagged(reasoning, text string) {
	r.addProse(reasoning, true)
	r.addProse(text, false)
}

func (r *chatReply) addProse(text string, reasoning bool) {
	if text == "" {
		return
	}
	if r.prose == nil || r.reasoning != reasoning {
		r.closeProse()
		r.reasoning = reasoning
		if reasoning {
			r.prose = r.out.OpenReasoning()
		} else {
			r.prose = r.out.OpenMessage()
			r.said = true
		}
	}
	r.out.Append(r.prose, text)
}

func (r *chatReply) closeProse() {
	if r.prose != nil {
		r.out.Close(r.prose)
		r.prose = nil
	}
}

// addCalls opens calls in their order, each once its arguments begin: until
// then, more of its name may come.
func (r *chatReply) addCalls(grown []*chat.Call) {
	for _, call := range r.in.Calls[len(r.calls):] {
		if call.Name == "" || call.CallID == "" || call.Payload.Len() == 0 {
			break
		}
		r.open(call)
	}
	for _, call := range grown {
		if open := r.calls[call]; open != nil {
			r.sendPayload(call, open)
		}
	}
}

func (r *chatReply) open(call *chat.Call) {
	r.closeProse()
	if call.CallID == "" {
		call.CallID = mintCallID()
	}
	tool, kind := r.tools.client(call.Name, call.Kind)
	open := &openCall{kind: kind}
	r.sign(call, open)
	open.item = r.out.OpenCall(tool, kind, call.CallID)
	r.calls[call] = open
	r.sendPayload(call, open)
}

// sendPayload passes on what is new. A bridged payload has to be whole to be unwrapped.
func (r *chatReply) sendPayload(call *chat.Call, open *openCall) {
	if open.kind == call.Kind {
		r.out.Append(open.item, call.Payload.String()[open.sent:])
		open.sent = call.Payload.Len()
	}
}

func (r *chatReply) sign(call *chat.Call, open *openCall) {
	if call.Extra != "" && !open.signed {
		item := r.out.OpenReasoning()
		item.EncryptedContent = sealSignature(call.CallID, call.Extra)
		open.signed = true
		r.out.Close(item)
	}
}

func (r *chatReply) finishCalls() {
	for _, call := range r.in.Calls[len(r.calls):] {
		r.open(call)
	}
	for _, call := range r.in.Calls {
		open := r.calls[call]
		r.sign(call, open)
		if open.kind != call.Kind {
			r.out.Append(open.item, clientPayload(open.kind, call.Payload.String()))
		}
		r.out.Close(open.item)
	}
	r.closeProse()
}

func mintCallID() string { return "call_" + rand.Text() }
