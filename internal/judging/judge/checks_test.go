package judge

import (
	"slices"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// Each check alone, on a turn that breaks one of its rules and on one that does not.
func TestEachCheckAlone(t *testing.T) {
	const (
		declares = `"tools":[{"type":"namespace","name":"mcp__files","tools":[{"type":"function","name":"read","description":"Reads a file."}]}]`
		offers   = `"tools":[{"type":"function","function":{"name":"files_read","description":"Reads a file."}}]`
		history  = `"input":[{"type":"function_call","call_id":"a","namespace":"mcp__files","name":"read","arguments":"{}"}]`
	)
	replays := func(name string) string {
		return `"messages":[{"role":"assistant","tool_calls":[{"id":"a","type":"function","function":{"name":"` + name + `","arguments":"{}"}}]}]`
	}
	for _, c := range []struct {
		rule                 *Rule
		run                  func(*turnFacts)
		client, right, wrong string
	}{
		{toolLost, func(f *turnFacts) { offerCheck{f.requestPair}.run() }, declares, offers, `"tools":[]`},
		{historyMisnamed, func(f *turnFacts) { historyCheck{f.requestPair, client.Codex}.run() },
			declares + "," + history, offers + "," + replays("files_read"), offers + "," + replays("read")},
		{choiceWeakened, func(f *turnFacts) { choiceCheck{f.requestPair}.run() },
			declares + `,"tool_choice":"required"`, offers + `,"tool_choice":"required"`, offers},
		{bookkeepingLeak, func(f *turnFacts) { leakCheck{f.requestPair, f.turn}.run() }, declares, offers, offers + `,"_aliases":{}`},
	} {
		for upstream, want := range map[string][]string{c.right: {}, c.wrong: {c.rule.ID}} {
			var judgement Judgement
			c.run(readTurn(Setting{Profile: provider.Strict(), Level: Hardened}, &Turn{Exchange: wire.Exchange{
				Client:   wire.Hop{Request: &wire.Message{Body: "{" + c.client + "}"}},
				Upstream: []wire.Hop{{Request: &wire.Message{Method: "POST", Path: "/chat/completions", Body: "{" + upstream + "}"}}},
			}}, 0, &judgement))
			if got := judgement.Broken(); !slices.Equal(got, want) {
				t.Errorf("%s: broke %v, want %v", upstream, got, want)
			}
		}
	}
}
