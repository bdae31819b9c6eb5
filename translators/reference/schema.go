package reference

import (
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// repairSchemas rewrites the parameters that the provider would refuse.
func repairSchemas(x *exchange, out *wire.Request, broken []provider.Violation) string {
	var edits []wire.Edit
	refused := byOwner(broken)
	for _, tool := range out.Tools {
		if refused[tool.Ref()] == nil {
			continue
		}
		root, changes := jsonschema.Parse(tool.Schema), schemaChanges{}
		for _, v := range refused[tool.Ref()] {
			switch v.Check {
			case provider.SchemaRoot:
				changes.makeObject(root)
			case provider.SchemaRecursive:
				x.unsupported("schema", "cycle")
				root.Walk(changes.breakCycle)
			case provider.SchemaItems:
				root.Walk(changes.addItems)
			default:
				root.Walk(changes.separateType)
			}
		}
		path := out.API.Path(wire.Ref{Kind: tool.Kind, Detail: wire.DetailSchema})
		repaired := withRaw(tool.Raw, string(path), root.Rewrite(changes.apply))
		edits = append(edits, wire.Edit{Offset: tool.Offset, Old: tool.Raw, New: repaired})
	}
	return wire.Splice(out.Raw, edits)
}

// schemaChanges holds the members to set in each subschema.
type schemaChanges map[*jsonschema.Node]rawjson.Members

func (c schemaChanges) apply(n *jsonschema.Node, raw string) string {
	if c[n] == nil || !n.IsObject() {
		return raw
	}
	return rawjson.With(raw, c[n]...)
}

// makeObject changes no meaning, since arguments are always an object. A root
// that rules an object out stays as it is, and is refused.
func (c schemaChanges) makeObject(root *jsonschema.Node) {
	kind := root.Get("type")
	if kind == nil || kind.Raw() == "null" || slices.ContainsFunc(kind.Values(), func(one *jsonschema.Node) bool { return one.Text() == "object" }) {
		c[root] = append(c[root], "type", `"object"`)
	}
}

// breakCycle says in words what a reference that closes a cycle said.
func (c schemaChanges) breakCycle(n *jsonschema.Node, closesCycle bool) {
	if !closesCycle {
		return
	}
	words := strings.TrimSpace(n.Get("description").Text() + " Has the same shape as " + n.Get("$ref").Text() + ", to any depth.")
	c[n] = append(c[n], "$ref", "", "description", rawjson.Quote(words))
	if n.Get("type") == nil {
		c[n] = append(c[n], "type", n.Target().Get("type").Raw())
	}
}

// separateType leaves no type beside a $ref.
func (c schemaChanges) separateType(n *jsonschema.Node, _ bool) {
	ref, kind, target := n.Get("$ref"), n.Get("type"), n.Target()
	switch {
	case ref == nil || kind == nil || slices.Contains(c[n], "$ref"):
	case target != nil && target.Get("$ref") == nil && wire.SameJSON(target.Get("type").Raw(), kind.Raw()):
		c[n] = append(c[n], "type", "")
	case n.Get("allOf") == nil:
		c[n] = append(c[n], "$ref", "", "allOf", rawjson.Array(rawjson.Object("$ref", ref.Raw())))
	}
}

// addItems says that an array may hold anything, as it did by saying nothing.
func (c schemaChanges) addItems(n *jsonschema.Node, _ bool) {
	if n.IsArrayWithoutItems() {
		c[n] = append(c[n], "items", "{}")
	}
}

var unionKeywords = []string{"allOf", "anyOf", "oneOf"}

// objectSchema returns a schema whose root is a plain object, as the native APIs need. Arguments are always one.
// A union at the root gives way to the properties of all its branches, and is then told in words.
func objectSchema(schema string) string {
	root := jsonschema.Parse(schema)
	if !root.IsObject() {
		return `{"type":"object","properties":{}}`
	}
	changes, said := rawjson.Members{"type", `"object"`}, root.Get("description").Text()
	branches := []*jsonschema.Node{root}
	for _, keyword := range unionKeywords {
		if union := root.Get(keyword); union != nil {
			changes = append(changes, keyword, "")
			said += " The arguments must fit this " + keyword + ": " + union.Raw()
			branches = append(branches, union.Values()...)
		}
	}
	if len(branches) > 1 {
		changes = append(changes, "properties", mergedProperties(branches), "description", rawjson.Quote(strings.TrimSpace(said)))
	}
	return rawjson.With(schema, changes...)
}

// mergedProperties lets a property that differs between the branches be any of its forms.
func mergedProperties(branches []*jsonschema.Node) string {
	var all []*jsonschema.Node
	for _, branch := range branches {
		all = slices.Concat(all, branch.Get("properties").Children(), branch.Target().Get("properties").Children())
	}
	var members []string
	for _, same := range lists.Group(all, func(property *jsonschema.Node) string { return property.Key }) {
		forms := lists.Distinct(lists.Map(same, (*jsonschema.Node).Raw))
		merged := forms[0]
		if len(forms) > 1 {
			merged = rawjson.Object("anyOf", rawjson.Array(forms...))
		}
		members = append(members, rawjson.Quote(same[0].Key)+":"+merged)
	}
	return "{" + strings.Join(members, ",") + "}"
}
