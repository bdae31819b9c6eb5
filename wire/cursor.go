package wire

import (
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// cursor goes through a JSON text once and validates it on the way, where gjson
// would read it again for each level of nesting. It stands before a value, which
// its methods consume. What they return shares memory with the text.
//
// After an error, which may be the caller's own, every loop ends and every value is empty.
type cursor struct {
	text    string
	base    int // the offset of text in the request
	decoder *jsontext.Decoder
	err     error
}

func newCursor(text string, base int) *cursor {
	// The decoder reads a bytes.Buffer in place, and never writes to it.
	return &cursor{text: text, base: base, decoder: jsontext.NewDecoder(bytes.NewBuffer(view(text)), lenient)}
}

// peek returns the first byte of the value, or 0 if there is none.
func (c *cursor) peek() jsontext.Kind {
	if c.err != nil {
		return 0
	}
	return c.decoder.PeekKind()
}

// consumed is the offset of the end of what has been read.
func (c *cursor) consumed() int { return c.base + int(c.decoder.InputOffset()) }

// since returns the one value that was read after mark, and its offset.
func (c *cursor) since(mark int) (raw string, offset int) {
	if c.err != nil {
		return "", mark
	}
	end := c.consumed()
	raw = strings.TrimLeft(c.text[mark-c.base:end-c.base], ",: \t\r\n")
	return raw, end - len(raw)
}

func (c *cursor) raw() string {
	if c.err != nil {
		return ""
	}
	var value jsontext.Value
	value, c.err = c.decoder.ReadValue()
	end := int(c.decoder.InputOffset())
	return c.text[end-len(value) : end]
}

func (c *cursor) rawUnlessNull() string {
	if raw := c.raw(); raw != "null" {
		return raw
	}
	return ""
}

func (c *cursor) value() gjson.Result {
	raw := c.raw()
	return valueAt(raw, c.consumed()-len(raw))
}

func valueAt(raw string, offset int) gjson.Result {
	value := gjson.Parse(raw)
	value.Index = offset
	return value
}

// string is empty for a value of another type.
func (c *cursor) string() string { return unquote(c.raw()) }

func unquote(raw string) string {
	if !strings.HasPrefix(raw, `"`) {
		return ""
	}
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	if text, err := jsontext.AppendUnquote(nil, view(raw)); err == nil {
		return frozen(text)
	}
	return gjson.Parse(raw).Str // slower, but it keeps invalid UTF-8 as it is
}

// members yields each key of an object, with the cursor before its value. A
// value that the loop leaves unread is skipped, and so is anything but an object.
func (c *cursor) members(yield func(key string) bool) {
	c.inside('{', '}', func() bool {
		key := c.string()
		mark := c.consumed()
		more := yield(key)
		if c.consumed() == mark {
			c.raw()
		}
		return more
	})
}

// elements yields each index of an array, with the cursor before that element,
// which the loop must read. Anything but an array is skipped.
func (c *cursor) elements(yield func(index int) bool) {
	index := -1
	c.inside('[', ']', func() bool {
		index++
		return yield(index)
	})
}

func (c *cursor) inside(opening, closing jsontext.Kind, next func() bool) {
	if c.peek() != opening {
		c.raw()
		return
	}
	_, c.err = c.decoder.ReadToken()
	for c.peek() != closing {
		if c.err != nil || !next() {
			return
		}
	}
	_, c.err = c.decoder.ReadToken()
}

// stop ends the reading, if err is not nil and is the first error.
func (c *cursor) stop(err error) {
	if c.err == nil {
		c.err = err
	}
}

// finished reports whether the text was one valid value, and has been read.
func (c *cursor) finished() bool {
	if c.err != nil {
		return false
	}
	_, err := c.decoder.ReadToken()
	return err == io.EOF //nolint:errorlint // the decoder returns it bare
}
