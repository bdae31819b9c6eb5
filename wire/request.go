package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// MaxTools is the most tools that a request may declare. The most generous
// provider takes 350, and a long session with tool search repeats a few thousand.
const MaxTools = 20_000

// MaxEntries is the most items, calls, chosen tools or top-level members in a
// request. No model's context holds so many, and each costs memory to read.
const MaxEntries = 200_000

// Request is a request in either dialect. Its strings share memory with Raw.
type Request struct {
	API    API
	Raw    string
	Fields []Field // every top-level member, in order
	Model  string
	Stream bool

	Tools      []Tool      // every declaration: top-level tools first, then those in input items
	Namespaces []Namespace // every occurrence, in the same order
	Items      []Item      // input items, or Chat messages
	Calls      []Call      // the calls among Items
	Results    []Result    // the results among Items
	Choice     Choice
}

// Field is a top-level member of a request. Value.Index is its offset in Request.Raw.
type Field struct {
	Key   string
	Value gjson.Result
}

// ParseRequest reads a request body. It fails only if the body is not a JSON
// object or is past a limit.
func ParseRequest(api API, body string) (*Request, error) {
	r, in := &Request{API: api, Raw: body, Fields: make([]Field, 0, 12)}, newCursor(body, 0)
	isObject := in.peek() == '{'
	var inItems []toolList
	for key := range in.members {
		mark := in.consumed()
		switch key {
		case "tools":
			r.Tools, r.Namespaces = nil, nil // the last of a repeated key counts
			r.readTools(in, None)
		case r.ItemsKey():
			inItems = r.readItems(in)
		default:
			in.raw()
		}
		r.Fields = append(r.Fields, Field{key, valueAt(in.since(mark))})
		in.stop(r.pastLimit())
	}
	if !in.finished() {
		return nil, cmp.Or(Validate(body), in.err)
	}
	if !isObject {
		return nil, errors.New("the request is not a JSON object")
	}
	r.Model = r.Field("model").Str
	r.Stream = r.Field("stream").Bool()
	r.Choice = readChoice(r.Field("tool_choice"))
	// These come after the top-level tools, wherever those stand.
	for _, list := range inItems {
		in = newCursor(list.raw, list.offset)
		if r.readTools(in, list.item); in.err != nil {
			return nil, in.err
		}
	}
	if err := r.pastLimit(); err != nil {
		return nil, err
	}
	return r, nil
}

var (
	errTooManyTools   = fmt.Errorf("the request declares more tools than the limit of %d", MaxTools)
	errTooManyEntries = fmt.Errorf("the request has more items, calls or members than the limit of %d", MaxEntries)
)

// pastLimit is asked in every loop that reads a list, so that a refusal is quick and small.
func (r *Request) pastLimit() error {
	switch {
	case max(len(r.Tools), len(r.Namespaces)) > MaxTools:
		return errTooManyTools
	case max(len(r.Fields), len(r.Items), len(r.Calls), len(r.Choice.Tools)) > MaxEntries:
		return errTooManyEntries
	}
	return nil
}

// Field returns a top-level member, which does not exist if the request lacks it.
func (r *Request) Field(key string) gjson.Result {
	for _, field := range slices.Backward(r.Fields) {
		if field.Key == key {
			return field.Value
		}
	}
	return gjson.Result{}
}

// ItemsKey is the member that holds the conversation.
func (r *Request) ItemsKey() string {
	if r.API == Chat {
		return "messages"
	}
	return "input"
}

// Children returns the tools of one occurrence of a namespace.
func (r *Request) Children(ns *Namespace) []Tool { return r.Tools[ns.First:ns.End] }

// Style is the style of the translator that sent this request upstream,
// provided that the client declared a namespace.
func (r *Request) Style() Style {
	switch {
	case r.API == Chat:
		return StyleChat
	case len(r.Namespaces) > 0:
		return StyleResponses
	}
	return StyleResponsesFlat
}
