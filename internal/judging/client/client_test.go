package client_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/client/clienttest"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func request(t *testing.T) *wire.Request {
	t.Helper()
	parsed, err := responses.ReadRequest(`{"tools":[
		{"type":"function","name":"list_mcp_resources"}, {"type":"custom","name":"apply_patch"}, {"type":"tool_search","execution":"client"},
		{"type":"namespace","name":"mcp__alpha","tools":[{"type":"function","name":"read"},{"type":"function","name":"unique"}]},
		{"type":"namespace","name":"mcp__beta","tools":[{"type":"function","name":"read"}]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestTheModelDoesWhatCodexDoes(t *testing.T) {
	for _, row := range clienttest.Rows() {
		if got := clienttest.Modelled(request(t), row).String(); got != row.Want {
			t.Errorf("%s: %s, want %s", row.Name, got, row.Want)
		}
	}
}

func TestASkippedEndSaysWhy(t *testing.T) {
	const name, sound = "event: response.completed\n", `data: {"type":"response.completed","response":{"id":"r"}}`
	for stream, want := range map[string]string{
		name + sound + "\n\n":                          "",
		name + sound + "\n":                            "no blank line follows it",
		name + "data: done\n\n":                        "its data is not JSON",
		name + `data: {"response":{}}` + "\n\n":        "its data lacks that type",
		`data: {"type":"response.completed"}` + "\n\n": "it has no response, or a member that Codex cannot parse",
	} {
		_, why := client.SkippedEnd(stream)
		failure := client.Read(&wire.Message{Status: 200, Body: stream}, true).Failure
		if why != want || (failure == "") != (want == "") {
			t.Errorf("%q: skipped since %q, want %q; the turn's failure is %q", stream, why, want, failure)
		}
	}
}

func TestOtherClientsFindOtherNames(t *testing.T) {
	tools := client.NewRegistry(request(t))
	for _, c := range []struct {
		model      client.Model
		name, want string // want is the namespace of the tool that runs
	}{
		{client.Flat, "mcp__beta__read", "mcp__beta"},
		{client.Flat, "unique", ""},
		{client.Bare, "unique", "mcp__alpha"},
		{client.Bare, "read", ""},
		{client.Bare, "mcp__beta__read", ""},
	} {
		call, _ := responses.ReadCall(gjson.Parse(`{"type":"function_call","call_id":"c","arguments":"{}","name":"`+c.name+`"}`), 0)
		got := ""
		if dispatch := c.model.Dispatch(tools, &call); dispatch.Handling == client.Runs {
			got = dispatch.Tool.ID.Namespace
		}
		if got != c.want {
			t.Errorf("the %s client runs %s in %q, want %q", c.model, c.name, got, c.want)
		}
	}
}

func TestSocketRows(t *testing.T) {
	for _, row := range clienttest.SocketRows() {
		if got := row.Modelled(); got != row.Want {
			t.Errorf("%s: the model %s, and Codex %s", row.Name, got, row.Want)
		}
	}
}
