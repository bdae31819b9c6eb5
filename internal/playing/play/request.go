package play

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// outgoing is a request that is ready to send.
type outgoing struct {
	*wire.Request
	header http.Header
	token  string
	// thread is the id of its conversation, and prompt the marker of its instructions. Both last as long as that.
	thread, prompt string
}

func (c *Case) render(model string, streamed bool, before *previous) (*outgoing, error) {
	out := &outgoing{header: http.Header{}, token: marker.Turn.New(), thread: marker.Random(), prompt: marker.Text.New()}
	switch c.Follows {
	case "":
	case AsSubAgent:
		out.header.Set("X-Openai-Subagent", "collab_spawn")
		out.header.Set("X-Codex-Parent-Thread-Id", before.thread)
	default:
		out.thread, out.prompt = before.thread, before.prompt
		if before.overSocket {
			out.token = before.token
		}
	}
	members := rawjson.Members{"model", rawjson.Quote(model), "stream", strconv.FormatBool(streamed)}
	entries := append(rawjson.Elements(gjson.Get(c.Request, "tools")), c.Dialect.entries(c.Tools)...)
	switch {
	case c.Dialect.IsLite():
	case c.Compacts == Local:
		members = append(members, "tools", "[]")
	case len(entries) > 0:
		members = append(members, "tools", rawjson.Array(entries...))
	}
	if c.Follows == ByResponseID {
		members = append(members, responses.PreviousID, rawjson.Quote(before.reply.Response.Get("id").Str))
	}
	input := append(c.input(entries, before, out.token), c.closing()...)
	body := rawjson.Set(rawjson.MembersOf(cmp.Or(c.Request, unstored)), append(members, "input", rawjson.Array(input...))...)
	body = rawjson.Set(body, rawjson.Changes(c.Choice.Member())...)
	body = c.Dialect.addCodexMembers(body, out)
	body = rawjson.Set(body, rawjson.Changes(c.Members)...)
	if prompt := gjson.Get(c.Members, "input"); prompt.Type == gjson.String {
		body = rawjson.Set(body, "input", rawjson.Quote(prompt.Str+" "+out.token))
	}
	if c.Compacts == Standalone {
		body = rawjson.Set(body, "stream", "", "store", "", "include", "", "tool_choice", "", "client_metadata", "")
	}
	var err error
	out.Request, err = responses.ReadRequest(rawjson.Object(body...))
	if err != nil {
		return nil, err
	}
	if c.Dialect.IsLite() || provider.IsLite(out.Request) { // a case may have that form without the dialect
		out.header.Set(socket.LiteHeader, "true")
	}
	if edits := markRest(out.Request); edits != nil {
		out.Request, err = responses.ReadRequest(wire.Splice(out.Raw, edits))
	}
	return out, err
}

// endpoint is the request's path below the translator's base URL.
func (c *Case) endpoint() string {
	if c.Compacts == Standalone {
		return responses.CompactEndpoint
	}
	return responses.API.Endpoint()
}

// input returns the items of the conversation. The token is in a message of the user's.
func (c *Case) input(entries []string, before *previous, token string) []string {
	prompt := message("user", cmp.Or(c.Prompt, "Go ahead. "+token))
	switch c.Follows {
	case "", Afresh:
	case ByResponseID:
		return append(c.results(before), prompt)
	case AsSubAgent:
		return append(c.opening(entries, gjson.Result{}), prompt, task(before.reply))
	default:
		return c.following(before, token)
	}
	opening := c.opening(entries, gjson.Get(c.Request, "input"))
	if c.EndsWithHistory {
		return slices.Concat(opening, []string{prompt}, RenderItems(c.History))
	}
	items := slices.Concat(opening, RenderItems(c.History), []string{prompt})
	// A step that looks at a path counts on the items being the scenario's alone.
	if slices.ContainsFunc(c.Expect, func(e judge.Expectation) bool { return e.Path != "" && e.Side == judge.UpstreamSide }) {
		return items
	}
	return openedByUser(items)
}

// opening is what comes before the history: the dialect's first items, and a raw request's own.
func (c *Case) opening(entries []string, own gjson.Result) []string {
	var items []string
	if c.Dialect.IsLite() && len(entries) > 0 {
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
