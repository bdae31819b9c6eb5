package play

import (
	"cmp"
	"slices"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// Dialect is a form of the real client's requests. It adds the members and
// headers that Codex sends; without one a request is as small as the API allows.
type Dialect string

// The dialects.
const (
	Direct    Dialect = "direct"
	Searching Dialect = "search"
	// Lite and CodeMode have no tools member: the first item holds the tools,
	// with the flat ones in the default namespace.
	Lite     Dialect = "lite"
	CodeMode Dialect = "code-mode"
	// Common is what the others share, and adds no tool. It is for a request from a log.
	Common Dialect = "common"
)

// Dialects lists the dialects that the real client speaks.
func Dialects() []Dialect { return []Dialect{Direct, Searching, Lite, CodeMode} }

// IsLite reports whether the tools are in the input.
func (d Dialect) IsLite() bool { return d == Lite || d == CodeMode }

var dialectMembers = map[Dialect]string{
	Direct:    `{"parallel_tool_calls":true,"reasoning":{"summary":"auto"}}`,
	Searching: `{"parallel_tool_calls":true,"reasoning":{"effort":"medium"},"text":{"verbosity":"low"}}`,
	Lite:      `{"parallel_tool_calls":false,"reasoning":{"effort":"medium","context":"all_turns"},"text":{"verbosity":"low"}}`,
	CodeMode:  `{"parallel_tool_calls":false,"reasoning":{"effort":"medium","context":"all_turns"},"text":{"verbosity":"low"}}`,
}

// entries returns the top-level tools as the dialect declares them.
func (d Dialect) entries(tools []Tool) []string {
	switch {
	case d == "" || d == Common:
		return renderTools(tools, false)
	case !d.IsLite():
		return append(renderTools(tools, false), `{"type":"web_search","external_web_access":false}`)
	}
	var builtIn, others []Tool
	for _, tool := range tools {
		if tool.Raw == "" && tool.Kind != wire.KindSearch && tool.ID.Canonical().Namespace == "" {
			tool.ID.Namespace, tool.NamespaceMembers = wire.DefaultNamespace, `{"description":""}`
			builtIn = append(builtIn, tool)
		} else {
			others = append(others, tool)
		}
	}
	return renderTools(slices.Concat(builtIn, others), false)
}

const turnHeader = "X-Codex-Turn-Metadata"

// addCodexMembers adds what Codex sends beside the conversation.
func (d Dialect) addCodexMembers(body rawjson.Members, out *outgoing) rawjson.Members {
	if d == "" {
		return body
	}
	thread, header := out.thread, out.header
	turn := rawjson.Texts("session_id", thread, "thread_id", thread, "request_kind", "turn")
	for name, value := range map[string]string{
		"Originator": "codex_exec", "User-Agent": "codex_exec/0.177.4 (toolcert)", "Session-Id": thread, "Thread-Id": thread,
		"X-Client-Request-Id": thread, "X-Codex-Window-Id": thread + ":0", turnHeader: turn,
	} {
		header.Set(name, value)
	}
	members := rawjson.Members{
		"tool_choice", cmp.Or(rawjson.Get(body, "tool_choice"), `"auto"`),
		"include", `["reasoning.encrypted_content"]`, "prompt_cache_key", rawjson.Quote(thread),
		"client_metadata", rawjson.Texts("session_id", thread, "thread_id", thread, "x-codex-turn-metadata", turn),
	}
	if d == Direct && rawjson.Get(body, "instructions") == "" { // as up to Codex 0.153
		members = append(members, "instructions", rawjson.Quote("You work in a terminal. "+out.prompt))
	}
	return rawjson.Set(body, append(members, rawjson.Changes(dialectMembers[d])...)...)
}
