package logs

import (
	"cmp"
	"errors"
	"hash/maphash"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func init() {
	register(&format{
		name: "litellm", about: "LiteLLM's standard logging payload",
		owns: func(record gjson.Result) bool { return record.Get("call_type").Type == gjson.String },
		open: func(out *sink) consumer { return consumer{add: (&liteLLM{sink: out}).add} },
	})
}

type liteLLM struct {
	*sink
	// failures are the latest ones. Each layer that an error passes logs it, at
	// once, so a repeat is never further back than the requests in flight.
	failures [256]uint64
	next     int
}

var failureSeed = maphash.MakeSeed()

func (l *liteLLM) add(record gjson.Result, line int) {
	payload := record.Map()
	route := payload["metadata"].Get("user_api_key_request_route").Str
	if kind := payload["call_type"].Str; kind != "responses" && kind != "aresponses" && (kind != "" || !strings.HasSuffix(route, responses.API.Endpoint())) {
		l.otherTraffic++
		return
	}
	failure := cmp.Or(payload["error_information"].Get("error_message").Str, payload["error_str"].Str)
	if id := payload["id"].Str; failure != "" && id != "" && l.repeats(id+payload["trace_id"].Str+failure) {
		return
	}
	if !payload["messages"].Exists() {
		l.damaged(line, errors.New("the payload has no messages"))
		return
	}
	var turn cassette.Turn
	turn.Client.Request = post(responses.API, liteLLMRequest(payload))
	note(&turn, "the request is rebuilt from LiteLLM's messages and model_parameters; the log lacks the upstream request and what the client got")
	switch reply := payload["response"]; {
	case failure != "" && payload["error_information"].Get("llm_provider").Str == "":
		turn.Client.Response = errorReply(liteLLMStatus(payload["error_information"]), failure) // LiteLLM's own refusal
		turn.NothingSent = true
	case failure != "":
		turn.Upstream = []wire.Hop{{Response: errorReply(liteLLMStatus(payload["error_information"]), failure)}}
	case reply.Get("choices").IsArray() || reply.Get("output").IsArray():
		turn.Upstream = []wire.Hop{{Response: &wire.Message{Status: http.StatusOK, Body: reply.Raw}}}
		note(&turn, "the upstream's reply is LiteLLM's own record of it")
	}
	l.emit(line, turn)
}

func (l *liteLLM) repeats(failure string) bool {
	sum := maphash.String(failureSeed, failure)
	if slices.Contains(l.failures[:], sum) {
		return true
	}
	l.failures[l.next], l.next = sum, (l.next+1)%len(l.failures)
	return false
}

// Of model_parameters, these come from a Responses client. LiteLLM adds others for its upstream.
var clientParameters = []string{
	"instructions", "tools", "tool_choice", "parallel_tool_calls", "stream", "store", "reasoning", "include",
	"text", "temperature", "top_p", "max_output_tokens", "previous_response_id",
}

func liteLLMRequest(payload map[string]gjson.Result) string {
	members := rawjson.Members{"model", rawjson.Quote(cmp.Or(payload["model_group"].Str, payload["model"].Str)), "input", rawjson.Present(payload["messages"])}
	for key, value := range payload["model_parameters"].ForEach {
		if slices.Contains(clientParameters, key.Str) {
			members = append(members, key.Str, rawjson.Present(value))
		}
	}
	return rawjson.Object(members...)
}

// liteLLMStatus reads error_code, which holds the provider's word for the error where it has one.
func liteLLMStatus(information gjson.Result) int {
	if code := information.Get("error_code").Int(); code >= 400 && code < 600 {
		return int(code)
	}
	if information.Get("error_class").Str == "BadRequestError" {
		return http.StatusBadRequest
	}
	return 0
}
