package logs

import (
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

// Unsupported reports whether a call's output is Codex saying that it has no such tool.
func Unsupported(output wire.Content) bool {
	return UnsupportedPrefix(output.Text()) != ""
}

// UnsupportedPrefix is Codex's own words before the name of a tool that it does not have, or is empty.
func UnsupportedPrefix(text string) string {
	prefix, _ := lists.First(unsupportedPrefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	return prefix
}

var unsupportedPrefixes = []string{"unsupported call: ", "unsupported custom tool call: "}

type impliedTool struct {
	Type        wire.Kind      `json:"type"`
	Name        string         `json:"name,omitempty"`
	Execution   string         `json:"execution,omitempty"`
	Description string         `json:"description"`
	Parameters  wire.Raw       `json:"parameters,omitzero"`
	Tools       []*impliedTool `json:"tools,omitempty"`
}

// impliedTools declares each tool that the client ran and that no item declares.
func impliedTools(request *wire.Request) []*impliedTool {
	known, refused := map[wire.ToolID]bool{}, map[string]bool{}
	for i := range request.Tools {
		known[request.Tools[i].ID.Canonical()] = true
	}
	for _, result := range request.Results {
		refused[result.CallID] = Unsupported(result.Output)
	}
	const description = "Rebuilt from its calls."
	var tools []*impliedTool
	namespaces := map[string]*impliedTool{}
	for _, call := range slices.DeleteFunc(request.Calls, func(c wire.Call) bool { return refused[c.CallID] || c.Tool.Name == "" }) {
		id := call.Tool.Canonical()
		if known[id] {
			continue
		}
		known[id] = true
		tool := &impliedTool{Type: call.Kind, Name: id.Name, Description: description, Parameters: wire.Raw(`{"type":"object","properties":{}}`)}
		switch call.Kind {
		case wire.KindCustom:
			tool.Parameters = nil
		case wire.KindSearch:
			tool.Name, tool.Execution = "", "client"
		}
		if id.Namespace == "" {
			tools = append(tools, tool)
			continue
		}
		if namespaces[id.Namespace] == nil {
			namespaces[id.Namespace] = &impliedTool{Type: wire.KindNamespace, Name: id.Namespace, Description: description}
			tools = append(tools, namespaces[id.Namespace])
		}
		namespaces[id.Namespace].Tools = append(namespaces[id.Namespace].Tools, tool)
	}
	return tools
}
