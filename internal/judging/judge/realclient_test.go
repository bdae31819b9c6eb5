package judge

import (
	"slices"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestARealClientOverrulesTheModel(t *testing.T) {
	read, write := wire.ToolID{Namespace: "mcp__a", Name: "read"}, wire.ToolID{Namespace: "mcp__a", Name: "write"}
	tool := func(id wire.ToolID) string {
		return `{"type":"function","name":"` + id.Name + `","description":"` + marker.For(id) + `","parameters":{"type":"object","properties":{}}}`
	}
	request := &wire.Message{Path: "/v1/responses", Body: `{"model":"m","stream":true,"input":"hi",
		"tools":[{"type":"namespace","name":"mcp__a","description":"A.","tools":[` + tool(read) + `,` + tool(write) + `]}]}`}
	reply := func(id wire.ToolID) *wire.Message {
		message := &wire.Message{Status: 200}
		w := responses.NewWriter("1", &wire.Request{}, 0, func(event wire.Event) { message.Body += event.String() })
		call := w.OpenCall(id, wire.KindFunction, "call_1")
		w.Append(call, "{}")
		w.Close(call)
		w.Complete(nil)
		return message
	}
	for _, c := range []struct {
		name     string
		returned wire.ToolID
		ran      []wire.ToolID
		failure  string
		want     []string
	}{
		{"the called tool ran", read, []wire.ToolID{read}, "", nil},
		{"nothing ran", read, nil, "", []string{callUnreadable.ID}},
		{"another tool ran", read, []wire.ToolID{write}, "", []string{wrongDispatch.ID}},
		{"it ran twice", read, []wire.ToolID{read, read}, "", []string{wrongDispatch.ID}},
		{"an undeclared tool ran too", read, []wire.ToolID{read, {Name: "other"}}, "", []string{wrongDispatch.ID}},
		{"it ran, and the turn failed", read, []wire.ToolID{read}, "cannot parse", []string{unreadableReply.ID}},
		{"a flat name ran nothing", wire.ToolID{Name: "mcp__a__read"}, nil, "", []string{notRestored.ID}},
		{"a flat name ran the tool after all", wire.ToolID{Name: "mcp__a__read"}, []wire.ToolID{read}, "", nil},
	} {
		turn := Turn{Live: true, Ran: &c.ran, Failure: c.failure, Exchange: wire.Exchange{
			Client:   wire.Hop{Request: request, Response: reply(c.returned)},
			Upstream: []wire.Hop{{Request: request, Response: reply(read)}},
		}}
		var got []string
		for _, f := range Judge(Setting{Profile: provider.Strict(), Client: client.Codex, Level: Codex}, []Turn{turn}).Findings {
			got = append(got, f.Rule)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
}
