// Package storage writes and reads the files that a run leaves: reports, baselines
// and certificates.
//
// Goals: files are replaced whole or not at all; a path that cannot be written is
// known before the run; a JSON file with a later "format" number is refused as such.
//
// Non-goals: what the files hold, and files that grow, such as cassettes.
package storage

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WriteFile replaces a file in one step, so that a reader or a crash never meets
// half of it. It makes missing directories, follows a link and keeps the mode.
func WriteFile(path, content string) error { return WriteFiles(map[string]string{path: content}) }

// WriteFiles is WriteFile for files that belong together. None is replaced until
// all are on the disk, so a full disk leaves the old ones as they were.
func WriteFiles(contents map[string]string) error {
	var b batch
	defer b.discard()
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		if err := b.prepare(path, contents[path]); err != nil {
			return naming(path, err)
		}
	}
	for _, d := range b.drafts {
		if err := os.Rename(d.temporary, d.path); err != nil {
			return naming(d.path, err)
		}
	}
	b = batch{}
	return nil
}

// batch is files that are written and not yet in their places.
type batch struct {
	drafts []draft
	// directories are those that were made for them, the outermost first.
	directories []string
}

type draft struct{ temporary, path string }

func (b *batch) prepare(path, content string) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() { // a device or a pipe, such as /dev/null, must stay one
			return os.WriteFile(path, []byte(content), mode)
		}
		mode = info.Mode().Perm()
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := b.makeDirectory(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".toolcert-*")
	if err != nil {
		return err
	}
	b.drafts = append(b.drafts, draft{file.Name(), path})
	_, err = file.WriteString(content)
	return cmp.Or(err, file.Close(), os.Chmod(file.Name(), mode))
}

func (b *batch) makeDirectory(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil
	}
	if err := b.makeDirectory(filepath.Dir(dir)); err != nil {
		return err
	}
	b.directories = append(b.directories, dir)
	return os.MkdirAll(dir, 0o755)
}

// discard ignores errors: the one that led here is the one to tell.
func (b *batch) discard() {
	for _, d := range b.drafts {
		_ = os.Remove(d.temporary)
	}
	for _, dir := range slices.Backward(b.directories) {
		_ = os.Remove(dir)
	}
}

// Empty empties a file if there is one, so that an old result is not taken for a new one.
func Empty(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return WriteFile(path, "")
	}
	return nil
}

// CheckWritable reports whether WriteFile could write path. It leaves nothing behind.
func CheckWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return naming(path, errors.New("it is a directory"))
	case err == nil && !info.Mode().IsRegular():
		return nil
	}
	var b batch
	defer b.discard()
	return naming(path, b.prepare(path, ""))
}

// naming puts the user's path in an error, in place of a temporary one.
func naming(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

// MaxResultSize is the limit on a result or a file of evidence. The whole evidence
// of a run is a few tens of megabytes, so a larger file is something else.
const MaxResultSize = 512 << 20

// ReadFile returns the text of a stored file, if it has at most limit bytes.
func ReadFile(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s is over the limit of %d MiB", path, limit>>20)
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if info.Size() > limit {
		return "", tooLarge
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	size, err := io.Copy(&text, io.LimitReader(file, limit+1)) // a pipe states no size
	if size > limit {
		return "", tooLarge
	}
	return text.String(), err
}
