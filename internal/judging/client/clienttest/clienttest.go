// Package clienttest is a table of replies, each with what the real Codex makes of it.
// The tests of package client hold the model to it, and those of package codex the real client.
package clienttest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// Served are the MCP tools that the rows need. They also need Codex's own
// list_mcp_resources, apply_patch and tool_search.
var Served = []wire.ToolID{
	{Namespace: "mcp__alpha", Name: "read"}, {Namespace: "mcp__alpha", Name: "unique"}, {Namespace: "mcp__beta", Name: "read"},
}

// Row is a reply and its outcome.
type Row struct {
	Name, Body string
	Want       string // an Outcome, as text
}

// Reply is the row as a message. A body that begins with a status line has that status.
func (r Row) Reply() *wire.Message {
	if body, failed := strings.CutPrefix(r.Body, badRequest); failed {
		return &wire.Message{Status: http.StatusBadRequest, Body: body}
	}
	return &wire.Message{Status: http.StatusOK, Body: r.Body}
}

const badRequest = "HTTP 400\n"

// Outcome is what can be seen of a real client from outside.
type Outcome struct {
	Ran []wire.ToolID
	// Errors are what the client reports to the model, which it does only if the turn completes.
	Errors []client.Handling
	Text   string
	Fails  bool
}

func (o Outcome) String() string {
	var parts []string
	for _, id := range o.Ran {
		id = id.Canonical()
		parts = append(parts, "runs "+strings.TrimPrefix(id.Namespace+"/"+id.Name, "/"))
	}
	slices.Sort(parts)
	if o.Text != "" {
		parts = append(parts, "says "+o.Text)
	}
	if o.Fails {
		return strings.Join(append(parts, "fails"), ", ")
	}
	for _, handling := range o.Errors {
		parts = append(parts, string(handling))
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

// Modelled is what the model makes of the row, as the reply to that request.
func Modelled(request *wire.Request, row Row) Outcome {
	read, tools := client.Read(row.Reply(), true), client.NewRegistry(request)
	o := Outcome{Text: read.Reply.Text, Fails: read.Failure != ""}
	for i := range read.Reply.Calls {
		switch dispatch := client.Codex.Dispatch(tools, &read.Reply.Calls[i]); dispatch.Handling {
		case client.Runs:
			o.Ran = append(o.Ran, dispatch.Tool.ID)
		case client.Dropped:
		default:
			o.Errors = append(o.Errors, dispatch.Handling)
		}
	}
	return o
}
