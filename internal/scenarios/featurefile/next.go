package featurefile

import (
	"slices"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
)

// nextTurn writes a second turn. Steps carry the rest of the request over from the first.
func (w *writer) nextTurn(next play.Case) {
	if next.Follows != "" {
		w.step(steps.GoesOn, false)
	} else if !slices.Equal(next.Tools, w.c.Tools) {
		w.declare(next.Tools, steps.NowDeclares)
	}
	next.Answer, w.c = play.Answer{Calls: next.Answer.Calls}, &next
	w.answer()
	if i := slices.IndexFunc(next.Expect, keepsAliases); i >= 0 {
		tools := next.Expect[i].Tools
		w.step(steps.AliasUnchanged, len(tools) == 1, w.tools(tools), len(tools) == 1)
	} else {
		w.step(steps.RulesHold)
	}
}

func keepsAliases(e judge.Expectation) bool { return e.Claim == judge.ClaimSameAlias }

// nextLevel is the lowest level that asks for such a second turn.
func nextLevel(next *play.Case) judge.Level {
	switch {
	case next == nil:
	case slices.ContainsFunc(next.Expect, keepsAliases):
		return judge.Hardened
	case next.Follows != "":
		return judge.Codex
	}
	return judge.Core
}
