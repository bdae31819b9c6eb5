package reference

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// toFlat rewrites a Responses request for a provider that has no namespaces,
// no tool search and no tools inside the input.
func (x *exchange) toFlat(request *wire.Request) (string, error) {
	x.tools = newToolset(request, x.Namer, x.keepsCustom)
	var tools []string
	for _, o := range x.tools.offers {
		tools = append(tools, x.tools.flatTool(o))
	}
	seen := map[string]bool{}
	for _, tool := range x.tools.hosted {
		if tool.Kind == wire.KindSearch { // nothing is left deferred for the provider to find
			x.unsupported("tool", string(tool.Kind))
		} else if !seen[tool.Raw] {
			tools, seen[tool.Raw] = append(tools, with(tool.Raw, "defer_loading", "")), true
		}
	}
	x.toolsOut = len(tools)
	changes, err := x.tools.toolMembers(request, wire.Responses, tools)
	if err != nil {
		return "", err
	}
	if request.Field("input").IsArray() {
		changes = append(changes, "input", array(inputItems(request, x.tools)...))
	}
	return with(request.Raw, changes...), nil
}

func (s *toolset) flatTool(o *offer) string {
	kind := s.upstreamKind(o.alias, o.Kind)
	switch {
	case kind == o.Kind && !o.Wrapped:
		return with(o.Raw, "type", quote(kind), "name", quote(o.alias), "defer_loading", "")
	case kind == wire.KindCustom:
		return object("type", quote(kind), "name", quote(o.alias), "description", o.description(), "format", o.Format)
	}
	return object(append(members{"type", quote(kind)}, o.function()...)...)
}

func (s *toolset) call(call *answered) (string, wire.Kind) {
	alias, kind := s.upstream(call.Tool, call.Kind)
	if kind != call.Kind { // without its item id, whose prefix is that of the other kind
		return object("type", quote(kind.CallType()), "call_id", quote(call.id()), "name", quote(alias), "arguments", functionArguments(call.Call)), kind
	}
	changes := members{"name", quote(alias), "namespace", "", "call_id", quote(call.id())}
	if !strings.HasPrefix(gjson.Get(call.Raw, "id").Str, wire.ItemIDPrefix(kind.CallType())) {
		changes = append(changes, "id", "")
	}
	return with(call.Raw, changes...), kind
}

func (s *toolset) result(raw string, result *wire.Result, kind wire.Kind, callID string) string {
	if kind == wire.KindSearch {
		kind = wire.KindFunction
	}
	if kind != result.Kind {
		return object("type", quote(kind.OutputType()), "call_id", quote(callID), "output", string(s.output(result)))
	}
	return with(raw, "call_id", quote(callID), "name", "", "namespace", "")
}

func (s *toolset) keeps(item *wire.Item) bool { return item.Type != wire.ItemAdditionalTools }
