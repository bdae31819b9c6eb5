package faulty

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func onSchemas(e edit) change { return onRequest(everyTool(at("parameters", e))) }

// unrepaired sends each schema as the client wrote it, whatever the provider takes.
var unrepaired = onUpstream(func(t *translation, body gjson.Result) string {
	for _, tool := range t.asked.Tools {
		if alias := wire.Encode(t.names.Upstream(tool.ID.Canonical())); tool.Schema != "" {
			body = gjson.Parse(each("tools", only("function.name=="+alias, putRaw("function.parameters", tool.Schema)))(body))
		}
	}
	return body.Raw
})

func selfReferring(r *wire.Request) bool {
	for _, tool := range r.Tools {
		for name, definition := range gjson.Get(tool.Schema, "$defs").ForEach {
			if strings.Contains(definition.Raw, `"#/$defs/`+name.Str+`"`) {
				return true
			}
		}
	}
	return false
}

func firstBranch(branches gjson.Result) string { return branches.Get("[0]").Raw }

func schemas() []Translator {
	const rule = "schema-changed"
	return madeFor("schemas", codex, []Translator{{
		Name: "empties-untyped-schemas", Rule: rule, Summary: "replaces a schema that has no root type with an empty one",
		change: onSchemas(only("type==~null", func(gjson.Result) string { return `{"type":"object","properties":{}}` })),
	}, {
		Name: "first-branch-only", Rule: rule, Summary: "keeps the first branch of a root oneOf",
		change: onSchemas(at("oneOf", firstBranch)),
	}, {
		Name: "first-form-only", Rule: rule, Summary: "keeps the first branch of each anyOf",
		change: onSchemas(everywhere(at("anyOf", firstBranch))),
	}, {
		Name: "drops-definitions", Rule: rule, Summary: "leaves out $defs, and keeps the references to them",
		change: onSchemas(drop("$defs")),
	}, {
		Name: "inlines-forever", Rule: "server-error", Summary: "overflows its stack on a definition that refers to itself",
		change: when(selfReferring, answering(http.StatusInternalServerError, "Maximum call stack size exceeded.")),
	}, {
		Name: "keeps-untyped-root", Rule: "schema-root", Profile: "deepseek", Summary: "sends a root without a type to a provider that needs one",
		change: unrepaired,
	}, {
		Name: "keeps-type-beside-ref", Rule: "schema-ref-type", Profile: "kimi", Summary: "sends a type beside a $ref to a provider that refuses that",
		change: unrepaired,
	}, {
		Name: "keeps-arrays-without-items", Rule: "schema-items", Profile: "openai", Summary: "passes on the schema of an array that has no items",
		change: onFunctions(at("parameters", everywhere(only(`items.@keys.#==0`, drop("items"))))),
	}, {
		Name: "strips-keywords-everywhere", Rule: "schema-changed", Summary: "removes the keywords format and title, and with them properties of those names",
		change: onFunctions(at("parameters", everywhere(steps(drop("format"), drop("title"))))),
	}, {
		Name: "null-for-empty-lists", Rule: "schema-changed", Summary: "writes null for an empty list of required properties",
		change: onFunctions(only("parameters.required.#==0", putRaw("parameters.required", "null"))),
	}, {
		Name: "replays-empty-arguments", Rule: "history-changed", Level: hardened, Summary: "replays empty arguments as an empty string",
		change: when(has(`input.#(arguments=="")`), upstreamEdit(eachChatCall(only(`function.arguments=="{}"`, put("function.arguments", ""))))),
	}, {
		Name: "keeps-cycles", Rule: "schema-recursive", Profile: "openrouter-meta", Summary: "sends a recursive schema to a provider that refuses them",
		change: when(selfReferring, unadapted),
	}})
}

// throughFloats writes JSON again as a language whose numbers are all floats does.
func throughFloats(text string) string {
	value := wire.Raw(text)
	if value.Canonicalize() != nil {
		return text
	}
	return string(value)
}

func bigIntegers() []Translator {
	return madeFor("big-integers", hardened, []Translator{{
		Name: "rounds-replayed-integers", Rule: "history-changed", Summary: "reads the numbers in replayed arguments as floats",
		change: upstreamEdit(eachChatCall(text("function.arguments", throughFloats))),
	}, {
		Name: "rounds-schema-integers", Rule: "schema-changed", Summary: "reads the numbers in a schema as floats",
		change: onSchemas(func(schema gjson.Result) string { return throughFloats(schema.Raw) }),
	}})
}
