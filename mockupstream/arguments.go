package mockupstream

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// Arguments returns the arguments with which a model passes a custom tool's raw
// input to the function that a translator offers in its place. The input goes in
// the schema's first required string property, or else its first string
// property, or else "input".
func Arguments(tool wire.Tool, input string) string {
	schema := gjson.Parse(tool.Schema)
	required := map[string]bool{}
	for _, name := range schema.Get("required").Array() {
		required[name.Str] = true
	}
	var first, firstRequired string
	for name, property := range schema.Get("properties").ForEach {
		if kind := property.Get("type"); kind.Str == "string" || kind.Get(`#(=="string")`).Exists() {
			first = cmp.Or(first, name.Str)
			if required[name.Str] {
				firstRequired = cmp.Or(firstRequired, name.Str)
			}
		}
	}
	return wire.Encode(map[string]string{cmp.Or(firstRequired, first, "input"): input})
}
