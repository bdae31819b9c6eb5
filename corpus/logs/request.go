package logs

import (
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire"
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
		turn.Client.Request = post(apiOf(record.Raw), record.Raw)
		out.emit(line, turn)
	}}
}

// apiOf tells the dialect of a request whose URL is not known.
func apiOf(body string) wire.API {
	if !gjson.Get(body, "input").Exists() && gjson.Get(body, "messages").Exists() {
		return wire.Chat
	}
	return wire.Responses
}
