package logs

import (
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func init() {
	register(&format{name: "request", about: "Responses request bodies, as JSON or JSON Lines", owns: isRequest, open: openRequests})
}

func isRequest(record gjson.Result) bool {
	if input := record.Get("input"); input.IsArray() || input.Type == gjson.String {
		first := input.Get("0")
		return record.Get("model").Type == gjson.String || first.Get("role").Exists() || first.Get("type").Exists() || record.Get("tools").IsArray()
	}
	// A Chat request is known too, so that it is passed over and not called damage.
	return record.Get("model").Type == gjson.String && !record.Get("call_type").Exists() && !record.Get("output").Exists() &&
		(record.Get("tools").IsArray() || record.Get("messages").IsArray())
}

func openRequests(out *sink) consumer {
	return consumer{add: func(record gjson.Result, line int) {
		var turn cassette.Turn
		turn.Client.Request = post(apis.Of(&wire.Message{Body: record.Raw}), record.Raw)
		out.emit(line, turn)
	}}
}
