package faulty

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func answers() []Translator { return slices.Concat(lostAnswers(), providerHabits(), misreadErrors()) }

// onDeltas edits what each chunk adds, or the message of an unstreamed reply.
func onDeltas(e edit) change {
	return onChunks(steps(at("choices.0.delta", e), at("choices.0.message", e)))
}

func lostAnswers() []Translator {
	return madeFor("answers", codex, []Translator{{
		Name: "squeezes-blank-lines", Rule: "text-changed", Summary: "joins the blank lines of the model's text",
		change: onDeltas(only(`content%"*"`, text("content", func(s string) string { return strings.ReplaceAll(s, "\n\n", "\n") }))),
	}, {
		Name: "reasoning-as-text", Rule: "role-changed", Summary: "shows the model's reasoning as a part of its answer",
		change: when(streamed, onDeltas(move("reasoning_content", "content"))),
	}, {
		Name: "drops-encrypted-reasoning", Rule: "option-lost", Style: flat, Summary: "returns reasoning without its encrypted form",
		change: onItems(drop("encrypted_content")),
	}, {
		Name: "flat-drops-replayed-reasoning", Rule: "reasoning-lost", Style: flat, Summary: "leaves reasoning items out of the history",
		change: onRequest(each("input", ofType(wire.ItemReasoning, remove))),
	}, {
		Name: "asks-no-usage", Rule: "usage-changed", Summary: "does not ask for usage in a stream",
		change: upstreamEdit(drop("stream_options")),
	}, {
		Name: "usage-without-cache", Rule: "usage-changed", Summary: "takes the cached tokens off the input",
		change: onFinal(at("usage", func(usage gjson.Result) string {
			return put("input_tokens", usage.Get("input_tokens").Int()-usage.Get("input_tokens_details.cached_tokens").Int())(usage)
		})),
	}, {
		Name: "same-ids-every-turn", Rule: "call-id-missing", Summary: "numbers the calls that lack an id from 0 in every turn",
		change: onDeltas(each("tool_calls", only("function.name", only("id==~null", func(call gjson.Result) string {
			return put("id", "call_"+call.Get("index").Raw)(call)
		})))),
	}, {
		Name: "hides-reasoning", Rule: "reasoning-dropped", Level: hardened, Summary: "leaves out the model's reasoning",
		change: onDeltas(steps(drop("reasoning_content"), drop("reasoning"))),
	}, {
		Name: "drops-cached-count", Rule: "hint-lost", Level: hardened, Summary: "reports no cached tokens",
		change: onChunks(drop("usage.prompt_tokens_details")),
	}})
}

// skippingChunks ignores the chunks that match a gjson query.
func skippingChunks(query string) change {
	return when(streamed, onChunks(only(query, func(gjson.Result) string { return "{}" })))
}

// closingText ends the open message at each chunk with an empty list of calls.
var closingText = onDeltas(only(`tool_calls.#==0`, only(`content!=""`, put("reasoning_content", " "))))

func providerHabits() []Translator {
	return madeFor("provider-habits", codex, []Translator{{
		Name: "empty-calls-close-text", Rule: "text-split", Summary: "starts a new message at each chunk that has an empty list of calls",
		change: closingText,
	}, {
		Name: "null-as-text", Rule: "arguments-changed", Summary: "reads a null name as the word null, and adds it to the arguments",
		change: onDeltas(each("tool_calls", func(piece gjson.Result) string {
			if piece.Get("function.name").Raw != "null" {
				return piece.Raw
			}
			return put("function.arguments", "null"+piece.Get("function.arguments").Str)(piece)
		})),
	}, {
		Name: "calls-or-text", Rule: "text-lost", Summary: "reads no text in a chunk that has the member tool_calls",
		change: when(streamed, onDeltas(func(delta gjson.Result) string {
			if !delta.Get("tool_calls").Exists() {
				return delta.Raw
			}
			return drop("content")(delta)
		})),
	}, {
		Name: "needs-object-member", Rule: "text-lost", Summary: "skips the chunks that do not say what object they are",
		change: when(streamed, onChunks(only("choices.0.delta.content", only("object==~null", func(gjson.Result) string { return `{"choices":[{"delta":{"content":"."}}]}` })))),
	}, {
		Name: "usage-chunks-hold-nothing", Rule: "text-lost", Summary: "reads nothing else in a chunk that has usage",
		change: when(streamed, onChunks(only("usage.total_tokens", only("choices.0.delta", putRaw("choices.0.delta", `{"content":"."}`))))),
	}, {
		Name: "waits-for-done", Rule: "refused", Summary: "fails a stream that ends without DONE",
		change: failingWithoutDone,
	}, {
		Name: "trusts-final-output", Rule: "call-lost", Style: flat, Summary: "takes its items from the final event alone",
		change: trustingFinalOutput,
	}, {
		Name: "ignores-refusals", Rule: "text-lost", Level: hardened, Summary: "reads no refusal",
		change: skippingChunks(`choices.0.delta.refusal%"?*"`),
	}, {
		Name: "relays-search-strings", Rule: "step-unmet", Style: keeping, Level: hardened, Summary: "passes on a search whose arguments are a string",
		change: relayingItems,
	}, {
		Name: "relays-own-namespace", Rule: "step-unmet", Style: flat, Level: hardened, Summary: "passes on a call whose namespace is its own name",
		change: relayingItems,
	}})
}

// onWholeReply reads the upstream's stream to its end before the reference gets what e makes of it.
func onWholeReply(e func(t *translation, body string) string) change {
	return when(streamed, onResponse(func(t *translation, response *http.Response) {
		body, err := wire.ReadBody(response.Body, "", -1)
		edited := e(t, body)
		feed(response, func() (string, error) { return edited, cmp.Or(err, io.EOF) })
	}))
}

var failingWithoutDone = onWholeReply(func(_ *translation, body string) string {
	if strings.Contains(body, `"finish_reason":"stop"`) && !strings.Contains(body, wire.Done) {
		return body + wire.Event{Data: wire.Error{Message: "The stream was cut."}.Body()}.String()
	}
	return body
})

var trustingFinalOutput = onWholeReply(func(_ *translation, body string) string {
	if final := responses.ReadReply(body); final.Ending == wire.Completed && !final.Response.Get("output.0").Exists() {
		return wire.Event{Data: final.Events[len(final.Events)-1].Raw}.String()
	}
	return body
})

// relayingItems undoes what the reference mends in the provider's calls.
func relayingItems(t *translation) {
	sent := map[string]string{}
	onChunks(func(event gjson.Result) string {
		if item := event.Get("item"); item.Get("namespace").Raw == item.Get("name").Raw && item.Get("call_id").Exists() {
			sent[item.Get("call_id").Str] = item.Raw
		}
		return event.Raw
	})(t)
	onItems(func(item gjson.Result) string { return cmp.Or(sent[item.Get("call_id").Str], item.Raw) })(t)
}

// onStatus changes one status of the upstream's into another.
func onStatus(from, to int) change {
	return onResponse(func(_ *translation, response *http.Response) {
		if response.StatusCode == from {
			response.StatusCode = to
		}
	})
}

// failingInStream answers an upstream 400 with a response that failed for a passing reason.
var failingInStream = when(streamed, onResponse(func(_ *translation, response *http.Response) {
	if response.StatusCode == http.StatusBadRequest {
		response.StatusCode = http.StatusOK
	}
}))

func misreadErrors() []Translator {
	return madeFor("errors", codex, []Translator{{
		Name: "rejection-as-failed-response", Rule: "error-changed", Summary: "answers an upstream 400 with a failed response, which the client retries",
		change: failingInStream,
	}, {
		Name: "drops-error-codes", Rule: "error-unrecognised", Summary: "passes an error on without its code and type",
		change: onChunks(steps(drop("error.code"), drop("error.type"))),
	}, {
		Name: "rate-limit-as-503", Rule: "error-unrecognised", Summary: "answers an upstream 429 with a 503",
		change: onStatus(http.StatusTooManyRequests, http.StatusServiceUnavailable),
	}, {
		Name: "retries-rejections", Rule: "error-retried", Summary: "sends a rejected request six times",
		change: onCall(func(_ *translation, _ *http.Request, body string, send sender) (*http.Response, error) {
			response, err := send(body)
			for try := 1; try < 6 && err == nil && response.StatusCode == http.StatusBadRequest; try++ {
				response.Body.Close()
				response, err = send(body)
			}
			return response, err
		}),
	}, {
		Name: "refuses-with-422", Rule: "error-retried", Summary: "refuses a malformed request with a status that the client retries",
		change: when(func(r *wire.Request) bool {
			return slices.ContainsFunc(r.Namespaces, func(ns wire.Namespace) bool { return ns.Malformed != "" })
		}, answering(http.StatusUnprocessableEntity, "A namespace is malformed.")),
	}, {
		Name: "fails-on-unknown-names", Rule: "turn-killed", Summary: "fails a turn in which the model calls a name that it was not offered",
		change: refusingUnknownCalls,
	}, {
		Name: "outage-as-400", Rule: "error-changed", Level: hardened, Summary: "answers an upstream 503 with a 400, which the client does not retry",
		change: onStatus(http.StatusServiceUnavailable, http.StatusBadRequest),
	}})
}
