package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// toolset is what one request declares, wherever it does, as one flat list.
type toolset struct {
	offers   []*offer
	hosted   []*wire.Tool // tools that the provider runs, such as web_search
	names    Names
	byID     map[wire.ToolID]*offer
	byAlias  map[string]*offer
	found    map[int][]wire.ToolID // by input item, what it declares
	searchID wire.ToolID
	// keepsCustom reports whether the upstream takes a custom tool of this name.
	keepsCustom func(alias string) bool
}

// offer is one identity: its latest declaration, and how the upstream knows it.
type offer struct {
	*wire.Tool
	alias string
	// preface is what its namespace says of itself, if this is the first of its tools.
	preface string
}

func newToolset(request *wire.Request, namer Namer, keepsCustom func(string) bool) *toolset {
	n := len(request.Tools)
	s := &toolset{byID: make(map[wire.ToolID]*offer, n), byAlias: make(map[string]*offer, n), found: map[int][]wire.ToolID{}, searchID: wire.SearchID, keepsCustom: keepsCustom}
	// The search tool has no name of its own, so it yields to a tool called tool_search.
	if slices.ContainsFunc(request.Tools, func(t wire.Tool) bool { return t.Kind != wire.KindSearch && t.ID.Name == wire.SearchID.Name }) {
		s.searchID.Namespace = "built in"
	}
	declared := make([]wire.ToolID, 0, n)
	for i := range request.Tools {
		tool := &request.Tools[i]
		if !runsOnClient(tool) {
			s.hosted = append(s.hosted, tool)
			continue
		}
		id := s.identity(tool.ID, tool.Kind)
		if s.byID[id] == nil {
			s.byID[id] = &offer{}
			declared = append(declared, id)
		}
		s.byID[id].Tool = tool // the latest definition wins, as Codex tells the model
		if tool.At.Item != wire.None {
			s.found[tool.At.Item] = append(s.found[tool.At.Item], id)
		}
	}
	s.names = namer(slices.Clone(declared))
	for _, id := range declared {
		o := s.byID[id]
		o.alias = s.names.Upstream(id)
		s.offers = append(s.offers, o)
		s.byAlias[o.alias] = o
	}
	s.addPrefaces(request.Namespaces)
	return s
}

// addPrefaces keeps each namespace's latest description, in which an MCP server says how its tools are to be used.
func (s *toolset) addPrefaces(namespaces []wire.Namespace) {
	descriptions := map[string]string{}
	for _, ns := range namespaces {
		// Codex writes this one for a server that has none.
		if text := ns.Description.Str; text != "" && text != "Tools in the "+ns.Name+" namespace." {
			descriptions[ns.Name] = text
		}
	}
	for _, o := range s.offers {
		if text := descriptions[o.ID.Namespace]; text != "" {
			o.preface = "About the tools of " + o.ID.Namespace + ": " + text + "\n\n"
			delete(descriptions, o.ID.Namespace)
		}
	}
}

func runsOnClient(tool *wire.Tool) bool {
	if tool.Kind == wire.KindSearch {
		return gjson.Get(tool.Raw, "execution").Str != "server"
	}
	return tool.Kind.Callable()
}

func (s *toolset) identity(id wire.ToolID, kind wire.Kind) wire.ToolID {
	if kind == wire.KindSearch {
		return s.searchID
	}
	return id.Canonical()
}

// upstream returns the name and kind that the upstream knows a tool or a call by.
func (s *toolset) upstream(id wire.ToolID, kind wire.Kind) (string, wire.Kind) {
	alias := s.names.Upstream(s.identity(id, kind))
	return alias, s.upstreamKind(alias, kind)
}

func (s *toolset) upstreamKind(alias string, kind wire.Kind) wire.Kind {
	if kind == wire.KindCustom && s.keepsCustom(alias) {
		return kind
	}
	return wire.KindFunction
}

// client returns the tool and kind that a returned call stands for. A name that
// is no alias stays as it came: guessing could run a tool that nobody called.
func (s *toolset) client(name string, kind wire.Kind) (wire.ToolID, wire.Kind) {
	id, ok := s.names.Client(name)
	if !ok {
		return wire.ToolID{Name: name}, kind
	}
	if o := s.byID[id]; o != nil {
		return o.ID, o.Kind
	}
	return id, kind
}

// description is raw, and nothing if it is empty or no text.
func (o *offer) description() string {
	if o.preface != "" {
		return rawjson.Quote(o.preface + o.Description())
	}
	if len(o.RawDescription) <= len(`""`) || o.RawDescription[0] != '"' {
		return ""
	}
	return o.RawDescription
}

// The rest bridges the kinds that an upstream lacks, by way of functions.

// asFunction returns the raw description and schema of the function that stands for the tool.
func (o *offer) asFunction() (description, schema string) {
	description, schema = o.description(), o.Schema
	switch o.Kind {
	case wire.KindCustom:
		about := "The whole input of the tool, as plain text."
		if format := gjson.Parse(o.Format); format.Get("definition").Str != "" {
			about += " It must match this " + format.Get("syntax").Str + " grammar:\n" + format.Get("definition").Str
		}
		schema = `{"type":"object","properties":{"input":{"type":"string","description":` + rawjson.Quote(about) + `}},"required":["input"],"additionalProperties":false}`
	case wire.KindSearch:
		description = cmp.Or(description, `"Search for more tools."`)
		schema = cmp.Or(schema, `{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`)
	}
	return description, schema
}

// function returns the members that declare the tool as a function in OpenAI's APIs.
func (o *offer) function() rawjson.Members {
	description, schema := o.asFunction()
	strict := ""
	if o.Strict == "true" {
		strict = o.Strict
	}
	return rawjson.Members{"name", rawjson.Quote(o.alias), "description", description, "parameters", schema, "strict", strict}
}

// functionArguments returns a replayed call's payload as a function's
// arguments: a JSON string that holds JSON.
func functionArguments(call *wire.Call) string {
	if call.Kind == wire.KindCustom {
		return rawjson.Quote(rawjson.Object("input", cmp.Or(rawjson.Present(gjson.Get(call.Raw, "input")), `""`)))
	}
	if call.Payload != "" && strings.HasPrefix(call.RawPayload, `"`) {
		return call.RawPayload
	}
	return rawjson.Quote(cmp.Or(call.Payload, "{}"))
}

// clientPayload undoes functionArguments. Arguments of another shape go to the
// client as they are, so that the model hears what was wrong with them.
func clientPayload(kind wire.Kind, arguments string) string {
	if kind == wire.KindFunction {
		return arguments
	}
	valid := wire.Validate(arguments) == nil
	switch {
	case kind == wire.KindCustom:
		if input := gjson.Get(arguments, "input"); valid && input.Type == gjson.String {
			return input.Str
		}
	case arguments == "":
		return "{}"
	case !valid:
		return rawjson.Quote(arguments)
	}
	return arguments
}

// output returns a result's content. That of a search names the tools that it
// found, whose declarations have joined the others.
func (s *toolset) output(result *wire.Result) wire.Content {
	if result.Kind != wire.KindSearch {
		return cmp.Or(result.Output, `""`)
	}
	aliases := lists.Map(s.found[result.Item], func(id wire.ToolID) string { return rawjson.Quote(s.byID[id].alias) })
	return wire.Content(rawjson.Quote(rawjson.Object("tools_now_available", rawjson.Array(aliases...))))
}
