package reference

import (
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// declarations is every declaration of one identity, in order.
type declarations struct {
	tools    []*wire.Tool
	conflict bool
}

// namespaceGroup is every occurrence of one namespace, in order.
type namespaceGroup struct {
	occurrences []*wire.Namespace
	children    []string // the union
	repeats     bool     // the namespace, or a child of it
	conflict    bool
}

// merge declares each namespace and each tool once, where it first occurs, and
// leaves every other byte alone. Declarations that conflict stay as they are:
// picking one would change what a tool means without telling anybody.
func (x *exchange) merge(request *wire.Request) (string, error) {
	tools, groups := groupDeclarations(request)
	entries := map[wire.Place]string{} // what replaces an entry of a list; empty removes it
	for i := range request.Tools {
		tool := &request.Tools[i]
		same, group := tools[mergeID(tool)], groups[tool.ID.Namespace]
		repeat := same != nil && !same.conflict && same.tools[0] != tool
		switch {
		case group != nil && !repeat:
			group.children = append(group.children, same.merged(request, group.occurrences[0].At))
		case group == nil && repeat:
			entries[tool.At] = ""
		case group == nil && same != nil && !same.conflict && len(same.tools) > 1:
			entries[tool.At] = same.merged(request, tool.At)
		}
		if repeat && (group == nil || !group.conflict) {
			x.toolsOut--
		}
	}
	for _, group := range groups {
		if group.conflict && group.repeats {
			x.unsupported("conflict", "namespace")
		} else if group.repeats {
			group.replace(entries)
		}
	}
	return x.answerOpenCalls(request, replaceEntries(request, entries))
}

// answerOpenCalls gives a result to each call that has none, since no provider takes a history without.
func (x *exchange) answerOpenCalls(request *wire.Request, body string) (string, error) {
	for i, result := range answers(request) {
		if result == nil && request.Calls[i].CallID != "" && !request.Continues {
			merged, err := responses.ReadRequest(body)
			if err != nil {
				return "", err
			}
			return rearrangeInput(x, merged, nil), nil
		}
	}
	return body, nil
}

// mergeID keeps the search tool apart from a function called tool_search.
func mergeID(tool *wire.Tool) wire.ToolID {
	if tool.Kind == wire.KindSearch {
		return wire.ToolID{Namespace: wire.SearchID.Name}
	}
	return tool.ID.Canonical()
}

func groupDeclarations(request *wire.Request) (map[wire.ToolID]*declarations, map[string]*namespaceGroup) {
	tools, groups := make(map[wire.ToolID]*declarations, len(request.Tools)), map[string]*namespaceGroup{}
	for i := range request.Tools {
		tool := &request.Tools[i]
		if same := tools[mergeID(tool)]; same != nil {
			same.conflict = same.conflict || wire.Compare(same.tools[len(same.tools)-1].Raw, tool.Raw) == wire.Conflicting
			same.tools = append(same.tools, tool)
		} else if tool.Kind.Callable() {
			tools[mergeID(tool)] = &declarations{tools: []*wire.Tool{tool}}
		}
	}
	for i := range request.Namespaces {
		ns := &request.Namespaces[i]
		group := groups[ns.Name]
		if group == nil {
			group = &namespaceGroup{}
			groups[ns.Name] = group
		} else {
			group.repeats = true
			group.conflict = group.conflict || wire.Compare(group.occurrences[len(group.occurrences)-1].Raw, ns.Raw) == wire.Conflicting
		}
		group.occurrences = append(group.occurrences, ns)
		for _, child := range request.Children(ns) {
			same := tools[mergeID(&child)]
			group.repeats = group.repeats || len(same.tools) > 1
			group.conflict = group.conflict || same.conflict
		}
	}
	// A flat tool may repeat a child of the default namespace, which then must not lose it.
	if group := groups[wire.DefaultNamespace]; group != nil && group.conflict {
		for _, ns := range group.occurrences {
			for _, child := range request.Children(ns) {
				tools[mergeID(&child)].conflict = true
			}
		}
	}
	return tools, groups
}

// merged returns the newest declaration, to stand in the list that holds home.
func (d *declarations) merged(request *wire.Request, home wire.Place) string {
	newest := d.tools[len(d.tools)-1]
	if d.conflict || !newest.Deferred || isSearchOutput(request, home) {
		return newest.Raw
	}
	// Outside a search result, defer_loading would hide a tool that the model could already see.
	for _, tool := range d.tools {
		if !tool.Deferred || isSearchOutput(request, tool.At) {
			return rawjson.With(newest.Raw, "defer_loading", "")
		}
	}
	return newest.Raw
}

func isSearchOutput(request *wire.Request, at wire.Place) bool {
	return at.Item != wire.None && request.Items[at.Item].Type == wire.ItemSearchOutput
}

func (g *namespaceGroup) replace(entries map[wire.Place]string) {
	description := ""
	for _, ns := range g.occurrences {
		entries[ns.At] = ""
		if ns.Description.Exists() {
			description = ns.Description.Raw
		}
	}
	if first := g.occurrences[0]; len(g.children) > 0 {
		entries[first.At] = rawjson.With(first.Raw, "description", description, "tools", rawjson.Array(g.children...))
	}
}

// replaceEntries rewrites the tool lists that hold the given entries. A list may end up empty.
func replaceEntries(request *wire.Request, entries map[wire.Place]string) string {
	var edits []wire.Edit
	rewritten := map[int]bool{}
	for at := range entries {
		if rewritten[at.Item] {
			continue
		}
		rewritten[at.Item] = true
		list, offset := request.Field("tools"), 0
		if at.Item != wire.None {
			list, offset = gjson.Get(request.Items[at.Item].Raw, "tools"), request.Items[at.Item].Offset
		}
		var kept []string
		for index, entry := range list.ForEach {
			if raw, replaced := entries[wire.Place{Item: at.Item, Index: int(index.Num), Child: wire.None}]; !replaced {
				kept = append(kept, entry.Raw)
			} else if raw != "" {
				kept = append(kept, raw)
			}
		}
		edits = append(edits, wire.Edit{Offset: offset + list.Index, Old: list.Raw, New: rawjson.Array(kept...)})
	}
	return wire.Splice(request.Raw, edits)
}
