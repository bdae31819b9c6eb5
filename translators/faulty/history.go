package faulty

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func histories() []Translator {
	return slices.Concat(parallelCalls(), orphanOutputs(), arrayOutputs(), callIDs(), compaction(), conversations(), reasoningReplay())
}

func onMessages(e edit) change { return upstreamEdit(each("messages", e)) }

// onChatList rearranges the messages of a Chat request in place.
func onChatList(rearrange func(messages []gjson.Result)) change {
	return upstreamEdit(onList("messages", func(messages []gjson.Result) []gjson.Result {
		rearrange(messages)
		return messages
	}))
}

// laterCalls edits the returned calls that share a key with an earlier call.
func laterCalls(key spelling, e turnEdit) change {
	return func(t *translation) {
		firsts := map[string]string{} // call ids
		onCalls(func(t *translation, call gjson.Result) string {
			k, id := key(identity(call)), call.Get("call_id").Str
			if earlier, seen := firsts[k]; seen && earlier != id {
				return e(t, call)
			}
			firsts[k] = id
			return call.Raw
		})(t)
	}
}

func anyTool(wire.ToolID) string { return "" }

func parallelCalls() []Translator {
	return madeFor("parallel-calls", codex, []Translator{{
		Name: "first-call-only", Rule: "call-lost", Summary: "returns only the first of the model's calls",
		change: laterCalls(anyTool, always(remove)),
	}, {
		Name: "ten-calls-at-most", Rule: "call-lost", Summary: "loses each call whose index has two digits",
		change: onPieces(only("index>9", remove)),
	}, {
		Name: "restores-first-call-only", Rule: "name-not-restored", Style: flat, Summary: "restores the name of the first call only",
		change: laterCalls(anyTool, unrestored),
	}, {
		Name: "one-call-per-tool", Rule: "call-lost", Summary: "takes a second call to one tool for a repeat",
		change: laterCalls(wire.ToolID.Joined, always(remove)),
	}, {
		Name: "message-per-call", Rule: "call-unanswered", Summary: "replays each parallel call as a message of its own, ahead of all the results",
		change: onMessages(only("tool_calls", func(message gjson.Result) string {
			split := lists.Map(message.Get("tool_calls").Array(), func(call gjson.Result) string { return putRaw("tool_calls", "["+call.Raw+"]")(message) })
			return strings.Join(split, ",")
		})),
	}, {
		Name: "message-before-results", Rule: "call-unanswered", Summary: "leaves a message between calls and their results",
		change: when(func(r *wire.Request) bool {
			return r.Calls != nil && r.Results != nil && r.Items[r.Results[0].Item-1].Role == "developer"
		}, onChatList(func(messages []gjson.Result) {
			for i := len(messages) - 1; i > 0; i-- {
				if messages[i].Get("role").Str == "user" && messages[i-1].Get("role").Str == "tool" {
					messages[i], messages[i-1] = messages[i-1], messages[i]
				}
			}
		})),
	}, {
		Name: "results-from-a-stack", Rule: "result-mispaired", Summary: "gives the results of parallel calls out in reverse",
		change: onChatList(func(messages []gjson.Result) {
			for i := 1; i < len(messages); i++ {
				if a, b := messages[i-1], messages[i]; a.Get("role").Str == "tool" && b.Get("role").Str == "tool" {
					messages[i-1], messages[i] = gjson.Parse(putRaw("content", b.Get("content").Raw)(a)), gjson.Parse(putRaw("content", a.Get("content").Raw)(b))
				}
			}
		}),
	}, {
		Name: "repeats-results", Rule: "duplicate-result", Style: flat, Profile: "opencode-go", Summary: "sends the results of parallel calls twice",
		change: when(func(r *wire.Request) bool { return len(r.Calls) > 1 && r.Calls[1].Item == r.Calls[0].Item+1 }, upstreamEdit(each("input", only("output", twice)))),
	}})
}

// onOrphans edits the results that have no call.
func onOrphans(e edit) change {
	return func(t *translation) {
		onRequest(each("input", only("output", func(result gjson.Result) string {
			if slices.ContainsFunc(t.asked.Calls, func(call wire.Call) bool { return call.CallID == result.Get("call_id").Str }) {
				return result.Raw
			}
			return e(result)
		})))(t)
	}
}

// forwardingOrphans sends them on as results, at the end of the history.
func forwardingOrphans(t *translation) {
	onOrphans(func(result gjson.Result) string {
		if apis.OfStyle(t.Style).Traits().CallsInMessage {
			message := steps(put("role", "tool"), put("tool_call_id", result.Get("call_id").Str), putRaw("content", result.Get("output").Raw))
			upstreamEdit(putRaw("messages.-1", message(gjson.Parse("{}"))))(t)
		} else {
			upstreamEdit(putRaw("input.-1", result.Raw))(t)
		}
		return ""
	})(t)
}

func orphanOutputs() []Translator {
	return madeFor("orphan-outputs", codex, []Translator{{
		Name: "forwards-orphans", Rule: "result-orphan", Summary: "sends a result on that has no call",
		change: forwardingOrphans,
	}, {
		Name: "flat-forwards-orphans", Rule: "result-without-id", Style: flat, Profile: "deepseek", Summary: "sends a result on that has no call id",
		change: forwardingOrphans,
	}, {
		Name: "drops-orphans", Rule: "result-lost", Summary: "leaves out a result that has no call",
		change: onOrphans(remove),
	}})
}

func onOutputParts(e edit) change {
	return onRequest(each("input", only("output.#>0", at("output", e))))
}

func arrayOutputs() []Translator {
	return madeFor("array-outputs", codex, []Translator{{
		Name: "first-part-only", Rule: "result-lost", Summary: "keeps the first part of a result",
		change: onOutputParts(func(parts gjson.Result) string { return parts.Get("[0]").Raw }),
	}, {
		Name: "drops-images", Rule: "image-lost", Summary: "keeps the text of a result, and says nothing of its images",
		change: onOutputParts(elements(only("image_url", remove))),
	}, {
		Name: "parts-as-json", Rule: "image-as-text", Summary: "sends a result's parts as JSON text, images too",
		change: onOutputParts(stringified),
	}})
}

// mappingIDs rewrites the ids of replayed calls, and those of their results.
func mappingIDs(calls, results func(string) string) change {
	return onMessages(steps(each("tool_calls", text("id", calls)), text("tool_call_id", results)))
}

func callIDs() []Translator {
	const limit = 40 // OpenAI's, on Chat Completions
	cut := func(id string) string { return first(id, limit) }
	return madeFor("call-ids", codex, []Translator{{
		Name: "cuts-ids-of-calls", Rule: "result-orphan", Summary: "cuts a long id in the call, and not in its result",
		change: mappingIDs(cut, func(id string) string { return id }),
	}, {
		Name: "cuts-ids-alike", Rule: "result-mispaired", Summary: "cuts long call ids, even if that makes them equal",
		change: mappingIDs(cut, cut),
	}, {
		Name: "cuts-ids-alike-for-deepseek", Rule: "duplicate-call-id", Profile: "deepseek", Summary: "cuts long call ids alike, for a provider that checks",
		change: mappingIDs(cut, cut),
	}, {
		Name: "keeps-long-ids", Rule: "call-id", Profile: "openai", Summary: "sends call ids on, however long",
		change: when(func(r *wire.Request) bool { return r.Calls != nil }, unadapted),
	}})
}

func withoutTools(r *wire.Request) bool { return len(r.Tools) == 0 }

// keepingMember sends a member of a request without tools on.
func keepingMember(key string) change {
	return when(withoutTools, forwarding(key))
}

// keepingNamespaces leaves the namespace member in replayed calls.
func keepingNamespaces(t *translation, body gjson.Result) string {
	for _, call := range t.asked.Calls {
		if call.Tool.Namespace != "" {
			keep, id := put("namespace", call.Tool.Namespace), wire.Encode(call.CallID)
			body = gjson.Parse(steps(eachChatCall(only("id=="+id, keep)), each("input", only("call_id=="+id, only("name", keep))))(body))
		}
	}
	return body.Raw
}

func compaction() []Translator {
	return madeFor("compaction", codex, []Translator{{
		Name: "choice-without-tools", Rule: "choice-without-tools", Summary: "sends tool_choice on when there are no tools",
		change: keepingMember("tool_choice"),
	}, {
		Name: "empty-tool-list", Rule: "empty-tools", Profile: "openai", Summary: "sends an empty list of tools on",
		change: keepingMember("tools"),
	}, {
		Name: "parallel-without-tools", Rule: "parallel-without-tools", Profile: "openai", Summary: "sends parallel_tool_calls on when there are no tools",
		change: keepingMember("parallel_tool_calls"),
	}, {
		Name: "null-choice", Rule: "choice-null", Profile: "groq", Summary: "sets tool_choice to null when there are no tools",
		change: when(withoutTools, upstreamEdit(putRaw("tool_choice", "null"))),
	}, {
		Name: "drops-local-summary", Rule: "message-lost", Summary: "leaves out the message that holds the summary of a local compaction",
		change: when(holds(wire.ItemAdditionalTools), onRequest(each("input", only(`content.0.text%"Another model*"`, remove)))),
	}, {
		Name: "no-cap-without-tools", Rule: "name-length", Summary: "does not cap replayed names when there are no tools",
		change: when(withoutTools, replayedAs(wire.KindFunction, uncut)),
	}, {
		Name: "namespace-in-chat-history", Rule: "item-shape", Summary: "leaves the namespace in replayed calls when there are no tools",
		change: when(withoutTools, onUpstream(keepingNamespaces)),
	}, {
		Name: "namespace-in-flat-history", Rule: "namespace-left", Style: flat, Summary: "flattens on Responses, and leaves the namespace in replayed calls when there are no tools",
		change: when(withoutTools, onUpstream(keepingNamespaces)),
	}})
}

// ownCalls matches the replayed calls that came from a translator, which have a status.
func ownCalls(e edit) edit { return each("input", only("name", only("status", e))) }

func conversations() []Translator {
	return madeFor("conversations", codex, []Translator{{
		Name: "refuses-own-output", Rule: "refused", Summary: "cannot read the calls that it returned itself",
		change: when(has(`input.#(name)#|#(status)`), refusing("Unknown field: status.")),
	}, {
		Name: "reorders-schema-keys", Rule: "hint-lost", Level: hardened, Summary: "writes the keys of schemas in another order once the history holds a call",
		change: when(holds(wire.ItemFunctionCall), onFunctions(at("parameters", steps(drop("type"), put("type", "object"))))),
	}, {
		Name: "stamps-prompt", Rule: "hint-lost", Level: hardened, Summary: "opens the prompt with a line that differs in each request",
		change: func(t *translation) {
			stamp := fmt.Sprintf(`{"role":"system","content":"This request has %d items."}`, len(t.asked.Items))
			upstreamEdit(prepending("messages", stamp))(t)
		},
	}, {
		Name: "joins-own-calls-twice", Rule: "history-misnamed", Summary: "joins the names of the calls that it returned a second time",
		change: onRequest(ownCalls(func(call gjson.Result) string { return put("name", identity(call).Joined())(call) })),
	}, {
		Name: "aliases-beside-namespace", Rule: "namespace-left", Style: flat, Summary: "replays a call under its alias, with the namespace still on it",
		change: when(func(r *wire.Request) bool { return !withoutTools(r) }, onUpstream(keepingNamespaces)),
	}, {
		Name: "strips-replayed-namespace", Rule: "call-namespace", Style: keeping, Profile: "openai", Summary: "strips the namespace from the calls that it returned",
		change: upstreamEdit(ownCalls(drop("namespace"))),
	}, {
		Name: "replays-function-ids", Rule: "item-id-prefix", Style: flat, Profile: "openai", Summary: "gives a function call's id to every call that it replays",
		change: upstreamEdit(ownCalls(text("id", func(id string) string { return "fc_" + id }))),
	}, {
		Name: "replays-arguments-as-object", Rule: "call-shape", Profile: "mistral", Level: core, Summary: "replays arguments as an object, and not as a string",
		change: upstreamEdit(eachChatCall(at("function.arguments", func(arguments gjson.Result) string { return arguments.Str }))),
	}, {
		Name: "drops-developer-messages", Rule: "message-lost", Summary: "leaves out messages of the role developer",
		change: onInputItems(wire.ItemMessage, only(`role=="developer"`, remove)),
	}, {
		Name: "drops-text-beside-calls", Rule: "message-lost", Summary: "replays a turn's calls without its text",
		change: onMessages(only("tool_calls", putRaw("content", "null"))),
	}, {
		Name: "refuses-failed-calls", Rule: "refused", Level: core, Summary: "refuses a history with an MCP tool's joined name in it",
		change: when(func(r *wire.Request) bool {
			return slices.ContainsFunc(r.Calls, func(call wire.Call) bool {
				declared := slices.ContainsFunc(r.Tools, func(tool wire.Tool) bool { return tool.ID == call.Tool })
				return !declared && call.Tool.Namespace == "" && strings.HasPrefix(call.Tool.Name, "mcp__")
			})
		}, refusing("The history names an unknown tool.")),
	}})
}

func reasoningReplay() []Translator {
	return madeFor("reasoning-replay", codex, []Translator{{
		Name: "drops-reasoning", Rule: "reasoning-replay", Profile: "deepseek", Summary: "replays calls without their reasoning",
		change: onMessages(drop("reasoning_content")),
	}, {
		Name: "stand-in-reasoning", Rule: "reasoning-lost", Profile: "deepseek", Summary: "replays calls with a stand-in for the reasoning that it was given",
		change: onInputItems(wire.ItemReasoning, remove),
	}, {
		Name: "drops-thought-signature", Rule: "reasoning-replay", Profile: "gemini", Summary: "replays calls without their thought signature",
		change: upstreamEdit(eachChatCall(drop("extra_content"))),
	}})
}
