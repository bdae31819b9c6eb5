package mockupstream

import (
	"context"

	"github.com/toolcert/toolcert/wire"
)

// Director decides the reply to a request. If it returns false, the mock
// answers as it does without one.
type Director func(*wire.Request) (Reply, bool)

// Reply is what the model answers, in this order: reasoning, text, calls.
type Reply struct {
	Reasoning string
	Text      string
	// Calls are sent with their Tool, Kind, CallID and Payload as they are.
	Calls   []wire.Call
	Shapes  []Shape
	Failure *Failure

	// Observe gets the request and the whole reply, or the rejection, before the
	// first byte is sent. It may block to hold the reply back.
	Observe func(context.Context, wire.Hop)
	// Pause may block a stream after its first piece of text or arguments.
	Pause func(context.Context)
}

// Shape is an awkward but real way to send a reply. A shape that an endpoint
// does not have is ignored there. Shapes combine, short of leaving calls that
// nobody could tell apart: without an index they do not interleave, and without
// an id as well each comes whole.
type Shape string

// The shapes.
const (
	ShapeEmptyRepeats   Shape = "empty ids and names in later chunks"
	ShapeRepeatedHeader Shape = "the id and name in every chunk"
	ShapeNoID           Shape = "no call id"
	ShapeNoIndex        Shape = "no index"
	ShapeWholeCall      Shape = "each call whole in one chunk"
	ShapeInterleaved    Shape = "interleaved calls"
	ShapeFinishStop     Shape = "the finish reason stop"
	ShapeNoFinish       Shape = "no finish reason"
	ShapeEmptyChoices   Shape = "a first chunk without choices"
	ShapeNoUsage        Shape = "no usage"
	ShapeSplitName      Shape = "the name split over chunks"
	ShapeCRLF           Shape = "CRLF line ends"
	ShapeComments       Shape = "comments and keep-alives"
	ShapeSplitBytes     Shape = "cuts inside characters and escapes"
)

// Shapes lists every shape.
func Shapes() []Shape {
	return []Shape{
		ShapeEmptyRepeats, ShapeRepeatedHeader, ShapeNoID, ShapeNoIndex, ShapeWholeCall, ShapeInterleaved, ShapeFinishStop,
		ShapeNoFinish, ShapeEmptyChoices, ShapeNoUsage, ShapeSplitName, ShapeCRLF, ShapeComments, ShapeSplitBytes,
	}
}

// Failure makes the provider fail in place of finishing its reply.
type Failure struct {
	Mode    FailureMode
	Status  int // for FailBefore
	Message string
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
