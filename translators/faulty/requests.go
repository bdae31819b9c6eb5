package faulty

import (
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func requests() []Translator { return slices.Concat(dialects(), toolCount()) }

func dialects() []Translator {
	return madeFor("dialects", codex, []Translator{{
		Name: "chokes-on-client-metadata", Rule: "server-error", Summary: "fails on client_metadata, which Codex always sends",
		change: when(has("client_metadata"), answering(http.StatusInternalServerError, "Unexpected keyword argument: client_metadata.")),
	}, {
		Name: "forwards-hosted-tools", Rule: "tool-type", Summary: "sends web_search to Chat Completions",
		change: when(has(`tools.#(type=="web_search")`), upstreamEdit(putRaw("tools.-1", `{"type":"web_search"}`))),
	}, {
		Name: "drops-instructions", Rule: "message-lost", Summary: "leaves out the instructions",
		change: onRequest(drop("instructions")),
	}, {
		Name: "forces-a-call", Rule: "choice-unsupported", Profile: "kimi", Level: core, Summary: `turns "auto" into "required", for a provider that cannot be forced`,
		change: choiceBecomes(wire.ChoiceAuto, put("tool_choice", "required")),
	}, {
		Name: "widens-web-search", Rule: "tool-field", Style: flat, Profile: "openrouter-meta", Summary: "gives web_search a member that the provider refuses",
		change: upstreamEdit(each("tools", ofType("web_search", put("search_content_types", []string{"text"})))),
	}, {
		Name: "keeps-empty-description", Rule: "namespace-description", Style: keeping, Profile: "azure", Summary: "sends the default namespace on without a description",
		change: upstreamEdit(eachNamespace(only(`name=="functions"`, put("description", "")))),
	}, {
		Name: "injects-reserved-namespace", Rule: "reserved-namespace", Style: keeping, Profile: "azure", Summary: "adds tools of its own under a name that the provider keeps",
		change: when(has("client_metadata"), upstreamEdit(putRaw("tools.-1",
			`{"type":"namespace","name":"image_gen","description":"Pictures.","tools":[{"type":"function","name":"draw","parameters":{"type":"object"}}]}`))),
	}})
}

// The limit of OpenAI's Chat Completions, and the tightest.
const maxTools = 128

func toolCount() []Translator {
	return madeFor("tool-count", codex, []Translator{{
		Name: "trims-tools", Rule: "tool-lost", Summary: "offers the first 128 tools, and says nothing",
		change: func(t *translation) {
			n := 0
			upstreamEdit(each("tools", func(tool gjson.Result) string {
				n++
				if n > maxTools {
					return ""
				}
				return tool.Raw
			}))(t)
		},
	}, {
		Name: "refuses-at-limit", Rule: "refused", Summary: "refuses 128 tools, which every provider takes",
		change: when(func(r *wire.Request) bool { return len(r.Tools) >= maxTools }, refusing("Too many tools.")),
	}, {
		Name: "injects-past-limit", Rule: "tool-count", Profile: "groq", Summary: "adds a tool of its own to a list that is full",
		change: injecting,
	}})
}
