package faulty

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/socket"
)

func settings() []Translator { return slices.Concat(lostOptions(), hostedTools()) }

// forwarding sends a member of the client's upstream as it is.
func forwarding(key string) change {
	return onUpstream(func(t *translation, body gjson.Result) string { return putRaw(key, t.asked.Field(key).Raw)(body) })
}

func lostOptions() []Translator {
	return madeFor("options", codex, []Translator{{
		Name: "forwards-include", Rule: "foreign-member", Summary: "sends the option include to a Chat provider",
		change: forwarding("include"),
	}, {
		Name: "drops-store", Rule: "option-lost", Style: flat, Summary: "leaves out store, so the provider keeps the conversation",
		change: upstreamEdit(drop("store")),
	}, {
		Name: "drops-lite-header", Rule: "option-lost", Style: keeping, Summary: "keeps the body of a lite request, and not its header",
		change: withoutHeader(socket.LiteHeader),
	}, {
		Name: "drops-parallel-false", Rule: "option-lost", Style: keeping, Summary: "leaves out parallel_tool_calls",
		change: upstreamEdit(drop("parallel_tool_calls")),
	}, {
		Name: "drops-output-schema", Rule: "option-lost", Summary: "leaves out the output schema",
		change: upstreamEdit(drop("response_format")),
	}, {
		Name: "schema-to-json-mode-provider", Rule: "value-refused", Profile: "deepseek", Summary: "sends an output schema to a provider that has only a JSON mode",
		change: upstreamEdit(only("response_format", putRaw("response_format", `{"type":"json_schema","json_schema":{"name":"output"}}`))),
	}, {
		Name: "small-token-limit", Rule: "value-invented", Summary: "limits every answer to 1,024 tokens",
		change: upstreamEdit(only("max_tokens==~null", put("max_tokens", 1024))),
	}, {
		Name: "drops-effort", Rule: "hint-lost", Level: hardened, Summary: "leaves out the reasoning effort",
		change: upstreamEdit(drop("reasoning_effort")),
	}, {
		Name: "drops-zero-temperature", Rule: "hint-lost", Level: hardened, Summary: "takes a temperature of 0 for none",
		change: upstreamEdit(only("temperature==0", drop("temperature"))),
	}})
}

func hostedTools() []Translator {
	return madeFor("hosted-tools", codex, []Translator{{
		Name: "hosted-as-function", Rule: "added-tool-returned", Summary: "offers web_search as a function, and passes its call on to the client",
		change: when(has(`tools.#(type=="web_search")`), upstreamEdit(putRaw("tools.-1",
			`{"type":"function","function":{"name":"web_search","parameters":{"type":"object","properties":{"input":{"type":"string"}}}}}`))),
	}, {
		Name: "lifts-hosted-limits", Rule: "hint-lost", Style: keeping, Level: hardened, Summary: "empties the list of what a hosted MCP tool may call",
		change: upstreamEdit(each("tools", only("allowed_tools", putRaw("allowed_tools", "{}")))),
	}, {
		Name: "refuses-image-generation", Rule: "refused", Style: keeping, Summary: "refuses a request that declares image_generation",
		change: when(has(`tools.#(type=="image_generation")`), refusing("Unsupported tool type.")),
	}, {
		Name: "adds-image-generation", Rule: "hosted-conflict", Style: keeping, Summary: "adds the hosted image_generation beside Codex's own tool for images",
		change: when(has(`tools.#(name=="image_gen")`), upstreamEdit(putRaw("tools.-1", `{"type":"image_generation"}`))),
	}, {
		Name: "unknown-items-as-messages", Rule: "value-invented", Summary: "makes an empty user message of a replayed web search",
		change: onInputItems("web_search_call", steps(put("type", wire.ItemMessage), put("role", "user"), put("content", ""))),
	}})
}
