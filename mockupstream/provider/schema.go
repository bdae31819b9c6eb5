package provider

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/wire"
)

// eachSchema reports every function's schema of which fault has something to say.
func (c *checker) eachSchema(expected string, fault func(schema string) string) {
	for _, tool := range c.tools {
		if tool.Kind != wire.KindFunction || tool.Schema == "" {
			continue
		}
		if actual := fault(tool.Schema); actual != "" {
			c.report(problem{at: tool.Ref().With(wire.DetailSchema), tool: tool.ID, expected: expected, actual: actual})
		}
	}
}

func (c *checker) schemaRoot() {
	c.eachSchema(`a root of type "object"`, func(schema string) string {
		switch kind := gjson.Get(schema, "type"); {
		case kind.Str == "object":
			return ""
		case kind.Exists():
			return "type: " + kind.Raw
		case !c.rule.Unions:
			return "no type"
		}
		root := jsonschema.Parse(schema)
		for _, branch := range slices.Concat(root.Get("oneOf").Children(), root.Get("anyOf").Children()) {
			if branch.Get("type").Text() != "object" && branch.Target().Get("type").Text() != "object" {
				return "a union with a branch that is not an object"
			}
		}
		return ""
	})
}

func (c *checker) schemaRecursive() {
	c.eachSchema("a schema without a cycle", func(schema string) string {
		return findReference(schema, "a cycle through ", func(_ *jsonschema.Node, closesCycle bool) bool { return closesCycle })
	})
}

func (c *checker) schemaRefType() {
	c.eachSchema("no type beside a $ref", func(schema string) string {
		return findReference(schema, "a type beside ", func(from *jsonschema.Node, _ bool) bool { return from.Get("type") != nil })
	})
}

// findReference describes the first reference in use for which matches holds, or is empty.
func findReference(schema, description string, matches func(from *jsonschema.Node, closesCycle bool) bool) (found string) {
	if !strings.Contains(schema, "$ref") {
		return ""
	}
	jsonschema.Parse(schema).Walk(func(n *jsonschema.Node, closesCycle bool) {
		if ref := n.Get("$ref").Text(); found == "" && ref != "" && matches(n, closesCycle) {
			found = description + "$ref " + ref
		}
	})
	return found
}

func (c *checker) schemaItems() {
	c.eachSchema("items in the schema of each array", func(schema string) (found string) {
		if !strings.Contains(schema, `"array"`) {
			return ""
		}
		jsonschema.Parse(schema).Walk(func(n *jsonschema.Node, _ bool) {
			if found == "" && n.IsArrayWithoutItems() {
				found = n.Raw()
			}
		})
		return found
	})
}
