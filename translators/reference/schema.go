package reference

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// repairSchemas rewrites the parameters that the provider would refuse.
func repairSchemas(x *exchange, out *wire.Request, broken []provider.Violation) string {
	checks := map[wire.ToolID][]provider.Check{}
	for _, v := range broken {
		if !slices.Contains(checks[v.Name], v.Check) {
			checks[v.Name] = append(checks[v.Name], v.Check)
		}
	}
	var edits []wire.Edit
	for _, tool := range out.Tools {
		if checks[tool.ID] == nil || tool.Schema == "" {
			continue
		}
		path := "parameters"
		if tool.Wrapped {
			path = "function.parameters"
		}
		s := schema{nodes: map[string]*subschema{}}
		root := s.index(gjson.Get(tool.Raw, path), "#", 0)
		for _, check := range checks[tool.ID] {
			switch check {
			case provider.SchemaRoot:
				root.makeObject()
			case provider.SchemaRecursive:
				x.unsupported("schema", "cycle")
				s.breakCycles(root)
			default:
				s.separateTypes()
			}
		}
		edits = append(edits, wire.Edit{Offset: tool.Offset + root.value.Index, Old: root.value.Raw, New: root.render()})
	}
	return wire.Splice(out.Raw, edits)
}

// Real schemas are a few levels deep. What lies deeper, or behind a longer
// pointer, is left as it is, which keeps the work linear.
const maxSchemaDepth, maxPointer = 64, 1024

// schema is a JSON Schema's parts, by the $ref that would point to each.
type schema struct{ nodes map[string]*subschema }

type subschema struct {
	value, ref, kind gjson.Result
	applied          []*subschema // those that hold for the value or its parts
	inside           []*subschema // those, and definitions
	changes          members
	open, visited    bool
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (s *schema) index(value gjson.Result, pointer string, depth int) *subschema {
	n := &subschema{value: value}
	s.nodes[pointer] = n
	add := func(child gjson.Result, pointer string, applied bool) {
		if child.Type != gjson.JSON || depth == maxSchemaDepth || len(pointer) > maxPointer {
			return
		}
		node := s.index(child, pointer, depth+1)
		if n.inside = append(n.inside, node); applied {
			n.applied = append(n.applied, node)
		}
	}
	for key, child := range value.ForEach {
		below := pointer + "/" + pointerEscapes.Replace(key.String())
		switch key.Str {
		case "$ref":
			n.ref = child
		case "type":
			n.kind = child
		case "const", "default", "enum", "examples": // data, not schemas
		case "$defs", "definitions", "properties", "patternProperties", "dependentSchemas":
			for name, named := range child.ForEach {
				add(named, below+"/"+pointerEscapes.Replace(name.String()), key.Str != "$defs" && key.Str != "definitions")
			}
		default:
			add(child, below, true)
		}
	}
	return n
}

func (s *schema) target(n *subschema) *subschema {
	pointer, _ := url.PathUnescape(n.ref.Str) // a bad one points nowhere
	return s.nodes[pointer]
}

// makeObject changes no meaning, since arguments are always an object. A root
// that rules an object out stays as it is, and is refused.
func (n *subschema) makeObject() {
	if n.kind.Type == gjson.Null || slices.ContainsFunc(n.kind.Array(), func(kind gjson.Result) bool { return kind.Str == "object" }) {
		n.changes = append(n.changes, "type", `"object"`)
	}
}

// breakCycles says in words what a reference that closes a cycle said.
func (s *schema) breakCycles(n *subschema) {
	if n == nil || n.visited {
		return
	}
	n.visited, n.open = true, true
	if target := s.target(n); target != nil && target.open {
		words := strings.TrimSpace(n.value.Get("description").Str + " Has the same shape as " + n.ref.Str + ", to any depth.")
		n.changes, n.ref = append(n.changes, "$ref", "", "description", quote(words)), gjson.Result{}
		if !n.kind.Exists() {
			n.changes = append(n.changes, "type", target.kind.Raw)
		}
	} else {
		s.breakCycles(target)
	}
	for _, sub := range n.applied {
		s.breakCycles(sub)
	}
	n.open = false
}

// separateTypes leaves no type beside a $ref.
func (s *schema) separateTypes() {
	for _, n := range s.nodes {
		if !n.ref.Exists() || !n.kind.Exists() {
			continue
		}
		if target := s.target(n); target != nil && !target.ref.Exists() && wire.SameJSON(target.kind.Raw, n.kind.Raw) {
			n.changes = append(n.changes, "type", "")
		} else if !n.value.Get("allOf").Exists() {
			n.changes = append(n.changes, "$ref", "", "allOf", array(object("$ref", n.ref.Raw)))
		}
	}
}

func (n *subschema) render() string {
	var edits []wire.Edit
	for _, sub := range n.inside {
		if text := sub.render(); text != sub.value.Raw {
			edits = append(edits, wire.Edit{Offset: sub.value.Index - n.value.Index, Old: sub.value.Raw, New: text})
		}
	}
	text := wire.Splice(n.value.Raw, edits)
	if n.changes == nil || !n.value.IsObject() {
		return text
	}
	return with(text, n.changes...)
}
