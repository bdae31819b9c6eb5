package storage

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// Indented is v as a JSON file that any reader takes: invalid UTF-8 becomes U+FFFD.
func Indented(v any) string {
	out := wire.Raw(wire.Encode(v))
	if err := out.Indent(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false)); err != nil {
		panic(err) // Encode writes valid JSON
	}
	return string(out) + "\n"
}

// ErrNewer marks a file from a later toolcert.
var ErrNewer = errors.New("upgrade toolcert to read it")

// Decode reads JSON text whose top-level format number is at most newest into v.
func Decode(text string, newest int, v any) error {
	text = strings.TrimPrefix(text, "\ufeff")
	err := checkFormat(gjson.Get(text, "format"), newest)
	if err == nil {
		err = json.Unmarshal([]byte(text), v)
	}
	if err != nil {
		return cmp.Or(wire.Validate(text), err) // for broken JSON, that error has the line
	}
	return nil
}

func checkFormat(format gjson.Result, newest int) error {
	switch {
	case format.Type != gjson.Number || format.Int() < 1:
		return errors.New(`it has no "format" number, so toolcert did not write it`)
	case format.Int() > int64(newest):
		return fmt.Errorf("it has format %d, and this toolcert knows up to %d: %w", format.Int(), newest, ErrNewer)
	}
	return nil
}
