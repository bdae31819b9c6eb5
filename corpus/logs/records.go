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
	// A file with this many bad records before its first good one is not a log.
	maxFalseStarts = 100
	// A cut record can seem to go on into the next one or two. If it takes in more
	// than this, they are its own parts, and trying each would take quadratic time.
	maxSwallowed = 8
)

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

var (
	errCut       = errors.New("the record is cut short")
	errCutList   = errors.New("the file is cut short: its list of records does not end")
	errNoRecord  = errors.New("the record is in no known format")
	errNotObject = errors.New("this is not a JSON record")
)

// records splits a file into JSON records and hands each to its format.
type records struct {
	*reader
	path    string
	in      *window
	decoder jsontext.Decoder

	opening string // of the document whose list is being read, up to its [
	indent  string // before the record at hand, on its line

	format   *format // of the last record; nil until one is recognised
	consumer consumer
	held     []*Error // damage that counts only if the file turns out to be a log
}

func (r *records) read() {
	for !r.stopped && len(r.held) < maxFalseStarts && r.skipSpace() {
		switch first := r.in.data[0]; {
		case r.inList() && first == ']':
			r.leaveList()
		case !r.inList() && r.enterList():
		default:
			r.readRecord()
		}
	}
	if r.inList() {
		r.damaged(r.in.line, errCutList)
	}
	r.use(nil)
	if len(r.held) > 0 && r.held[0].Cause != errNoRecord && r.held[0].Cause != errNotObject { //nolint:errorlint // never wrapped
		r.hint = fmt.Sprintf(" (line %d: %v)", r.held[0].At.Line, r.held[0].Cause)
	}
}

// skipSpace moves to the next record, and reports whether there is one.
func (r *records) skipSpace() bool {
	for len(r.in.head()) > 0 {
		rest := bytes.TrimLeft(r.in.data, " \t\r\n,"+byteOrderMark)
		space := r.in.take(len(r.in.data) - len(rest))
		if i := strings.LastIndexByte(space, '\n'); i >= 0 && r.inList() {
			r.indent = space[i+1:]
		}
		if len(rest) > 0 {
			return true
		}
	}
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
		rest = bytes.TrimSpace(rest)
		if len(rest) > 0 && (rest[0] == '{' || rest[0] == ']') {
			r.opening = r.in.take(1)
		}
		return r.inList()
	}
	for _, f := range formats {
		if f.opening == nil {
			continue
		}
		if n, err := f.opening(head); err != nil {
			r.use(f)
			r.damaged(r.in.line, err)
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
		return
	}
	record := gjson.Parse(r.in.take(size))
	if r.format == nil || !r.format.owns(record) {
		f := recordFormat(record)
		if f == nil {
			r.damaged(line, errNoRecord)
			return
		}
		r.use(f)
	}
	r.consumer.add(record, line)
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

// recover reports a damaged record and moves to the next line that starts as it did.
func (r *records) recover(sound int, cause error) {
	if r.format == nil && r.in.data[0] == '{' {
		r.use(recordFormat(gjson.Parse(string(r.in.head()))))
	}
	if !errors.Is(r.in.err, errRecordTooLarge) { // which is reported for the file
		r.damaged(r.in.line, cause)
	}
	start := "\n" + r.indent + "{"
	if bytes.Count(r.in.data[:sound], []byte(start)) > maxSwallowed {
		r.in.skip(sound)
	}
	r.in.skipTo(start)
	if len(r.in.data) == 0 {
		r.opening = ""
	}
}

// use ends the format at hand and goes on with f.
func (r *records) use(f *format) {
	if r.consumer.end != nil {
		r.consumer.end()
	}
	r.format, r.consumer = f, consumer{}
	if f != nil {
		r.consumer = f.open(r.sink(f, r.path))
		for _, err := range r.held {
			r.fail(err.At, err.Cause)
		}
		r.held = nil
	}
}

func (r *records) damaged(line int, cause error) {
	if r.format == nil {
		r.held = append(r.held, &Error{Place{r.path, line}, cause})
	} else {
		r.fail(Place{r.path, line}, cause)
	}
}
