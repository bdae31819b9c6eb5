// Package stored writes and reads the files that a run leaves: reports, baselines
// and certificates.
//
// Goals: a file is replaced whole or not at all; a path that cannot be written is
// known before the run; a JSON file with a later "format" number is refused as such.
//
// Non-goals: what the files hold, and files that grow, such as cassettes.
package stored

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// WriteFile replaces a file in one step, so that a reader or a crash never meets
// half of it. It makes missing directories, follows a link and keeps the mode.
func WriteFile(path, content string) error {
	return naming(path, replace(path, content))
}

func replace(path, content string) error {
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
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".toolcert-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(content)
	if err := cmp.Or(err, draft.Close(), os.Chmod(draft.Name(), mode)); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// CheckWritable reports whether WriteFile could write path. It leaves nothing behind.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return naming(path, errors.New("it is a directory"))
	} else if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	dir := filepath.Dir(path)
	for {
		probe, err := os.CreateTemp(dir, ".toolcert-*")
		if err == nil {
			return naming(path, cmp.Or(probe.Close(), os.Remove(probe.Name())))
		}
		if _, missing := os.Stat(dir); !errors.Is(missing, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return naming(path, err)
		}
		dir = filepath.Dir(dir)
	}
}

// naming puts the user's path in an error, in place of a temporary one.
func naming(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

// The whole evidence of a run is a few tens of megabytes, so a larger file is something else.
const maxFileSize = 512 << 20

// ReadFile returns the text of a stored file, if it is within the limit.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err != nil || info.Size() <= maxFileSize {
		if n, err := io.Copy(&text, io.LimitReader(file, maxFileSize+1)); n <= maxFileSize {
			return text.String(), err
		}
	}
	return "", fmt.Errorf("%s is over the limit of %d MiB", path, maxFileSize>>20)
}
