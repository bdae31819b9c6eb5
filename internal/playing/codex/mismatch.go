package codex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// mismatch says how the pending request differs from what the case asks, or is empty.
func (s *session) mismatch(cs *play.Case) string {
	request := s.pending.Request
	switch {
	case cs.Compacts == play.Remote && !request.AsksCompaction():
		return "the real Codex does not ask for a remote compaction"
	case cs.ChangesEffort && !request.Holds(wire.ItemSettings):
		return "the real Codex does not send a change of effort as an item"
	case (cs.Follows == play.AsSubAgent || cs.Follows == play.AsParent) && !request.Holds(wire.ItemAgentMessage):
		return "the conversation cannot go on, since Codex has no message from the other agent"
	case cs.Compacts == play.Local || cs.Follows == play.AsSubAgent:
		return "" // such a request has tools of its own
	}
	sent := client.NewRegistry(request)
	for _, tool := range cs.Declared() {
		if why := s.undeclared(tool, sent); why != "" {
			return why
		}
	}
	var finds [][]wire.ToolID
	var calls []wire.ToolID
	for _, item := range cs.History {
		if item.Kind == play.Search {
			finds = append(finds, lists.Map(item.Tools, func(tool play.Tool) wire.ToolID { return tool.ID }))
		}
		calls = append(calls, lists.Map(item.Calls, func(call play.Call) wire.ToolID { return call.To })...)
	}
	if found := searchResults(request); len(found) < len(finds) || !slices.EqualFunc(finds, found[len(found)-len(finds):], sameTools) {
		return "a search of the real Codex finds other tools than the scenario says"
	}
	replayed := lists.Without(request.Calls, func(call wire.Call) bool { return call.Kind == wire.KindSearch })
	if cs.Follows == "" && !slices.EqualFunc(calls, replayed, func(id wire.ToolID, call wire.Call) bool { return id == call.Tool }) {
		return "the real Codex does not replay the earlier calls as the scenario has them"
	}
	return ""
}

func (s *session) undeclared(tool play.Tool, sent *client.Registry) string {
	entry := sent.Exact(tool.ID)
	marked := func(entry *client.Entry) bool {
		return entry != nil && strings.Contains(entry.Latest().Description(), marker.For(tool.ID))
	}
	switch {
	case entry != nil && !s.servers.served[tool.ID]:
	case !marked(entry):
		if i := slices.IndexFunc(sent.Entries, marked); i >= 0 {
			return fmt.Sprintf("the real Codex renames %s to %s", tool.ID, sent.Entries[i].ID)
		}
		return fmt.Sprintf("the real Codex does not declare %s", tool.ID)
	case tool.Schema != "" && !wire.SameJSON(withProperties(tool.Schema), withProperties(entry.Latest().Schema)):
		return fmt.Sprintf("the real Codex rewrites the schema of %s", tool.ID)
	}
	return ""
}

// withProperties adds the empty properties that Codex adds, which change no meaning.
func withProperties(schema string) string {
	if !gjson.Get(schema, "properties").Exists() {
		schema, _ = sjson.SetRaw(schema, "properties", "{}") // the path is valid
	}
	return schema
}

// searchResults lists what each search of the history found.
func searchResults(request *wire.Request) [][]wire.ToolID {
	byItem := map[int][]wire.ToolID{}
	for _, tool := range request.Tools {
		byItem[tool.At.Item] = append(byItem[tool.At.Item], tool.ID)
	}
	var found [][]wire.ToolID
	for _, result := range request.Results {
		if result.Kind == wire.KindSearch {
			found = append(found, byItem[result.Item])
		}
	}
	return found
}

func sameTools(a, b []wire.ToolID) bool {
	sorted := func(ids []wire.ToolID) []string {
		return slices.Sorted(slices.Values(lists.Map(ids, wire.ToolID.String)))
	}
	return slices.Equal(sorted(a), sorted(b))
}
