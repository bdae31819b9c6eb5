package faulty

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/anthropic"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// relayFaults each pass on to one side what the other wrote, though it cannot take that.
func relayFaults() []Translator {
	return slices.Concat(madeFor("provider-switch", hardened, []Translator{{
		Name: "relays-foreign-history", Rule: "encrypted-content", Level: codex, Style: keeping, Profile: "openai", Summary: "sends OpenAI what another provider wrote, as it is",
		change: when(func(r *wire.Request) bool {
			return r.Holds(wire.ItemReasoning) && !r.Field("include").Exists() || r.Holds(wire.ItemAgentMessage)
		}, unadapted),
	}}), madeFor("options", hardened, []Translator{{
		Name: "relays-openai-members", Rule: "member-refused", Style: flat, Profile: "narrow", Summary: "sends members that only OpenAI knows to any provider",
		change: forwarding("access_programs"),
	}, {
		Name: "relays-effort", Rule: "value-refused", Level: core, Style: flat, Profile: "no-reasoning", Summary: "sends a reasoning effort to a model that does not reason",
		change: when(has("reasoning.effort"), forwarding("reasoning")),
	}, {
		Name: "relays-unset-store", Rule: "value-required", Style: keeping, Profile: "chatgpt", Summary: "leaves store unset for ChatGPT's backend, as the client did",
		change: when(hasPlainInput, forwarding("store")),
	}, {
		Name: "relays-plain-input", Rule: "input-list", Style: keeping, Profile: "chatgpt", Summary: "sends ChatGPT's backend an input that is a string",
		change: when(hasPlainInput, forwarding("input")),
	}, {
		Name: "drops-session-header", Rule: "hint-lost", Style: keeping, Profile: "chatgpt", Summary: "does not tell ChatGPT's backend of the session",
		change: withoutHeader("Session-Id"),
	}, {
		Name: "opening-system-message", Rule: "request-shape", Level: core, Style: anthropic.Style, Summary: "gives Claude the prompt as its first message",
		change: when(has(`reasoning.summary`), upstreamEdit(prepending("messages", rawjson.Texts("role", "system", "content", "Be brief.")))),
	}, {
		Name: "always-lite", Rule: "lite-request", Style: keeping, Profile: "openai", Level: core, Summary: "adds the lite header to every request",
		change: onHeader(func(header http.Header) { header.Set(socket.LiteHeader, "true") }),
	}, {
		Name: "relays-user", Rule: "member-refused", Style: keeping, Profile: "chatgpt", Summary: "sends ChatGPT's backend the member user",
		change: when(has("metadata"), forwarding("user")),
	}, {
		Name: "relays-safety-identifier", Rule: "member-refused", Style: keeping, Profile: "chatgpt", Summary: "sends ChatGPT's backend the member safety_identifier",
		change: forwarding("safety_identifier"),
	}}), madeFor("hosted-tools", codex, []Translator{{
		Name: "relays-hosted-items", Rule: "item-type", Style: flat, Profile: "narrow", Summary: "replays a web search to a provider that does not know that item",
		change: when(has(`input.#(type=="web_search_call")`), unadapted),
	}, {
		Name: "drops-image-generation", Rule: "hint-lost", Level: hardened, Style: keeping, Profile: "openai", Summary: "leaves out image generation, though OpenAI runs it",
		change: upstreamEdit(each("tools", ofType("image_generation", remove))),
	}}), madeFor("results", codex, []Translator{{
		Name: "relays-broken-arguments", Rule: "call-arguments", Profile: "narrow", Summary: "replays arguments that are not JSON",
		change: upstreamEdit(eachChatCall(text("function.arguments", func(arguments string) string {
			return cmp.Or(gjson.Get(arguments, "arguments").Str, arguments)
		}))),
	}}), madeFor("array-outputs", codex, []Translator{{
		Name: "relays-result-parts", Rule: "result-text", Style: flat, Profile: "narrow", Level: core, Summary: "sends a result in parts to a provider that takes only a string",
		change: when(has(`input.#.output.0.type|0`), unadapted),
	}}), madeFor("errors", codex, []Translator{{
		Name: "relays-overflow-in-words", Rule: "error-unrecognised", Profile: "deepseek", Summary: "passes on DeepSeek's words for an overflow without the code that Codex needs",
		change: when(streamed, onWrites(func(text string) string {
			if wire.IsStream(text) {
				return text
			}
			return strings.ReplaceAll(text, `"`+wire.CodeOverflow+`"`, "null")
		})),
	}, {
		Name: "relays-error-event", Rule: "step-unmet", Level: hardened, Style: keeping, Summary: "passes on an error event, and sends no failed response behind it",
		change: afterSeeing(`event: error\n[^\n]*\n\n$`, onEvents(responses.EventFailed, remove)),
	}}), madeFor("prompts", codex, []Translator{{
		Name: "relays-reasoning-parts", Rule: "request-shape", Style: anthropic.Style, Summary: "gives Claude the parts of an open model's reasoning as the user's",
		change: when(has(`input.#(type=="reasoning").content.0`), upstreamEdit(putRaw("messages.0.content.-1", rawjson.Texts("type", "reasoning_text", "text", "So.")))),
	}, {
		Name: "text-apart-from-calls", Rule: "message-order", Profile: "narrow", Summary: "replays the model's text and its calls as two messages",
		change: upstreamEdit(each("messages", only("tool_calls.0", only(`content%"?*"`, func(message gjson.Result) string {
			return drop("tool_calls")(message) + "," + putRaw("content", "null")(message)
		})))),
	}}), madeFor("cut-streams", hardened, []Translator{{
		Name: "cut-as-token-limit", Rule: "error-changed", Summary: "reports a stream that broke off as one that reached its token limit",
		change: afterSeeing(`"finish_reason":null}\]}\n\n$`, onEvents(responses.EventFailed,
			steps(put("type", responses.EventIncomplete), put("response.incomplete_details.reason", "max_output_tokens")))),
	}, {
		Name: "relays-half-an-event", Rule: "event-shape", Style: keeping, Summary: "passes on the start of an event that the provider never finished",
		change: afterSeeing(`[^\n]$`, onWrites(func(text string) string {
			return strings.Replace(text, "event: "+responses.EventFailed, "data: {\"type\":\n\nevent: "+responses.EventFailed, 1)
		})),
	}}), madeFor("provider-habits", hardened, relayedHabits()), madeFor("event-order", hardened, untypedReplies()))
}

func hasPlainInput(r *wire.Request) bool { return r.Field("input").Type == gjson.String }

func relayedHabits() []Translator {
	return []Translator{{
		Name: "relays-empty-output", Rule: "events-disagree", Style: keeping, Summary: "passes on a final event without its items",
		change: afterSeeing(`"status":"completed","completed_at":\d+,"output":\[\]`, onFinal(putRaw("output", "[]"))),
	}, {
		Name: "details-only-if-counted", Rule: "step-unmet", Summary: "leaves out the details of the usage if the provider has none",
		change: afterSeeing(`"total_tokens":\d+\}`, onFinal(drop("usage.output_tokens_details"))),
	}, {
		Name: "relays-bare-items", Rule: "events-disagree", Style: keeping, Summary: "passes on an added message that has no list of content",
		change: afterSeeing(`output_item.added[^\n]*"type":"message"[^\[\n]*\n`, onEvents(responses.EventItemAdded, drop("item.content"))),
	}, {
		Name: "relays-only-final", Rule: "call-lost", Style: keeping, Summary: "marks no item done that the provider did not",
		change: afterSeeing(`in_progress[^\n]*\n\nevent: response.completed`, onEvents("", only("item", remove))),
	}, {
		Name: "relays-think-tags", Rule: "role-changed", Summary: "leaves reasoning in think tags in the answer",
		change: hidingFirstTag,
	}, {
		Name: "relays-nameless-calls", Rule: "call-unreadable", Summary: "passes on a call that has no name",
		change: when(unstreamed, together(
			onChunks(each("choices.0.message.tool_calls", only(`function.name==""`, put("function.name", "nameless")))),
			onCalls(always(only(`name=="nameless"`, put("name", "")))))),
	}, {
		Name: "needs-content-type", Rule: "refused", Style: keeping, Summary: "reads no stream that has no Content-Type",
		change: onResponse(func(_ *translation, response *http.Response) {
			if response.Header.Get("Content-Type") == "" {
				feed(response, func() (string, error) { return "", io.EOF })
			}
		}),
	}}
}

func untypedReplies() []Translator {
	const rule = "event-shape"
	return []Translator{{
		Name: "no-event-lines", Rule: rule, Summary: "sends its events without their event lines",
		change: when(streamed, onWrites(func(text string) string { return eventLine.ReplaceAllString(text, "") })),
	}, {
		Name: "no-creation-time", Rule: rule, Summary: "leaves created_at out of the response",
		change: onEvents("", drop("response.created_at")),
	}, {
		Name: "no-content-index", Rule: rule, Summary: "leaves content_index out of the text's events",
		change: onEvents("", drop("content_index")),
	}, {
		Name: "reasoning-done-late", Rule: "event-order", Summary: "marks the reasoning done only once the message has been added",
		change: closingReasoningLate,
	}, {
		Name: "stream-as-plain-text", Rule: rule, Summary: "sends its stream as text/plain",
		change: func(t *translation) { t.client = untypedWriter{t.client} },
	}, {
		Name: "final-output-reversed", Rule: "events-disagree", Summary: "lists the final output in another order than its indexes",
		change: onEvents(responses.EventCompleted, onList("response.output", func(items []gjson.Result) []gjson.Result {
			slices.Reverse(items)
			return items
		})),
	}}
}

func closingReasoningLate(t *translation) {
	held := ""
	onEvents("", func(event gjson.Result) string {
		switch kind := event.Get("type").Str; {
		case kind == responses.EventItemDone && event.Get("item.type").Str == wire.ItemReasoning:
			held = event.Raw
			return ""
		case kind == responses.EventItemAdded && held != "":
			reasoningDone := put("sequence_number", event.Get("sequence_number").Int())(gjson.Parse(held))
			added := put("sequence_number", gjson.Get(held, "sequence_number").Int())(event)
			held = ""
			return added + "," + reasoningDone
		}
		return event.Raw
	})(t)
}

var eventLine = regexp.MustCompile(`(?m)^event: .*\n`)

type untypedWriter struct{ http.ResponseWriter }

func (w untypedWriter) WriteHeader(status int) {
	w.Header().Set("Content-Type", "text/plain")
	w.ResponseWriter.WriteHeader(status)
}

func (w untypedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// hidingFirstTag keeps the reference from seeing a tag with which the model's text begins.
func hidingFirstTag(t *translation) {
	hasBegun := false
	onDeltas(text("content", func(piece string) string {
		if !hasBegun && strings.HasPrefix(piece, "<") {
			piece = "\u200b" + piece
		}
		hasBegun = hasBegun || piece != ""
		return piece
	}))(t)
}
