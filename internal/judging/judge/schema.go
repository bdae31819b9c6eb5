package judge

import (
	"slices"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/wire"
)

// schemaLoss is the first place where an offered schema says less than, or other
// than, the declared one. Translators may inline references, merge the branches
// of a union, drop annotations and add defaults.
type schemaLoss struct {
	path              wire.Path
	declared, offered string
}

// Keywords whose value must come through as it is.
var constraints = []string{
	"enum", "const", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
	"multipleOf", "minLength", "maxLength", "minItems", "maxItems",
}

var unions = []string{"oneOf", "anyOf", "allOf"}

// Nested unions multiply the work. No real schema takes this many steps; past it the rest passes.
const maxSchemaSteps = 20_000

// schemas are the alternatives of an offered schema, or their values of one keyword.
type schemas []*jsonschema.Node

type schemaComparer struct {
	following []*jsonschema.Node // the declared root, and the targets of the references that led here
	steps     int
	reduced   bool
}

// compareSchemas lets a reduced schema do without bounds, and without fixed values other than strings.
func compareSchemas(declared, offered string, reduced bool) *schemaLoss {
	if declared == "" || declared == offered {
		return nil
	}
	root := jsonschema.Parse(declared)
	c := schemaComparer{following: []*jsonschema.Node{root}, reduced: reduced}
	return c.compare("", root, c.alternatives(schemas{jsonschema.Parse(offered)}, 0), true)
}

// alternatives flattens offered schemas into themselves, what they refer to and their branches.
func (c *schemaComparer) alternatives(offered schemas, depth int) (all schemas) {
	const maxDepth = 8 // ends reference cycles
	for _, schema := range offered {
		c.steps++
		if !schema.IsObject() || depth > maxDepth || c.steps > maxSchemaSteps {
			continue
		}
		inner := schemas{schema.Target()}
		for _, union := range unions {
			inner = append(inner, schema.Get(union).Values()...)
		}
		all = append(append(all, schema), c.alternatives(inner, depth+1)...)
	}
	return all
}

// compare checks that some of the offered alternatives say each thing that declared says.
// Inside a union, whole is false: merging branches loosens what they require.
func (c *schemaComparer) compare(path wire.Path, declared *jsonschema.Node, offered schemas, whole bool) *schemaLoss {
	c.steps++
	if !declared.IsObject() || c.steps > maxSchemaSteps {
		return nil
	}
	for _, keyword := range declared.Children() {
		if loss := c.compareKeyword(path, keyword, offered, whole); loss != nil && c.steps <= maxSchemaSteps {
			return loss
		}
	}
	target := declared.Target()
	if target == nil || slices.Contains(c.following, target) {
		return nil
	}
	c.following = append(c.following, target)
	defer func() { c.following = c.following[:len(c.following)-1] }()
	return c.compare(path, target, offered, whole)
}

func (c *schemaComparer) compareKeyword(path wire.Path, value *jsonschema.Node, offered schemas, whole bool) *schemaLoss {
	key := value.Key
	found, kept := offered.get(key), true
	switch {
	case c.reduced && mayBeReduced(value):
	case key == "properties":
		return c.compareProperties(path.Member(key), value, found, whole)
	case key == "items" && value.IsObject():
		return c.compare(path.Member(key), value, c.alternatives(found, 0), whole)
	case slices.Contains(unions, key):
		for _, branch := range value.Values() {
			if loss := c.compare(path, branch, offered, false); loss != nil {
				return loss
			}
		}
	case key == "type":
		// Providers without union types need ["string","null"] to become "string".
		missing := found.lacking(value)
		rootObjectImplied := path == "" && found == nil && value.Text() == "object"
		onlyNullDropped := found != nil && len(missing) == 1 && missing[0].Text() == "null"
		kept = missing == nil || rootObjectImplied || onlyNullDropped
	case key == "description" && whole && path != "":
		kept = value.Text() == "" || slices.ContainsFunc(found, func(text *jsonschema.Node) bool { return containsWords(text.Text(), value.Text()) })
	case key == "enum" || key == "const":
		kept = append(offered.get("enum"), offered.get("const")...).lacking(value) == nil
	case whole && (key == "required" || slices.Contains(constraints, key)):
		kept = found.lacking(value) == nil
	}
	if kept {
		return nil
	}
	return lossAt(path.Member(key), value, found)
}

func mayBeReduced(keyword *jsonschema.Node) bool {
	if keyword.Key == "enum" || keyword.Key == "const" {
		return slices.ContainsFunc(keyword.Values(), func(value *jsonschema.Node) bool { return value.Text() == "" })
	}
	return slices.Contains(constraints, keyword.Key)
}

func (c *schemaComparer) compareProperties(path wire.Path, declared *jsonschema.Node, offered schemas, whole bool) *schemaLoss {
	for _, property := range declared.Children() {
		at, found := path.Member(property.Key), offered.get(property.Key)
		if found == nil {
			return lossAt(at, property, nil)
		}
		if loss := c.compare(at, property, c.alternatives(found, 0), whole); loss != nil {
			return loss
		}
	}
	return nil
}

func lossAt(path wire.Path, declared *jsonschema.Node, offered schemas) *schemaLoss {
	loss := &schemaLoss{path: path, declared: declared.Raw(), offered: nothing}
	if len(offered) > 0 {
		loss.offered = offered[0].Raw()
	}
	return loss
}

// get returns the member with that key, of each that has one.
func (all schemas) get(key string) (found schemas) {
	for _, schema := range all {
		if value := schema.Get(key); value != nil {
			found = append(found, value)
		}
	}
	return found
}

// lacking returns those of wanted, a value or a list, that are in none of them.
func (all schemas) lacking(wanted *jsonschema.Node) (missing schemas) {
	have := map[string]bool{}
	for _, list := range all {
		for _, value := range list.Values() {
			have[wire.Canonical(value.Raw())] = true
		}
	}
	for _, value := range wanted.Values() {
		if wanted.Raw() != "null" && !have[wire.Canonical(value.Raw())] {
			missing = append(missing, value)
		}
	}
	return missing
}
