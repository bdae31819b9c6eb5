package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// schemaLoss is the first place where an offered schema says less than, or other
// than, the declared one. Translators may inline references, merge the branches
// of a union, drop annotations and add defaults.
type schemaLoss struct {
	path, declared, offered string
}

// Keywords whose value must come through as it is.
var constraints = []string{
	"enum", "const", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
	"multipleOf", "minLength", "maxLength", "minItems", "maxItems",
}

var unions = []string{"oneOf", "anyOf", "allOf"}

// Nested unions multiply the work. No real schema takes this many steps; past it the rest passes.
const maxSchemaSteps = 20_000

type schemaComparer struct {
	declaredRoot, offeredRoot gjson.Result
	following                 []string // the declared references that led here
	steps                     int
}

func compareSchemas(declared, offered string) *schemaLoss {
	if declared == "" || declared == offered {
		return nil
	}
	c := schemaComparer{declaredRoot: gjson.Parse(declared), offeredRoot: gjson.Parse(offered)}
	return c.compare("", c.declaredRoot, c.alternatives(c.offeredRoot, 0), true)
}

// alternatives flattens an offered schema into itself, what it refers to and its branches.
func (c *schemaComparer) alternatives(schema gjson.Result, depth int) []gjson.Result {
	const maxDepth = 8 // ends reference cycles
	if c.steps++; !schema.IsObject() || depth > maxDepth || c.steps > maxSchemaSteps {
		return nil
	}
	all := append([]gjson.Result{schema}, c.alternatives(resolve(c.offeredRoot, schema), depth+1)...)
	for _, union := range unions {
		for _, branch := range schema.Get(union).Array() {
			all = append(all, c.alternatives(branch, depth+1)...)
		}
	}
	return all
}

// compare checks that some of the offered alternatives say each thing that declared says.
// Inside a union, whole is false: merging branches loosens what they require.
func (c *schemaComparer) compare(path string, declared gjson.Result, offered []gjson.Result, whole bool) *schemaLoss {
	if c.steps++; !declared.IsObject() || c.steps > maxSchemaSteps {
		return nil
	}
	for key, value := range declared.ForEach {
		if loss := c.compareKeyword(path, key.Str, value, offered, whole); loss != nil && c.steps <= maxSchemaSteps {
			return loss
		}
	}
	if ref := declared.Get("$ref").Str; ref != "" && ref != "#" && !slices.Contains(c.following, ref) {
		c.following = append(c.following, ref)
		defer func() { c.following = c.following[:len(c.following)-1] }()
		return c.compare(path, resolve(c.declaredRoot, declared), offered, whole)
	}
	return nil
}

func (c *schemaComparer) compareKeyword(path, key string, value gjson.Result, offered []gjson.Result, whole bool) *schemaLoss {
	found := members(offered, key)
	kept := true
	switch {
	case key == "properties":
		return c.compareProperties(path, value, found, whole)
	case key == "items" && value.IsObject():
		return c.compare(path+".items", value, c.expand(found), whole)
	case slices.Contains(unions, key):
		for _, branch := range value.Array() {
			if loss := c.compare(path, branch, offered, false); loss != nil {
				return loss
			}
		}
	case key == "type":
		kept = covers(found, value) || path == "" && len(found) == 0 && value.Str == "object" || onlyLacksNull(found, value)
	case key == "required" && whole:
		kept = covers(found, value)
	case key == "description" && whole && path != "":
		kept = slices.ContainsFunc(found, func(text gjson.Result) bool { return containsWords(text.Str, value.Str) }) || value.Str == ""
	case key == "enum" || key == "const":
		kept = covers(append(members(offered, "enum"), members(offered, "const")...), value)
	case slices.Contains(constraints, key) && whole:
		kept = covers(found, value)
	}
	if kept {
		return nil
	}
	return lossAt(path+"."+key, value, found)
}

func (c *schemaComparer) compareProperties(path string, declared gjson.Result, offered []gjson.Result, whole bool) *schemaLoss {
	byName := map[string][]gjson.Result{}
	for _, properties := range offered {
		for name, property := range properties.ForEach {
			byName[name.Str] = append(byName[name.Str], property)
		}
	}
	for name, property := range declared.ForEach {
		at := path + ".properties." + name.Str
		if byName[name.Str] == nil {
			return lossAt(at, property, nil)
		}
		if loss := c.compare(at, property, c.expand(byName[name.Str]), whole); loss != nil {
			return loss
		}
	}
	return nil
}

func (c *schemaComparer) expand(schemas []gjson.Result) []gjson.Result {
	var all []gjson.Result
	for _, schema := range schemas {
		all = append(all, c.alternatives(schema, 0)...)
	}
	return all
}

func lossAt(path string, declared gjson.Result, offered []gjson.Result) *schemaLoss {
	loss := &schemaLoss{path: path, declared: declared.Raw}
	if len(offered) > 0 {
		loss.offered = offered[0].Raw
	}
	loss.offered = cmp.Or(loss.offered, nothing)
	return loss
}

func members(schemas []gjson.Result, key string) []gjson.Result {
	var found []gjson.Result
	for _, schema := range schemas {
		if value := schema.Get(key); value.Exists() {
			found = append(found, value)
		}
	}
	return found
}

// covers reports whether each of wanted, a value or a list, is in one of found.
func covers(found []gjson.Result, wanted gjson.Result) bool {
	return len(uncovered(found, wanted)) == 0
}

// onlyLacksNull lets ["string","null"] become "string", as providers without union types need.
func onlyLacksNull(found []gjson.Result, types gjson.Result) bool {
	missing := uncovered(found, types)
	return len(found) > 0 && len(missing) == 1 && missing[0].Str == "null"
}

func uncovered(found []gjson.Result, wanted gjson.Result) []gjson.Result {
	var have []gjson.Result
	verbatim := map[string]bool{}
	for _, list := range found {
		for _, value := range list.Array() {
			have, verbatim[value.Raw] = append(have, value), true
		}
	}
	return slices.DeleteFunc(wanted.Array(), func(value gjson.Result) bool {
		return verbatim[value.Raw] || slices.ContainsFunc(have, func(other gjson.Result) bool { return wire.SameJSON(other.Raw, value.Raw) })
	})
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// resolve follows a schema's local reference. The result does not exist if there is none.
func resolve(root, schema gjson.Result) gjson.Result {
	pointer, local := strings.CutPrefix(schema.Get("$ref").Str, "#")
	if !local {
		return gjson.Result{}
	}
	for _, step := range strings.Split(pointer, "/")[1:] {
		root = root.Get(gjson.Escape(pointerEscapes.Replace(step)))
	}
	return root
}
