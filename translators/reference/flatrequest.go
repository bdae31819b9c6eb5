package reference

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// toFlat rewrites a Responses request for a provider that has no namespaces,
// no tool search and no tools inside the input.
func (x *exchange) toFlat(request *wire.Request) (string, error) {
	x.tools = newToolset(request, x.Namer, x.keepsCustom)
	tools := lists.Map(x.tools.offers, x.tools.flatTool)
	seen := map[string]bool{}
	for _, tool := range x.tools.hosted {
		if tool.Kind == wire.KindSearch { // nothing is left deferred for the provider to find
			x.unsupported("tool", string(tool.Kind))
		} else if !seen[tool.Raw] {
			tools = append(tools, rawjson.With(tool.Raw, "defer_loading", ""))
			seen[tool.Raw] = true
		}
	}
	x.toolsOut = len(tools)
	changes, err := x.tools.toolMembers(request, responses.API, tools)
	if err != nil {
		return "", err
	}
	if request.Field("input").IsArray() {
		changes = append(changes, "input", rawjson.Array(inputItems(request, x.tools)...))
	}
	return rawjson.With(request.Raw, changes...), nil
}

func (s *toolset) flatTool(o *offer) string {
	kind := s.upstreamKind(o.alias, o.Kind)
	if kind == o.Kind {
		return rawjson.With(o.Raw, "type", rawjson.Quote(kind), "name", rawjson.Quote(o.alias), "description", cmp.Or(o.description(), o.RawDescription), "defer_loading", "")
	}
	// Without strict, the API would make every parameter required.
	return rawjson.With(rawjson.Object(append(rawjson.Members{"type", rawjson.Quote(kind)}, o.function()...)...), "strict", "false")
}

func (s *toolset) call(call *answered) (string, wire.Kind) {
	alias, kind := s.upstream(call.Tool, call.Kind)
	if kind != call.Kind { // without its item id, whose prefix is that of the other kind
		return rawjson.Object("type", rawjson.Quote(kind.CallType()), "call_id", rawjson.Quote(call.id()), "name", rawjson.Quote(alias), "arguments", functionArguments(call.Call)), kind
	}
	changes := rawjson.Members{"name", rawjson.Quote(alias), "namespace", "", "call_id", rawjson.Quote(call.id())}
	if !strings.HasPrefix(gjson.Get(call.Raw, "id").Str, responses.ItemIDPrefix(kind.CallType())) {
		changes = append(changes, "id", "")
	}
	return rawjson.With(call.Raw, changes...), kind
}

func (s *toolset) result(raw string, result *wire.Result, kind wire.Kind, callID string) string {
	if kind == wire.KindSearch {
		kind = wire.KindFunction
	}
	if kind != result.Kind {
		return rawjson.Object("type", rawjson.Quote(kind.OutputType()), "call_id", rawjson.Quote(callID), "output", string(s.output(result)))
	}
	return rawjson.With(raw, "call_id", rawjson.Quote(callID), "name", "", "namespace", "")
}

func (s *toolset) keeps(item *wire.Item) bool { return item.Type != wire.ItemAdditionalTools }
