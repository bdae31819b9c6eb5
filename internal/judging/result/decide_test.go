package result_test

import (
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

func TestDecide(t *testing.T) {
	crashed := judge.Turn{Live: true, Exchange: wire.Exchange{Client: wire.Hop{
		Request: &wire.Message{Body: `{"input":"hi"}`}, Response: &wire.Message{Status: 500},
	}}}
	asked := crashed
	asked.Expect = []judge.Expectation{{Claim: judge.ClaimRules}}
	for name, c := range map[string]struct {
		plays []result.Play
		want  result.Verdict
	}{
		"no play":                      {nil, result.NotApplicable},
		"a finding":                    {[]result.Play{{Turns: []judge.Turn{crashed}}}, result.Failed},
		"stopped before its question":  {[]result.Play{{Turns: []judge.Turn{crashed}, Blocked: "why"}}, result.Blocked},
		"stopped after a wrong answer": {[]result.Play{{Turns: []judge.Turn{asked}, Blocked: "why"}}, result.Failed},
		"one failed, one stopped":      {[]result.Play{{Turns: []judge.Turn{crashed}}, {Blocked: "why"}}, result.Failed},
	} {
		s := result.Scenario{Level: judge.Core, Plays: c.plays}
		s.JudgeAgain(judge.Setting{Profile: provider.Strict(), Client: client.Codex})
		if s.Verdict != c.want {
			t.Errorf("%s: %s, want %s", name, s.Verdict, c.want)
		}
	}
}
