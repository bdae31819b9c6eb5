// Package rawjson takes JSON apart and puts it together as raw pieces, which are never decoded and
// encoded again. That is fast, and keeps key order, large numbers and escapes.
package rawjson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Members is a key, its raw JSON value, another key, and so on. An empty value
// stands for no member.
type Members = []string

// With returns the JSON object with the given members set or removed, and the
// others as they are.
func With(original string, changes ...string) string {
	return Object(Set(MembersOf(original), changes...)...)
}

// MembersOf takes an object apart. Each key is as it stands, without its quotes.
func MembersOf(object string) Members {
	const usualRoom = 24
	all := make(Members, 0, usualRoom)
	in := NewCursor(object, 0)
	for rawKey := range in.RawKeys {
		all = append(all, rawKey[1:len(rawKey)-1], in.Raw())
	}
	return all
}

// Set changes members in their places, and adds the new ones at the end. It writes to all.
func Set(all Members, changes ...string) Members {
	for change := range slices.Chunk(changes, 2) {
		isNew := true
		for i := 0; i < len(all); i += 2 {
			if isKey(all[i], change[0]) {
				all[i+1], isNew = change[1], false
			}
		}
		if isNew {
			all = append(all, change...)
		}
	}
	return all
}

// Get returns the raw value of a member, or nothing.
func Get(all Members, key string) string {
	for member := range slices.Chunk(all, 2) {
		if isKey(member[0], key) {
			return member[1]
		}
	}
	return ""
}

func isKey(written, key string) bool {
	return written == key || len(written) > len(key) && strings.Contains(written, `\`) && Unquote(`"`+written+`"`) == key
}

// Changes is an object's members for Set, to which a null is a removal.
func Changes(object string) Members {
	changes := MembersOf(object)
	for i := 1; i < len(changes); i += 2 {
		if changes[i] == "null" {
			changes[i] = ""
		}
	}
	return changes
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
	if changes == "" {
		return original
	}
	return With(original, Changes(changes)...)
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
