package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/blocks"
	"github.com/toolcert/toolcert/wire/gemini"
)

var geminiAPI = nativeAPI{assembler: gemini.NewAssembler, seal: sealThoughtSignature, keyHeader: "X-Goog-Api-Key", streamQuery: "alt=sse", letterFirst: true}

// thinkingLevels has the level for each effort. Not every model has a lower one than low.
var thinkingLevels = map[string]string{"minimal": "LOW", "low": "LOW", "medium": "MEDIUM", "high": "HIGH", "xhigh": "HIGH", "max": "HIGH"}

// toGemini turns a Responses request into one for generateContent. The model, and whether to stream, are in its address.
func (x *exchange) toGemini(request *wire.Request) (string, error) {
	if request.Model == "" {
		return "", refuse("model", "The request names no model")
	}
	if err := x.flattenToFunctions(request, "Gemini"); err != nil {
		return "", err
	}
	chosen, err := x.tools.chosenOffers(&request.Choice)
	if err != nil {
		return "", err
	}
	x.toolsOut = len(x.tools.offers)
	prompt, turns := x.toTurns(request)
	body := rawjson.Members{"contents", rawjson.Array(slices.Concat(lists.Map(turns, geminiContents)...)...), "generationConfig", geminiSettings(request)}
	if len(prompt) > 0 {
		body = append(body, "systemInstruction", rawjson.Object("parts", rawjson.Array(lists.Map(prompt, geminiText)...)))
	}
	if len(x.tools.offers) > 0 {
		functions := rawjson.Object("functionDeclarations", rawjson.Array(lists.Map(x.tools.offers, geminiFunction)...))
		body = append(body, "tools", rawjson.Array(functions), "toolConfig", geminiChoice(&request.Choice, chosen))
	}
	return rawjson.Object(body...), nil
}

// geminiFunction uses parametersJsonSchema. The member parameters takes only a part of JSON Schema, and refuses the rest.
func geminiFunction(o *offer) string {
	description, schema := o.asFunction()
	return rawjson.Object("name", rawjson.Quote(o.alias), "description", description, "parametersJsonSchema", objectSchema(schema))
}

func geminiChoice(choice *wire.Choice, chosen []*offer) string {
	var mode string
	switch {
	case choice.Mode == wire.ChoiceNone:
		mode = "NONE"
	case choice.Forces() || choice.Mode == wire.ChoiceHosted:
		mode = "ANY"
	case len(chosen) > 0:
		mode = "VALIDATED" // which is AUTO with a list of names
	default:
		return ""
	}
	names := lists.Map(chosen, func(o *offer) string { return rawjson.Quote(o.alias) })
	return rawjson.Object("functionCallingConfig", rawjson.Object("mode", rawjson.Quote(mode), "allowedFunctionNames", rawjson.OptionalArray(names)))
}

func geminiSettings(request *wire.Request) string {
	settings := rawjson.Members{
		"temperature", rawjson.Present(request.Field("temperature")),
		"topP", rawjson.Present(request.Field("top_p")),
		"maxOutputTokens", rawjson.Present(request.Field("max_output_tokens")),
	}
	if level := thinkingLevels[request.Field("reasoning").Get("effort").Str]; level != "" {
		settings = append(settings, "thinkingConfig", rawjson.Object("thinkingLevel", rawjson.Quote(level), "includeThoughts", "true"))
	}
	if format := request.Field("text").Get("format"); strings.HasPrefix(format.Get("type").Str, "json_") {
		settings = append(settings, "responseMimeType", `"application/json"`, "responseJsonSchema", rawjson.Present(format.Get("schema")))
	}
	if config := rawjson.Object(settings...); config != "{}" {
		return config
	}
	return ""
}

func geminiContent(role string, parts []string) string {
	return rawjson.Object("role", rawjson.Quote(role), "parts", rawjson.Array(parts...))
}

// geminiContents is one content, or two for results with attachments.
func geminiContents(t *turn) []string {
	parts := lists.Map(t.parts, geminiPart)
	switch t.speaker {
	case byUser:
		return []string{geminiContent("user", parts)}
	case byTools:
		return geminiResults(t.calls)
	}
	for i, call := range t.calls {
		signature := gjson.Get(call.signature, "google.thought_signature").Raw
		if i == 0 { // the API wants one there, also for a call that another model made
			signature = cmp.Or(signature, rawjson.Quote(gemini.StandIn))
		}
		function := rawjson.Object("id", rawjson.Quote(call.id), "name", rawjson.Quote(call.name), "args", call.arguments)
		parts = append(parts, rawjson.Object("functionCall", function, "thoughtSignature", signature))
	}
	return []string{geminiContent("model", parts)}
}

// geminiResults keeps the order of the calls, since older models pair by nothing else. Those take no attachment in a result either.
func geminiResults(calls []*turnCall) []string {
	var results, attached []string
	for _, call := range calls {
		texts := lists.Map(lists.Without(call.result, isAttachment), func(p part) string { return wire.Unquote(p.text) })
		if files := lists.Only(call.result, isAttachment); len(files) > 0 {
			texts = append(texts, "[The attachments follow in the next turn.]")
			attached = append(attached, geminiText(rawjson.Quote("Attached to the result of "+call.id+":")))
			attached = append(attached, lists.Map(files, geminiPart)...)
		}
		response := rawjson.Texts("output", strings.Join(texts, "\n"))
		results = append(results, rawjson.Object("functionResponse", rawjson.Object("id", rawjson.Quote(call.id), "name", rawjson.Quote(call.name), "response", response)))
	}
	if attached == nil {
		return []string{geminiContent("user", results)}
	}
	return []string{geminiContent("user", results), geminiContent("user", attached)}
}

func geminiText(raw string) string { return rawjson.Object("text", raw) }

func geminiPart(p part) string {
	switch {
	case p.text != "":
		return geminiText(p.text)
	case p.url != "":
		return rawjson.Object("fileData", rawjson.Texts("fileUri", p.url))
	}
	return rawjson.Object("inlineData", rawjson.Texts("mimeType", p.mediaType, "data", p.data))
}

// sealThoughtSignature has the form of Gemini's Chat endpoint, so that a session can move between the two styles.
func sealThoughtSignature(block *blocks.Block) string {
	return rawjson.Object("google", rawjson.Texts("thought_signature", block.Signature))
}
