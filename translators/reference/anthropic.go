package reference

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/anthropic"
	"github.com/toolcert/toolcert/wire/blocks"
)

var anthropicAPI = nativeAPI{
	assembler: anthropic.NewAssembler, seal: sealThinking,
	keyHeader: "X-Api-Key", header: http.Header{anthropic.VersionHeader: {"2023-06-01"}},
}

// The API needs a limit and Codex sends none. This one leaves room for a long patch.
const defaultMaxTokens = "32000"

// anthropicEfforts has the word for each effort at which the model thinks.
var anthropicEfforts = map[string]string{"minimal": "low", "low": "low", "medium": "medium", "high": "high", "xhigh": "high", "max": "max"}

// toAnthropic turns a Responses request into a Messages request.
func (x *exchange) toAnthropic(request *wire.Request) (string, error) {
	if err := x.flattenToFunctions(request, "Anthropic"); err != nil {
		return "", err
	}
	chosen, err := x.tools.chosenOffers(&request.Choice)
	if err != nil {
		return "", err
	}
	// The API has no list of allowed tools, so only those are offered.
	offers := x.tools.offers
	if request.Choice.Mode == wire.ChoiceAllowed {
		offers = chosen
	}
	x.toolsOut = len(offers)
	prompt, turns := x.toTurns(request)
	if request.Field("text").Get("format.type").Str == "json_object" { // the API has no such mode
		prompt = append(prompt, `"Give your final answer as one JSON object."`)
	}
	body := rawjson.Members{
		"model", rawjson.Present(request.Field("model")),
		"max_tokens", cmp.Or(rawjson.Present(request.Field("max_output_tokens")), defaultMaxTokens),
		"system", rawjson.OptionalArray(lists.Map(prompt, anthropicText)),
		"messages", rawjson.Array(lists.Map(turns, anthropicMessage)...),
		"cache_control", `{"type":"ephemeral"}`, // without it, each turn pays for the whole history
	}
	if len(offers) > 0 {
		body = append(body, "tools", rawjson.Array(lists.Map(offers, anthropicTool)...), "tool_choice", anthropicChoice(request, chosen))
	}
	if request.Stream {
		body = append(body, "stream", "true")
	}
	return rawjson.Object(append(body, anthropicSettings(request)...)...), nil
}

func anthropicTool(o *offer) string {
	description, schema := o.asFunction()
	return rawjson.Object("name", rawjson.Quote(o.alias), "description", description, "input_schema", objectSchema(schema))
}

func anthropicChoice(request *wire.Request, chosen []*offer) string {
	choice := `{"type":"auto"}`
	switch asked := &request.Choice; {
	case asked.Mode == wire.ChoiceNone:
		return `{"type":"none"}`
	case asked.Mode == wire.ChoiceNamed || asked.Mode == wire.ChoiceHosted:
		choice = rawjson.Texts("type", "tool", "name", chosen[0].alias)
	case asked.Forces():
		choice = `{"type":"any"}`
	}
	if request.Field("parallel_tool_calls").Raw == "false" {
		return rawjson.With(choice, "disable_parallel_tool_use", "true")
	}
	return choice
}

// anthropicSettings lets a forced choice win over thinking, and thinking over sampling. The API takes neither pair together.
func anthropicSettings(request *wire.Request) rawjson.Members {
	var settings, output rawjson.Members
	forced := request.Choice.Forces() || request.Choice.Mode == wire.ChoiceHosted
	effort := anthropicEfforts[request.Field("reasoning").Get("effort").Str]
	switch temperature := rawjson.Present(request.Field("temperature")); {
	case effort != "" && !forced:
		settings, output = rawjson.Members{"thinking", `{"type":"adaptive"}`}, rawjson.Members{"effort", rawjson.Quote(effort)}
	case temperature != "":
		settings = rawjson.Members{"temperature", temperature}
	default:
		settings = rawjson.Members{"top_p", rawjson.Present(request.Field("top_p"))}
	}
	if schema := request.Field("text").Get("format.schema"); schema.IsObject() {
		output = append(output, "format", rawjson.Object("type", `"json_schema"`, "schema", schema.Raw))
	}
	if output == nil {
		return settings
	}
	return append(settings, "output_config", rawjson.Object(output...))
}

func anthropicMessage(t *turn) string {
	role, content := "user", slices.Concat(t.thoughts, lists.Map(t.parts, anthropicBlock))
	if t.speaker == byModel {
		role = "assistant"
	}
	for _, call := range t.calls {
		id := rawjson.Quote(call.id)
		if t.speaker == byModel {
			content = append(content, rawjson.Object("type", `"tool_use"`, "id", id, "name", rawjson.Quote(call.name), "input", call.arguments))
		} else {
			content = append(content, rawjson.Object("type", `"tool_result"`, "tool_use_id", id, "content", rawjson.OptionalArray(lists.Map(call.result, anthropicBlock))))
		}
	}
	return rawjson.Object("role", rawjson.Quote(role), "content", rawjson.Array(content...))
}

func anthropicText(raw string) string { return rawjson.Object("type", `"text"`, "text", raw) }

func anthropicBlock(p part) string {
	kind, source := "image", rawjson.Texts("type", "base64", "media_type", p.mediaType, "data", p.data)
	switch {
	case p.text != "":
		return anthropicText(p.text)
	case p.url != "":
		source = rawjson.Texts("type", "url", "url", p.url)
	case !strings.HasPrefix(p.mediaType, "image/"):
		kind = "document"
	}
	return rawjson.Object("type", rawjson.Quote(kind), "source", source)
}

// sealThinking keeps the whole block, since it must go back unchanged and the client may trim a summary.
func sealThinking(block *blocks.Block) string {
	thought := rawjson.Texts("type", "thinking", "thinking", block.Content.String(), "signature", block.Signature)
	if block.Kind == blocks.Redacted {
		thought = rawjson.Texts("type", "redacted_thinking", "data", block.Signature)
	}
	return rawjson.Object(anthropic.API.Name(), rawjson.Object("thought", thought))
}
