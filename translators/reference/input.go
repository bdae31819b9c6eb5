package reference

import (
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// itemWriter writes the items of a Responses history.
type itemWriter interface {
	// call returns a call item and the kind that it has become.
	call(call *answered) (string, wire.Kind)
	// output returns the content of a result.
	output(result *wire.Result) wire.Content
	// result returns a result item that answers a call of the given kind.
	result(raw string, result *wire.Result, kind wire.Kind, callID string) string
	keeps(item *wire.Item) bool
}

// inputItems writes a Responses history in the order of arrange, with every
// call answered and no result alone.
func inputItems(request *wire.Request, w itemWriter) []string {
	items := make([]string, 0, len(request.Items))
	stored := storedHistory(request) != ""
	for _, step := range arrange(request) {
		switch {
		case step.orphan != nil && stored && step.orphan.CallID != "": // the provider has the call
			items = append(items, w.result(step.item.Raw, step.orphan, step.orphan.Kind, step.orphan.CallID))
		case step.orphan != nil && w.output(step.orphan) != "":
			items = append(items, messageOfUser(string(orphanContent(w.output(step.orphan)))))
		case step.item != nil && w.keeps(step.item):
			items = append(items, step.item.Raw)
		}
		var results []string
		for _, call := range step.calls {
			item, kind := w.call(call)
			items = append(items, item)
			if call.result != nil {
				results = append(results, w.result(request.Items[call.result.Item].Raw, call.result, kind, call.id()))
			} else {
				results = append(results, missingResult(kind, call.id()))
			}
		}
		items = append(items, results...)
	}
	return items
}

func missingResult(kind wire.Kind, callID string) string {
	if kind == wire.KindSearch {
		return rawjson.Object("type", rawjson.Quote(kind.OutputType()), "call_id", rawjson.Quote(callID), "status", `"completed"`, "execution", `"client"`, "tools", "[]")
	}
	return rawjson.Object("type", rawjson.Quote(kind.OutputType()), "call_id", rawjson.Quote(callID), "output", string(noResult))
}

// verbatim writes items as they came.
type verbatim struct{}

func (verbatim) call(call *answered) (string, wire.Kind) {
	return rawjson.With(call.Raw, "call_id", rawjson.Quote(call.id())), call.Kind
}

func (verbatim) output(result *wire.Result) wire.Content { return result.Output }

func (verbatim) result(raw string, _ *wire.Result, _ wire.Kind, callID string) string {
	return rawjson.With(raw, "call_id", rawjson.Quote(callID))
}

func (verbatim) keeps(*wire.Item) bool { return true }
