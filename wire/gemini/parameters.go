package gemini

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

// A schema is either JSON Schema, or the API's own Schema type. That has only these keywords, and types in either letter case.
var (
	plainKeywords = strings.Fields("default description example format maximum minimum nullable pattern propertyOrdering required title")
	// A count may be written as a string.
	countKeywords = strings.Fields("maxItems maxLength maxProperties minItems minLength minProperties")
	typeNames     = strings.Fields("type_unspecified string number integer boolean array object null")
)

// Real schemas nest a dozen levels. Each level reads its text again, so deeper ones are taken as they are.
const maxSchemaDepth = 100

// readSchema returns whichever of the two a request has as JSON Schema, and where it stands.
func (r *reader) readSchema(own, asJSONSchema node, tool wire.ToolID) (string, wire.Path) {
	if asJSONSchema.Exists() {
		return asJSONSchema.Raw, asJSONSchema.at
	}
	return converter{r, tool}.convert(own, 0), own.at
}

// converter turns the API's Schema into JSON Schema, and objects to what that type lacks.
type converter struct {
	*reader
	tool wire.ToolID
}

func (c converter) convert(n node, depth int) string {
	if !n.Exists() || depth > maxSchemaDepth {
		return n.Raw
	}
	if !n.IsObject() {
		c.objectToValue(n, "a schema")
		return n.Raw
	}
	var members []string
	for written, value := range n.members {
		key := schema.CamelCase(written)
		members = append(members, rawjson.Quote(key)+":"+c.convertKeyword(key, value, depth+1))
		if !isKeyword(key) {
			c.Object(wire.Misfit{
				Check: schemaKeyword, At: value.ref(), Tool: c.tool, Expected: "a keyword of the API's Schema", Actual: written,
				Message: unknownName(written, n.at),
			})
		}
	}
	if strings.EqualFold(n.get("type").Str, "array") && !n.get("items").Exists() {
		c.Object(wire.Misfit{
			Check: schemaItems, At: n.ref(), Tool: c.tool, Expected: "items in the schema of each array", Actual: n.Raw,
			Message: "* GenerateContentRequest." + spelled(n.at) + ".items: missing field.",
		})
	}
	return "{" + strings.Join(members, ",") + "}"
}

func isKeyword(key string) bool {
	return slices.Contains(plainKeywords, key) || slices.Contains(countKeywords, key) || slices.Contains([]string{"type", "enum", "items", "properties", "anyOf"}, key)
}

func (c converter) convertKeyword(key string, value node, depth int) string {
	switch {
	case key == "type" && !slices.Contains(typeNames, strings.ToLower(value.Str)):
		c.objectToValue(value, "the name of one type")
	case key == "type":
		return rawjson.Quote(strings.ToLower(value.Str))
	case key == "enum" && slices.ContainsFunc(value.Array(), func(one gjson.Result) bool { return one.Type != gjson.String }):
		c.objectToValue(value, "a list of strings")
	case key == "items":
		return c.convert(value, depth)
	case key == "properties" && value.IsObject():
		return rawjson.Map(value.Result, func(name string, property gjson.Result) string {
			return c.convert(node{property, value.at.Member(name)}, depth)
		})
	case key == "anyOf":
		var branches []string
		for branch := range c.elements(value) {
			branches = append(branches, c.convert(branch, depth))
		}
		return rawjson.Array(branches...)
	case slices.Contains(countKeywords, key):
		return fmt.Sprint(value.Int())
	}
	return value.Raw
}

func (c converter) objectToValue(value node, expected string) {
	c.Object(wire.Misfit{
		Check: schemaKeyword, At: value.ref(), Tool: c.tool, Expected: expected, Actual: value.Raw, Message: invalidValue(value.at, expected),
	})
}
