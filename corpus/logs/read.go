// Package logs reads turns out of the logs that proxies and clients write, and out of what people paste.
//
// Goals: the format is told from the content; memory follows the largest
// record, not the file; a damaged record costs only itself; a message that the
// log lacks stays nil; nothing is passed over in silence.
//
// Non-goals: redaction (turns hold the log's keys and texts as they are), and
// traffic whose client did not speak Responses.
//
// A format is one file that registers itself. Most are JSON records, which may
// stand anywhere among other output.
package logs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Record is a turn and the place that it was read from. For a cassette, Source
// still says where the turn was first found.
type Record struct {
	cassette.Turn
	At Place
	// Excerpt is what stood beside the turn's messages. There may be no message at all.
	Excerpt Excerpt
}

// Size is the number of bytes in its messages.
func (r Record) Size() int { return sizeOf(r.Exchange) }

func sizeOf(exchange wire.Exchange) (size int) {
	for _, m := range exchange.Messages() {
		size += len(m.Body)
	}
	return size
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

// PassedOver is input that is no log of a Codex conversation. It is yielded as an error, and is no fault.
type PassedOver struct {
	Path string `json:"path"`
	What string `json:"what"`
}

func (p *PassedOver) Error() string { return Place{Path: p.Path}.String() + ": " + p.What }

// Causes of an Error about a whole path.
var (
	ErrUnknownFormat = errors.New("not a log in a known format")
	ErrNoTurns       = errors.New("it holds no request to /responses")
)

// Records is the turns of some logs, and the errors among them.
type Records = iter.Seq2[Record, error]

// Read yields the turns in files, in the files of folders and archives, and on stdin for
// the path "-". Each has a client request, and may lack any other message.
//
// A damaged record yields an *Error, and reading goes on. So does a path that
// gives no turn at all. What is no log yields a *PassedOver.
func Read(stdin io.Reader, paths ...string) Records { return readEach(stdin, paths, false) }

// ReadAll is Read, and also yields the records that have no client request.
func ReadAll(stdin io.Reader, paths ...string) Records { return readEach(stdin, paths, true) }

func readEach(stdin io.Reader, paths []string, all bool) Records {
	return withRetriesNoted(func(yield func(Record, error) bool) {
		for _, path := range distinct(paths) {
			for record, err := range withoutQuotations(path, read(path, stdin, all)) {
				if !yield(record, err) {
					return
				}
			}
		}
	})
}

// distinct leaves out the paths that give the same turns as an earlier one.
func distinct(paths []string) []string {
	same := lists.Group(paths, func(path string) string {
		if folderFormat(filepath.Base(path)) != nil {
			return filepath.Dir(path)
		}
		return filepath.Clean(path)
	})
	return lists.Map(same, func(group []string) string { return group[0] })
}

func read(path string, stdin io.Reader, all bool) Records {
	return func(yield func(Record, error) bool) {
		r := &reader{yield: yield, all: all, given: path}
		if path == Stdin {
			r.readStream(path, stdin)
		} else {
			r.readPath(path)
		}
		switch {
		case r.yielded > 0:
		case r.recognised:
			r.fail(Place{Path: path}, ErrNoTurns)
		default:
			r.fail(Place{Path: path}, fmt.Errorf("%w. The known formats are:\n%s", ErrUnknownFormat, Formats()))
		}
	}
}

// reader is the state of one call to Read.
type reader struct {
	yield      func(Record, error) bool
	all        bool
	given      string // the path of the call
	stopped    bool   // the caller wants no more
	yielded    int    // turns and errors
	recognised bool
	// otherTraffic counts the requests of the file at hand that are not yielded.
	otherTraffic int
	gathered     gathering
	archive      *archiveBudget // nil outside an archive
}

func (r *reader) send(turn Record, err error) {
	r.yielded++
	r.stopped = r.stopped || !r.yield(turn, err)
}

func (r *reader) fail(at Place, cause error) {
	if path, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = path.Err
	}
	r.send(Record{}, &Error{at, cause})
}

// passOver is silent about the given path until that has yielded something, since a path that yields nothing gets an error.
func (r *reader) passOver(path, what string) {
	if path != r.given || r.yielded > 0 {
		r.stopped = r.stopped || !r.yield(Record{}, &PassedOver{path, what})
	}
}

func (r *reader) readPath(path string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		r.fail(Place{Path: path}, err)
	case info.IsDir():
		r.readFolder(path, false)
	case folderFormat(filepath.Base(path)) != nil: // one such file stands for its folder
		r.readFolder(filepath.Dir(path), true)
	default:
		r.readFile(path)
	}
	r.readGathered()
}

func (r *reader) readFolder(folder string, onlyItsFormat bool) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		r.fail(Place{Path: folder}, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch info, err := os.Stat(path); {
		case r.stopped:
			return
		case onlyItsFormat && folderFormat(entry.Name()) == nil:
		case err != nil:
			r.passOver(path, "a link that leads nowhere")
		case entry.Name() == ".git":
			r.passOver(path, "Git's own files")
		case entry.IsDir():
			r.readFolder(path, false)
		case !info.Mode().IsRegular(): // a pipe would block, and a link to a folder could loop
			r.passOver(path, "not a plain file")
		default:
			r.readFile(path)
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
