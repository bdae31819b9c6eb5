package mockupstream

import (
	"context"

	"github.com/toolcert/toolcert/wire"
)

// Director decides the reply to a request. If it returns false, the mock
// answers as it does without one.
type Director func(*wire.Request) (Reply, bool)

// Reply is what the model answers, in this order: reasoning, text, calls. To a request
// for a compaction it answers with one compaction item, which holds the text.
type Reply struct {
	Reasoning string
	Text      string
	// Calls are sent with their Tool, Kind, CallID and Payload as they are.
	Calls   []wire.Call
	Shapes  []wire.Shape
	Failure *Failure
	// Strict refuses a request with violations, though the mock is lenient.
	Strict bool
	// Forgets keeps no history of this response, and closes the connection or socket behind it.
	Forgets bool

	// Observe gets the request and the whole reply, or the rejection, before the
	// first byte is sent. It may block to hold the reply back.
	Observe func(context.Context, wire.Hop)
	// Pause may block a stream after its first piece of text or arguments.
	Pause func(context.Context)
}

// Failure makes the provider fail in place of finishing its reply.
type Failure struct {
	Mode    FailureMode
	Status  int // for FailBefore
	Message string
	// Type and Code are those of OpenAI's error object. The type follows from the status if it is empty.
	Type, Code string
}

// FailureMode is where and how a reply fails.
type FailureMode string

// The modes. All but the first strike halfway through the last call's payload, or the text.
const (
	FailBefore FailureMode = "before" // an HTTP error in the profile's envelope
	FailInside FailureMode = "inside" // an error event; unstreamed, an HTTP 500
	FailCut    FailureMode = "cut"    // the body ends, with no finish reason or closing event
	FailDrop   FailureMode = "drop"   // the connection drops
	FailLength FailureMode = "length" // the model reaches its token limit, and the reply says so
)
