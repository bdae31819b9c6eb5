package wire

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolcert/toolcert/internal/base/rawjson"
)

// Real peers send repeated keys and lone surrogates, and real providers take them.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

var encoding = json.JoinOptions(lenient, json.Deterministic(true), jsontext.PreserveRawStrings(true))

// Raw is JSON that Encode writes as it is.
type Raw = jsontext.Value

// Encode returns v as compact JSON. It panics if v cannot be encoded, which for
// fixed shapes around validated Raw values is a programming error.
func Encode(v any) string {
	out, err := json.Marshal(v, encoding)
	if err != nil {
		panic(fmt.Sprintf("wire: encoding %T: %v", v, err))
	}
	return rawjson.Frozen(out)
}

// Validate reports where text stops being one JSON value. Nesting deeper than
// 10,000 levels is an error, so it is safe on input that would overflow gjson.Valid.
func Validate(text string) error {
	if rawjson.View(text).IsValid(lenient) {
		return nil
	}
	err := json.Unmarshal(rawjson.View(text), new(jsontext.Value), lenient)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + strings.Count(text[:min(int(syntax.ByteOffset), len(text))], "\n")
		return fmt.Errorf("invalid JSON at line %d, byte %d: %w", line, syntax.ByteOffset, syntax.Err)
	}
	return fmt.Errorf("invalid JSON: %w", err)
}

// SameJSON reports whether two JSON texts hold the same value, whatever their
// key order, spacing and escapes.
func SameJSON(a, b string) bool { return a == b || Canonical(a) == Canonical(b) }

// Canonical is the one spelling of a JSON value: that of RFC 8785, except that an
// integer keeps every digit. Invalid JSON stays as it is.
func Canonical(text string) string {
	value := jsontext.Value(text)
	if value.Canonicalize(lenient, jsontext.CanonicalizeRawInts(false)) != nil {
		return text
	}
	return string(value)
}

// NewDecoder reads text in place, and is as lenient as providers are.
func NewDecoder(text string) *jsontext.Decoder {
	// The decoder reads a bytes.Buffer without a copy, and never writes to it.
	return jsontext.NewDecoder(bytes.NewBuffer(rawjson.View(text)), lenient)
}

// Unquote returns the text of a raw JSON string. It is empty for a value of another type.
func Unquote(raw string) string { return rawjson.Unquote(raw) }

// IsShallow reports whether text is valid JSON that nests no deeper than that many levels.
func IsShallow(text string, levels int) bool {
	for decoder := NewDecoder(text); decoder.StackDepth() <= levels; {
		if _, err := decoder.ReadToken(); err != nil {
			return Validate(text) == nil
		}
	}
	return false
}
