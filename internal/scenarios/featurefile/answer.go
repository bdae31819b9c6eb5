package featurefile

import (
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

// answer writes how the model answers, up to the When step.
func (w *writer) answer() {
	answer := w.c.Answer
	for _, shape := range answer.Shapes {
		w.step(steps.StreamsWith, shape)
	}
	if answer.Reasons {
		w.step(steps.Prefaces, "reasons")
	}
	if answer.Speaks {
		w.step(steps.Prefaces, "speaks")
	}
	if answer.Pauses {
		w.step(steps.Pauses)
	}
	if answer.Recovers {
		w.step(steps.Recovers)
	}
	switch {
	case answer.Fails != "":
		w.failure()
	case len(answer.Calls) > 0:
		w.modelCalls(answer.Calls)
	case answer.Text != "":
		w.step(steps.Says)
		w.text(answer.Text)
	case w.sent.Choice.Mode == wire.ChoiceRequired || len(w.sent.Choice.Tools) > 0:
		w.step(steps.AnswersFreely, "obeys the choice")
	default:
		w.step(steps.AnswersFreely, "answers in text")
	}
}

// failure leaves out payloads and names that were not offered: the reply never ends, whatever they are.
func (w *writer) failure() {
	calls := lists.Without(w.c.Answer.Calls, func(call play.Call) bool { return call.Verbatim })
	if w.c.Answer.Fails == mockupstream.FailBefore {
		w.step(steps.Rejects)
	}
	for words, mode := range steps.Failures {
		switch {
		case mode != w.c.Answer.Fails:
		case len(calls) > 0:
			w.step(steps.FailsInCall, words, w.tools(callees(calls)))
		default:
			w.step(steps.FailsInText, words)
		}
	}
}

func (w *writer) modelCalls(calls []play.Call) {
	first := calls[0]
	plain := first.Payload == nil && first.Size == 0
	switch {
	case !alike(calls) || first.IDLength > 0 || len(calls) > 1 && (!plain || first.Verbatim) || first.Verbatim && !plain:
		w.step(steps.MakesCalls)
		w.callTable(calls, false)
	case first.Verbatim:
		w.step(steps.CallsName, w.spelled(first.To))
	case plain:
		w.step(steps.Calls, w.tools(callees(calls)))
	case first.Payload != nil:
		w.step(steps.CallsWith, w.tool(first.To))
		w.text(*first.Payload)
	default:
		w.step(steps.CallsWithSize, w.tool(first.To), first.Size)
	}
}
