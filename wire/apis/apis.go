// Package apis lists the upstream APIs, and says which one a message or a style has.
package apis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/anthropic"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/gemini"
	"github.com/toolcert/toolcert/wire/responses"
)

// All is the one list of APIs.
func All() []wire.API { return []wire.API{chat.API, responses.API, anthropic.API, gemini.API} }

// Matching returns the API that a request is for, or nil.
func Matching(request *wire.Message) wire.API {
	api, _ := lists.First(All(), func(api wire.API) bool { return request != nil && api.Match(request.Method, request.Path) })
	return api
}

// Of returns the API that a request is for. Where a log has no address, it is the
// API whose conversation the body holds, or else the client's.
func Of(request *wire.Message) wire.API {
	if api := Matching(request); api != nil {
		return api
	}
	has := func(path string) bool { return request != nil && gjson.Get(request.Body, path).Exists() }
	holders := lists.Only(append([]wire.API{responses.API}, All()...), func(api wire.API) bool {
		return has(string(api.Path(wire.Ref{Part: wire.PartItems})))
	})
	if api, told := lists.First(holders, func(api wire.API) bool { return slices.ContainsFunc(api.Traits().Signs, has) }); told {
		return api
	}
	return append(holders, responses.API)[0]
}

// ReadRequest reads a request in the API that it is for.
func ReadRequest(request *wire.Message) (*wire.Request, error) {
	return Of(request).ReadRequest(request)
}

// ReadReply reads the 2xx reply of a hop. Where a log lacks the request, it is read
// in the API that makes most of it.
func ReadReply(hop wire.Hop) *wire.Reply {
	if hop.Request != nil {
		return Of(hop.Request).ReadReply(hop.Response)
	}
	for _, api := range All() {
		if reply := api.ReadReply(hop.Response); len(reply.Calls) > 0 || reply.Text != "" {
			return reply
		}
	}
	return responses.ReadReply(hop.Response.Body)
}

// Shapes lists the shapes of every API.
func Shapes() []wire.Shape {
	shapes := append(wire.Shapes(), wire.Defects()...)
	for _, api := range All() {
		shapes = append(shapes, api.Traits().OwnShapes...)
	}
	return shapes
}

const flatSuffix = "-flat"

// Styles lists every style.
func Styles() []wire.Style {
	var styles []wire.Style
	for _, api := range All() {
		styles = append(styles, wire.Style(api.Name()))
		if api.Traits().Namespaces {
			styles = append(styles, wire.Style(api.Name()+flatSuffix))
		}
	}
	return styles
}

// OfStyle returns the API that a style calls. For no known style it is the client's.
func OfStyle(style wire.Style) wire.API {
	api, _ := lists.First(All(), func(api wire.API) bool { return api.Name() == strings.TrimSuffix(string(style), flatSuffix) })
	return cmp.Or(api, responses.API)
}

// KeepsNamespaces reports whether a style sends namespaces upstream as they are.
func KeepsNamespaces(style wire.Style) bool {
	api := OfStyle(style)
	return api.Traits().Namespaces && string(style) == api.Name()
}

// StyleOf is the style of the translator that sent this request upstream, provided
// that the client declared a namespace.
func StyleOf(request *wire.Request) wire.Style {
	if request.API.Traits().Namespaces && len(request.Namespaces) == 0 {
		return wire.Style(request.API.Name() + flatSuffix)
	}
	return wire.Style(request.API.Name())
}
