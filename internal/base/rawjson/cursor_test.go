package rawjson_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

func decoded(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // invalid text is not compared
	return value
}

// walk builds a value as encoding/json does. Below that depth it takes each value whole.
func walk(in *rawjson.Cursor, depth int) any {
	switch kind := in.Peek(); {
	case kind == '{' && depth > 0:
		object := map[string]any{}
		for key := range in.Members {
			object[key] = walk(in, depth-1)
		}
		return object
	case kind == '[' && depth > 0:
		list := []any{}
		for range in.Elements {
			list = append(list, walk(in, depth-1))
		}
		return list
	}
	return decoded(in.Raw())
}

// FuzzCursor holds the cursor to encoding/json on valid text, and to coming to an end on any other.
func FuzzCursor(f *testing.F) {
	for _, seed := range []string{
		` { "a" : [ 1e3 , true,null ,"]}" ] , "b\"" : {"c":"\\","d":"\\\"{"}, "":[[],{}] } `, `-0.5`, `""`, `{"a":"b`, `[1,{"a"]`, `{]`, `"\`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := decoded(text)
		// The two differ on keys that are not valid Unicode.
		isValid := wire.Validate(text) == nil && !strings.ContainsRune(wire.Encode(want), '\uFFFD')
		for _, depth := range []int{0, 1, 100} {
			if got := walk(rawjson.NewCursor(text, 0), depth); isValid && !reflect.DeepEqual(got, want) {
				t.Errorf("to depth %d: %#v, want %#v", depth, got, want)
			}
		}
	})
}
