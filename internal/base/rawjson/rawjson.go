// Package rawjson puts JSON together from raw pieces, which are never decoded and
// encoded again. That is fast, and keeps key order, large numbers and escapes.
package rawjson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Members is a key, its raw JSON value, another key, and so on. An empty value
// stands for no member.
type Members = []string

// With returns the JSON object with the given members set or removed, and the
// others as they are.
func With(original string, changes ...string) string {
	all := make(Members, 0, 16+len(changes))
	placed := make([]bool, len(changes))
	for key, value := range gjson.Parse(original).ForEach {
		raw := value.Raw
		for i := 0; i < len(changes); i += 2 {
			if changes[i] == key.Str {
				raw, placed[i] = changes[i+1], true
			}
		}
		all = append(all, key.Raw[1:len(key.Raw)-1], raw)
	}
	for i := 0; i < len(changes); i += 2 {
		if !placed[i] {
			all = append(all, changes[i], changes[i+1])
		}
	}
	return Object(all...)
}

// Object builds a JSON object from members whose keys need no further escaping.
func Object(all ...string) string {
	size := len("{}")
	for _, piece := range all {
		size += len(piece) + len(`":`)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteByte('{')
	for member := range slices.Chunk(all, 2) {
		if member[1] == "" {
			continue
		}
		if out.Len() > 1 {
			out.WriteByte(',')
		}
		out.WriteByte('"')
		out.WriteString(member[0])
		out.WriteString(`":`)
		out.WriteString(member[1])
	}
	out.WriteByte('}')
	return out.String()
}

// Array copies its elements once, where joining them and adding brackets would do it twice.
func Array(elements ...string) string { return enclose("[", elements, "]") }

// AddArray gives an object a last member that is a list. It copies the elements once, where Array within Object does it twice.
func AddArray(object, key string, elements []string) string {
	opening := strings.TrimSuffix(object, "}")
	if opening != "{" {
		opening += ","
	}
	return enclose(opening+Quote(key)+":[", elements, "]}")
}

func enclose(opening string, elements []string, closing string) string {
	if len(elements) == 0 {
		return opening + closing
	}
	pieces := make([]string, 0, 2*len(elements)+1)
	for _, element := range elements {
		pieces = append(pieces, ",", element)
	}
	pieces[0] = opening
	return strings.Join(append(pieces, closing), "")
}

// OptionalArray is no member at all for no elements, since providers refuse some empty lists.
func OptionalArray(elements []string) string {
	if len(elements) == 0 {
		return ""
	}
	return Array(elements...)
}

// Quote is text as a JSON string.
func Quote[S ~string](text S) string {
	var short [128]byte
	quoted, _ := jsontext.AppendQuote(short[:0], text) // invalid UTF-8 is replaced
	return string(quoted)
}

// OptionalQuote is no member at all for no text.
func OptionalQuote(text string) string {
	if text == "" {
		return ""
	}
	return Quote(text)
}

// Present returns a value's raw JSON, and nothing for null.
func Present(value gjson.Result) string {
	if value.Type == gjson.Null {
		return ""
	}
	return value.Raw
}

// Texts builds an object of string members, given as key, text, key, text.
func Texts(pairs ...string) string {
	pairs = slices.Clone(pairs)
	for i := 1; i < len(pairs); i += 2 {
		pairs[i] = Quote(pairs[i])
	}
	return Object(pairs...)
}

// Merge sets in one object the members of another, and removes those that it has as null.
func Merge(original, changes string) string {
	var members Members
	for key, value := range gjson.Parse(changes).ForEach {
		members = append(members, key.Raw[1:len(key.Raw)-1], Present(value))
	}
	if members == nil {
		return original
	}
	return With(original, members...)
}

// Map changes each value of an object or a list, and leaves out those that become empty.
func Map(parent gjson.Result, change func(key string, value gjson.Result) string) string {
	var parts []string
	for key, value := range parent.ForEach {
		raw := change(key.Str, value)
		if parent.IsObject() {
			parts = append(parts, key.Raw[1:len(key.Raw)-1], raw)
		} else if raw != "" {
			parts = append(parts, raw)
		}
	}
	if parent.IsObject() {
		return Object(parts...)
	}
	return Array(parts...)
}

// Elements returns the raw elements of a list, and none of any other value.
func Elements(list gjson.Result) []string {
	var elements []string
	if list.IsArray() {
		for _, element := range list.ForEach {
			elements = append(elements, element.Raw)
		}
	}
	return elements
}

// QuoteOrNull is null for no text.
func QuoteOrNull(text string) string { return cmp.Or(OptionalQuote(text), "null") }
