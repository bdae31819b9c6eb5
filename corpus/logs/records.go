package logs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

const (
	// A cut record can seem to go on into the next one or two. If it takes in more
	// than this, they are its own parts, and trying each would take quadratic time.
	maxSwallowed = 8
	// A structured log has its payloads this near the top.
	maxWrapping = 6
	// Of JSON that does not parse, the parts are tried. Past this many bytes in a file that stops, for the same reason.
	maxRetried = 16 << 20
)

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

var (
	errCut       = errors.New("the record is cut short")
	errCutList   = errors.New("the file is cut short: its list of records does not end")
	errNotObject = errors.New("this is not a JSON record")
)

// records splits a file into JSON records, logs with a text of their own, and other text. It hands each to its format.
type records struct {
	*reader
	path    string
	in      *window
	decoder jsontext.Decoder

	opening  string // of the document whose list is being read, up to its [
	indent   string // before the record at hand, on its line
	lastLine int

	format   *format // of the last record; nil until one is recognised
	consumer consumer
	loose    loose
	prose
	held    []*Error // damage that counts only if the file turns out to be a log
	unread  *Error   // a payload that was not read, which counts only if nothing else was
	retried int
}

func newRecords(r *reader, path string) *records {
	return &records{reader: r, path: path, loose: loose{sink: &sink{r, requests, path}, before: r.yielded}}
}

func (r *records) scan(in *window) {
	defer func(outer *window) { r.in = outer }(r.in)
	r.in = in
	for !r.stopped && r.skipSpace() {
		first := in.data[0]
		if r.opening == "[" && first != '{' && first != ']' { // no list of records after all
			r.opening = ""
		}
		switch f := textFormat(in.head()); {
		case r.inList() && first == ']':
			r.leaveList()
		case f != nil:
			r.readOwnText(f)
		case !r.inList() && r.enterList():
		case r.inList() || first == '{':
			r.readRecord()
		default:
			r.readProse(0)
		}
	}
	r.endLine()
}

func (r *records) end() {
	if r.inList() && r.format != nil {
		r.fail(Place{r.path, r.lastLine}, errCutList)
	}
	r.use(nil)
	r.loose.end(r.otherLines)
}

func (r *records) readOwnText(f *format) {
	r.use(nil)
	r.loose.flush()
	if other := f.readText(r.sink(f, r.path), r.in); other != nil && nextLog(other.data, 0) < 0 {
		r.scan(other)
	}
}

// skipSpace moves to the next record or text, and reports whether there is one.
func (r *records) skipSpace() bool {
	for len(r.in.head()) > 0 {
		rest := bytes.TrimLeft(r.in.data, " \t\r\n,\x00"+byteOrderMark)
		space := r.in.data[:len(r.in.data)-len(rest)]
		if i := bytes.LastIndexByte(space, '\n'); i >= 0 {
			r.endLine()
			if r.inList() {
				r.indent = string(space[i+1:])
			}
		}
		r.in.skip(len(space))
		if len(rest) > 0 {
			return true
		}
	}
	r.lastLine = r.in.line
	return false
}

func (r *records) inList() bool { return r.opening != "" }

// leaveList moves past the rest of the document, which it reads as if its list were empty.
func (r *records) leaveList() {
	r.decoder.Reset(io.MultiReader(strings.NewReader(r.opening), bytes.NewReader(r.in.head())), lenient)
	if document, err := r.decoder.ReadValue(); err == nil && len(document) > len(r.opening) {
		r.in.skip(len(document) - len(r.opening))
	} else {
		r.in.skipTo("\n{")
	}
	r.opening = ""
}

func (r *records) enterList() bool {
	head := r.in.head()
	r.indent = ""
	if rest, ok := bytes.CutPrefix(head, []byte("[")); ok {
		rest = bytes.TrimLeft(rest, " \t\r\n")
		if len(rest) > 0 && (rest[0] == '{' || rest[0] == ']') {
			r.opening = r.in.take(1)
		}
		return r.inList()
	}
	for _, f := range formats {
		if f.opening == nil || head[0] != '{' {
			continue
		}
		if n, err := f.opening(head); err != nil {
			r.use(f)
			r.fail(Place{r.path, r.in.line}, err)
			r.in.skipTo("\n{")
			return true
		} else if n > 0 {
			r.use(f)
			r.opening = r.in.take(n)
			return true
		}
	}
	return false
}

func (r *records) readRecord() {
	line := r.in.line
	size, err := r.measure()
	if err != nil {
		r.recover(size, err)
	} else if !r.take(gjson.Parse(r.in.take(size)), line, 0) {
		r.otherLines += r.in.line - line + 1
	}
}

// take hands a value to its format, or else the payloads inside it. It reports whether there were any.
func (r *records) take(value gjson.Result, line, depth int) (found bool) {
	switch {
	case value.Type == gjson.String:
		if start := strings.Index(value.Str, `{"`); start >= 0 && depth < maxWrapping {
			found = r.take(gjson.Parse(leadingValue(value.Str[start:])), line, depth+1)
		}
		return found || r.loose.addText(value.Str, line)
	case value.Type != gjson.JSON:
		return false
	case value.IsObject() && r.takeRecord(value, line):
		return true
	case value.IsObject() && r.loose.addPiece(value, string(r.text), line):
		r.text = r.text[:0]
		return true
	case depth < maxWrapping:
		for _, inner := range value.ForEach {
			found = r.take(inner, line, depth+1) || found
		}
	}
	return found
}

func (r *records) takeRecord(record gjson.Result, line int) bool {
	if r.format == nil || !r.format.owns(record) {
		f := recordFormat(record)
		if f == nil {
			return false
		}
		r.use(f)
	}
	r.consumer.add(record, line)
	return true
}

// measure returns the size of the record at hand, or how much of it was sound.
func (r *records) measure() (int, error) {
	if r.in.data[0] != '{' {
		return 0, errNotObject
	}
	for {
		r.decoder.Reset(bytes.NewBuffer(r.in.data), lenient)
		value, err := r.decoder.ReadValue()
		syntax, invalid := errors.AsType[*jsontext.SyntacticError](err)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF) && r.in.fill():
		case errors.Is(err, io.ErrUnexpectedEOF) && r.in.isFull():
			return len(r.in.data), errRecordTooLarge
		case errors.Is(err, io.ErrUnexpectedEOF):
			return len(r.in.data), errCut
		case invalid:
			before := r.in.data[:min(int(syntax.ByteOffset), len(r.in.data))]
			return len(before), fmt.Errorf("the record is cut or damaged: at line %d, %w", r.in.line+bytes.Count(before, []byte("\n")), syntax.Err)
		default:
			return len(value), err
		}
	}
}

// use ends the format at hand and goes on with f.
func (r *records) use(f *format) {
	if r.consumer.end != nil {
		r.consumer.end()
	}
	r.format, r.consumer = f, consumer{}
	switch f {
	case nil:
		return
	case requests:
		r.recognised, r.consumer.add = true, r.loose.addRequest
	default:
		r.consumer = f.open(r.sink(f, r.path))
	}
	for _, err := range r.held {
		r.fail(err.At, err.Cause)
	}
	r.held = nil
}
