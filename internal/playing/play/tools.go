package play

import (
	"cmp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/judge"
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
			namespace := rawjson.Texts("type", string(wire.KindNamespace), "name", first.ID.Namespace, "description", judge.UsualNamespaceDescription(first.ID.Namespace))
			entries = append(entries, rawjson.Merge(rawjson.AddArray(namespace, "tools", children), first.NamespaceMembers))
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
	kind := cmp.Or(t.Kind, wire.KindFunction)
	name, description := rawjson.Quote(t.ID.Name), rawjson.Quote(t.MarkedDescription())
	members := rawjson.Members{"type", rawjson.Quote(kind)}
	switch kind {
	case wire.KindSearch:
		members = append(members, "execution", `"client"`, "description", description, "parameters", cmp.Or(t.Schema, searchSchema))
	case wire.KindCustom:
		members = append(members, "name", name, "description", description, "format", anyText)
	default:
		members = append(members, "name", name, "description", description, "strict", "false", "parameters", cmp.Or(t.Schema, DefaultSchema))
	}
	if deferred {
		members = append(members, "defer_loading", "true")
	}
	return rawjson.Merge(rawjson.Object(members...), t.Members)
}

// MarkedDescription is the description as it is declared.
func (t Tool) MarkedDescription() string {
	return marked(padded(cmp.Or(t.Description, "Does one job."), t.DescriptionSize), t.ID)
}

func marked(description string, id wire.ToolID) string {
	return strings.TrimLeft(description+" "+marker.For(id), " ")
}

// markRest gives a marker to each tool that came as raw JSON. It returns nil if none lacks one.
func markRest(request *wire.Request) []wire.Edit {
	var edits []wire.Edit
	for _, tool := range request.Tools {
		if tool.Kind.Callable() && tool.ID.Name != "" && !strings.Contains(tool.Description(), marker.For(tool.ID)) {
			entry := rawjson.With(tool.Raw, "description", rawjson.Quote(marked(tool.Description(), tool.ID)))
			edits = append(edits, wire.Edit{Offset: tool.Offset, Old: tool.Raw, New: entry})
		}
	}
	return edits
}
