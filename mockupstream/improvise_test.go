package mockupstream_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func TestWithoutADirector(t *testing.T) {
	const (
		tools = `[{"type":"web_search"},{"type":"function","name":"read"},{"type":"function","name":"write"},{"type":"custom","name":"patch"},
			{"type":"namespace","name":"fs","tools":[{"type":"function","name":"read"}]},{"type":"tool_search"}]`
		answered = `,{"type":"function_call","call_id":"a","name":"read","arguments":"{}"},{"type":"function_call_output","call_id":"a","output":"call read"}`
	)
	server := mockupstream.New(mockupstream.Options{Director: func(*wire.Request) (mockupstream.Reply, bool) { return mockupstream.Reply{}, false }})
	for _, c := range []struct{ prompt, later, choice, want string }{
		{"hello", "", `"auto"`, ""},
		{"call nothing, recall read", "", `"auto"`, ""},
		{"Please call `write` with {\"a\":\"}\"} now.", "", `"auto"`, `write {"a":"}"}`},
		{"Call read.", "", `null`, "read {}"},
		{"call fs/read\r\ncall fs__read {\"n\":1}\r\ncall patch *** x\r\n", "", `"auto"`, `fs__read {}, fs__read {"n":1}, patch *** x`},
		{`call tool_search {"query":"q"}`, "", `"auto"`, `tool_search {"query":"q"}`},
		{"call read", "", `"none"`, ""},
		{"hello", "", `"required"`, "read {}"},
		{"call read", "", `{"type":"function","name":"write"}`, "write {}"},
		{`call write {"a":1}`, "", `{"type":"function","name":"write"}`, `write {"a":1}`},
		{"hello", "", `{"type":"allowed_tools","mode":"required","tools":[{"type":"function","name":"write"}]}`, "write {}"},
		{"call read", answered, `"auto"`, ""},
		{"call read", answered + `,{"role":"user","content":[{"type":"input_text","text":"call write"}]}`, `"auto"`, "write {}"},
	} {
		body := `{"model":"m","tools":` + tools + `,"tool_choice":` + c.choice + `,"input":[{"role":"user","content":` + wire.Encode(c.prompt) + `}` + c.later + `]}`
		reply := responses.ReadReply(do(server, "POST", "/responses", body).Body.String())
		var calls []string
		for _, call := range reply.Calls {
			calls = append(calls, call.Tool.Joined()+" "+call.Payload)
		}
		if got := strings.Join(calls, ", "); got != c.want || (reply.Text != "") != (c.want == "") {
			t.Errorf("%q with the choice %s: calls %s, text %q, failure %q", c.prompt, c.choice, got, reply.Text, reply.Failure)
		}
	}
}
