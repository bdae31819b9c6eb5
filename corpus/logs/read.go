// Package logs reads turns out of the logs that proxies and clients write.
//
// Goals: the format is told from the content; memory follows the largest
// record, not the file; a damaged record costs only itself; a message that the
// log lacks stays nil.
//
// Non-goals: redaction (turns hold the log's keys and texts as they are), and
// traffic whose client did not speak Responses, which is passed over.
//
// A format is one file that registers itself. Most are lists of JSON records,
// and a file may hold those one to a line, indented, end to end or in an array.
package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Record is a turn and the place that it was read from. For a cassette, Source
// still says where the turn was first found.
type Record struct {
	cassette.Turn
	At Place
}

// Place is a line in a file. Line is 0 for a whole file or folder.
type Place struct {
	Path string
	Line int
}

func (p Place) String() string {
	if p.Path == Stdin {
		p.Path = "standard input"
	}
	if p.Line == 0 {
		return p.Path
	}
	return p.Path + ":" + strconv.Itoa(p.Line)
}

// Error is input that could not be read, and where it is.
type Error struct {
	At    Place
	Cause error
}

func (e *Error) Error() string { return e.At.String() + ": " + e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// Causes of an Error about a whole path.
var (
	ErrUnknownFormat = errors.New("not a log in a known format")
	ErrNoTurns       = errors.New("it holds no request to /responses")
)

// Read yields the turns in a file, in the files below a folder, or on stdin if
// path is "-". Each has a client request, and may lack any other message.
//
// A damaged record yields an *Error, and reading goes on. So does a path that
// gives no turn at all; other files in a folder are passed over in silence.
func Read(path string, stdin io.Reader) iter.Seq2[Record, error] { return read(path, stdin, false) }

// ReadAll is Read, and also yields the turns that are Unpaired.
func ReadAll(path string, stdin io.Reader) iter.Seq2[Record, error] { return read(path, stdin, true) }

func read(path string, stdin io.Reader, unpaired bool) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		r := &reader{yield: yield, unpaired: unpaired}
		if path == Stdin {
			r.readStream(path, stdin)
		} else {
			r.readPath(path)
		}
		switch {
		case r.yielded:
		case r.recognised:
			r.fail(Place{Path: path}, ErrNoTurns)
		default:
			r.fail(Place{Path: path}, fmt.Errorf("%w%s. The known formats are:\n%s", ErrUnknownFormat, r.hint, Formats()))
		}
	}
}

// reader is the state of one call to Read.
type reader struct {
	yield               func(Record, error) bool
	unpaired            bool
	stopped             bool // the caller wants no more
	yielded, recognised bool
	hint                string // why the format may be unknown
}

func (r *reader) send(turn Record, err error) {
	r.yielded = true
	r.stopped = r.stopped || !r.yield(turn, err)
}

func (r *reader) fail(at Place, cause error) {
	if path, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = path.Err
	}
	r.send(Record{}, &Error{at, cause})
}

func (r *reader) readPath(path string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		r.fail(Place{Path: path}, err)
	case info.IsDir():
		r.readFolder(path)
		r.hint = ""
	default:
		// One file of a folder format stands for its folder.
		if f := folderFormat(filepath.Base(path)); f != nil {
			f.readFolder(r.sink(f, filepath.Dir(path)))
		} else {
			r.readFile(path)
		}
	}
}

func (r *reader) readFolder(folder string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		r.fail(Place{Path: folder}, err)
	}
	done := map[*format]bool{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch f := folderFormat(entry.Name()); {
		case r.stopped:
			return
		case entry.IsDir():
			if entry.Name() != ".git" {
				r.readFolder(path)
			}
		case f != nil:
			if !done[f] {
				done[f] = true
				f.readFolder(r.sink(f, folder))
			}
		default:
			// A pipe would block, and a link to a folder could loop.
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				r.readFile(path)
			}
		}
	}
}

func (r *reader) readFile(path string) {
	file, err := os.Open(path)
	if err != nil {
		r.fail(Place{Path: path}, err)
		return
	}
	defer file.Close()
	r.readStream(path, file)
}

func (r *reader) readStream(path string, stream io.Reader) {
	stream, release, err := unpack(stream)
	if err != nil {
		r.fail(Place{Path: path}, err)
		return
	}
	defer release()
	in := &window{source: stream, line: 1}
	in.fill()
	if head := in.head(); bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		r.hint = " (it is UTF-16: save it as UTF-8)"
	} else if f := textFormat(head); f != nil {
		f.readText(r.sink(f, path), in)
	} else {
		(&records{reader: r, path: path, in: in}).read()
	}
	if in.err != nil && !errors.Is(in.err, io.EOF) {
		r.fail(Place{path, in.line}, fmt.Errorf("cannot read further: %w", in.err))
	}
}

// unpack sees through gzip and zstd, in which logs are rotated and rollouts archived.
func unpack(stream io.Reader) (plain io.Reader, release func(), err error) {
	buffered := bufio.NewReader(stream)
	magic, _ := buffered.Peek(4) // a read error comes again
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		plain, err = gzip.NewReader(buffered)
		return plain, func() {}, err
	case string(magic) == "\x28\xb5\x2f\xfd":
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxRecordSize))
		return decoder, decoder.Close, err
	}
	return buffered, func() {}, nil
}

// sink takes what one format finds in one file or folder.
type sink struct {
	*reader
	format *format
	path   string
}

func (r *reader) sink(f *format, path string) *sink {
	r.recognised = true
	return &sink{r, f, path}
}

func (s *sink) damaged(line int, cause error) { s.fail(Place{s.path, line}, cause) }

// emit passes a turn on, unless its client did not speak Responses.
func (s *sink) emit(line int, turn cassette.Turn) {
	if turn.Unpaired() && !s.unpaired || !turn.Unpaired() && !responses.IsRequest(turn.Client.Request) {
		return
	}
	if turn.Source.Format == "" {
		turn.Source = cassette.Source{Format: s.format.name, Line: line}
		if s.path != Stdin {
			turn.Source.File = strings.ToValidUTF8(filepath.Base(s.path), "")
		}
	}
	for i, hop := range turn.Upstream {
		if hop.Request == nil || apis.Matching(hop.Request) != nil {
			continue
		}
		note(&turn, "the upstream speaks neither Chat Completions nor Responses, so only its errors are kept")
		turn.Upstream[i].Request = nil
		if hop.Response != nil && hop.Response.Status < 400 {
			turn.Upstream[i].Response = nil
		}
	}
	s.send(Record{turn, Place{s.path, line}}, nil)
}
