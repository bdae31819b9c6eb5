package play

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// outgoing is a request that is ready to send.
type outgoing struct {
	*wire.Request
	header http.Header
	token  string
	input  []string // its raw items, for the next turn to go on from
}

// previous is what a turn leaves to its next turn.
type previous struct {
	*outgoing
	reply *wire.Reply
}

func (c *Case) render(model string, streamed bool, before *previous) (*outgoing, error) {
	out := &outgoing{header: http.Header{}, token: marker.Turn.New()}
	members := rawjson.Members{"model", rawjson.Quote(model), "stream", strconv.FormatBool(streamed)}
	entries := append(rawjson.Elements(gjson.Get(c.Request, "tools")), c.Dialect.entries(c.Tools)...)
	if len(entries) > 0 && !c.Dialect.lite() {
		members = append(members, "tools", rawjson.Array(entries...))
	}
	prompt := message("user", "Go ahead. "+out.token)
	switch c.Follows {
	case ByHistory:
		out.input = lists.Map(before.input, func(item string) string { return strings.ReplaceAll(item, before.token, out.token) })
		for _, item := range before.reply.Items {
			out.input = append(out.input, item.Raw)
		}
		out.input = append(out.input, c.results(before.reply)...)
	case ByResponseID:
		members = append(members, "previous_response_id", rawjson.Quote(before.reply.Response.Get("id").Str))
		out.input = append(c.results(before.reply), prompt)
	default:
		out.input = slices.Concat(c.opening(entries, gjson.Get(c.Request, "input")), renderItems(c.History), []string{prompt})
		// A step that looks at a path counts on the items being the scenario's alone.
		if !slices.ContainsFunc(c.Expect, func(e judge.Expectation) bool { return e.Path != "" && e.Side == judge.UpstreamSide }) {
			out.input = openedByUser(out.input)
		}
	}
	body := rawjson.With(cmp.Or(c.Request, unstored), append(members, "input", rawjson.Array(out.input...))...)
	body = rawjson.Merge(body, c.Choice.Member())
	body = rawjson.Merge(c.Dialect.addCodexMembers(body, out.header), c.Members)
	var err error
	if out.Request, err = responses.ReadRequest(body); err != nil {
		return nil, err
	}
	if edits := markRest(out.Request); edits != nil {
		out.Request, err = responses.ReadRequest(wire.Splice(out.Raw, edits))
	}
	return out, err
}

// opening is what comes before the history: the dialect's first items, and a raw request's own.
func (c *Case) opening(entries []string, own gjson.Result) []string {
	var items []string
	if c.Dialect.lite() && len(entries) > 0 {
		items = append(items, additionalTools(entries))
	}
	if c.Dialect != "" {
		items = append(items, message("developer", "You are a coding agent. "+marker.Text.New()))
	}
	return append(items, ownItems(own)...)
}

// openedByUser has a user speak first behind the prompts, as in every real session. Some providers refuse any other start.
func openedByUser(items []string) []string {
	for i, item := range items {
		switch gjson.Get(item, "role").Str {
		case "user":
			return items
		case "developer", "system":
		default:
			return slices.Insert(items, i, message("user", "Let us begin. "+marker.Text.New()))
		}
	}
	return items
}

func ownItems(input gjson.Result) []string {
	if input.Type == gjson.String {
		return []string{message("user", input.Str)}
	}
	return rawjson.Elements(input)
}

// results answers the calls of the last reply, then adds the new history. The
// first search in that history is what a returned search call finds.
func (c *Case) results(reply *wire.Reply) []string {
	var items []string
	history := c.History
	for _, call := range reply.Calls {
		if call.Kind != wire.KindSearch {
			items = append(items, Call{Result: InParts}.result(call.Kind, call.CallID))
			continue
		}
		var found []Tool
		if i := slices.IndexFunc(history, func(item Item) bool { return item.Kind == Search }); i >= 0 {
			found, history = history[i].Tools, slices.Delete(slices.Clone(history), i, i+1)
		}
		items = append(items, searchOutput(call.CallID, found))
	}
	return append(items, renderItems(history)...)
}

// Member returns the choice as a JSON object with that one member, or with none.
func (c Choice) Member() string {
	chosen := make([]string, len(c.Tools))
	for i, tool := range c.Tools {
		chosen[i] = named(rawjson.Texts("type", string(cmp.Or(tool.Kind, wire.KindFunction))), tool.ID)
	}
	choice := rawjson.OptionalQuote(string(c.Mode))
	switch c.Mode {
	case wire.ChoiceNamed:
		choice = chosen[0]
	case wire.ChoiceAllowed:
		choice = rawjson.Object("type", `"allowed_tools"`, "mode", `"required"`, "tools", rawjson.Array(chosen...))
	}
	return rawjson.Object("tool_choice", choice)
}

// named adds a tool's identity to an object.
func named(object string, id wire.ToolID) string {
	return rawjson.With(object, "namespace", rawjson.OptionalQuote(id.Namespace), "name", rawjson.Quote(id.Name))
}

// unstored is what a request starts from, unless the case has its own.
const unstored = `{"store":false}`
