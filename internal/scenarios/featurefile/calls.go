package featurefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

func (w *writer) item(item play.Item) {
	switch item.Kind {
	case play.Message:
		w.step(steps.HoldsMessage, either(item.Role == "assistant", "an ", "a ")+item.Role)
		if item.Text != "" {
			w.step(steps.MessageSays)
			w.text(item.Text)
		}
		w.messageSize(item)
	case play.Calls:
		w.earlierCalls(item)
	case play.Search:
		w.search(item)
	case play.Additional:
		w.declare(item.Tools, steps.AdditionalDeclares)
	case play.Orphan:
		w.step(steps.HoldsOrphan, !item.NoID)
	default:
		w.step(steps.HoldsItem)
		w.json(item.Text)
		w.noteRaw(`{"input":[` + item.Text + `]}`)
	}
}

func (w *writer) messageSize(message play.Item) {
	if message.Parts > 0 {
		w.step(steps.MessageHas, message.Parts, "parts")
	}
	if message.Size > 0 {
		w.step(steps.MessageHas, message.Size, "bytes in each part")
	}
	if message.ImageSize > len(play.Image) {
		w.step(steps.ImageSize, message.ImageSize)
	} else if message.ImageSize > 0 {
		w.step(steps.MessageHoldsImage)
	}
}

func (w *writer) search(item play.Item) {
	if len(item.Tools) == 0 {
		w.step(steps.SearchFindsNothing)
	} else {
		w.declare(item.Tools, steps.SearchFinds)
	}
	if item.Text != "" {
		w.step(steps.CallHas, "arguments")
		w.json(item.Text)
	}
}

func callees(calls []play.Call) []wire.ToolID {
	return lists.Map(calls, func(call play.Call) wire.ToolID { return call.To })
}

// alike reports whether the calls differ in nothing but their tool, and are few enough for a line.
func alike(calls []play.Call) bool {
	const maxInLine = 8
	return len(calls) <= maxInLine && !slices.ContainsFunc(calls, func(call play.Call) bool {
		call.To, call.Kind = calls[0].To, calls[0].Kind
		return call != calls[0] || len(call.To.Joined()) > maxCell
	})
}

func (w *writer) usualKind(call play.Call) bool {
	return cmp.Or(call.Kind, wire.KindFunction) == w.kindOf(call.To)
}

func (w *writer) earlierCalls(item play.Item) {
	calls := item.Calls
	if len(calls) == 0 {
		return
	}
	first, many := calls[0], len(calls)
	usual := !slices.ContainsFunc(calls, func(call play.Call) bool { return !w.usualKind(call) })
	switch {
	case !alike(calls) || first.Size > 0 || !usual && (many > 1 || first.Kind != wire.KindCustom):
		w.step(steps.HoldsTableOfCalls)
		w.callTable(calls, true)
		first = play.Call{}
	case usual:
		w.step(steps.HoldsCalls, either(many == 1, "a call", "parallel calls"), w.tools(callees(calls)))
	default:
		w.step(steps.HoldsCalls, "a custom call", w.tool(first.To))
	}
	if first.Payload != nil {
		w.step(steps.CallHas, first.Kind != wire.KindCustom)
		w.text(*first.Payload)
	}
	if first.IDLength > 0 {
		w.step(steps.IDLength, many == 1, first.IDLength)
	}
	if first.Result != "" {
		w.step(steps.ResultForm, steps.ResultForms[first.Result])
	}
	if first.OutputSize > 0 {
		w.step(steps.ResultSize, first.OutputSize)
	}
	if calls[0].ReusesID {
		w.step(steps.ReusesID)
	}
	if first.Output != "" {
		w.step(steps.ResultSays)
		w.text(first.Output)
	}
	if item.Between {
		w.step(steps.MessageBetween, many == 1)
	}
}

func (w *writer) callTable(calls []play.Call, history bool) {
	rows := [][]string{{"tool", "the name", "kind", "payload", "bytes", "id bytes", "result", "output", "output bytes"}}
	for _, call := range calls {
		var tool, name, kind, payload, result, output string
		tool = w.tool(call.To)
		if call.Verbatim && !history {
			tool, name = "", w.spelled(call.To)
		}
		if history && !w.usualKind(call) {
			kind = string(cmp.Or(call.Kind, wire.KindFunction))
		}
		if call.Payload != nil {
			payload = cmp.Or(w.literal(*call.Payload, false), `""`)
		}
		if history {
			result, output = string(call.Result), w.literal(call.Output, false)
		}
		rows = append(rows, []string{tool, name, kind, payload, optionalNumber(call.Size), optionalNumber(call.IDLength), result, output, optionalNumber(call.OutputSize)})
	}
	w.table(rows)
}

// optionalNumber is an empty cell for 0.
func optionalNumber(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }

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
