package jsonschema

import (
	"slices"
	"strings"
)

var typeNames = []string{"object", "array", "string", "number", "integer", "boolean", "null"}

// forms tells, for the keywords that tools commonly use, whether a value has the form that JSON Schema gives it.
var forms = map[string]func(*Node) bool{
	"type": func(n *Node) bool {
		return !slices.ContainsFunc(n.Values(), func(name *Node) bool { return !slices.Contains(typeNames, name.Text()) })
	},
	"required": func(n *Node) bool {
		names := map[string]bool{}
		for _, name := range n.children {
			if !name.isString() || names[name.raw] {
				return false
			}
			names[name.raw] = true
		}
		return n.isList()
	},
	"properties": func(n *Node) bool {
		return n.IsObject() && !slices.ContainsFunc(n.children, func(property *Node) bool { return !property.isSchema() })
	},
	"additionalProperties": (*Node).isSchema,
	"description":          (*Node).isString,
	"enum":                 (*Node).isList,
	"anyOf":                (*Node).isList,
	"oneOf":                (*Node).isList,
	"allOf":                (*Node).isList,
}

func (n *Node) isString() bool { return strings.HasPrefix(n.raw, `"`) }
func (n *Node) isList() bool   { return strings.HasPrefix(n.raw, "[") }
func (n *Node) isSchema() bool { return n.IsObject() || n.raw == "true" || n.raw == "false" }

// Defect returns the first keyword in use whose value JSON Schema forbids, or a reference that leads nowhere. It is nil if there is none.
func (n *Node) Defect() (defect *Node) {
	n.Walk(func(schema *Node, _ bool) {
		for _, keyword := range schema.children {
			fits := forms[keyword.Key]
			dangling := keyword.Key == "$ref" && strings.HasPrefix(keyword.Text(), "#/") && schema.Target() == nil
			if defect == nil && (dangling || fits != nil && !fits(keyword)) {
				defect = keyword
			}
		}
	})
	return defect
}

// IsStrict reports whether each object requires all its properties and allows no other, as a strict function's must.
func (n *Node) IsStrict() bool {
	strict := true
	n.Walk(func(schema *Node, _ bool) {
		if properties := schema.Get("properties"); properties != nil {
			strict = strict && schema.Get("additionalProperties").Raw() == "false" && len(schema.Get("required").Values()) == len(properties.children)
		}
	})
	return strict
}
