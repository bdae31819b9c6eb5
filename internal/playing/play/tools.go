package play

import (
	"cmp"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

const (
	// DefaultSchema is the schema of a function that states none.
	DefaultSchema = `{"type":"object","properties":{"text":{"type":"string","description":"What to work on."}},"required":["text"],"additionalProperties":false}`

	searchSchema = `{"type":"object","properties":{"query":{"type":"string","description":"What to look for."},"limit":{"type":"number"}},"required":["query"],"additionalProperties":false}`
	anyText      = `{"type":"grammar","syntax":"lark","definition":"start: /(.|\\n)+/"}`
)

// renderTools returns the entries of one list. Tools that a search found are deferred.
func renderTools(tools []Tool, deferred bool) []string {
	var entries []string
	for len(tools) > 0 {
		first, run := tools[0], 1
		switch {
		case first.Raw != "":
			entries = append(entries, first.Raw)
		case first.ID.Namespace == "":
			entries = append(entries, first.render(deferred))
		default:
			children := []string{first.render(deferred)}
			for ; run < len(tools) && first.SharesNamespace(tools[run]); run++ {
				children = append(children, tools[run].render(deferred))
			}
			namespace := texts("type", string(wire.KindNamespace), "name", first.ID.Namespace, "description", "Tools of one server.")
			entries = append(entries, namespace.set("tools", list(children)).merge(first.NamespaceMembers).String())
		}
		tools = tools[run:]
	}
	return entries
}

// SharesNamespace reports whether next, straight after t, joins t's occurrence of its namespace.
func (t Tool) SharesNamespace(next Tool) bool {
	return next.Raw == "" && next.ID.Namespace == t.ID.Namespace && next.NamespaceMembers == t.NamespaceMembers
}

func (t Tool) render(deferred bool) string {
	kind, description := cmp.Or(t.Kind, wire.KindFunction), t.MarkedDescription()
	entry := texts("type", string(kind), "name", t.ID.Name, "description", description)
	switch kind {
	case wire.KindSearch:
		entry = texts("type", string(kind), "execution", "client", "description", description).set("parameters", cmp.Or(t.Schema, searchSchema))
	case wire.KindCustom:
		entry = entry.set("format", anyText)
	default:
		entry = entry.set("strict", "false").set("parameters", cmp.Or(t.Schema, DefaultSchema))
	}
	if deferred {
		entry = entry.set("defer_loading", "true")
	}
	return entry.merge(t.Members).String()
}

// MarkedDescription is the description as it is declared.
func (t Tool) MarkedDescription() string { return marked(cmp.Or(t.Description, "Does one job."), t.ID) }

func marked(description string, id wire.ToolID) string {
	return strings.TrimLeft(description+" "+marker.For(id), " ")
}

// markRest gives a marker to each tool that came as raw JSON. It returns nil if none lacks one.
func markRest(request *wire.Request) []wire.Edit {
	var edits []wire.Edit
	for _, tool := range request.Tools {
		if tool.Kind.Callable() && tool.ID.Name != "" && !tool.Wrapped && !strings.Contains(tool.Description(), marker.For(tool.ID)) {
			entry := parseObject(tool.Raw).set("description", quoted(marked(tool.Description(), tool.ID)))
			edits = append(edits, wire.Edit{Offset: tool.Offset, Old: tool.Raw, New: entry.String()})
		}
	}
	return edits
}
