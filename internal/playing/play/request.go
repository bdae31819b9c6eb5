package play

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// outgoing is a request that is ready to send.
type outgoing struct {
	*wire.Request
	header http.Header
	token  string
	input  []string // its raw items, for the next turn to go on from
}

// previous is what a turn leaves to its sequel.
type previous struct {
	*outgoing
	reply *wire.Reply
}

func (c *Case) render(model string, streamed bool, before *previous) (*outgoing, error) {
	out := &outgoing{header: http.Header{}, token: marker.Turn.New()}
	body := parseObject(c.Request).set("model", quoted(model)).set("stream", strconv.FormatBool(streamed))
	if c.Request == "" {
		body = body.set("store", "false")
	}
	entries := append(raws(body.get("tools")), c.Dialect.entries(c.Tools)...)
	if len(entries) > 0 && !c.Dialect.lite() {
		body = body.set("tools", list(entries))
	}
	prompt := message("user", "Go ahead. "+out.token)
	switch c.Follows {
	case ByHistory:
		for _, item := range before.input {
			out.input = append(out.input, strings.ReplaceAll(item, before.token, out.token))
		}
		for _, item := range before.reply.Items {
			out.input = append(out.input, item.Raw)
		}
		out.input = append(out.input, c.results(before.reply)...)
	case ByResponseID:
		body = body.set("previous_response_id", quoted(before.reply.Response.Get("id").Str))
		out.input = append(c.results(before.reply), prompt)
	default:
		out.input = slices.Concat(c.opening(entries, body.get("input")), renderItems(c.History), []string{prompt})
	}
	body = c.Dialect.dress(c.Choice.render(body.set("input", list(out.input))), out.header).merge(c.Members)
	var err error
	if out.Request, err = wire.ParseRequest(wire.Responses, body.String()); err != nil {
		return nil, err
	}
	if edits := markRest(out.Request); edits != nil {
		out.Request, err = wire.ParseRequest(wire.Responses, wire.Splice(out.Raw, edits))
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

func ownItems(input gjson.Result) []string {
	if input.Type == gjson.String {
		return []string{message("user", input.Str)}
	}
	return raws(input)
}

// results answers the calls of the last reply, then adds the new history. The
// first search in that history is what a returned search call finds.
func (c *Case) results(reply *wire.Reply) []string {
	var items []string
	history := c.History
	for _, call := range reply.Calls {
		if call.Kind != wire.KindSearch {
			items = append(items, Call{Result: InParts}.result(call.Kind, call.CallID).String())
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

func renderItems(history []Item) []string {
	var items []string
	for _, item := range history {
		items = append(items, item.render()...)
	}
	return items
}

// Member returns the choice as a JSON object with that one member.
func (c Choice) Member() string { return c.render(nil).String() }

func (c Choice) render(body object) object {
	chosen := make([]string, len(c.Tools))
	for i, tool := range c.Tools {
		chosen[i] = texts("type", string(cmp.Or(tool.Kind, wire.KindFunction))).named(tool.ID).String()
	}
	switch c.Mode {
	case "":
		return body
	case wire.ChoiceNamed:
		return body.set("tool_choice", chosen[0])
	case wire.ChoiceAllowed:
		return body.set("tool_choice", texts("type", "allowed_tools", "mode", "required").set("tools", list(chosen)).String())
	}
	return body.set("tool_choice", quoted(string(c.Mode)))
}
