package featurefile

import (
	"slices"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/wire"
)

// expectations writes what must hold for every right translator.
func (w *writer) expectations() {
	answer := w.c.Answer
	if w.requirements.Malformed || answer.Fails != "" {
		w.step(steps.SeesError)
		return
	}
	if earlier, ok := w.lastCall(); ok && w.reachable(earlier.To) && w.usualKind(earlier) {
		w.step(steps.SeesAs, "that earlier call", w.tool(earlier.To), false)
	}
	if choice := w.c.Choice; choice.Mode == wire.ChoiceNamed && w.sent.Choice.Mode == wire.ChoiceNamed {
		if chosen := choice.Tools[0]; w.reachable(chosen.ID) && w.usualKind(play.Call{To: chosen.ID, Kind: chosen.Kind}) {
			w.step(steps.SeesAs, "the choice", w.tool(chosen.ID), false)
		}
	}
	if len(answer.Calls) > 0 && !slices.ContainsFunc(answer.Calls, func(call play.Call) bool { return call.Verbatim || !w.reachable(call.To) }) {
		w.step(steps.Dispatches, w.tools(callees(answer.Calls)), false)
	}
	if w.keyword != steps.Then {
		w.step(steps.RulesHold)
	}
	if w.requirements.IsRefusable() || w.c.Zstd || slices.ContainsFunc(answer.Calls, func(call play.Call) bool { return call.Verbatim }) {
		w.out.WriteString("    But " + steps.MayBeRefused.Spell() + "\n")
	}
}

func (w *writer) reachable(id wire.ToolID) bool {
	return w.kinds[id.Canonical()] != "" && w.requirements.Reachable(wire.ToolID{Namespace: play.ReplaceAliases(id.Namespace, w.likelyAlias), Name: play.ReplaceAliases(id.Name, w.likelyAlias)})
}

// lastCall is the last call in the history, unless raw JSON may hold a later one.
func (w *writer) lastCall() (play.Call, bool) {
	for _, item := range slices.Backward(w.c.History) {
		if item.Kind == play.RawItem {
			break
		}
		if len(item.Calls) > 0 {
			return item.Calls[len(item.Calls)-1], true
		}
	}
	return play.Call{}, false
}
