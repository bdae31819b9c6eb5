package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/wire"
)

// readStream reads one file, wherever it comes from.
func (r *reader) readStream(path string, stream io.Reader) {
	buffered, release, err := decompressed(stream)
	if err != nil {
		r.fail(Place{Path: path}, err)
		return
	}
	defer release()
	if r.archive != nil {
		buffered = bufio.NewReader(r.archive.counting(buffered))
	}
	if entries := entriesOf(buffered); entries != nil {
		r.readArchive(path, entries)
		return
	}
	text := transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	if f := folderFormat(filepath.Base(path)); f != nil {
		r.gather(f, path, text)
		return
	}
	r.readGathered()
	r.readText(path, newWindow(text))
}

func (r *reader) readText(path string, in *window) {
	if isBinary(in.head()) {
		r.refuseBinary(path, in.head())
		return
	}
	if head := in.head(); !bytes.Contains(head, []byte("\n")) && bytes.Count(head, []byte("\r")) > 1 {
		r.fail(Place{Path: path}, errors.New("its lines end in CR alone: save it with LF or CRLF"))
		return
	}
	if hasPrefixes(in.head()) {
		in = newWindow(withoutPrefixes(in.rest()))
	}
	before := r.yielded
	r.otherTraffic = 0
	file := newRecords(r, path)
	file.scan(in)
	file.end()
	if in.err != nil && !errors.Is(in.err, io.EOF) && !errors.Is(in.err, errArchiveTooLarge) {
		r.fail(Place{path, in.line}, fmt.Errorf("cannot read further: %w", in.err))
	}
	var left []string
	if r.otherTraffic > 0 {
		left = append(left, display.Count(r.otherTraffic, "record")+" without a request to /responses")
	}
	if file.otherLines > 0 {
		left = append(left, display.Count(file.otherLines, "line")+" of other text")
	}
	switch {
	case r.yielded == before && file.unread != nil:
		r.fail(file.unread.At, file.unread.Cause)
	case r.yielded == before && left == nil:
		r.passOver(path, "it holds no request")
	case r.yielded == before:
		r.passOver(path, "all of it, "+strings.Join(left, " and "))
	case left != nil:
		r.passOver(path, strings.Join(left, " and "))
	}
}

// isBinary lets zeros lead, as they do in a log that was rotated while it was open.
func isBinary(head []byte) bool {
	const telling = 128 // a log may hold a compressed body further on
	head = bytes.TrimLeft(head, "\x00")
	return bytes.IndexByte(head[:min(len(head), telling)], 0) >= 0
}

var otherArchives = []string{"7z\xbc\xaf", "Rar!", "\xfd7zXZ"}

// refuseBinary goes by the file's name, since its content says nothing.
func (r *reader) refuseBinary(path string, head []byte) {
	name := strings.ToLower(filepath.Base(path))
	holds := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case slices.ContainsFunc(otherArchives, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }):
		r.fail(Place{Path: path}, errors.New("7z, rar and xz are not read: unpack it first"))
	case slices.ContainsFunc([]string{".log", ".har", ".json", ".txt"}, holds) && !strings.HasPrefix(name, "._"): // macOS adds those
		r.fail(Place{Path: path}, errors.New("it is not text, or it is UTF-16 without a byte-order mark: save it as UTF-8"))
	default:
		r.passOver(path, "not text")
	}
}

// gathering holds the files of one folder until the last has come.
type gathering struct {
	format *format
	folder string
	texts  map[string]string // by name
}

func (r *reader) gather(f *format, path string, stream io.Reader) {
	if r.gathered.folder != filepath.Dir(path) {
		r.readGathered()
		r.gathered = gathering{f, filepath.Dir(path), map[string]string{}}
	}
	text, err := wire.ReadBody(stream, "", -1)
	if err != nil {
		r.fail(Place{Path: path}, err)
		return
	}
	r.gathered.texts[filepath.Base(path)] = text
}

func (r *reader) readGathered() {
	g := r.gathered
	r.gathered = gathering{}
	if g.format == nil {
		return
	}
	before := r.yielded
	g.format.readFolder(r.sink(g.format, g.folder), g.texts)
	if r.yielded == before {
		r.passOver(g.folder, "a request that is not to /responses")
	}
}
