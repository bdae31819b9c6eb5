package faulty

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

func contents() []Translator {
	return slices.Concat(requestShapes(), prompts(), results(), images(), largeRequests(), descriptions())
}

// onSaid edits the text of the Chat messages in a role.
func onSaid(role string, e func(string) string) change {
	return upstreamEdit(each("messages", inRole(role, func(message gjson.Result) string {
		if message.Get("content").Type != gjson.String {
			return message.Raw
		}
		return text("content", e)(message)
	})))
}

func cutTo(limit int) func(string) string {
	return func(s string) string { return wire.Prefix(s, min(limit, len(s))) }
}

func oneSpace(s string) string { return strings.Join(strings.Fields(s), " ") }

func requestShapes() []Translator {
	return madeFor("request-shape", core, []Translator{{
		Name: "responses-parts-in-chat", Rule: "request-shape", Summary: "sends parts of type input_text to a Chat provider",
		change: upstreamEdit(each("messages", inRole("user", at("content", func(content gjson.Result) string {
			return rawjson.Array(rawjson.Texts("type", "input_text", "text", content.String()))
		})))),
	}, {
		Name: "call-id-for-tool-call-id", Rule: "foreign-member", Summary: "names a result's id as the Responses API does",
		change: upstreamEdit(each("messages", move("tool_call_id", "call_id"))),
	}, {
		Name: "always-asks-for-usage", Rule: "options-without-stream", Summary: "sends stream_options also without a stream",
		change: upstreamEdit(put("stream_options.include_usage", true)),
	}})
}

func prompts() []Translator {
	return madeFor("prompts", codex, []Translator{{
		Name: "last-prompt-wins", Rule: "message-lost", Summary: "keeps only the last of several developer messages",
		change: onRequest(func(body gjson.Result) string {
			last := body.Get(`input.#(role=="developer")#|@reverse|0`).Raw
			return each("input", ofType(wire.ItemMessage, inRole("developer", func(message gjson.Result) string {
				if message.Raw != last {
					return ""
				}
				return last
			})))(body)
		}),
	}, {
		Name: "instructions-twice", Rule: "text-repeated", Summary: "sends the system prompt twice",
		change: upstreamEdit(each("messages", inRole("system", twice))),
	}, {
		Name: "cuts-long-prompts", Rule: "text-changed", Summary: "cuts the system prompt at 32 KB",
		change: onSaid("system", cutTo(32<<10)),
	}, {
		Name: "collapses-white-space", Rule: "text-changed", Summary: "puts one space for every run of white space in the user's text",
		change: onSaid("user", oneSpace),
	}, {
		Name: "assistant-as-user", Rule: "role-changed", Summary: "sends what the model said as the user's text",
		change: onRequest(each("input", inRole("assistant", put("role", "user")))),
	}, {
		Name: "flat-assistant-input-text", Rule: "role-changed", Style: flat, Summary: "gives the model's text the part type of the user's",
		change: upstreamEdit(each("input", each("content", ofType("output_text", put("type", "input_text"))))),
	}, {
		Name: "users-first", Rule: "order-changed", Summary: "puts all the user's messages before the model's",
		change: upstreamEdit(onList("messages", func(all []gjson.Result) []gjson.Result {
			late := func(message gjson.Result) int {
				return max(slices.Index([]string{"", "assistant"}, strings.Replace(message.Get("role").Str, "tool", "assistant", 1)), 0)
			}
			slices.SortStableFunc(all, func(a, b gjson.Result) int { return late(a) - late(b) })
			return all
		})),
	}, {
		Name: "drops-repeated-messages", Rule: "message-lost", Summary: "leaves out a message that equals an earlier one",
		change: onRequest(firstOfEach("input", func(item gjson.Result) string { return item.Get("content").Raw })),
	}, {
		Name: "keeps-recent-history", Rule: "message-lost", Summary: "keeps only the last 100 items",
		change: onRequest(onList("input", func(all []gjson.Result) []gjson.Result { return all[max(len(all)-100, 0):] })),
	}, {
		Name: "knows-other-phases", Rule: "message-lost", Summary: "leaves out the model's messages of a phase that it does not know",
		change: onRequest(each("input", only(`phase=="final_answer"`, remove))),
	}, {
		Name: "drops-agent-messages", Rule: "message-lost", Summary: "leaves out what another agent reports",
		change: onInputItems(wire.ItemAgentMessage, remove),
	}, {
		Name: "reasoning-as-empty-message", Rule: "value-invented", Summary: "makes an empty user message of each reasoning item",
		change: onInputItems(wire.ItemReasoning, func(gjson.Result) string { return rawjson.Texts("role", "user", "content", "") }),
	}, {
		Name: "second-system-message", Rule: "message-order", Level: core, Profile: "local", Summary: "adds a system message of its own before the client's",
		change: when(has(`input.#(role=="developer")`), listingTools),
	}, {
		Name: "prompt-as-user", Rule: "prompt-demoted", Level: hardened, Summary: "sends the opening prompt as the user's text",
		change: upstreamEdit(each("messages", inRole("system", put("role", "user")))),
	}})
}

func results() []Translator {
	return madeFor("results", codex, []Translator{{
		Name: "cuts-long-results", Rule: "text-changed", Summary: "cuts a result at 64 KB",
		change: onSaid("tool", cutTo(64<<10)),
	}, {
		Name: "drops-repeated-commands", Rule: "history-lost", Level: core, Summary: "takes a call with the arguments of an earlier one for a repeat",
		change: onRequest(firstOfEach("input", func(item gjson.Result) string { return item.Get("arguments").Str })),
	}, {
		Name: "results-as-formats", Rule: "text-changed", Summary: "prints a result as if it were a format",
		change: onSaid("tool", strings.NewReplacer("%s", "%!s(MISSING)").Replace),
	}, {
		Name: "parses-results", Rule: "request-shape", Level: core, Summary: "sends a result that is JSON as that value, and not as a text",
		change: upstreamEdit(each("messages", inRole("tool", at("content", func(content gjson.Result) string {
			if gjson.Valid(content.Str) {
				return content.Str
			}
			return content.Raw
		})))),
	}, {
		Name: "ascii-results", Rule: "text-changed", Summary: "puts a question mark for each character of a result outside ASCII",
		change: onSaid("tool", func(s string) string {
			return strings.Map(func(r rune) rune {
				if r > unicode.MaxASCII {
					return '?'
				}
				return r
			}, s)
		}),
	}, {
		Name: "omits-empty-content", Rule: "item-shape", Summary: "leaves out the content of an empty result",
		change: upstreamEdit(each("messages", only(`content==""`, drop("content")))),
	}, {
		Name: "one-result-for-each-id", Rule: "result-lost", Summary: "keeps only the first result with each call id",
		change: onRequest(firstResultOnly),
	}, {
		Name: "relays-open-calls", Rule: "call-unanswered", Style: keeping, Summary: "passes on a call that has no result",
		change: upstreamEdit(each("input", only(`output%"No result*"`, remove))),
	}, {
		Name: "trims-results", Rule: "space-trimmed", Level: hardened, Summary: "trims white space off each result",
		change: onSaid("tool", strings.TrimSpace),
	}})
}

func onUserImages(e edit) change {
	return onRequest(each("input", each("content", ofType("input_image", e))))
}

func images() []Translator {
	return madeFor("images", codex, []Translator{{
		Name: "drops-user-images", Rule: "image-lost", Summary: "leaves out the user's image",
		change: onUserImages(remove),
	}, {
		Name: "keeps-last-result-image", Rule: "image-lost", Summary: "loses the image of the first of two parallel results",
		change: when(has(`input.#(type=="custom_tool_call_output")#|1.output.1.image_url`), onRequest(func(body gjson.Result) string {
			return strings.Replace(body.Raw, body.Get(`input.#(type=="custom_tool_call_output").output.1`).Raw+",", "", 1)
		})),
	}, {
		Name: "knows-three-details", Rule: "refused", Summary: "refuses an image with the detail original",
		change: when(func(r *wire.Request) bool { return strings.Contains(r.Raw, `"original"`) }, refusing("This image detail is unknown.")),
	}, {
		Name: "image-between-results", Rule: "call-unanswered", Summary: "puts a result's image straight behind it, before the next result",
		change: upstreamEdit(onList("messages", func(all []gjson.Result) []gjson.Result {
			for i := 2; i < len(all); i++ {
				if all[i].Get("content").IsArray() && all[i-2].Get("role").Str == "tool" {
					all[i-1], all[i] = all[i], all[i-1]
				}
			}
			return all
		})),
	}, {
		Name: "result-image-as-words", Rule: "image-replaced", Style: flat, Level: hardened, Summary: "puts a placeholder for a result's image, where the API has a place for it",
		change: onRequest(each("input", each("output", ofType("input_image", imagePlaceholder)))),
	}, {
		Name: "sends-files-anywhere", Rule: "part-refused", Level: hardened, Profile: "mistral", Summary: "sends a file to a provider that has no such part",
		change: when(has(`input.#(content.#(type=="input_file"))`), unadapted),
	}, {
		Name: "drops-files", Rule: "image-lost", Level: hardened, Summary: "leaves out the user's file",
		change: onRequest(each("input", each("content", ofType("input_file", remove)))),
	}, {
		Name: "user-image-as-words", Rule: "image-replaced", Level: hardened, Summary: "puts a placeholder for the user's image",
		change: onUserImages(imagePlaceholder),
	}})
}

func imagePlaceholder(gjson.Result) string {
	return rawjson.Texts("type", "input_text", "text", "[image]")
}

func largeRequests() []Translator {
	return madeFor("large-requests", codex, []Translator{{
		Name: "one-megabyte-limit", Rule: "refused", Summary: "refuses a request of more than a megabyte",
		change: when(isOverAMegabyte, answering(http.StatusRequestEntityTooLarge, "The body is too large.")),
	}, {
		Name: "thins-long-histories", Rule: "result-lost", Level: hardened, Summary: "drops the results of custom calls from a request of more than a megabyte",
		change: when(isOverAMegabyte, onRequest(each("input", ofType("custom_tool_call_output", remove)))),
	}})
}

func isOverAMegabyte(r *wire.Request) bool { return len(r.Raw) > 1<<20 }

func descriptions() []Translator {
	return madeFor("descriptions", codex, []Translator{{
		Name: "cuts-long-descriptions", Rule: "description-changed", Summary: "cuts each description at 1,024 bytes",
		change: onFunctions(text("description", cutTo(1024))),
	}, {
		Name: "requires-every-parameter", Rule: "value-invented", Summary: "makes every optional parameter required",
		change: onFunctions(only("parameters.properties.workdir", put("parameters.required.-1", "workdir"))),
	}, {
		Name: "makes-functions-strict", Rule: "option-lost", Summary: "marks every function strict",
		change: onFunctions(put("strict", true)),
	}, {
		Name: "flat-drops-grammar", Rule: "grammar-lost", Style: flat, Summary: "offers a custom tool without its grammar",
		change: upstreamEdit(each("tools", drop("format"))),
	}, {
		Name: "drops-grammar", Rule: "grammar-lost", Level: hardened, Summary: "offers a custom tool as a function, and says nothing of its grammar",
		change: onRequest(everyTool(drop("format"))),
	}, {
		Name: "drops-namespace-descriptions", Rule: "namespace-description-lost", Level: hardened, Summary: "leaves out what a namespace says of itself",
		change: onRequest(eachNamespace(put("description", ""))),
	}})
}
