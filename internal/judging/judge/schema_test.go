package judge

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
)

func TestCompareSchemas(t *testing.T) {
	const (
		plain = `{"type":"object","properties":{"a":{"type":"string","description":"A.","enum":["x","y"]},"b":{"type":"array","items":{"type":"integer","minimum":1}}},"required":["a"]}`
		union = `{"oneOf":[{"$ref":"#/$defs/p"},{"$ref":"#/$defs/q"}],"$defs":{"p":{"type":"object","properties":{"k":{"const":"p"}},"required":["k"]},"q":{"type":"object","properties":{"k":{"const":"q"},"n":{"type":"number"}}}}}`
		cycle = `{"type":"object","properties":{"n":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":"object","properties":{"next":{"$ref":"#/$defs/n"}}}}}`
	)
	edit := func(old, replacement string) string { return strings.Replace(plain, old, replacement, 1) }
	for name, c := range map[string]struct{ declared, offered, lossAt string }{
		"spacing":           {plain, edit(`":`, `" : `), ""},
		"defaults added":    {plain, edit(`"required"`, `"additionalProperties":false,"required"`), ""},
		"description grown": {plain, edit(`"A."`, `"A. One of x, y."`), ""},
		"made nullable":     {plain, edit(`"type":"array"`, `"type":["array","null"]`), ""},
		"null dropped":      {edit(`"type":"array"`, `"type":["array","null"]`), plain, ""},
		"number respelt":    {plain, edit(`"minimum":1`, `"minimum":1.0`), ""},
		"union merged":      {union, `{"type":"object","properties":{"k":{"enum":["p","q"]},"n":{"type":"number"}}}`, ""},
		"union given type":  {union, `{"type":"object",` + union[1:], ""},
		"cycle cut":         {cycle, `{"type":"object","properties":{"n":{"type":"object","properties":{"next":{}}}}}`, ""},
		"cycle respaced":    {cycle, " " + cycle, ""},
		"schema dropped":    {plain, "", "properties.a"},
		"property dropped":  {plain, edit(`"b":`, `"c":`), "properties.b"},
		"required dropped":  {plain, edit(`,"required":["a"]`, ""), "required"},
		"enum narrowed":     {plain, edit(`,"y"`, ""), "properties.a.enum"},
		"item type changed": {plain, edit(`"integer"`, `"string"`), "properties.b.items.type"},
		"bound dropped":     {plain, edit(`,"minimum":1`, ""), "properties.b.items.minimum"},
		"note dropped":      {plain, edit(`"description":"A.",`, ""), "properties.a.description"},
		"branch dropped":    {union, `{"type":"object","properties":{"k":{"const":"p"}}}`, "properties.k.const"},
		"definitions gone":  {cycle, `{"type":"object","properties":{"n":{"$ref":"#/$defs/n"}}}`, "properties.n.type"},
	} {
		got := ""
		if loss := compareSchemas(c.declared, c.offered, false); loss != nil {
			got = string(loss.path)
		}
		if got != c.lossAt {
			t.Errorf("%s: loss at %q, want %q", name, got, c.lossAt)
		}
	}
}

func TestAUnionCanRequireAMember(t *testing.T) {
	for schema, want := range map[string]bool{
		`{"allOf":[{"required":["a"]},{"required":["b"]}]}`:     true,
		`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`:     false,
		`{"oneOf":[{"required":["a"]},{"required":["b","a"]}]}`: true,
		`{"oneOf":[{"allOf":[{"required":["a"]}]},{}]}`:         false,
		`{"anyOf":[]}`: false,
	} {
		if got := requires(jsonschema.Parse(schema), jsonschema.Parse(`"a"`)); got != want {
			t.Errorf("%s requires a: %v", schema, got)
		}
	}
}
