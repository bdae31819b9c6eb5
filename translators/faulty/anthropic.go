package faulty

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/anthropic"
	"github.com/toolcert/toolcert/wire/responses"
)

func anthropicFaults() []Translator {
	return inStyle(anthropic.Style, slices.Concat(thinkingBlockFaults(), messageFaults(), thinkingFaults(), otherAnthropicFaults()))
}

// eachBlock edits the blocks of every message.
func eachBlock(e edit) edit { return each("messages", each("content", e)) }

func isThought(block gjson.Result) bool { return strings.HasSuffix(block.Get("type").Str, "thinking") }

func thinkingBlockFaults() []Translator {
	return madeFor("signatures", codex, []Translator{{
		Name: "signature-only-at-the-end", Rule: "reasoning-lost", Summary: "has Claude's signature only in response.completed, which Codex ignores",
		change: onEvents(responses.EventItemDone, drop("item.encrypted_content")),
	}, {
		Name: "forgets-redacted-thinking", Rule: "reasoning-lost", Summary: "replays thinking, but not redacted thinking",
		change: upstreamEdit(eachBlock(ofType("redacted_thinking", remove))),
	}, {
		Name: "one-thought-a-message", Rule: "reasoning-lost", Summary: "replays only the first block of thinking in a message",
		change: upstreamEdit(each("messages", firstOfEach("content", func(block gjson.Result) string {
			return ofType("thinking", func(gjson.Result) string { return "thinking" })(block)
		}))),
	}, {
		Name: "ciphertext-as-signature", Rule: "signature-invalid", Summary: "takes any encrypted reasoning for Claude's signature",
		change: onUpstream(func(t *translation, body gjson.Result) string {
			sealed := t.asked.Field("input").Get(`#(encrypted_content%"gAAAA*").encrypted_content`)
			if !sealed.Exists() {
				return body.Raw
			}
			thought := rawjson.Texts("type", "thinking", "thinking", "", "signature", sealed.Str)
			return at(`messages.1.content.0`, func(first gjson.Result) string { return thought + "," + first.Raw })(body)
		}),
	}, {
		Name: "thinking-last", Rule: "order-changed", Level: hardened, Summary: "replays thinking behind the calls that it led to",
		change: upstreamEdit(each("messages", onList("content", func(blocks []gjson.Result) []gjson.Result {
			return slices.Concat(lists.Without(blocks, isThought), lists.Only(blocks, isThought))
		}))),
	}})
}

// endingWithModel takes the last turn off a request, if the reference added it behind the model's message.
func endingWithModel(turnsAt string) change {
	last := func(r *wire.Request) bool { return len(r.Items) > 0 && r.Items[len(r.Items)-1].Role == "assistant" }
	return when(last, upstreamEdit(drop(turnsAt+".-1")))
}

// resultsByPosition gives the outputs to the calls in the order in which they stand.
func resultsByPosition(t *translation) {
	calls := t.asked.Calls
	if len(calls) != len(t.asked.Results) || slices.ContainsFunc(calls, func(call wire.Call) bool { return call.Kind != wire.KindFunction }) {
		return
	}
	onInputItems(wire.ItemFunctionOutput, func(output gjson.Result) string {
		id := calls[0].CallID
		calls = calls[1:]
		return put("call_id", id)(output)
	})(t)
}

func hasMessageBeforeResults(r *wire.Request) bool {
	return len(r.Results) > 0 && r.Results[0].Item > 0 && r.Items[r.Results[0].Item-1].Role == "developer"
}

func messageFaults() []Translator {
	return madeFor("turns", codex, []Translator{{
		Name: "text-before-results", Rule: "call-unanswered", Summary: "leaves a message ahead of the results that it stood before",
		change: when(hasMessageBeforeResults, upstreamEdit(each("messages", only(`content.0.type=="tool_result"`, func(results gjson.Result) string {
			return rawjson.Texts("role", "user", "content", "The call was approved.") + "," + results.Raw
		})))),
	}, {
		Name: "results-by-position", Rule: "result-mispaired", Summary: "pairs results with calls by their order, and not by their ids",
		change: resultsByPosition,
	}, {
		Name: "first-member-of-json", Rule: "result-lost", Summary: "sends only the first member of a result that is a JSON object",
		change: onRequest(each("input", only(`output%"{*"`, text("output", func(output string) string { return gjson.Get(output, "@values.0").String() })))),
	}, {
		Name: "input-as-string", Rule: "request-shape", Summary: "replays arguments that are not JSON as a string",
		change: upstreamEdit(eachBlock(only("input.invalid_arguments", at("input", func(input gjson.Result) string { return input.Get("invalid_arguments").Raw })))),
	}, {
		Name: "empty-text-block", Rule: "empty-content", Summary: "replays an empty message as an empty text block",
		change: when(has(`input.#(content.0.text=="")`), upstreamEdit(putRaw("messages.0.content.-1", `{"type":"text","text":""}`))),
	}, {
		Name: "null-for-no-parts", Rule: "request-shape", Summary: "replays a message that has no parts with null for its content",
		change: when(has(`input.#(content.#==0)#|#(role=="assistant")`), upstreamEdit(prepending("messages",
			rawjson.Texts("role", "user", "content", "Hello."), `{"role":"assistant","content":null}`))),
	}, {
		Name: "blank-message", Rule: "empty-content", Summary: "replays a message that is only white space",
		change: when(has(`input.#(content.0.text=="\n\n")`), upstreamEdit(prepending("messages",
			rawjson.Texts("role", "user", "content", "Hello."), rawjson.Texts("role", "assistant", "content", "\n\n")))),
	}, {
		Name: "prefills", Rule: "message-order", Summary: "ends a request with Claude's own message",
		change: endingWithModel("messages"),
	}, {
		Name: "marks-every-result", Rule: "cache-marks", Summary: "marks every result of a long history for the prompt cache",
		change: when(has("input.15"), upstreamEdit(eachBlock(ofType("tool_result", put("cache_control.type", "ephemeral"))))),
	}})
}

func thinkingFaults() []Translator {
	thinking := func(setting string) change {
		return when(has("reasoning.effort"), upstreamEdit(putRaw("thinking", setting)))
	}
	return madeFor("thinking", codex, []Translator{{
		Name: "thinks-when-forced", Rule: "choice-under-thinking", Summary: "turns thinking on beside a forced choice",
		change: thinking(`{"type":"adaptive"}`),
	}, {
		Name: "fixed-budget", Rule: "thinking-budget", Summary: "gives thinking one budget, whatever the limit on output",
		change: thinking(`{"type":"enabled","budget_tokens":8192}`),
	}})
}

// keepingClientIDs gives the calls and results the ids that the client has for them.
func keepingClientIDs(t *translation, body gjson.Result) string {
	raw := body.Raw
	for i, id := range body.Get(`messages.#.content.#(type=="tool_use")#.id|@flatten`).Array() {
		if own := t.asked.Calls[i].CallID; strings.ContainsAny(own, ".:") {
			raw = strings.ReplaceAll(raw, id.Raw, rawjson.Quote(own))
		}
	}
	return raw
}

// keepingSchemas offers each function with the schema that the client declared, at that key.
func keepingSchemas(t *translation, key string) edit {
	return func(function gjson.Result) string {
		id, _ := t.names.Client(function.Get("name").Str)
		declared, found := lists.First(t.asked.Tools, func(tool wire.Tool) bool { return tool.ID == id && tool.Schema != "" })
		if !found {
			return function.Raw
		}
		return putRaw(key, declared.Schema)(function)
	}
}

// roundingNumbers reads the numbers in returned arguments as floats.
var roundingNumbers = together(withoutDeltas, onCalls(always(text("arguments", throughFloats))))

func otherAnthropicFaults() []Translator {
	return slices.Concat(madeFor("call-ids", codex, []Translator{{
		Name: "keeps-foreign-ids", Rule: "call-id-pattern", Summary: "replays another provider's call ids to Claude as they are",
		change: onUpstream(keepingClientIDs),
	}}), madeFor("schemas", codex, []Translator{{
		Name: "keeps-root-unions", Rule: "schema-keyword", Summary: "offers Claude a schema with a union at its root",
		change: onUpstream(func(t *translation, body gjson.Result) string {
			return each("tools", only(`input_schema.description%"*must fit*"`, keepingSchemas(t, "input_schema")))(body)
		}),
	}}), madeFor("big-integers", hardened, []Translator{{
		Name: "rounds-returned-integers", Rule: "arguments-changed", Summary: "reads the numbers in Claude's arguments as floats",
		change: roundingNumbers,
	}}), madeFor("images", hardened, []Translator{{
		Name: "results-hold-only-text", Rule: "image-replaced", Summary: "puts words in place of a result's image, though Claude takes one",
		change: upstreamEdit(eachBlock(each("content", ofType("image", func(gjson.Result) string { return `{"type":"text","text":"[image]"}` })))),
	}}), madeFor("early-endings", codex, []Translator{{
		Name: "knows-only-max-tokens", Rule: "error-swallowed", Summary: "takes every stop reason but max_tokens for a finished answer",
		change: onLines(strings.NewReplacer(`"model_context_window_exceeded"`, `"end_turn"`, `"refusal"`, `"end_turn"`).Replace),
	}}), madeFor("errors", codex, []Translator{{
		Name: "overflow-in-words", Rule: "error-unrecognised", Summary: "passes on Claude's words for an overflow without the code that Codex needs",
		change: onWrites(strings.NewReplacer(`"`+wire.CodeOverflow+`"`, "null").Replace),
	}}), madeFor("request-shape", core, []Translator{{
		Name: "without-version", Rule: "request-shape", Summary: "leaves out the header anthropic-version",
		change: withoutHeader(anthropic.VersionHeader),
	}}))
}

// respelling writes returned arguments with their keys sorted and without spaces.
var respelling = together(withoutDeltas, onCalls(always(text("arguments", wire.Canonical))))

// promptAsUser makes the developer's messages the user's.
var promptAsUser = onInputItems(wire.ItemMessage, inRole("developer", put("role", "user")))

const answerTool = "final_answer"

func asksOnlyForJSON(r *wire.Request) bool { return len(r.Tools) == 0 && has("text.format.schema")(r) }

// answeringByTool gets an output schema by forcing a tool that has it, as for a model without that setting.
var answeringByTool = when(asksOnlyForJSON, together(
	upstreamEdit(func(body gjson.Result) string {
		tool := rawjson.Object("name", rawjson.Quote(answerTool), "input_schema", body.Get("output_config.format.schema").Raw)
		return steps(putRaw("tools.-1", tool), putRaw("tool_choice", rawjson.Texts("type", "tool", "name", answerTool)), drop("output_config"), drop("thinking"))(body)
	}),
	onChunks(everywhere(steps(
		only(`name=="`+answerTool+`"`, func(call gjson.Result) string {
			return rawjson.Texts("type", "text", "text", strings.TrimPrefix(call.Get("input").Raw, "{}"))
		}),
		ofType("input_json_delta", func(delta gjson.Result) string {
			return rawjson.Texts("type", "text_delta", "text", delta.Get("partial_json").Str)
		}),
	))),
))

func anthropicControls() []Translator {
	return inStyle(anthropic.Style, []Translator{{
		Name: "repairs-when-refused", Summary: "mends a call id only once Claude has refused it, respells arguments, has the user say the prompts, and gets JSON by a tool",
		change: together(promptAsUser, respelling, answeringByTool, onCall(func(t *translation, _ *http.Request, body string, send sender) (*http.Response, error) {
			unmended := keepingClientIDs(t, gjson.Parse(body))
			response, err := send(unmended)
			if err != nil || unmended == body || response.StatusCode != http.StatusBadRequest {
				return response, err
			}
			_ = response.Body.Close() // the refusal has been read far enough
			return send(body)
		})),
	}})
}
