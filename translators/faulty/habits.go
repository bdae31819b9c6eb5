package faulty

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// providerHabits each take for granted what OpenAI's streams do and others do not.
func providerHabits() []Translator {
	return madeFor("provider-habits", codex, slices.Concat(misreadMembers(), misreadChunks(), misreadEvents()))
}

func misreadChunks() []Translator {
	return []Translator{{
		Name: "reads-no-gzip", Rule: "refused", Summary: "passes on the client's Accept-Encoding, and reads the reply as it comes",
		change: onCall(func(_ *translation, r *http.Request, body string, send sender) (*http.Response, error) {
			r.Header.Set("Accept-Encoding", "gzip") // net/http then leaves the decoding to its caller
			response, err := send(body)
			if err == nil {
				response.Header.Del("Content-Encoding")
			}
			return response, err
		}),
	}, {
		Name: "copies-token-details", Rule: "bad-finish", Summary: "passes on the provider's token details, whatever they hold",
		change: copyingDetails,
	}, {
		Name: "finishes-twice", Rule: "text-repeated", Summary: "sends its items again at each finish reason",
		change: afterSeeing(`"finish_reason":"[a-z_]+"}\],"usage"`, onEvents(responses.EventItemDone, twice)),
	}, {
		Name: "needs-finish-reason", Rule: "unreadable-reply", Summary: "completes a response only at a finish reason",
		change: afterSeeing(`null}\]}\n\ndata: [^\n]*"choices":\[\]`, onEvents(responses.EventCompleted, remove)),
	}, {
		Name: "needs-first-choice", Rule: "refused", Summary: "fails on a chunk without choices that comes first",
		change: onChunks(only("choices.#==0", only("usage==~null", put("error.message", "There is no choice 0.")))),
	}, {
		Name: "needs-space-after-data", Rule: "refused", Summary: "reads only the lines that begin with data, a colon and a space",
		change: onLines(func(line string) string { return strings.Replace(line, "data:{", ":{", 1) }),
	}, {
		Name: "calls-by-index-alone", Rule: "call-lost", Summary: "adds a call with a new id to the one that had its index",
		change: keepingFirstOfIndex,
	}, {
		Name: "indexes-as-places", Rule: "call-lost", Summary: "skips a call whose index is past the end of its list",
		change: skippingLateIndexes,
	}, {
		Name: "no-text-after-calls", Rule: "text-lost", Summary: "reads no text once a call has begun",
		change: droppingLateText,
	}, {
		Name: "reads-both-reasonings", Rule: "reasoning-dropped", Level: hardened, Summary: "adds up both keys of the reasoning",
		change: onDeltas(only("reasoning_content", func(delta gjson.Result) string {
			return put("reasoning_content", delta.Get("reasoning_content").Str+delta.Get("reasoning").Str)(delta)
		})),
	}, {
		Name: "reasoning-or-text", Rule: "text-lost", Summary: "reads no text in a chunk that has reasoning",
		change: when(streamed, onDeltas(only(`reasoning_content%"?*"`, drop("content")))),
	}, {
		Name: "content-must-be-text", Rule: "text-lost", Level: hardened, Summary: "skips content that is a list of parts",
		change: onDeltas(only("content.0.text", drop("content"))),
	}, {
		Name: "words-for-empty-chunks", Rule: "text-invented", Level: hardened, Summary: "puts a notice of its own in place of a chunk without choices",
		change: onChunks(only("choices.#==0", only("usage==~null", put("choices.0.delta.content", "The upstream sent nothing.")))),
	}, {
		Name: "reads-only-streams", Rule: "call-lost", Level: hardened, Summary: "completes an empty turn if the provider ignores the request for a stream",
		change: when(streamed, onChunks(only("choices.0.message", putRaw("choices.0.message", `{"content":""}`)))),
	}}
}

func misreadEvents() []Translator {
	return []Translator{{
		Name: "goes-by-event-lines", Rule: "unreadable-reply", Style: flat, Summary: "knows an event only by its event line",
		change: afterSeeing(`^data: `, onEvents("", remove)),
	}, {
		Name: "parses-done", Rule: "unreadable-reply", Style: flat, Summary: "parses the whole stream first, and fails on DONE",
		change: afterSeeing(`\[DONE\]`, onEvents("", remove)),
	}, {
		Name: "knows-every-event", Rule: "refused", Style: flat, Summary: "fails on an event of an unknown type",
		change: onChunks(ofType("keepalive", steps(put("type", responses.EventFailed), put("response.error.message", "Unknown event.")))),
	}, {
		Name: "needs-one-response-id", Rule: "unreadable-reply", Style: flat, Summary: "drops the final event if its id is not that of the first",
		change: afterSeeing("resp_opening", onEvents(responses.EventCompleted, remove)),
	}, {
		Name: "drops-reasoning-content", Rule: "reasoning-dropped", Style: flat, Level: hardened, Summary: "leaves out the content of encrypted reasoning",
		change: onItems(ofType(wire.ItemReasoning, drop("content"))),
	}, {
		Name: "items-from-deltas", Rule: "text-lost", Style: flat, Summary: "takes a message's text from its deltas alone",
		change: afterSeeing(`content_part.added[^\n]*\n\nevent: response.output_text.done`, onItems(each("content", put("text", "")))),
	}}
}

// afterSeeing applies a change of the client's reply only if the upstream's stream matches a pattern.
func afterSeeing(pattern string, c change) change {
	matcher := regexp.MustCompile(pattern)
	return func(t *translation) {
		plain := t.client
		c(t)
		chosen := &switchedWriter{plain}
		edited := t.client
		t.client = chosen
		onWholeReply(func(_ *translation, body string) string {
			if matcher.MatchString(body) {
				chosen.ResponseWriter = edited
			}
			return body
		})(t)
	}
}

// switchedWriter writes to whichever writer it has been given by then.
type switchedWriter struct{ http.ResponseWriter }

func (w *switchedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func copyingDetails(t *translation) {
	details := ""
	onChunks(at("usage.prompt_tokens_details", func(seen gjson.Result) string {
		details = seen.Raw
		return details
	}))(t)
	onFinal(at("usage", func(usage gjson.Result) string { return putRaw("input_tokens_details", details)(usage) }))(t)
}

func keepingFirstOfIndex(t *translation) {
	seen := map[string]bool{}
	when(streamed, onDeltas(each("tool_calls", only("index", func(piece gjson.Result) string {
		index := piece.Get("index").Raw
		if seen[index] {
			return steps(drop("id"), drop("function.name"))(piece)
		}
		seen[index] = true
		return piece.Raw
	}))))(t)
}

func skippingLateIndexes(t *translation) {
	var calls int64
	onDeltas(each("tool_calls", func(piece gjson.Result) string {
		if piece.Get("index").Int() > calls {
			return ""
		}
		calls = max(calls, piece.Get("index").Int()+1)
		return piece.Raw
	}))(t)
}

func droppingLateText(t *translation) {
	called := false
	onDeltas(func(delta gjson.Result) string {
		if called {
			return drop("content")(delta)
		}
		called = delta.Get("tool_calls.0").Exists()
		return delta.Raw
	})(t)
}

// skippingChunks ignores the chunks that match a gjson query.
func skippingChunks(query string) change {
	return when(streamed, onChunks(only(query, func(gjson.Result) string { return "{}" })))
}

// closingText ends the open message at each chunk with an empty list of calls.
var closingText = onDeltas(only(`tool_calls.#==0`, only(`content!=""`, put("reasoning_content", " "))))

func misreadMembers() []Translator {
	return []Translator{{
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
		Name: "relays-search-strings", Rule: "call-unreadable", Style: keeping, Level: hardened, Summary: "passes on a search whose arguments are a string",
		change: relayingItems,
	}, {
		Name: "relays-partial-usage", Rule: "bad-finish", Style: keeping, Level: hardened, Summary: "passes on usage that lacks its total",
		change: afterSeeing(`"output_tokens_details":\{[^}]*\}\}`, onFinal(drop("usage.total_tokens"))),
	}, {
		Name: "relays-own-namespace", Rule: "step-unmet", Style: flat, Level: hardened, Summary: "passes on a call whose namespace is its own name",
		change: relayingItems,
	}}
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
