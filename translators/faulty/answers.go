package faulty

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func answers() []Translator { return slices.Concat(lostAnswers(), providerHabits(), misreadErrors()) }

// onDeltas edits what each chunk adds, or the message of an unstreamed reply.
func onDeltas(e edit) change {
	return onChunks(steps(at("choices.0.delta", e), at("choices.0.message", e)))
}

var thinkTags = regexp.MustCompile(`<think>.*?</think>`)

func lostAnswers() []Translator {
	return madeFor("answers", codex, []Translator{{
		Name: "squeezes-blank-lines", Rule: "text-changed", Summary: "joins the blank lines of the model's text",
		change: onDeltas(only(`content%"*"`, text("content", func(s string) string { return strings.ReplaceAll(s, "\n\n", "\n") }))),
	}, {
		Name: "strips-tags-anywhere", Rule: "text-lost", Summary: "takes what stands in think tags out of any place in an answer",
		change: onItems(each("content", text("text", func(s string) string { return thinkTags.ReplaceAllString(s, "") }))),
	}, {
		Name: "splits-at-line-separators", Rule: "refused", Summary: "takes U+2028 for the end of a line, as Python's splitlines does",
		change: onLines(strings.NewReplacer("\u2028", "\n").Replace),
	}, {
		Name: "skips-empty-objects", Rule: "arguments-changed", Level: core, Summary: "takes a delta that is an empty object for no arguments",
		change: onPieces(only(`function.arguments=="{}"`, put("function.arguments", ""))),
	}, {
		Name: "first-message-only", Rule: "text-lost", Style: flat, Summary: "passes on only the first message of a reply",
		change: afterSeeing(`(?s)"phase":"commentary".*"phase":"final_answer"`, onItems(only(`phase=="final_answer"`, remove))),
	}, {
		Name: "needs-a-summary", Rule: "reasoning-lost", Style: flat, Summary: "replays only reasoning that has a summary",
		change: onInputItems(wire.ItemReasoning, only("summary.#==0", remove)),
	}, {
		Name: "drops-false-arguments", Rule: "arguments-changed", Level: core, Summary: "leaves out an argument that is false",
		change: onCalls(always(text("arguments", strings.NewReplacer(`"login":false,`, "").Replace))),
	}, {
		Name: "skips-blank-deltas", Rule: "text-lost", Summary: "skips each delta that is only white space",
		change: onDeltas(text("content", func(s string) string {
			if strings.TrimSpace(s) == "" {
				return ""
			}
			return s
		})),
	}, {
		Name: "answer-from-final-event", Rule: "text-lost", Style: flat, Summary: "takes the model's text from the final event alone",
		change: trustingFinalOutput,
	}, {
		Name: "merges-equal-calls", Rule: "call-lost", Summary: "keeps one of two calls with the same arguments",
		change: onDeltas(firstOfEach("tool_calls", func(call gjson.Result) string { return call.Get("function").Raw })),
	}, {
		Name: "reasoning-as-text", Rule: "role-changed", Summary: "shows the model's reasoning as a part of its answer",
		change: when(streamed, onDeltas(move("reasoning_content", "content"))),
	}, {
		Name: "reasoning-for-empty-answers", Rule: "role-changed", Summary: "shows the reasoning as the answer if the model gave none",
		change: onChunks(only("choices.0.message.content==~null", only("choices.0.message.tool_calls==~null", at("choices.0.message", move("reasoning_content", "content"))))),
	}, {
		Name: "renames-reasoning", Rule: "reasoning-lost", Style: flat, Summary: "gives encrypted reasoning another id than the provider's",
		change: onItems(ofType(wire.ItemReasoning, text("id", func(id string) string { return id + "_own" }))),
	}, {
		Name: "drops-encrypted-reasoning", Rule: "option-lost", Style: flat, Summary: "returns reasoning without its encrypted form",
		change: onItems(drop("encrypted_content")),
	}, {
		Name: "flat-drops-replayed-reasoning", Rule: "reasoning-lost", Style: flat, Summary: "leaves reasoning items out of the history",
		change: onInputItems(wire.ItemReasoning, remove),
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
	}})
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
		change: when(hasMalformedNamespace, answering(http.StatusUnprocessableEntity, "A namespace is malformed.")),
	}, {
		Name: "fails-on-unknown-names", Rule: "turn-killed", Summary: "fails a turn in which the model calls a name that it was not offered",
		change: refusingUnknownCalls,
	}, {
		Name: "outage-as-400", Rule: "error-changed", Level: hardened, Summary: "answers an upstream 503 with a 400, which the client does not retry",
		change: onStatus(http.StatusServiceUnavailable, http.StatusBadRequest),
	}})
}
