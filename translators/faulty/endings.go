package faulty

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func endings() []Translator { return slices.Concat(cutStreams(), providerErrors(), clientNeeds()) }

const finishChunk = `{"choices":[{"delta":{},"finish_reason":"tool_calls"}]}`

// finishing ends a Chat stream well if it stops for want of data, or with a read error.
func finishing(onError bool) change {
	return when(streamed, onResponse(func(_ *translation, response *http.Response) {
		if response.StatusCode != http.StatusOK {
			return
		}
		body, buffer := response.Body, make([]byte, 4096)
		feed(response, func() (string, error) {
			n, err := body.Read(buffer)
			if err != nil && (err != io.EOF) == onError {
				return string(buffer[:n]) + "\n\ndata: " + finishChunk + "\n\n", io.EOF
			}
			return string(buffer[:n]), err
		})
	}))
}

// closingOpenCalls marks the calls of one type done, as far as they have come, before a turn fails.
func closingOpenCalls(itemType string) change {
	return func(t *translation) {
		var open []string
		onEvents(responses.EventFailed, func(failed gjson.Result) string { return strings.Join(append(open, failed.Raw), ",") })(t)
		onEvents(responses.EventItemAdded, only(`item.type=="`+itemType+`"`, func(added gjson.Result) string {
			open = append(open, put("type", responses.EventItemDone)(added))
			return added.Raw
		}))(t)
	}
}

func cutStreams() []Translator {
	return madeFor("cut-streams", codex, []Translator{{
		Name: "completes-at-end-of-data", Rule: "error-swallowed", Summary: "completes the turn wherever the stream ends",
		change: finishing(false),
	}, {
		Name: "appends-second-try", Rule: "text-repeated", Summary: "asks again when the connection drops, and goes on with the new stream",
		change: when(streamed, onCall(appendingSecondTry)),
	}, {
		Name: "filter-as-stop", Rule: "error-swallowed", Summary: "takes the finish reason content_filter for stop",
		change: onChunks(only(`choices.0.finish_reason=="content_filter"`, put("choices.0.finish_reason", "stop"))),
	}, {
		Name: "completes-on-read-error", Rule: "error-swallowed", Summary: "takes a dropped connection for the end of the reply",
		change: finishing(true),
	}, {
		Name: "ignores-token-limit", Rule: "half-call", Summary: "takes the finish reason length for a normal end",
		change: onChunks(only(`choices.0.finish_reason=="length"`, put("choices.0.finish_reason", "stop"))),
	}, {
		Name: "closes-calls-then-fails", Rule: "half-call", Summary: "marks a cut function call done before it fails the turn",
		change: closingOpenCalls(wire.ItemFunctionCall),
	}, {
		Name: "flat-closes-custom-calls", Rule: "half-call", Style: flat, Summary: "marks a cut custom call done before it fails the turn",
		change: closingOpenCalls(wire.ItemCustomCall),
	}})
}

// onRejection puts another status and body in place of the upstream's rejection.
func onRejection(status int, body string) change {
	return onResponse(func(_ *translation, response *http.Response) {
		if response.StatusCode == http.StatusBadRequest {
			response.StatusCode = status
			if body != "" {
				feed(response, func() (string, error) { return body, io.EOF })
			}
		}
	})
}

func providerErrors() []Translator {
	return madeFor("errors", codex, []Translator{{
		Name: "rejection-as-empty-turn", Rule: "error-swallowed", Summary: "answers an upstream 400 with a completed turn",
		change: onRejection(http.StatusOK, `{"choices":[{"message":{"content":""},"finish_reason":"stop"}]}`),
	}, {
		Name: "page-as-bad-request", Rule: "error-changed", Level: hardened, Summary: "answers 400 to an error of the upstream's that is no JSON",
		change: onResponse(func(_ *translation, response *http.Response) {
			if response.Header.Get("Content-Type") == "text/html" {
				response.StatusCode = http.StatusBadRequest
			}
		}),
	}, {
		Name: "rejection-as-502", Rule: "error-changed", Summary: "answers an upstream 400 with a 502, which the client retries",
		change: onRejection(http.StatusBadGateway, ""),
	}, {
		Name: "rejection-without-message", Rule: "error-changed", Summary: "replaces the upstream's message with one of its own",
		change: onRejection(http.StatusBadRequest, wire.Error{Message: "The upstream failed."}.Body()),
	}, {
		Name: "skips-error-chunks", Rule: "error-swallowed", Summary: "takes an error inside the stream for its end",
		change: when(streamed, onChunks(only(`error.type=="server_error"`, func(gjson.Result) string { return finishChunk }))),
	}, {
		Name: "error-event-only", Rule: "error-swallowed", Style: flat, Summary: "reports a failed stream in an error event, which the client ignores",
		change: onEvents(responses.EventFailed, func(failed gjson.Result) string {
			return put("type", responses.EventError)(failed.Get("response.error"))
		}),
	}})
}

func clientNeeds() []Translator {
	return madeFor("client-needs", codex, []Translator{{
		Name: "partial-usage", Rule: "bad-finish", Summary: "reports usage without its total",
		change: onFinal(drop("usage.total_tokens")),
	}, {
		Name: "empty-usage", Rule: "bad-finish", Summary: "reports an empty usage when the provider gave none",
		change: onFinal(only("usage==~null", putRaw("usage", "{}"))),
	}, {
		Name: "no-response-id", Rule: "bad-finish", Summary: "completes a response that has no id",
		change: onFinal(drop("id")),
	}, {
		Name: "omits-empty-arguments", Rule: "call-unreadable", Summary: "leaves out arguments that are an empty object",
		change: onCalls(always(only(`arguments=="{}"`, drop("arguments")))),
	}, {
		Name: "no-completed-event", Rule: "unreadable-reply", Level: core, Summary: "ends a stream without response.completed",
		change: onEvents(responses.EventCompleted, remove),
	}, {
		Name: "done-twice", Rule: "call-repeated", Level: core, Summary: "marks each call done twice",
		change: onEvents(responses.EventItemDone, only("item.call_id", twice)),
	}, {
		Name: "text-in-deltas-only", Rule: "text-lost", Level: core, Summary: "streams text without output_item.done",
		change: onEvents(responses.EventItemDone, only(`item.type=="message"`, remove)),
	}})
}

func appendingSecondTry(_ *translation, _ *http.Request, body string, send sender) (*http.Response, error) {
	first, err := send(body)
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(first.Body)
	first.Body.Close()
	if err == nil {
		first.Body = io.NopCloser(bytes.NewReader(start))
		return first, nil
	}
	second, err := send(body)
	if err == nil {
		second.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(start), second.Body), second.Body}
	}
	return second, err
}
