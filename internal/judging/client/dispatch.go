package client

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// Handling is what becomes of a returned call.
type Handling string

// The ways of handling.
const (
	Runs         Handling = "runs"
	Dropped      Handling = "dropped"       // the item does not parse, and the turn ends in silence
	Unsupported  Handling = "unsupported"   // no tool has that name
	Aborted      Handling = "aborted"       // the item is of another kind than the tool
	BadArguments Handling = "bad arguments" // the tool is found, and not run
)

// Dispatch is the client's answer to one call.
type Dispatch struct {
	Handling Handling
	Tool     *wire.Tool // nil if the call is dropped or unsupported
	Why      string     // what a dropped item lacks
}

// Dispatch finds what the client does with a call item of a Responses reply.
func (m Model) Dispatch(tools *Registry, call *wire.Call) Dispatch {
	item := gjson.Parse(call.Raw)
	if why := defect(call.Kind, item); why != "" {
		return Dispatch{Handling: Dropped, Why: why}
	}
	found := m.find(tools, call.Tool)
	if found == nil {
		return Dispatch{Handling: Unsupported}
	}
	tool := found.Latest()
	for _, declaration := range found.Declarations {
		if declaration.Kind == call.Kind {
			tool = declaration
		}
	}
	switch {
	case tool.Kind != call.Kind:
		return Dispatch{Handling: Aborted, Tool: tool}
	case call.Kind == wire.KindSearch && !isSearch(item.Get("arguments")),
		call.Kind == wire.KindFunction && strings.TrimSpace(call.Payload) != "" && !isObject(call.Payload):
		return Dispatch{Handling: BadArguments, Tool: tool}
	}
	return Dispatch{Handling: Runs, Tool: tool}
}

func isSearch(arguments gjson.Result) bool {
	limit := arguments.Get("limit")
	return strings.TrimSpace(arguments.Get("query").Str) != "" && (limit.Type == gjson.Null || isInteger(limit) && limit.Int() > 0)
}

// Codex's JSON parser stops at this depth.
const maxDepth = 128

func isObject(text string) bool {
	return wire.IsShallow(text, maxDepth-1) && gjson.Parse(text).IsObject() && !hasLoneSurrogate(text)
}

func (m Model) find(tools *Registry, id wire.ToolID) *Entry {
	if entry := tools.Exact(id); entry != nil {
		return entry
	}
	var owners []*Entry
	switch {
	case m == Flat && id.Canonical().Namespace == "":
		owners = tools.Joined(id.Name)
	case m == Bare:
		owners = tools.Local(id.Name)
	}
	if len(owners) != 1 {
		return nil
	}
	return owners[0]
}

var neededStrings = map[wire.Kind][]string{
	wire.KindFunction: {"call_id", "name", "arguments"},
	wire.KindCustom:   {"call_id", "name", "input"},
	wire.KindSearch:   {"call_id"},
}

func defect(kind wire.Kind, item gjson.Result) string {
	for _, key := range neededStrings[kind] {
		if item.Get(key).Type != gjson.String {
			return "a string " + key
		}
	}
	for _, key := range []string{"id", "namespace", "status"} {
		if !isStringOrNull(item.Get(key)) {
			return "a string or null as its " + key
		}
	}
	switch {
	case kind == wire.KindSearch && item.Get("execution").Str != "client":
		return `execution "client"`
	case kind == wire.KindSearch && !item.Get("arguments").Exists():
		return "arguments"
	}
	return ""
}
