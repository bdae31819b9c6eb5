package provider_test

import "testing"

func TestSchemas(t *testing.T) {
	schema := func(raw string) []string { return with(tools(chat.withSchema(raw))) }
	const at = " tools[0].function.parameters"
	objects := schema(`{"anyOf":[{"type":"object"},{"$ref":"#/$defs/a"}],"$defs":{"a":{"type":"object"}}}`)
	expect(t, "openrouter-meta", []verdict{
		{"a cycle of two", chat, schema(`{"properties":{"default":{"$ref":"#/$defs/a~1b"}},"$defs":{"a/b":{"items":{"$ref":"#/$defs/c%20d"}},"c d":{"anyOf":[{"$ref":"#/$defs/a~1b"}]}}}`), "schema-recursive" + at},
		{"one definition used twice", chat, schema(`{"properties":{"x":{"$ref":"#/$defs/a"},"y":{"$ref":"#/$defs/a"}},"$defs":{"a":{}}}`), ""},
		{"look-alikes", chat, schema(`{"default":{"$ref":"#"},"properties":{"$ref":{"type":"string"}},"items":{"$ref":"other.json"}}`), ""},
	})
	expect(t, "kimi", []verdict{{"properties with the keywords' names", chat, schema(`{"type":"object","properties":{"$ref":{},"type":{}}}`), ""}})
	expect(t, "xai", []verdict{{"a union of objects", chat, objects, ""}, {"another type", chat, schema(`{"type":"array"}`), "schema-root" + at}})
	expect(t, "deepseek", []verdict{{"a union of objects", chat, objects, "schema-root" + at}, {"no schema", chat, with(tools(chat.function("f"))), ""}})
}
