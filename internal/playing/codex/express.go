package codex

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

var applyPatch = wire.ToolID{Name: "apply_patch"}

// Dialects lists the dialects in which Codex can put a script's question, the
// nearest to the script first. If there is none, it says why.
func (c *Client) Dialects(script play.Script) (dialects []play.Dialect, why string) {
	if why := c.obstacle(script); why != "" {
		return nil, why
	}
	for i := 0; i < len(script) && script[i].Follows != play.ByResuming; i++ { // a new process may speak another
		dialects = append(dialects, c.demands(&script[i])...)
	}
	if dialects = lists.Distinct(dialects); slices.Contains(dialects, play.CodeMode) {
		dialects = lists.Without(dialects, func(d play.Dialect) bool { return d == play.Lite })
	}
	switch {
	case len(dialects) > 1:
		return nil, "the real Codex declares all of its MCP tools in one way: in the tools list, in additional_tools or in search results"
	case len(dialects) == 1:
		return dialects, ""
	case replaysFlatCall(script[0]):
		// In a lite session such a call has a namespace or not, as the translator returned it.
		return []play.Dialect{play.Direct}, ""
	case len(conversations(script)) > 1 || slices.ContainsFunc(script[0].Tools, func(tool play.Tool) bool { return !c.serves(tool) }):
		// A search orders its finds anew each time, and hides some of Codex's own tools.
		return []play.Dialect{play.Direct, play.Lite}, ""
	}
	return []play.Dialect{play.Direct, play.Searching, play.Lite}, ""
}

func replaysFlatCall(first play.Case) bool {
	return slices.ContainsFunc(first.History, func(item play.Item) bool {
		return slices.ContainsFunc(item.Calls, func(call play.Call) bool { return call.Made().Tool.Namespace == "" })
	})
}

// demands lists the dialects that parts of the case need.
func (c *Client) demands(cs *play.Case) []play.Dialect {
	var dialects []play.Dialect
	if cs.Dialect != "" && cs.Dialect != play.Common {
		dialects = append(dialects, cs.Dialect)
	}
	for _, item := range cs.History {
		if dialect := map[play.ItemKind]play.Dialect{play.Search: play.Searching, play.Additional: play.Lite}[item.Kind]; dialect != "" {
			dialects = append(dialects, dialect)
		}
	}
	for _, tool := range cs.Tools {
		switch {
		case tool.Kind == wire.KindSearch:
			dialects = append(dialects, play.Searching)
		case tool.ID.Namespace == wire.DefaultNamespace:
			dialects = append(dialects, play.Lite)
		}
	}
	// Beside those, what the case puts in the top-level list must stay there.
	listed := slices.ContainsFunc(cs.Tools, c.serves) || len(cs.Tools) > 0 && slices.ContainsFunc(cs.History, isAdditional)
	if listed && len(dialects) > 0 && !cs.Dialect.IsLite() {
		dialects = append(dialects, play.Direct)
	}
	return dialects
}

func isAdditional(item play.Item) bool { return item.Kind == play.Additional }

// serves reports whether the tool is toolcert's to serve, and not one of Codex's own.
func (c *Client) serves(tool play.Tool) bool {
	return tool.Kind != wire.KindSearch && tool.ID.Canonical().Namespace != "" && c.own.Exact(tool.ID) == nil && !isOfSession(tool)
}

// isOfSession reports one of the tools that Codex has only in code mode, or with sub-agents.
func isOfSession(tool play.Tool) bool {
	return tool.ID.Canonical() == play.Exec.ID && tool.Kind == play.Exec.Kind || tool == play.SpawnAgent || tool == play.WaitAgent
}

// conversations splits a script wherever a case starts afresh.
func conversations(script play.Script) []play.Script {
	var parts []play.Script
	for _, cs := range script {
		if cs.Follows == "" || parts == nil {
			parts = append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], cs)
	}
	return parts
}

// obstacle names something in the script that Codex cannot be made to do.
func (c *Client) obstacle(script play.Script) string {
	for _, part := range conversations(script) {
		var tools []play.Tool
		for i := range part {
			tools = append(tools, part[i].Declared()...)
		}
		why := c.toolObstacle(tools)
		for i := range part {
			why = cmp.Or(why, requestObstacle(&part[i]), c.callObstacle(&part[i], tools), historyObstacle(part, i))
		}
		if why != "" {
			return why
		}
	}
	return orderObstacle(script)
}

func requestObstacle(cs *play.Case) string {
	switch {
	case cs.Request != "" || cs.Members != "" && outputSchema(cs) == "":
		return "the real Codex writes its own requests, and the scenario dictates a part of one"
	case slices.ContainsFunc(cs.Expect, func(e judge.Expectation) bool { return e.Path != "" && e.Side != judge.ClientSide }):
		return "the scenario looks at a path in the request, which the real Codex lays out in its own way"
	case cs.Choice.Mode != "" && cs.Choice.Mode != wire.ChoiceAuto:
		return "the real Codex always sends the tool choice auto"
	case cs.EndsWithModel:
		return "the real Codex ends a request with the model's message only when it asks again after a reply that broke off"
	case cs.EndsWithHistory:
		return "the real Codex goes on from a call only if the same provider made it"
	case cs.Compacts == play.Standalone:
		return "the real Codex no longer calls /responses/compact"
	case cs.Together:
		return "a real Codex has one request in flight at a time"
	case cs.Zstd:
		return "the real Codex compresses requests only under a ChatGPT login"
	case cs.Follows == play.ByResponseID:
		return "the real Codex sends the whole history, and no previous_response_id"
	}
	return ""
}

// outputSchema is that of a case which dictates nothing else of its request, or is empty.
func outputSchema(cs *play.Case) string {
	if gjson.Get(cs.Members, "@values.#").Int() != 1 {
		return ""
	}
	return gjson.Get(cs.Members, "text.format.schema").Raw
}

// Codex refuses to start a server with any other name. The two annotation characters enclose an alias.
var serverName = regexp.MustCompile("^[\\w\uFFF9\uFFFB-]+$")

func (c *Client) toolObstacle(tools []play.Tool) string {
	first := map[wire.ToolID]play.Tool{}
	for _, tool := range tools {
		earlier, again := first[tool.ID]
		kind := cmp.Or(tool.Kind, wire.KindFunction)
		switch own := c.own.Exact(tool.ID); {
		case tool.Raw != "" || tool.Members != "" || tool.NamespaceMembers != "":
			return "the real Codex writes its own declarations, and the scenario dictates a part of one"
		case isOfSession(tool):
		case !c.serves(tool):
			if kind != wire.KindSearch && (own == nil || own.Latest().Kind != kind) {
				return "the real Codex takes no flat tool but its own"
			}
			if tool.Schema != "" || tool.Description != "" {
				return fmt.Sprintf("the real Codex describes %s in its own way", tool.ID.Name)
			}
		case kind != wire.KindFunction:
			return "the real Codex declares every MCP tool as a function, never as a custom tool"
		case !serverName.MatchString(tool.ID.Namespace):
			return fmt.Sprintf("the real Codex takes no MCP server named %q", tool.ID.Namespace)
		case tool.Schema != "" && (wire.Validate(tool.Schema) != nil || gjson.Get(tool.Schema, "type").Str != "object"):
			return `an MCP tool's schema must have the type "object" at its root`
		case again && (earlier.Description != tool.Description || earlier.Schema != tool.Schema):
			return "an MCP tool keeps its description and schema while the real Codex runs"
		}
		first[tool.ID] = tool
	}
	return ""
}

// callObstacle keeps a scenario's own text away from tools that would act on it, such
// as the shell. A patch is harmless, since the sandbox rejects every write.
func (c *Client) callObstacle(cs *play.Case, tools []play.Tool) string {
	calls := slices.Clone(cs.Answer.Calls)
	for _, item := range cs.History {
		calls = append(calls, item.Calls...)
	}
	for _, call := range calls {
		served := slices.ContainsFunc(tools, func(tool play.Tool) bool { return tool.ID == call.To && c.serves(tool) })
		if call.Payload != nil && !served && call.To.Canonical() != applyPatch {
			return "the scenario gives arguments to a tool that toolcert does not serve, and the real Codex might act on them"
		}
	}
	return ""
}

func historyObstacle(conversation play.Script, turn int) string {
	cs, searches := &conversation[turn], 0
	for i, item := range cs.History {
		switch {
		case turn > 0 && slices.ContainsFunc(item.Tools, namedByAlias):
			return "the real Codex lists its MCP tools as it starts, before the alias that names one is known"
		case item.Kind == play.Search:
			searches++
		case turn > 0 && (item.Kind != play.Additional || !cs.UserSpeaksAfter(&conversation[turn-1])):
			return "only new tools can be added to the history of a real Codex, and only between the user's turns"
		case turn == 0 && item.Kind == play.Additional && (i > 0 || cs.Dialect.IsLite() && len(cs.Tools) > 0):
			return "the real Codex adds a later additional_tools item only in a later turn"
		}
	}
	if isHanded(cs.History) && slices.ContainsFunc(cs.History, func(item play.Item) bool { return item.Tools != nil }) {
		return "the real Codex learns of tools only by itself, so a history that is handed to it can declare none"
	}
	if turn == 0 {
		return ""
	}
	before := &conversation[turn-1]
	if (cs.Compacts != "" || cs.Follows == play.ByResuming || cs.ChangesEffort) && len(before.Answer.Calls) > 0 {
		return "the user can act on the real Codex only once the model has answered in text"
	}
	if searches > len(searchCalls(before)) || !slices.Equal(before.Tools, cs.Tools) {
		return "the tools of a real Codex change between its turns only by a search that the model makes"
	}
	return ""
}

func namedByAlias(tool play.Tool) bool { return play.HoldsAlias(tool.ID.Joined()) }

// searchCalls returns the places of the searches among the model's calls.
func searchCalls(cs *play.Case) []int {
	var places []int
	for i, call := range cs.Answer.Calls {
		if call.To == wire.SearchID && !call.Verbatim {
			places = append(places, i)
		}
	}
	return places
}

// orderObstacle finds a question about the order of tools, which Codex decides itself.
func orderObstacle(script play.Script) string {
	for i := range script {
		tools, closed := script[i].Tools, map[string]bool{}
		seen := map[wire.ToolID]bool{}
		for j, tool := range tools {
			if j > 0 && tools[j-1].ID.Namespace != tool.ID.Namespace {
				closed[tools[j-1].ID.Namespace] = true
			}
			if seen[tool.ID] || tool.ID.Namespace != "" && closed[tool.ID.Namespace] {
				return "the real Codex has each namespace and tool once in a list"
			}
			seen[tool.ID] = true
		}
		if i == 0 || len(script[i-1].Tools) != len(tools) || slices.Equal(script[i-1].Tools, tools) {
			continue
		}
		if !slices.ContainsFunc(script[i-1].Tools, func(tool play.Tool) bool { return !seen[tool.ID] }) {
			return "the scenario reorders its tools, and the real Codex decides their order itself"
		}
	}
	return ""
}
