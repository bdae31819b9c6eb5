package play

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/account"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Codex's own tools for code mode and for sub-agents, as far as scenarios need them.
var (
	Exec = Tool{
		ID: wire.ToolID{Name: "exec"}, Kind: wire.KindCustom,
		Description: "Runs JavaScript in a sandbox that has no files and no network. Give it raw source text.\n" +
			"`text(value)` adds to the script's output, and `notify(value)` sends a further output at once.\n" +
			"A script that is still running after a while gives the id of its cell, on which you can wait.\n" +
			"Nested tools are on the object `tools`, and each returns a promise:\n" +
			"`await tools." + Nested.Joined() + "({text})` reads the cells of a range.",
	}
	SpawnAgent = Tool{
		ID: wire.ToolID{Namespace: "collaboration", Name: "spawn_agent"}, Kind: wire.KindFunction,
		Schema: `{"type":"object","properties":{"task_name":{"type":"string"},"message":{"type":"string","encrypted":true},"fork_turns":{"type":"string"}},"required":["task_name","message"],"additionalProperties":false}`,
	}
	WaitAgent = Tool{
		ID: wire.ToolID{Namespace: "collaboration", Name: "wait_agent"}, Kind: wire.KindFunction,
		Schema: `{"type":"object","properties":{"timeout_ms":{"type":"number"}},"additionalProperties":false}`,
	}
)

// Nested is the MCP tool that scripts call. Its name is too long for most providers, and must still stay as it is there.
var Nested = wire.ToolID{Namespace: "mcp__codex_apps__spreadsheets", Name: "get_cell_values_from_spreadsheet_range"}

// Program is what one of Codex's own tools is asked to do.
type Program string

// The programs.
const (
	CallsNested Program = "calls an MCP tool"
	Notifies    Program = "notifies twice"
	Spawns      Program = "starts a sub-agent"
	Waits       Program = "waits for it"
)

func (p Program) payload() string {
	switch p {
	case CallsNested:
		return "const found = await tools." + Nested.Joined() + "({text: \"" + marker.Text.New() + "\"});\ntext(found.content[0].text);"
	case Notifies:
		return fmt.Sprintf("notify(%q);\nnotify(%q);\ntext(%q);", marker.Text.New(), marker.Text.New(), marker.Text.New())
	case Spawns:
		return rawjson.Texts("task_name", "helper", "message", "Count the files. "+marker.Text.New(), "fork_turns", "none")
	}
	return `{"timeout_ms":60000}`
}

const (
	parentName, childName = "/main", "/main/helper"
	summaryRequest        = "Write a summary with which another model can go on with this work. "
	summaryLead           = "Another model worked on this, and left this summary:\n"
)

// previous is what a turn leaves to the next one of its thread.
type previous struct {
	*outgoing
	c     *Case
	reply *wire.Reply
	// answer is what a sub-agent has answered since.
	answer string
	// overSocket says that the translator may hold the history, which so cannot be given a new token.
	overSocket bool
}

// history is the conversation as the client has it after the turn.
func (p *previous) history() []string {
	items := responses.RawItems(p.Request)
	switch p.c.Compacts {
	case Remote:
		summary, _ := lists.First(p.reply.Items, func(item gjson.Result) bool { return responses.Compactions([]gjson.Result{item}) != nil })
		return append(responses.Uncompacted(items), withID(summary.Raw))
	case Local:
		return append(responses.Uncompacted(items[:len(items)-1]), message("user", summaryLead+p.reply.Text))
	}
	for _, item := range p.reply.Items {
		// Codex drops reasoning that it cannot read, and with it any signature.
		if unreadable := item.Get("type").Str == wire.ItemReasoning && !client.IsReadableReasoning(item); !unreadable || !p.reply.Streamed {
			items = append(items, withID(asKept(item.Raw)))
		}
	}
	return items
}

// withID makes up an id for an item that came without one, as Codex does.
func withID(item string) string {
	prefix := responses.ItemIDPrefix(gjson.Get(item, "type").Str)
	if prefix == "" || gjson.Get(item, "id").Str != "" {
		return item
	}
	return rawjson.With(item, "id", rawjson.Quote(prefix+marker.Random()))
}

// asKept is an item without the members that Codex has no field for. Replaying a translator's own would hide what it loses.
func asKept(item string) string {
	parsed, table := gjson.Parse(item), account.Load()
	kind := parsed.Get("type").Str
	if table.Of(kind) == nil {
		return item
	}
	return rawjson.Map(parsed, func(key string, value gjson.Result) string {
		if !table.Names(kind, key) {
			return ""
		}
		return value.Raw
	})
}

// following returns the items of a turn that goes on from the one before it.
func (c *Case) following(before *previous, token string) []string {
	items := lists.Map(before.history(), func(item string) string { return strings.ReplaceAll(item, before.token, token) })
	items = append(items, c.results(before)...)
	if c.Follows == AsParent {
		items = append(items, agentMessage(childName, parentName, textPart("", agentLead("FINAL_ANSWER", childName, parentName)+before.answer)))
	}
	if c.UserSpeaksAfter(before.c) {
		items = append(items, message("user", cmp.Or(c.Prompt, "Go on. "+marker.Text.New())))
	}
	return items
}

// UserSpeaksAfter reports whether the case begins with the user's next message, since the turn before it has ended.
func (c *Case) UserSpeaksAfter(before *Case) bool {
	ended := len(before.Answer.Calls) == 0 && before.Answer.Fails == ""
	return c.Follows == ByResuming || c.Follows == ByHistory && ended && c.Compacts == ""
}

// results answers the calls of the last reply, then adds the new history. The
// first search in that history is what a returned search call finds.
func (c *Case) results(before *previous) []string {
	var items []string
	history := c.History
	notifies := slices.ContainsFunc(before.c.Answer.Calls, func(call Call) bool { return call.Program == Notifies })
	outputs := slices.Concat(c.Outputs, make([]string, len(before.reply.Calls)))
	for i, call := range before.reply.Calls {
		if call.Kind != wire.KindSearch {
			items = append(items, Call{Result: InParts, Output: outputs[i]}.result(call.Kind, call.CallID))
			if notifies {
				items = append(items, notice(call), notice(call))
			}
			continue
		}
		var found []Tool
		if i := slices.IndexFunc(history, func(item Item) bool { return item.Kind == Search }); i >= 0 {
			found, history = history[i].Tools, slices.Delete(slices.Clone(history), i, i+1)
		}
		items = append(items, searchOutput(call.CallID, found))
	}
	return append(items, RenderItems(history)...)
}

// notice is a further output of a script, which names its tool.
func notice(call wire.Call) string {
	return rawjson.With(Call{}.result(call.Kind, call.CallID), "name", rawjson.Quote(call.Tool.Name))
}

// task is the message with which a sub-agent begins, given the reply that started it.
func task(reply *wire.Reply) string {
	spawn, _ := lists.First(reply.Calls, func(call wire.Call) bool { return gjson.Get(call.Payload, "message").Exists() })
	lead, text := agentLead("NEW_TASK", parentName, childName), gjson.Get(spawn.Payload, "message").Str
	if gjson.Get(spawn.Raw, "encrypted_function_args").Raw == "[]" {
		return agentMessage(parentName, childName, textPart("", lead+text))
	}
	return agentMessage(parentName, childName, textPart("", lead), rawjson.Texts("type", "encrypted_content", "encrypted_content", text))
}

func agentLead(kind, author, recipient string) string {
	return "Message Type: " + kind + "\nTask name: " + recipient + "\nSender: " + author + "\nPayload:\n"
}

func agentMessage(author, recipient string, parts ...string) string {
	item := rawjson.Texts("type", wire.ItemAgentMessage, "id", "amsg_"+marker.Random(), "author", author, "recipient", recipient)
	return rawjson.With(item, "content", rawjson.Array(parts...))
}

// closing returns the items that the turn's events put at the end of its request.
func (e Events) closing() []string {
	var items []string
	if e.EndsWithModel {
		items = append(items, message("assistant", "I will look into it. "+marker.Text.New()))
	}
	if e.ChangesEffort {
		items = append(items, rawjson.Object("type", rawjson.Quote(wire.ItemSettings), "reasoning", `{"effort":"high"}`))
	}
	switch e.Compacts {
	case Remote:
		items = append(items, rawjson.Texts("type", wire.ItemTrigger))
	case Local:
		items = append(items, message("user", summaryRequest+marker.Text.New()))
	}
	return items
}
