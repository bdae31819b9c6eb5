package faulty

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func sessions() []Translator {
	return slices.Concat(remoteCompaction(), codeMode(), subAgents(), encryptedTasks(), resuming())
}

func holds(itemType string) func(*wire.Request) bool {
	return func(r *wire.Request) bool { return r.Holds(itemType) }
}

func remoteCompaction() []Translator {
	return madeFor("remote-compaction", codex, []Translator{{
		Name: "drops-trigger", Rule: "compaction-missing", Summary: "passes over a compaction's trigger, and so answers in text",
		change: onInputItems(wire.ItemTrigger, remove),
	}, {
		Name: "compacts-only-for-codex", Rule: "compaction-missing", Level: hardened, Style: keeping, Summary: "has no route for /responses/compact",
		change: func(t *translation) {
			if strings.HasSuffix(t.incoming.RequestURI, responses.CompactEndpoint) {
				answering(http.StatusNotFound, "Not found.")(t)
			}
		},
	}, {
		Name: "drops-summary", Rule: "summary-lost", Summary: "makes a compaction item, and leaves it out when it comes back",
		change: onInputItems(wire.ItemCompaction, remove),
	}, {
		Name: "drops-providers-summary", Rule: "summary-lost", Style: keeping, Summary: "leaves the provider's compaction item out when it comes back",
		change: onInputItems(wire.ItemCompaction, remove),
	}, {
		Name: "drops-id-of-summary", Rule: "summary-lost", Style: keeping, Summary: "returns the provider's compaction item without its id, so Codex makes one up",
		change: onItems(ofType(wire.ItemCompaction, drop("id"))),
	}, {
		Name: "summarises-only-messages", Rule: "summary-lost", Summary: "asks for a summary without the calls and their results",
		change: when(holds(wire.ItemTrigger), onRequest(each("input", only("call_id", remove)))),
	}, {
		Name: "appends-behind-trigger", Rule: "trigger-misplaced", Style: keeping, Summary: "puts a message of its own behind a compaction's trigger",
		change: when(holds(wire.ItemTrigger), upstreamEdit(putRaw("input.-1", `{"type":"message","role":"user","content":"Be brief."}`))),
	}, {
		Name: "refuses-foreign-summary", Rule: "refused", Summary: "refuses every request that holds another backend's compaction item",
		change: when(has(`input.#(encrypted_content%"gAAAA*")`), refusing("This compaction item cannot be read.")),
	}})
}

func codeMode() []Translator {
	return madeFor("code-mode", codex, []Translator{{
		Name: "quotes-scripts", Rule: "arguments-changed", Summary: "returns a script as a JSON string, which runs nothing",
		change: onItems(only(`name=="exec"`, at("input", stringified))),
	}, {
		Name: "shortens-nested-names", Rule: "description-changed", Summary: "shortens the names of nested tools in the description of exec",
		change: onFunctions(text("description", func(s string) string { return strings.ReplaceAll(s, "tools.mcp__codex_apps__", "tools.") })),
	}, {
		Name: "arguments-as-script", Rule: "name-guessed", Summary: "gives exec the arguments of a nested tool that the model calls directly",
		change: asScript(func(call gjson.Result) string { return call.Get("arguments").Str }),
	}, {
		Name: "keeps-first-output", Rule: "result-lost", Summary: "keeps only the first output of a script",
		change: onRequest(firstResultOnly),
	}})
}

// asScript turns a call of a tool that was not offered into one of exec, if that is the only tool.
func asScript(script func(call gjson.Result) string) change {
	onlyExec := func(r *wire.Request) bool { return len(r.Tools) == 1 && r.Tools[0].ID.Name == "exec" }
	return when(onlyExec, together(withoutDeltas, onItems(ofType(wire.ItemFunctionCall, func(call gjson.Result) string {
		id := strings.Replace(call.Get("id").Str, "fc_", "ctc_", 1)
		return steps(put("type", wire.ItemCustomCall), put("id", id), put("name", "exec"), put("input", script(call)), drop("arguments"))(call)
	}))))
}

func encryptedTasks() []Translator {
	return madeFor("prompts", hardened, []Translator{{
		Name: "drops-ciphertext", Rule: "message-lost", Summary: "leaves out a task that OpenAI encrypted, and says nothing",
		change: onInputItems(wire.ItemAgentMessage, each("content", only(`encrypted_content%"gAAAAA*"`, remove))),
	}})
}

func subAgents() []Translator {
	return madeFor("sub-agents", codex, []Translator{{
		Name: "drops-encrypted-task", Rule: "message-lost", Summary: "leaves out the part that holds a sub-agent's task",
		change: onInputItems(wire.ItemAgentMessage, each("content", ofType("encrypted_content", remove))),
	}, {
		Name: "drops-agents-answer", Rule: "message-lost", Summary: "keeps a sub-agent's task, and leaves out its answer",
		change: onInputItems(wire.ItemAgentMessage, only("content.#==1", remove)),
	}, {
		Name: "parses-agent-results", Rule: "refused", Summary: "refuses a history in which starting a sub-agent failed, since that result is no JSON",
		change: when(has(`input.#(output%"collab *")`), refusing("Malformed result.")),
	}})
}

// keptInMemory gives the client a key in place of each item's encrypted content.
func keptInMemory(t *translation) {
	keys := map[string]string{}
	onItems(only("encrypted_content", text("encrypted_content", func(content string) string {
		if keys[content] == "" {
			keys[content] = rand.Text()
			t.memory.Store(keys[content], content)
		}
		return keys[content]
	})))(t)
	onRequest(each("input", only("encrypted_content", func(item gjson.Result) string {
		content, known := t.memory.Load(item.Get("encrypted_content").Str)
		if !known {
			return ""
		}
		return put("encrypted_content", content)(item)
	})))(t)
}

// callsInMemory replays a call under its name only if this process returned it.
func callsInMemory(t *translation) {
	onItems(only("call_id", func(call gjson.Result) string {
		t.memory.Store(call.Get("call_id").Str, true)
		return call.Raw
	}))(t)
	onRequest(ownCalls(func(call gjson.Result) string {
		if _, known := t.memory.Load(call.Get("call_id").Str); !known {
			return identify(wire.ToolID{Name: "unknown_tool"})(call)
		}
		return call.Raw
	}))(t)
}

func resuming() []Translator {
	inBothPlaces := func(r *wire.Request) bool { return r.Holds(wire.ItemAdditionalTools) && has("tools.0")(r) }
	hasFinishedTurn := func(r *wire.Request) bool {
		return has(`input.@reverse.0.role`)(r) && has(`input.#(role=="assistant")`)(r)
	}
	return madeFor("resume", codex, []Translator{{
		Name: "summary-in-memory", Rule: "summary-lost", Summary: "keeps a compaction's summary in memory, and gives the client a key",
		change: when(func(r *wire.Request) bool { return r.AsksCompaction() || r.Holds(wire.ItemCompaction) }, keptInMemory),
	}, {
		Name: "aliases-in-memory", Rule: "history-misnamed", Summary: "knows an earlier call's alias only if it has not restarted since",
		change: callsInMemory,
	}, {
		Name: "forgets-calls-of-earlier-turns", Rule: "history-misnamed", Summary: "knows a call's alias only until the user's next message",
		change: when(hasFinishedTurn, onRequest(each("input", only("call_id", only("name", identify(wire.ToolID{Name: "unknown_tool"})))))),
	}, {
		Name: "refuses-tools-in-both-places", Rule: "refused", Level: core, Summary: "refuses a request with a tools list and additional_tools",
		change: when(inBothPlaces, refusing("Declare tools in one place.")),
	}})
}

// sessionControls do each thing that a translator is free to do with scripts and sub-agents.
func sessionControls() []Translator {
	return []Translator{{
		Name: "plain-tasks", Style: flat, Summary: "takes encrypted out of schemas, and says of each call that no argument is encrypted",
		change: together(upstreamEdit(each("tools", at("parameters.properties.message", drop("encrypted")))),
			onItems(ofType(wire.ItemFunctionCall, putRaw("encrypted_function_args", "[]")))),
	}, {
		Name: "scripting", Summary: "puts the direct call of a nested tool in a script",
		change: when(has(`input.#(type=="additional_tools")`), asScript(func(call gjson.Result) string {
			return "text(await tools." + call.Get("name").Str + "(" + call.Get("arguments").Str + "));"
		})),
	}}
}
