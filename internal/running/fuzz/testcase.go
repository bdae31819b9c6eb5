package fuzz

import (
	"slices"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// testCase is a case and the way in which it is played.
type testCase struct {
	play.Case
	streamed      bool
	secondRequest secondRequest
}

// secondRequest is a second turn that follows from the first.
type secondRequest string

const (
	sentAgain  secondRequest = "sent again"
	rearranged secondRequest = "rearranged" // the tools in reverse, behind an unrelated one
	continued  secondRequest = "continued"  // the translator's own output is replayed
)

var bystander = play.Tool{Handle: "bystander", ID: wire.ToolID{Namespace: "mcp__0", Name: "bystander"}, Kind: wire.KindFunction}

func (t *testCase) script() play.Script {
	next := t.Case
	switch t.secondRequest {
	case "":
		return t.Script()
	case rearranged:
		next.Tools = append(slices.Clone(t.Tools), bystander)
		slices.Reverse(next.Tools)
		same := judge.Expectation{Claim: judge.ClaimSameAlias}
		for _, tool := range t.Declared() {
			if tool.Kind != wire.KindSearch && tool.Raw == "" && !slices.Contains(same.Tools, tool.ID) {
				same.Tools = append(same.Tools, tool.ID)
			}
		}
		if same.Tools != nil {
			next.Expect = []judge.Expectation{same}
		}
	case continued:
		next.Follows, next.History, next.Answer.Calls = play.ByHistory, nil, nil
	}
	return play.Script{t.Case, next}
}
