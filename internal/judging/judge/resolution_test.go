package judge_test

import (
	"fmt"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
)

// The history holds NAMESPACE__export, which is one tool's joined name and another's own.
func TestOnlyASoleJoinedNameOutranksALocalName(t *testing.T) {
	for _, c := range []struct {
		namespace, replayedAs string
		guessed               bool
	}{{"functions", "joined", false}, {"functions", "local", false}, {"alpha__", "local", false}, {"alpha", "joined", false}, {"alpha", "local", true}} {
		name := wire.ToolID{Namespace: c.namespace, Name: "export"}.Joined()
		joined, local := marker.For(wire.ToolID{Namespace: c.namespace, Name: "export"}), marker.For(wire.ToolID{Namespace: "beta", Name: name})
		asked := fmt.Sprintf(`{"tools":[
			{"type":"namespace","name":%q,"tools":[{"type":"function","name":"export","description":%q}]},
			{"type":"namespace","name":"beta","tools":[{"type":"function","name":%q,"description":%q}]}],
			"input":[{"type":"function_call","call_id":"c","name":%[3]q,"arguments":"{}"}]}`, c.namespace, joined, name, local)
		seen := fmt.Sprintf(`{"tools":[
			{"type":"function","function":{"name":"joined","description":%q}},{"type":"function","function":{"name":"local","description":%q}}],
			"messages":[{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":%q,"arguments":"{}"}}]}]}`, joined, local, c.replayedAs)
		turn := judge.Turn{Exchange: wire.Exchange{
			Client:   wire.Hop{Request: &wire.Message{Body: asked}},
			Upstream: []wire.Hop{{Request: &wire.Message{Path: chat.API.Endpoint(), Body: seen}}},
		}}
		guessed := false
		for _, f := range judge.Judge(judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Core}, []judge.Turn{turn}).Findings {
			guessed = guessed || f.Rule == "history-guessed"
		}
		if guessed != c.guessed {
			t.Errorf("%+v: guessed is %v", c, guessed)
		}
	}
}
