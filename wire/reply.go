package wire

import "github.com/tidwall/gjson"

// Ending is how a reply ended.
type Ending string

// The endings.
const (
	Completed  Ending = "completed"
	Incomplete Ending = "incomplete" // the model was stopped, and said so
	Failed     Ending = "failed"
	Cut        Ending = "cut" // the reply just stops, or is no reply at all
)

// Reply is the body of a 2xx reply of any API, streamed or not.
type Reply struct {
	Streamed        bool
	Ending          Ending
	Failure, Code   string // the error's message and code
	Usage           *Usage
	Text, Reasoning string
	Calls           []Call
	Signatures      []Signature

	// The rest is for the API that the client speaks.
	Items    []gjson.Result // from output_item.done events, or from output
	Events   []gjson.Result // the data of each whole, valid event up to the one that ends the stream
	Response gjson.Result   // the final response object
}

// Usage is a reply's token counts.
type Usage struct {
	Input, Cached, Output, Reasoning int64
	// Total is set in a reply that was read.
	Total int64
}
