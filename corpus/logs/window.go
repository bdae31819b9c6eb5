package logs

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/toolcert/toolcert/wire"
)

// maxRecordSize is the largest record: room for a request of the largest size
// on both sides of a proxy. Only a test changes it.
var maxRecordSize = 2 * wire.MaxBodySize

const (
	// A format shows itself within this many bytes, also under a title or a HAR's list of pages.
	headSize = 64 << 10
	// Most records are far smaller, so few are parsed twice for lack of their end.
	chunkSize = 1 << 20
)

const byteOrderMark = "\uFEFF"

var errRecordTooLarge = fmt.Errorf("the record is over the limit of %d MiB", maxRecordSize>>20)

// window is the part of a stream that has been read and not yet taken.
type window struct {
	source io.Reader
	data   []byte
	store  []byte // holds data, and is used again
	line   int    // of data[0]
	err    error  // why there is no more; io.EOF at the end
}

func newWindow(source io.Reader) *window { return &window{source: source, line: 1} }

// windowOn holds a text that starts at a line of a file.
func windowOn(text string, line int) *window {
	return &window{data: []byte(text), line: line, err: io.EOF}
}

// rest is all that has not been taken. The window is not to be used after it.
func (w *window) rest() io.Reader {
	return io.MultiReader(bytes.NewReader(w.data), readerFunc(func(p []byte) (int, error) {
		if w.err != nil {
			return 0, w.err
		}
		return w.source.Read(p)
	}))
}

// isFull reports whether the data is as large as a record may be.
func (w *window) isFull() bool { return len(w.data) >= maxRecordSize }

// fill reads more, and reports whether there was more. It doubles the data, so
// that looking at all of it again after each call takes linear time.
func (w *window) fill() bool {
	if w.err != nil || w.isFull() {
		return false
	}
	had := len(w.data)
	want := min(max(2*had, min(4*cap(w.store), chunkSize), headSize), maxRecordSize)
	w.store = append(slices.Grow(w.store[:0], want), w.data...)
	for len(w.store) < want && w.err == nil {
		var n int
		n, w.err = w.source.Read(w.store[len(w.store):want])
		w.store = w.store[:len(w.store)+n]
	}
	w.data = w.store
	return len(w.data) > had
}

// head is the start of the data. It is empty only at the end.
func (w *window) head() []byte {
	if len(w.data) < headSize {
		w.fill()
	}
	return w.data[:min(len(w.data), headSize)]
}

func (w *window) skip(n int) {
	w.line += bytes.Count(w.data[:n], []byte("\n"))
	w.data = w.data[n:]
}

func (w *window) take(n int) string {
	text := string(w.data[:n])
	w.skip(n)
	return text
}

// skipTo drops the data before the next mark, or all of it if there is none.
func (w *window) skipTo(mark string) {
	for {
		if i := bytes.Index(w.data, []byte(mark)); i >= 0 {
			w.skip(i)
			return
		}
		w.skip(max(0, len(w.data)-len(mark)))
		if !w.fill() {
			w.skip(len(w.data))
			return
		}
	}
}
