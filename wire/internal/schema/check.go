package schema

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// One mistake can repeat in every item of a long request. This many places show it.
const maxMisfits = 100

// Check lists the places where a request does not fit, in one pass over it.
func (s *Schema) Check(request *wire.Request) []wire.Misfit { return s.CheckAs("request", request.Raw) }

// CheckAs is Check for a valid JSON object and the name of any object or union.
func (s *Schema) CheckAs(name, text string) []wire.Misfit {
	c := checker{Schema: s, in: rawjson.NewCursor(text, 0), path: make([]step, 0, 8)}
	c.object(name)
	return c.found
}

type checker struct {
	*Schema
	in    *rawjson.Cursor
	path  []step // spelled only when something is wrong
	found []wire.Misfit
}

// step goes into a member, or with an empty key into an element.
type step struct {
	key   string
	index int
}

func (c *checker) report(misfit wire.Misfit, below ...step) {
	if len(c.found) == maxMisfits {
		return
	}
	misfit.At.Part = wire.PartBody
	for _, s := range slices.Concat(c.path, below) {
		if s.key == "" {
			misfit.At.Below = misfit.At.Below.Index(s.index)
		} else {
			misfit.At.Below = misfit.At.Below.Member(s.key)
			misfit.Member = misfit.Member.Member(s.key)
		}
	}
	c.found = append(c.found, misfit)
}

// value reads one value.
func (c *checker) value(s step, t *valueType, mayBeNull bool) {
	c.path = append(c.path, s)
	switch kind := c.in.Peek(); {
	case t.any, kind == 'n' && mayBeNull:
		c.in.Raw()
	case kind == '{' && t.object != "":
		c.object(t.object)
	case kind == '[' && t.element != nil:
		c.list(t)
	default:
		if raw := c.in.Raw(); !t.holdsScalar(raw) {
			c.report(wire.Misfit{Foreign: t.foreign, Expected: t.description, Actual: raw})
		}
	}
	c.path = c.path[:len(c.path)-1]
}

func (t *valueType) holdsScalar(raw string) bool {
	switch {
	case strings.HasPrefix(raw, `"`):
		return t.str || t.text && raw != `""` || t.words != nil && slices.Contains(t.words, wire.Unquote(raw))
	case raw == "true" || raw == "false":
		return t.flag
	}
	number := gjson.Parse(raw)
	return number.Type == gjson.Number && (t.number || t.integer && number.Num == float64(number.Int()))
}

func (c *checker) list(t *valueType) {
	empty := true
	for index := range c.in.Elements {
		empty = false
		c.value(step{index: index}, t.element, false)
	}
	if empty && t.nonEmpty {
		c.report(wire.Misfit{Expected: t.description, Actual: "[]"})
	}
}

func (c *checker) object(name string) {
	for c.unions[name] != nil {
		name = c.pickCase(c.unions[name])
	}
	o := c.objects[name]
	if o.members == nil {
		c.in.Raw()
		return
	}
	var present uint // a bit for each required member
	for key := range c.in.Members {
		name := key
		if c.snakeCase {
			name = CamelCase(key)
		}
		required := slices.Index(o.required, name)
		if required >= 0 {
			present |= 1 << required
		}
		if t := cmp.Or(o.members[name], o.members["*"]); t != nil {
			c.value(step{key: key}, t, required < 0)
		}
	}
	for i, key := range o.required {
		if present&(1<<i) == 0 {
			c.report(wire.Misfit{Expected: o.members[key].description, Actual: "nothing"}, step{key: key})
		}
	}
}

// pickCase looks ahead into the object before the cursor, and returns the name of its type.
func (c *checker) pickCase(u *union) string {
	tag := gjson.Get(c.in.Ahead(), u.By)
	word := tag.Str
	if tag.Type == gjson.Null {
		word = u.Absent
	}
	mistyped := tag.Type != gjson.Null && tag.Type != gjson.String
	if mistyped || u.Cases[word] == "" && !u.Open {
		c.report(wire.Misfit{Expected: u.describe(), Actual: cmp.Or(tag.Raw, "nothing")}, step{key: u.By})
	}
	return cmp.Or(u.Cases[word], "object")
}

func (u *union) describe() string {
	const mostListed = 6 // more do not fit on a line
	if len(u.Cases) > mostListed {
		return "a " + u.By + " that the API has"
	}
	var words []string
	for _, word := range slices.Sorted(maps.Keys(u.Cases)) {
		if word != "" {
			words = append(words, strconv.Quote(word))
		}
	}
	return strings.Join(words, " or ")
}
