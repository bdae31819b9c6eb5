package provider

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// eachSchema reports every function's schema of which fault has something to say.
func (c *checker) eachSchema(expected string, fault func(schema string) string) {
	for _, tool := range c.tools {
		if tool.Kind != wire.KindFunction || tool.Schema == "" {
			continue
		}
		if actual := fault(tool.Schema); actual != "" {
			c.report(breach{path: strings.TrimSuffix(tool.NamePath(), "name") + "parameters", tool: tool.ID, expected: expected, actual: actual})
		}
	}
}

func (c *checker) schemaRoot() {
	c.eachSchema(`a root of type "object"`, func(schema string) string {
		switch kind := gjson.Get(schema, "type"); {
		case kind.Str == "object":
			return ""
		case kind.Exists() || !c.rule.Unions:
			return "type: " + cmp.Or(kind.Raw, "null")
		}
		root := parseTree(schema)
		for _, branch := range slices.Concat(root.get("oneOf").children, root.get("anyOf").children) {
			if branch.get("type").text != "object" && root.target(branch).get("type").text != "object" {
				return "a union with a branch that is not an object"
			}
		}
		return ""
	})
}

func (c *checker) schemaRecursive() {
	c.eachSchema("a schema without a cycle", func(schema string) string {
		return findReference(schema, "a cycle through ", func(_, target *node) bool { return target.open })
	})
}

func (c *checker) schemaRefType() {
	c.eachSchema("no type beside a $ref", func(schema string) string {
		return findReference(schema, "a type beside ", func(from, _ *node) bool { return from.get("type") != absent })
	})
}

// findReference describes the first reference in use for which matches holds, or is empty.
func findReference(schema, description string, matches func(from, target *node) bool) string {
	if !strings.Contains(schema, "$ref") {
		return ""
	}
	root, found := parseTree(schema), ""
	var visit func(n *node)
	visit = func(n *node) {
		if n == absent || n.visited || found != "" {
			return
		}
		n.visited, n.open = true, true
		if ref := n.get("$ref").text; ref != "" {
			target := root.target(n)
			if matches(n, target) {
				found = description + "$ref " + ref
			}
			visit(target)
		}
		for _, sub := range n.subschemas() {
			visit(sub)
		}
		n.open = false
	}
	visit(root)
	return found
}

// node is a JSON value. A tree of them is walked in linear time, which raw JSON is not.
type node struct {
	key, text string
	children  []*node
	byKey     map[string]*node
	list      bool
	visited   bool
	open      bool // the walk is inside it
}

// absent stands for a member that is not there. It is never written to.
var absent = new(node)

func parseTree(text string) *node {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return parseNode(decoder)
}

// parseNode ignores errors: the request has been validated.
func parseNode(decoder *jsontext.Decoder) *node {
	token, _ := decoder.ReadToken()
	n := &node{list: token.Kind() == '['}
	if token.Kind() == '"' {
		n.text = token.String()
	}
	if !n.list && token.Kind() != '{' {
		return n
	}
	n.byKey = map[string]*node{}
	for next := decoder.PeekKind(); next != '}' && next != ']' && next != 0; next = decoder.PeekKind() {
		key := strconv.Itoa(len(n.children))
		if !n.list {
			key = parseNode(decoder).text
		}
		child := parseNode(decoder)
		child.key, n.byKey[key], n.children = key, child, append(n.children, child)
	}
	_, _ = decoder.ReadToken()
	return n
}

func (n *node) get(key string) *node { return cmp.Or(n.byKey[key], absent) }

// target is what the $ref of from points to inside n.
func (n *node) target(from *node) *node {
	ref, err := url.Parse(from.get("$ref").text)
	if err != nil || !strings.HasPrefix(from.get("$ref").text, "#") {
		return absent
	}
	if ref.Fragment == "" {
		return n
	}
	for key := range jsontext.Pointer(ref.Fragment).Tokens() {
		n = n.get(key)
	}
	return n
}

// subschemas leaves out data, and definitions, which count only where they are used.
func (n *node) subschemas() []*node {
	var subschemas []*node
	for _, child := range n.children {
		switch child.key {
		case "$defs", "definitions", "const", "default", "enum", "examples":
		case "properties", "patternProperties", "dependentSchemas":
			subschemas = append(subschemas, child.children...)
		default:
			subschemas = append(subschemas, child)
		}
	}
	return subschemas
}
