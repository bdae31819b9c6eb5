package reference

import (
	"cmp"
	"strconv"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// noResult stands in for the result of a call that was interrupted.
const noResult wire.Content = `"No result: the call did not finish."`

// orphanLead introduces a result whose call is not in the history.
const orphanLead = "Output of an earlier tool call:"

// step is a piece of history: calls made together, or a result that has no
// call, or any other item.
type step struct {
	calls  []*answered
	orphan *wire.Result
	item   *wire.Item
}

// answered is a call with its result, which is nil if the history has none.
type answered struct {
	*wire.Call
	result *wire.Result
}

// id is the call's id, made up if it has none.
func (a *answered) id() string {
	if a.CallID == "" {
		return "call_at_" + strconv.Itoa(a.Item)
	}
	return a.CallID
}

// arrange puts a history in the order that every provider takes: what the model
// said in one turn, its calls, their results, and only then whatever came between.
func arrange(request *wire.Request) []step {
	calls, results := pair(request)
	var (
		steps, behind []step
		open          []*answered // calls for which no result has been seen yet
		waiting       bool        // a result for one of them lies ahead
	)
	closeCalls := func() {
		if len(open) > 0 {
			steps = append(append(steps, step{calls: open}), behind...)
		}
		open, behind, waiting = nil, nil, false
	}
	for i := range request.Items {
		item := &request.Items[i]
		orphan, isResult := results[i]
		switch call := calls[i]; {
		case call != nil:
			open = append(open, call)
			waiting = waiting || call.result != nil
		case isResult && orphan == nil:
			closeCalls()
		case !waiting:
			closeCalls()
			fallthrough
		case item.Role == "assistant" || item.Type == wire.ItemReasoning:
			steps = append(steps, step{item: item, orphan: orphan})
		default:
			behind = append(behind, step{item: item, orphan: orphan})
		}
	}
	closeCalls()
	return steps
}

// pair gives each result to the latest unanswered call before it with its id,
// for some providers use the same ids in every turn. Both maps are by item; a
// result that found its call is nil in the second.
func pair(request *wire.Request) (map[int]*answered, map[int]*wire.Result) {
	calls, results := make(map[int]*answered, len(request.Calls)), make(map[int]*wire.Result, len(request.Results))
	for i, result := range answers(request) {
		calls[request.Calls[i].Item] = &answered{&request.Calls[i], result}
		if result != nil {
			results[result.Item] = nil
		}
	}
	for i := range request.Results {
		if _, paired := results[request.Results[i].Item]; !paired {
			results[request.Results[i].Item] = &request.Results[i]
		}
	}
	return calls, results
}

// answers returns the result of each call, or nil.
func answers(request *wire.Request) []*wire.Result {
	found := make([]*wire.Result, len(request.Calls))
	unanswered, next := map[string][]int{}, 0
	for i := range request.Results {
		result := &request.Results[i]
		// Calls of an earlier turn give way to new ones with their id; those of one turn queue up.
		fresh := map[string]bool{}
		for ; next < len(request.Calls) && request.Calls[next].Item < result.Item; next++ {
			id := request.Calls[next].CallID
			if !fresh[id] {
				fresh[id], unanswered[id] = true, nil
			}
			unanswered[id] = append(unanswered[id], next)
		}
		if queue := unanswered[result.CallID]; len(queue) > 0 {
			found[queue[0]], unanswered[result.CallID] = result, queue[1:]
		}
	}
	return found
}

// orphanContent is the content of the user message that keeps an orphan's output.
func orphanContent(output wire.Content) wire.Content {
	parts := []string{textPart(rawjson.Quote(orphanLead))}
	for _, part := range contentParts(cmp.Or(output, `""`)) {
		parts = append(parts, part.Raw)
	}
	return wire.Content(rawjson.Array(parts...))
}
