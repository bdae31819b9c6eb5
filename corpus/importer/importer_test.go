package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
)

// conversation calls one tool after another. From the turn brokenFrom on, calls come back flat.
func conversation(server string, turns, brokenFrom int) (all []cassette.Turn) {
	var tools []string
	for n := range turns {
		tools = append(tools, fmt.Sprintf(`{"type":"function","name":"task_%d"}`, n))
	}
	input := `{"role":"user","content":"Go."}`
	for n := range turns {
		name := fmt.Sprintf(`"namespace":%q,"name":"task_%d"`, server, n)
		if n >= brokenFrom {
			name = fmt.Sprintf(`"name":"%s__task_%d"`, server, n)
		}
		call := fmt.Sprintf(`{"type":"function_call","call_id":"c%d",%s,"arguments":"{\"n\":%[1]d}"}`, n, name)
		var turn cassette.Turn
		turn.Client.Request = cassette.Request("POST", "/v1/responses", nil,
			fmt.Sprintf(`{"tools":[{"type":"namespace","name":%q,"description":"Tasks.","tools":[%s]}],"input":[%s]}`, server, strings.Join(tools, ","), input))
		turn.Client.Response = &wire.Message{Status: 200, Body: `{"id":"r","output":[` + call + `]}`}
		all, input = append(all, turn), input+fmt.Sprintf(`,%s,{"type":"function_call_output","call_id":"c%d","output":"Done."}`, call, n)
	}
	return all
}

func TestInterleavedConversationsGiveTheirFirstCallFirstFaultAndEnd(t *testing.T) {
	var turns []cassette.Turn
	sound, broken := conversation("mcp__sound", 40, 40), conversation("mcp__broken", 40, 7)
	for i := range sound {
		turns = append(turns, sound[i], broken[i])
	}
	var log strings.Builder
	if err := cassette.Write(&log, append(turns, turns...)...); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, found := range cases(t, log.String()) {
		got = append(got, fmt.Sprint(found.Answer.Calls[0].To, found.Rules))
	}
	want := "mcp__sound / task_0 []; mcp__broken / task_0 []; mcp__broken / task_7 [name-not-restored]; mcp__sound / task_39 []"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
