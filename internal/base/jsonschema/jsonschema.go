// Package jsonschema walks a tool's JSON Schema: its subschemas and its local
// references. It validates nothing.
package jsonschema

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolcert/toolcert/wire"
)

// Node is a JSON value in a schema. A tree of them is walked in linear time, which raw
// JSON is not. A nil Node stands for a member that is not there, and has every method.
type Node struct {
	Key      string
	raw      string
	offset   int
	children []*Node
	byKey    map[string]*Node
	root     *Node
}

// Parse reads valid JSON. Of anything else it reads what it can.
func Parse(text string) *Node {
	if text == "" {
		return nil
	}
	root := new(Node)
	root.read(wire.NewDecoder(text), text, root)
	return root
}

func (n *Node) read(decoder *jsontext.Decoder, text string, root *Node) {
	before := decoder.InputOffset()
	opening, _ := decoder.ReadToken() // after an error every kind is 0, which ends each loop
	if kind := opening.Kind(); kind == '{' || kind == '[' {
		n.byKey = map[string]*Node{}
		for next := decoder.PeekKind(); next != '}' && next != ']' && next != 0; next = decoder.PeekKind() {
			child := &Node{Key: strconv.Itoa(len(n.children))}
			if kind == '{' {
				name, _ := decoder.ReadToken()
				child.Key = name.String()
			}
			child.read(decoder, text, root)
			n.byKey[child.Key], n.children = child, append(n.children, child)
		}
		_, _ = decoder.ReadToken()
	}
	end := int(decoder.InputOffset())
	n.raw = strings.TrimLeft(text[before:end], ",: \t\r\n")
	n.offset, n.root = end-len(n.raw), root
}

// Raw is the node's JSON.
func (n *Node) Raw() string {
	if n == nil {
		return ""
	}
	return n.raw
}

// Text is empty unless the node is a string.
func (n *Node) Text() string { return wire.Unquote(n.Raw()) }

// IsObject reports whether the node is an object.
func (n *Node) IsObject() bool { return strings.HasPrefix(n.Raw(), "{") }

// Get returns a member.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	return n.byKey[key]
}

// Children are the members of an object or the elements of a list.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Values are the elements of a list, or any other value by itself.
func (n *Node) Values() []*Node {
	if n == nil || n.isList() {
		return n.Children()
	}
	return []*Node{n}
}

// Target is what the node's $ref points to in the same schema.
func (n *Node) Target() *Node {
	fragment, local := strings.CutPrefix(n.Get("$ref").Text(), "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil {
		return nil
	}
	target := n.root
	for key := range jsontext.Pointer(pointer).Tokens() {
		target = target.Get(key)
	}
	return target
}

// subschemas leaves out data, and definitions, which count only where they are used.
func (n *Node) subschemas() []*Node {
	var all []*Node
	for _, child := range n.children {
		switch child.Key {
		case "$defs", "definitions", "const", "default", "enum", "examples":
		case "properties", "patternProperties", "dependentSchemas":
			all = append(all, child.children...)
		default:
			all = append(all, child)
		}
	}
	return all
}

// Walk visits each subschema in use once, and follows references. It tells of each
// whether its reference leads back to a schema that holds it.
func (n *Node) Walk(visit func(schema *Node, closesCycle bool)) {
	open := map[*Node]bool{} // has a key for each node that was visited
	var walk func(*Node)
	walk = func(n *Node) {
		if _, visited := open[n]; visited || n.Children() == nil {
			return
		}
		open[n] = true
		target := n.Target()
		visit(n, open[target])
		walk(target)
		for _, sub := range n.subschemas() {
			walk(sub)
		}
		open[n] = false
	}
	walk(n)
}

// Real schemas nest a dozen levels. Each level is copied, so a limit keeps the work linear.
const maxRewriteDepth = 128

// Rewrite returns the schema with each node put through change, the innermost first.
// change gets the node's JSON as it is by then.
func (n *Node) Rewrite(change func(n *Node, raw string) string) string {
	return n.rewrite(change, 0)
}

func (n *Node) rewrite(change func(*Node, string) string, depth int) string {
	if depth > maxRewriteDepth {
		return n.raw
	}
	var edits []wire.Edit
	for _, child := range n.children {
		if raw := child.rewrite(change, depth+1); raw != child.raw {
			edits = append(edits, wire.Edit{Offset: child.offset - n.offset, Old: child.raw, New: raw})
		}
	}
	return change(n, wire.Splice(n.raw, edits))
}

// IsArrayWithoutItems reports whether the node is the schema of an array that does not say what its items are.
func (n *Node) IsArrayWithoutItems() bool {
	return n.Get("items") == nil && slices.ContainsFunc(n.Get("type").Values(), func(kind *Node) bool { return kind.Text() == "array" })
}
