package judge_test

import (
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

func TestStepsAskNothingOfAToolThatMayBeMergedAway(t *testing.T) {
	child, twin := wire.ToolID{Namespace: "files", Name: "read"}, wire.ToolID{Name: "files__read"}
	function := func(name string, id wire.ToolID) string {
		return `{"type":"function","name":"` + name + `","description":"` + marker.For(id) + `"}`
	}
	text := &wire.Message{Status: 200, Body: `{"id":"r","status":"completed","output":[]}`}
	exchange := wire.Exchange{
		Client: wire.Hop{Response: text, Request: &wire.Message{
			Body: `{"tools":[{"type":"namespace","name":"files","tools":[` + function(child.Name, child) + `]},` + function(twin.Name, twin) + `]}`,
		}},
		Upstream: []wire.Hop{{Response: text, Request: &wire.Message{Body: `{"tools":[` + function(twin.Name, child) + `]}`}}},
	}
	setting := judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Core}
	for tool, findings := range map[wire.ToolID]int{twin: 0, child: 1} {
		turn := judge.Turn{Live: true, Exchange: exchange, Expect: []judge.Expectation{{Claim: judge.ClaimDispatched, Tools: []wire.ToolID{tool}}}}
		if got := judge.Judge(setting, []judge.Turn{turn}).Findings; len(got) != findings {
			t.Errorf("expecting %s to run: got %+v, want %d findings", tool, got, findings)
		}
	}
}
