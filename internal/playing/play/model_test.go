package play_test

import (
	"testing"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/wire"
)

func TestModelFollowsTheSchemaOfAFunctionThatStandsForACustomTool(t *testing.T) {
	targets, _, err := builtin.Targets("reference-chat", nil)
	if err != nil {
		t.Fatal(err)
	}
	harness, err := play.Open(t.Context(), targets[0], play.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer harness.Close()
	id := wire.ToolID{Name: "run_script"}
	tools := []play.Tool{{ID: id, Kind: wire.KindCustom}}
	runs := []judge.Expectation{{Claim: judge.ClaimDispatched, Tools: []wire.ToolID{id}}}
	for name, c := range map[string]play.Case{
		"obeying a choice": {Tools: tools, Expect: runs, Choice: play.Choice{Mode: wire.ChoiceRequired}},
		"calling the name": {Tools: tools, Expect: runs, Answer: play.Answer{Calls: []play.Call{{To: id, Verbatim: true}}}},
	} {
		turns := harness.Play(t.Context(), play.Script{c}, true).Turns
		setting := judge.Setting{Profile: harness.Profile, Client: client.Codex, Level: judge.Core, Style: harness.Style}
		if findings := judge.Judge(setting, turns).Findings; len(turns) != 1 || findings != nil {
			t.Errorf("%s: %d turns, with the findings %+v", name, len(turns), findings)
		}
	}
}
