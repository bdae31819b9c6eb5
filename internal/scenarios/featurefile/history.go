package featurefile

import (
	"slices"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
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
