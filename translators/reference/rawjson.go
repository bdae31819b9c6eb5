package reference

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// JSON is put together from raw pieces of the original, never decoded and
// encoded again. That is fast, and keeps key order, large numbers and escapes.

// members is a key, its raw JSON value, another key, and so on. An empty value
// stands for no member.
type members = []string

// with returns the JSON object with the given members set or removed, and the
// others as they are.
func with(original string, changes ...string) string {
	all := make(members, 0, 16+len(changes))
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
	return object(all...)
}

// object builds a JSON object from members whose keys need no further escaping.
func object(all ...string) string {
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

// array copies its elements once, where joining them and adding brackets would do it twice.
func array(elements ...string) string {
	if len(elements) == 0 {
		return "[]"
	}
	pieces := make([]string, 0, 2*len(elements)+1)
	for _, element := range elements {
		pieces = append(pieces, ",", element)
	}
	pieces[0] = "["
	return strings.Join(append(pieces, "]"), "")
}

// optionalArray is no member at all for no elements, since providers refuse some empty lists.
func optionalArray(elements []string) string {
	if len(elements) == 0 {
		return ""
	}
	return array(elements...)
}

func quote[S ~string](text S) string {
	var short [128]byte
	quoted, _ := jsontext.AppendQuote(short[:0], text) // invalid UTF-8 is replaced
	return string(quoted)
}

func optionalQuote(text string) string {
	if text == "" {
		return ""
	}
	return quote(text)
}

// present returns a value's raw JSON, and nothing for null.
func present(value gjson.Result) string {
	if value.Type == gjson.Null {
		return ""
	}
	return value.Raw
}
