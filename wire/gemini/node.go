package gemini

import (
	"iter"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

// node is a value and its path, with the keys as they were written.
type node struct {
	gjson.Result
	at wire.Path
}

// get takes a key in camel case, and finds it in either.
func (n node) get(key string) node {
	found := node{at: n.at.Member(key)}
	in := rawjson.NewCursor(n.Raw, n.Index)
	for written := range in.Members {
		if schema.CamelCase(written) == key && in.Peek() != 'n' {
			found = node{in.Value(), n.at.Member(written)}
		}
	}
	return found
}

// members yields those of an object that are not null.
func (n node) members(yield func(key string, value node) bool) {
	in := rawjson.NewCursor(n.Raw, n.Index)
	for key := range in.Members {
		if in.Peek() != 'n' && !yield(key, node{in.Value(), n.at.Member(key)}) {
			return
		}
	}
}

// elements yields those of a list, or an object by itself.
func (r *reader) elements(list node) iter.Seq[node] {
	return func(yield func(node) bool) {
		if list.IsObject() {
			yield(list)
		}
		for index, element := range r.Elements(list.Result) {
			if !yield(node{element, list.at.Index(index)}) {
				return
			}
		}
	}
}

func (n node) ref() wire.Ref { return reading.BodyRef(n.at) }

// field is a top-level member of the request.
func (r *reader) field(key string) node {
	if snake := snakeCase(key); r.Request.Field(snake).Exists() {
		key = snake
	}
	return node{r.Request.Field(key), wire.Path(key)}
}

func snakeCase(key string) string {
	var out strings.Builder
	for _, letter := range key {
		if unicode.IsUpper(letter) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(letter))
	}
	return out.String()
}

// spelled is a path as the API's errors have it.
func spelled(at wire.Path) string { return snakeCase(at.String()) }
