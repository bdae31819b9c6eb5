package rawjson

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Cursor goes once through a JSON text that has been validated, where gjson would read it again
// for each level of nesting, and a decoder would validate it again. It stands before a value, which
// its methods consume. What they return shares memory with the text.
//
// In a text that is not valid it finds what it can. After Stop every loop ends and every value is empty.
type Cursor struct {
	text string
	base int // the offset of text in the request
	// consumed is the end of what has been read, and next the start of what follows.
	consumed, next int
	err            error
}

// NewCursor stands before text, which is at that offset in the request.
func NewCursor(text string, base int) *Cursor {
	c := &Cursor{text: text, base: base}
	c.consumeTo(0)
	return c
}

// The bytes that stand between tokens, those that end a number or a word, and those that matter inside an object or a list.
var (
	separators = byteSet(",: \t\r\n")
	scalarEnds = byteSet(",: \t\r\n]}")
	structural = byteSet(`"[]{}`)
)

func byteSet(members string) (set [256]bool) {
	for _, b := range []byte(members) {
		set[b] = true
	}
	return set
}

func (c *Cursor) consumeTo(end int) {
	c.consumed = end
	for end < len(c.text) && separators[c.text[end]] {
		end++
	}
	c.next = end
}

// Peek returns the first byte of the value, or 0 if there is none.
func (c *Cursor) Peek() byte {
	if c.err != nil || c.next == len(c.text) {
		return 0
	}
	return c.text[c.next]
}

// Consumed is the offset of the end of what has been read.
func (c *Cursor) Consumed() int { return c.base + c.consumed }

// Ahead is the text from the value on.
func (c *Cursor) Ahead() string { return c.text[c.next:] }

// Since returns the one value that was read after mark, and its offset.
func (c *Cursor) Since(mark int) (raw string, offset int) {
	if c.err != nil {
		return "", mark
	}
	start := mark - c.base
	for start < c.consumed && separators[c.text[start]] {
		start++
	}
	return c.text[start:c.consumed], c.base + start
}

// Raw returns the value as it stands. It is empty for one that has no end.
func (c *Cursor) Raw() string {
	start := c.next
	var end int
	switch c.Peek() {
	case 0:
		end = noEnd
	case '"':
		end = endOfString(c.text, start)
	case '{', '[':
		end = endOfNested(c.text, start)
	default:
		end = start + 1
		for end < len(c.text) && !scalarEnds[c.text[end]] {
			end++
		}
	}
	if end == noEnd {
		c.consumeTo(len(c.text))
		return ""
	}
	c.consumeTo(end)
	return c.text[start:end]
}

const noEnd = -1

func endOfString(text string, start int) int {
	for at := start + 1; ; {
		distance := strings.IndexByte(text[at:], '"')
		if distance < 0 {
			return noEnd
		}
		quote := at + distance
		backslashes := 0
		for text[quote-1-backslashes] == '\\' {
			backslashes++
		}
		at = quote + 1
		if backslashes%2 == 0 {
			return at
		}
	}
}

func endOfNested(text string, start int) int {
	depth := 0
	for at := start; at != noEnd && at < len(text); {
		switch b := text[at]; {
		case !structural[b]:
			at++
		case b == '"':
			at = endOfString(text, at)
		case b == '{' || b == '[':
			depth++
			at++
		case depth == 1:
			return at + 1
		default:
			depth--
			at++
		}
	}
	return noEnd
}

// RawUnlessNull is empty for null.
func (c *Cursor) RawUnlessNull() string {
	if raw := c.Raw(); raw != "null" {
		return raw
	}
	return ""
}

// Value returns the value for gjson, with its offset.
func (c *Cursor) Value() gjson.Result {
	offset := c.base + c.next
	return ValueAt(c.Raw(), offset)
}

// ValueAt is a raw value for gjson, which stands at that offset.
func ValueAt(raw string, offset int) gjson.Result {
	value := gjson.Parse(raw)
	value.Index = offset
	return value
}

// Text is empty for a value of another type.
func (c *Cursor) Text() string { return Unquote(c.Raw()) }

// Members yields each key of an object, with the cursor before its value. A
// value that the loop leaves unread is skipped, and so is anything but an object.
func (c *Cursor) Members(yield func(key string) bool) {
	c.RawKeys(func(rawKey string) bool { return yield(Unquote(rawKey)) })
}

// RawKeys is Members with each key as it stands, in its quotes.
func (c *Cursor) RawKeys(yield func(rawKey string) bool) {
	for open := c.enter('{'); open && !c.leave('}'); {
		key := c.Raw()
		mark := c.consumed
		if strings.HasPrefix(key, `"`) {
			open = yield(key)
		}
		c.skipIfUnread(mark)
	}
}

// Elements is Members for an array, and yields each index.
func (c *Cursor) Elements(yield func(index int) bool) {
	for index, open := 0, c.enter('['); open && !c.leave(']'); index++ {
		mark := c.consumed
		open = yield(index)
		c.skipIfUnread(mark)
	}
}

func (c *Cursor) skipIfUnread(mark int) {
	if c.consumed == mark {
		c.Raw()
	}
}

// enter goes into a value that begins so, and skips any other.
func (c *Cursor) enter(opening byte) bool {
	if c.Peek() != opening {
		c.Raw()
		return false
	}
	c.consumeTo(c.next + 1)
	return true
}

// leave goes past the end of the value that was entered, if nothing more is in it.
func (c *Cursor) leave(closing byte) bool {
	next := c.Peek()
	if next == closing {
		c.consumeTo(c.next + 1)
	}
	return next == closing || next == 0
}

// Stop ends the reading, if err is not nil and is the first error.
func (c *Cursor) Stop(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Err is the first error.
func (c *Cursor) Err() error { return c.err }
