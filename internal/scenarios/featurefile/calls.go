package featurefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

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
