package reading

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Nested collects the items and tools of a request that nests them, and keeps the path of each.
type Nested struct {
	Request *wire.Request

	found []wire.Misfit
	paths map[wire.Ref]wire.Path
}

// NewNested reads the top-level members of a request.
func NewNested(api wire.API, body string) (*Nested, error) {
	n := &Nested{Request: &wire.Request{API: api, Raw: body}, paths: map[wire.Ref]wire.Path{}}
	n.Request.Layout = n
	return n, Request(n.Request, func(string, *rawjson.Cursor) {})
}

// Place notes the path of a part, or of a detail of one.
func (n *Nested) Place(ref wire.Ref, path wire.Path) { n.paths[ref] = path }

// Path takes from the API what the reader has not placed.
func (n *Nested) Path(ref wire.Ref) wire.Path {
	below := ref.Below
	ref.Below = ""
	if path, placed := n.paths[ref]; placed {
		return path.Join(below)
	}
	api := n.Request.API
	if path, placed := n.paths[ref.Owner()]; placed {
		return path.Join(api.Path(wire.Ref{Detail: ref.Detail})).Join(below)
	}
	return api.Path(ref).Join(below)
}

// Elements yields those of a list, and none of any other value. It stops once the request is past a limit.
func (n *Nested) Elements(list gjson.Result) iter.Seq2[int, gjson.Result] {
	return func(yield func(int, gjson.Result) bool) {
		in := rawjson.NewCursor(list.Raw, list.Index)
		for index := range in.Elements {
			if PastLimit(n.Request) != nil || !yield(index, in.Value()) {
				return
			}
		}
	}
}

// AddTool adds a declaration, which stands at that path.
func (n *Nested) AddTool(tool wire.Tool, value gjson.Result, at wire.Path) wire.Ref {
	tool.At = wire.Place{Item: wire.None, Index: len(n.Request.Tools), Child: wire.None}
	tool.Raw, tool.Offset = value.Raw, value.Index
	n.Request.Tools = append(n.Request.Tools, tool)
	n.Place(tool.Ref(), at)
	return tool.Ref()
}

// AddItem adds an item, and returns its number.
func (n *Nested) AddItem(item wire.Item, value gjson.Result, at wire.Path) int {
	number := len(n.Request.Items)
	item.Raw, item.Offset = value.Raw, value.Index
	n.Request.Items = append(n.Request.Items, item)
	n.Place(wire.ItemRef(number), at)
	return number
}

// EndItem gives the latest item the texts and attachments of its message. One that holds only signed reasoning is no message.
func (n *Nested) EndItem(prose []string) {
	r := n.Request
	last := len(r.Items) - 1
	signed := len(r.Signatures) > 0 && r.Signatures[len(r.Signatures)-1].At.Place.Item == last
	calls := len(r.Calls) > 0 && r.Calls[len(r.Calls)-1].Item == last
	switch {
	case len(prose) > 0:
		r.Items[last].Content = wire.Content(rawjson.Array(prose...))
	case signed && !calls:
		r.Items[last].Type = wire.ItemReasoning
	}
}

// AddSignature adds a signature to the latest item.
func (n *Nested) AddSignature(signature wire.Signature, at wire.Path) {
	r := n.Request
	signature.At = wire.ItemRef(len(r.Items) - 1)
	signature.At.Place.Child = len(r.Signatures)
	r.Signatures = append(r.Signatures, signature)
	n.Place(signature.At, at)
}

// AddCall adds a function's call to the latest item.
func (n *Nested) AddCall(name, id string, arguments, value gjson.Result, at wire.Path) *wire.Call {
	r := n.Request
	call := wire.Call{
		Tool: wire.ToolID{Name: name}, Kind: wire.KindFunction, CallID: id, Payload: arguments.Raw, RawPayload: arguments.Raw,
		Item: len(r.Items) - 1, Raw: value.Raw, Offset: value.Index,
	}
	if last := len(r.Calls) - 1; last >= 0 && r.Calls[last].Item == call.Item {
		call.Index = r.Calls[last].Index + 1
	}
	r.Calls = append(r.Calls, call)
	n.Place(call.Ref(), at)
	return &call
}

// AddResult adds a function's result as an item of its own.
func (n *Nested) AddResult(result wire.Result, value gjson.Result, at wire.Path) wire.Ref {
	result.Kind = wire.KindFunction
	result.Item = n.AddItem(wire.Item{Type: wire.ItemFunctionOutput, Role: "tool"}, value, at)
	n.Request.Results = append(n.Request.Results, result)
	n.Place(result.Ref(), at)
	return result.Ref()
}

// One mistake can repeat in every item of a long request. This many places show it.
const maxMisfits = 100

// Object notes a place that breaks one of the API's own checks.
func (n *Nested) Object(misfit wire.Misfit) {
	if len(n.found) < maxMisfits {
		n.found = append(n.found, misfit)
	}
}

// MisfitsOf returns what the reader of a request has found against the API's own checks.
func MisfitsOf(request *wire.Request) []wire.Misfit {
	if n, isNested := request.Layout.(interface{ misfits() []wire.Misfit }); isNested {
		return n.misfits()
	}
	return nil
}

func (n *Nested) misfits() []wire.Misfit { return n.found }

// BodyRef is the place at a path.
func BodyRef(at wire.Path) wire.Ref { return wire.Ref{Part: wire.PartBody, Below: at} }

// DataURL is an attachment as the client writes it.
func DataURL(mediaType, data string) string { return "data:" + mediaType + ";base64," + data }

// WithoutQuery is the path of a logged address.
func WithoutQuery(path string) string {
	path, _, _ = strings.Cut(path, "?")
	return path
}
