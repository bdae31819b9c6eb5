package result_test

import (
	"net/http"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

func TestALostEffortCountsAgainstReasoningInAnyScenario(t *testing.T) {
	for setting, want := range map[string]result.Capability{`"reasoning":{"effort":"low"}`: result.Reasoning, `"temperature":0.5`: result.Shell} {
		upstream := &wire.Message{Method: http.MethodPost, Path: "/chat/completions", Body: `{"model":"m","messages":[{"role":"user","content":"Hi"}]}`}
		turn := judge.Turn{Exchange: wire.Exchange{
			Client:   wire.Hop{Request: &wire.Message{Body: `{"model":"m","input":"Hi",` + setting + `}`}},
			Upstream: []wire.Hop{{Request: upstream}},
		}}
		scenario := &result.Scenario{Level: judge.Hardened, Capability: result.Shell, Plays: []result.Play{{Streamed: true, Turns: []judge.Turn{turn}}}}
		scenario.JudgeAgain(judge.Setting{Profile: provider.Strict()})
		run := result.Result{Scenarios: []*result.Scenario{scenario}}
		run.Tally()
		if len(run.Causes) != 1 || run.Causes[0].Capability != want {
			t.Errorf("losing %s should count against %s: %s", setting, want, wire.Encode(run.Causes))
		}
	}
}
