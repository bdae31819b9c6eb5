package logs

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

// Limits of an archive, with all those inside it. A year of sessions stays below each.
const (
	maxArchiveEntries = 100_000
	maxArchiveSize    = 4 << 30 // unpacked
	maxArchiveDepth   = 3
	// A zip file has its table at the end, so it is held whole.
	maxZipSize = 256 << 20
)

var errArchiveTooLarge = fmt.Errorf("the archive is over the limit of %d files or %d GiB unpacked", maxArchiveEntries, maxArchiveSize>>30)

// entry is a file of an archive. Its content can be read until the next is yielded.
type entry struct {
	name    string
	size    int64
	content io.Reader // nil if it is no plain file
}

// entriesOf is nil if the stream is no archive. An error without a name is about the whole.
func entriesOf(stream *bufio.Reader) iter.Seq2[entry, error] {
	const tarMagicAt = 257
	head, _ := stream.Peek(tarMagicAt + len("ustar")) // a read error comes again
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return zipEntries(stream)
	case len(head) > tarMagicAt && string(head[tarMagicAt:]) == "ustar":
		return tarEntries(stream)
	}
	return nil
}

func tarEntries(stream io.Reader) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		files := tar.NewReader(stream)
		for {
			header, err := files.Next()
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(entry{}, err)
				return
			}
			file := entry{name: header.Name, size: header.Size}
			if header.FileInfo().Mode().IsRegular() {
				file.content = files
			}
			if !yield(file, nil) {
				return
			}
		}
	}
}

func openZip(stream io.Reader) ([]*zip.File, error) {
	data, err := io.ReadAll(io.LimitReader(stream, maxZipSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxZipSize {
		return nil, fmt.Errorf("the zip file is over the limit of %d MiB: unpack it first", maxZipSize>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	if len(archive.File) > maxArchiveEntries {
		return nil, errArchiveTooLarge
	}
	// The files of one folder must come together.
	return slices.SortedFunc(slices.Values(archive.File), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) }), nil
}

func zipEntries(stream io.Reader) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		files, err := openZip(stream)
		if err != nil {
			yield(entry{}, err)
		}
		for _, packed := range files {
			file := entry{name: strings.ReplaceAll(packed.Name, `\`, "/"), size: packed.FileInfo().Size()}
			content, err := packed.Open()
			const encrypted = 1
			if packed.Flags&encrypted != 0 {
				err = errors.New("it has a password: unpack it first")
			}
			if packed.Mode().IsRegular() {
				file.content = content
			}
			if !yield(file, err) {
				return
			}
		}
	}
}

// archiveBudget is what an archive and those inside it have used.
type archiveBudget struct {
	entries, depth int
	size           int64
}

func (b *archiveBudget) isSpent() bool {
	return b.entries > maxArchiveEntries || b.size > maxArchiveSize
}

// counting goes by what is read, since a file in an archive may be compressed again.
func (b *archiveBudget) counting(stream io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		if b.isSpent() {
			return 0, errArchiveTooLarge
		}
		n, err := stream.Read(p)
		b.size += int64(n)
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

func (r *reader) readArchive(path string, entries iter.Seq2[entry, error]) {
	if r.archive == nil {
		r.archive = new(archiveBudget)
		defer func() {
			if r.archive.isSpent() {
				r.fail(Place{Path: path}, errArchiveTooLarge)
			}
			r.archive = nil
		}()
	}
	budget := r.archive
	if budget.depth == maxArchiveDepth {
		r.fail(Place{Path: path}, fmt.Errorf("archives are nested past the limit of %d", maxArchiveDepth))
		return
	}
	budget.depth++
	defer func() { budget.depth-- }()
	for file, err := range entries {
		inside := strings.TrimSuffix(Place{Path: path}.String()+"/"+strings.TrimPrefix(file.name, "./"), "/")
		budget.entries++
		if file.size < 0 || file.size > maxArchiveSize-budget.size {
			budget.size = maxArchiveSize + 1
		}
		switch {
		case r.stopped || budget.isSpent():
			return
		case err != nil:
			r.fail(Place{Path: inside}, err)
		case file.content != nil:
			r.readStream(inside, file.content)
		case !strings.HasSuffix(file.name, "/"):
			r.passOver(inside, "not a plain file")
		}
	}
	r.readGathered()
}
