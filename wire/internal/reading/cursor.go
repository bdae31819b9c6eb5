package reading

import (
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// Cursor goes through a JSON text once and validates it on the way, where gjson
// would read it again for each level of nesting. It stands before a value, which
// its methods consume. What they return shares memory with the text.
//
// After an error, which may be the caller's own, every loop ends and every value is empty.
type Cursor struct {
	text    string
	base    int // the offset of text in the request
	decoder *jsontext.Decoder
	err     error
}

// NewCursor stands before text, which is at that offset in the request.
func NewCursor(text string, base int) *Cursor {
	return &Cursor{text: text, base: base, decoder: wire.NewDecoder(text)}
}

// Peek returns the first byte of the value, or 0 if there is none.
func (c *Cursor) Peek() jsontext.Kind {
	if c.err != nil {
		return 0
	}
	return c.decoder.PeekKind()
}

// Consumed is the offset of the end of what has been read.
func (c *Cursor) Consumed() int { return c.base + int(c.decoder.InputOffset()) }

// Since returns the one value that was read after mark, and its offset.
func (c *Cursor) Since(mark int) (raw string, offset int) {
	if c.err != nil {
		return "", mark
	}
	end := c.Consumed()
	raw = strings.TrimLeft(c.text[mark-c.base:end-c.base], ",: \t\r\n")
	return raw, end - len(raw)
}

// Raw returns the value as it stands.
func (c *Cursor) Raw() string {
	if c.err != nil {
		return ""
	}
	var value jsontext.Value
	value, c.err = c.decoder.ReadValue()
	end := int(c.decoder.InputOffset())
	return c.text[end-len(value) : end]
}

// RawUnlessNull is empty for null.
func (c *Cursor) RawUnlessNull() string {
	if raw := c.Raw(); raw != "null" {
		return raw
	}
	return ""
}

func valueAt(raw string, offset int) gjson.Result {
	value := gjson.Parse(raw)
	value.Index = offset
	return value
}

// Text is empty for a value of another type.
func (c *Cursor) Text() string { return wire.Unquote(c.Raw()) }

// Members yields each key of an object, with the cursor before its value. A
// value that the loop leaves unread is skipped, and so is anything but an object.
func (c *Cursor) Members(yield func(key string) bool) {
	c.inside('{', '}', func() bool {
		key := c.Text()
		mark := c.Consumed()
		more := yield(key)
		if c.Consumed() == mark {
			c.Raw()
		}
		return more
	})
}

// Elements yields each index of an array, with the cursor before that element,
// which the loop must read. Anything but an array is skipped.
func (c *Cursor) Elements(yield func(index int) bool) {
	index := -1
	c.inside('[', ']', func() bool {
		index++
		return yield(index)
	})
}

func (c *Cursor) inside(opening, closing jsontext.Kind, next func() bool) {
	if c.Peek() != opening {
		c.Raw()
		return
	}
	_, c.err = c.decoder.ReadToken()
	for c.Peek() != closing {
		if c.err != nil || !next() {
			return
		}
	}
	_, c.err = c.decoder.ReadToken()
}

// Stop ends the reading, if err is not nil and is the first error.
func (c *Cursor) Stop(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Err is the first error.
func (c *Cursor) Err() error { return c.err }

// Finished reports whether the text was one valid value, and has been read.
func (c *Cursor) Finished() bool {
	if c.err != nil {
		return false
	}
	_, err := c.decoder.ReadToken()
	return err == io.EOF //nolint:errorlint // the decoder returns it bare
}
