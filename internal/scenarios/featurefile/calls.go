package featurefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

func (w *writer) item(item play.Item) {
	switch item.Kind {
	case play.Message:
		w.given("the history holds %s %s message", either(item.Role == "assistant", "an", "a"), item.Role)
		if item.Text != "" {
			w.given("that message says:")
			w.text(item.Text)
		}
	case play.Calls:
		w.earlierCalls(item)
	case play.Search:
		w.search(item)
	case play.Additional:
		w.declare("an additional_tools item declares:", item.Tools)
	case play.Orphan:
		w.given("the history holds a result without %s", either(item.NoID, "a call id", "its call"))
	default:
		w.given("the history holds this item:")
		w.json(item.Text)
		w.noteRaw(`{"input":[` + item.Text + `]}`)
	}
}

func (w *writer) search(item play.Item) {
	if len(item.Tools) == 0 {
		w.given("a tool search finds nothing")
	} else {
		w.declare("a tool search finds:", item.Tools)
	}
	if item.Text != "" {
		w.given("that call has the arguments:")
		w.json(item.Text)
	}
}

func callees(calls []play.Call) []wire.ToolID {
	ids := make([]wire.ToolID, len(calls))
	for i, call := range calls {
		ids[i] = call.To
	}
	return ids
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
		w.given("the history holds these calls:")
		w.callTable(calls, true)
		first = play.Call{}
	case usual:
		w.given("the history holds %s to %s", plural(many, "a call", "parallel calls"), w.tools(callees(calls)))
	default:
		w.given("the history holds a custom call to %s", w.tool(first.To))
	}
	if first.Payload != nil {
		w.given("that call has the %s:", either(first.Kind == wire.KindCustom, "input", "arguments"))
		w.text(*first.Payload)
	}
	if first.IDLength > 0 {
		w.given("%s of %d bytes", plural(many, "that call has an id", "those calls have ids"), first.IDLength)
	}
	if first.Result != "" {
		w.given("its result %s", map[play.ResultForm]string{play.InParts: "is in parts", play.WithImage: "holds an image"}[first.Result])
	}
	if first.Output != "" {
		w.given("its result says:")
		w.text(first.Output)
	}
	if item.Between {
		w.given("a message stands before %s", plural(many, "its result", "their results"))
	}
}

func (w *writer) callTable(calls []play.Call, history bool) {
	number := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	rows := [][]string{{"tool", "the name", "kind", "payload", "bytes", "id bytes", "result", "output"}}
	for _, call := range calls {
		var tool, name, kind, payload, result, output string
		if tool = w.tool(call.To); call.Verbatim && !history {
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
		rows = append(rows, []string{tool, name, kind, payload, number(call.Size), number(call.IDLength), result, output})
	}
	w.table(rows)
}

// answer writes how the model answers, up to the When step.
func (w *writer) answer() {
	answer := w.c.Answer
	for _, shape := range answer.Shapes {
		w.given("the upstream streams with %s", shape)
	}
	if answer.Reasons {
		w.given("the model reasons before it calls")
	}
	if answer.Speaks {
		w.given("the model speaks before it calls")
	}
	if answer.Pauses {
		w.given("the upstream pauses halfway")
	}
	switch {
	case answer.Fails != "":
		w.failure()
	case len(answer.Calls) > 0:
		w.modelCalls(answer.Calls)
	case w.sent.Choice.Mode == wire.ChoiceRequired || len(w.sent.Choice.Tools) > 0:
		w.step(steps.When, "the model obeys the choice")
	default:
		w.step(steps.When, "the model answers in text")
	}
}

// failure leaves out payloads and names that were not offered: the reply never ends, whatever they are.
func (w *writer) failure() {
	if w.c.Answer.Fails == mockupstream.FailBefore {
		w.step(steps.When, "the upstream rejects the request")
	}
	place := "its text"
	if calls := slices.DeleteFunc(slices.Clone(w.c.Answer.Calls), func(call play.Call) bool { return call.Verbatim }); len(calls) > 0 {
		place = "a call to " + w.tools(callees(calls))
	}
	for words, mode := range steps.Failures {
		if mode == w.c.Answer.Fails {
			w.step(steps.When, "the upstream %s inside %s", words, place)
		}
	}
}

func (w *writer) modelCalls(calls []play.Call) {
	first := calls[0]
	plain := first.Payload == nil && first.Size == 0
	switch {
	case !alike(calls) || first.IDLength > 0 || len(calls) > 1 && (!plain || first.Verbatim) || first.Verbatim && !plain:
		w.step(steps.When, "the model makes these calls:")
		w.callTable(calls, false)
	case first.Verbatim:
		w.step(steps.When, "the model calls the name %s", w.spelled(first.To))
	case plain:
		w.step(steps.When, "the model calls %s", w.tools(callees(calls)))
	case first.Payload != nil:
		w.step(steps.When, "the model calls %s with:", w.tool(first.To))
		w.text(*first.Payload)
	default:
		w.step(steps.When, "the model calls %s with %d bytes", w.tool(first.To), first.Size)
	}
}
