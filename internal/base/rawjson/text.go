package rawjson

import (
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Frozen is bytes as a string without a copy. Nothing may write to them again.
func Frozen(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// View is text without a copy, for readers only.
func View(text string) jsontext.Value { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// Unquote returns the text of a raw JSON string. It is empty for a value of another type.
func Unquote(raw string) string {
	if len(raw) < len(`""`) || raw[0] != '"' {
		return ""
	}
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	text, err := jsontext.AppendUnquote(nil, View(raw))
	if err != nil {
		return gjson.Parse(raw).Str // slower, but it keeps invalid UTF-8 as it is
	}
	return Frozen(text)
}

// Quote is text as a JSON string.
func Quote[S ~string](text S) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return Frozen(quoted)
}
