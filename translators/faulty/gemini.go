package faulty

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/gemini"
)

// eachPart edits the parts of every turn.
func eachPart(e edit) edit { return each("contents", each("parts", e)) }

func eachDeclaration(e edit) edit { return each("tools", each("functionDeclarations", e)) }

// asParameters moves each function's schema to the member parameters, through an edit.
func asParameters(e edit) edit {
	return eachDeclaration(func(function gjson.Result) string {
		return rawjson.With(function.Raw, "parametersJsonSchema", "", "parameters", e(function.Get("parametersJsonSchema")))
	})
}

var withoutCallIDs = eachPart(steps(drop("functionCall.id"), drop("functionResponse.id")))

func geminiFaults() []Translator {
	return inStyle(gemini.Style, slices.Concat(thoughtSignatureFaults(), contentsFaults(), madeFor("schemas", codex, []Translator{{
		Name: "schema-as-parameters", Rule: "schema-keyword", Summary: "gives Gemini JSON Schema in parameters, with only the root's additionalProperties taken out",
		change: when(has(`tools.#.tools.0.parameters.properties.more|@flatten.0`), upstreamEdit(asParameters(drop("additionalProperties")))),
	}}), madeFor("early-endings", codex, []Translator{{
		Name: "any-finish-is-good", Rule: "error-swallowed", Summary: "takes each of Gemini's reasons but the token limit for a finished answer",
		change: onChunks(only(`[candidates.0.finishReason,promptFeedback.blockReason].0!="MAX_TOKENS"`, steps(drop("promptFeedback"), put("candidates.0.finishReason", "STOP")))),
	}}), madeFor("provider-habits", codex, []Translator{{
		Name: "one-part-of-each-chunk", Rule: "call-lost", Summary: "reads only the first part of each of Gemini's chunks",
		change: when(streamed, onChunks(at("candidates.0.content.parts", func(parts gjson.Result) string { return rawjson.Array(parts.Get("0").Raw) }))),
	}})))
}

func thoughtSignatureFaults() []Translator {
	return madeFor("signatures", codex, []Translator{{
		Name: "always-the-stand-in", Rule: "reasoning-lost", Summary: "replays each call with the stand-in, and never with Gemini's signature",
		change: onInputItems(wire.ItemReasoning, remove),
	}, {
		Name: "unsigned-calls", Rule: "reasoning-replay", Summary: "replays Gemini's calls without a signature",
		change: upstreamEdit(eachPart(drop("thoughtSignature"))),
	}, {
		Name: "no-stand-in", Rule: "reasoning-replay", Summary: "replays another model's calls without the stand-in for a signature",
		change: upstreamEdit(eachPart(only(`thoughtSignature=="`+gemini.StandIn+`"`, drop("thoughtSignature")))),
	}, {
		Name: "cuts-signatures", Rule: "signature-invalid", Summary: "keeps only the start of Gemini's signature",
		change: upstreamEdit(eachPart(only(`thoughtSignature%"E*"`, text("thoughtSignature", func(s string) string { return first(s, 64) })))),
	}, {
		Name: "item-id-as-signature", Rule: "signature-invalid", Summary: "takes the item id of another provider's call for its signature",
		change: func(t *translation) {
			id := gjson.Get(t.body, `input.#(type=="custom_tool_call").id`)
			if id.Exists() {
				upstreamEdit(eachPart(only(`thoughtSignature=="`+gemini.StandIn+`"`, put("thoughtSignature", id.Str))))(t)
			}
		},
	}, {
		Name: "signs-every-call", Rule: "order-changed", Level: hardened, Summary: "copies the first call's signature to the calls beside it",
		change: upstreamEdit(each("contents", func(turn gjson.Result) string {
			return each("parts", only("functionCall", putRaw("thoughtSignature", turn.Get("parts.#(thoughtSignature).thoughtSignature").Raw)))(turn)
		})),
	}})
}

func contentsFaults() []Translator {
	return madeFor("turns", codex, []Translator{{
		Name: "a-turn-for-each-result", Rule: "call-unanswered", Summary: "gives Gemini the results of parallel calls in turns of their own",
		change: when(hasMessageBeforeResults, upstreamEdit(each("contents", only("parts.1.functionResponse", func(turn gjson.Result) string {
			return strings.Join(lists.Map(turn.Get("parts").Array(), func(part gjson.Result) string { return putRaw("parts", rawjson.Array(part.Raw))(turn) }), ",")
		})))),
	}, {
		Name: "results-as-they-came", Rule: "result-mispaired", Summary: "gives Gemini results without ids, in the order in which they came",
		change: together(resultsByPosition, upstreamEdit(withoutCallIDs)),
	}, {
		Name: "ends-with-the-model", Rule: "message-order", Summary: "ends a request with Gemini's own turn",
		change: endingWithModel("contents"),
	}})
}

// A reference is inlined to this depth, which ends a cycle.
const maxInlined = 4

// cutDown turns JSON Schema into Gemini's own type of schema, as most proxies do.
func cutDown(schema *jsonschema.Node, depth int) string {
	if target := schema.Target(); target != nil && depth < maxInlined {
		return rawjson.Merge(cutDown(target, depth+1), rawjson.Object("description", schema.Get("description").Raw()))
	}
	inner := func(n *jsonschema.Node) string { return cutDown(n, depth) }
	members := rawjson.Members{"description", schema.Get("description").Raw(), "required", schema.Get("required").Raw()}
	if kinds := schema.Get("type").Values(); len(kinds) > 0 {
		members = append(members, "type", strings.ToUpper(kinds[0].Raw()))
	}
	if values := slices.Concat(schema.Get("enum").Values(), schema.Get("const").Values()); len(values) > 0 && values[0].Text() != "" {
		members = append(members, "enum", rawjson.Array(lists.Map(values, (*jsonschema.Node).Raw)...))
	}
	if schema.Get("items") != nil || schema.IsArrayWithoutItems() {
		members = append(members, "items", inner(schema.Get("items")))
	}
	if properties := schema.Get("properties"); properties != nil {
		members = append(members, "properties", rawjson.Map(gjson.Parse(properties.Raw()), func(name string, _ gjson.Result) string { return inner(properties.Get(name)) }))
	}
	branches := slices.Concat(schema.Get("anyOf").Values(), schema.Get("oneOf").Values())
	return rawjson.Object(append(members, "any_of", rawjson.OptionalArray(lists.Map(branches, inner)))...)
}

// jsonAsResponse makes a result that is a JSON object the response itself.
var jsonAsResponse = eachPart(at("functionResponse.response", func(response gjson.Result) string {
	if output := response.Get("output").Str; wire.IsObject(output) {
		return wire.Canonical(output)
	}
	return rawjson.Object("content", response.Get("output").Raw)
}))

var inSnakeCase = strings.NewReplacer(
	`"functionDeclarations":`, `"function_declarations":`, `"functionCall":`, `"function_call":`, `"functionResponse":`, `"function_response":`,
	`"systemInstruction":`, `"system_instruction":`, `"toolConfig":`, `"tool_config":`, `"allowedFunctionNames":`, `"allowed_function_names":`,
	`"generationConfig":`, `"generation_config":`, `"inlineData":`, `"inline_data":`, `"thoughtSignature":`, `"thought_signature":`,
)

func geminiControls() []Translator {
	cutSchemas := asParameters(func(schema gjson.Result) string { return cutDown(jsonschema.Parse(schema.Raw), 0) })
	return inStyle(gemini.Style, []Translator{{
		Name: "cutting-down", Summary: "cuts schemas down for Gemini, writes keys in snake case, sends it no call ids and gives the client its own",
		change: together(respelling, onChunks(each("candidates.0.content.parts", drop("functionCall.id"))),
			upstreamEdit(steps(cutSchemas, withoutCallIDs, jsonAsResponse, func(body gjson.Result) string { return inSnakeCase.Replace(body.Raw) }))),
	}})
}
