package cassette

import (
	"errors"
	"os"
)

// File is a cassette that grows a turn at a time. It is not safe for concurrent use.
type File struct {
	Path string
	end  int64 // where the closing text starts; 0 until the file exists
}

// Append adds a turn. The first call creates the file and refuses to replace
// one. After a failed write, as on a full disk, the file is as it was before.
func (f *File) Append(t *Turn) error {
	first := f.end == 0
	text, err := entry(t, first)
	if err != nil {
		return err
	}
	flags := os.O_WRONLY
	if first {
		text, flags = opening+text, flags|os.O_CREATE|os.O_EXCL
	}
	file, err := os.OpenFile(f.Path, flags, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt([]byte(text+closing), f.end)
	if err == nil {
		f.end += int64(len(text))
		return file.Close()
	}
	if first {
		return errors.Join(err, file.Close(), os.Remove(f.Path))
	}
	shrunk := file.Truncate(f.end + int64(len(closing)))
	_, restored := file.WriteAt([]byte(closing), f.end)
	return errors.Join(err, shrunk, restored, file.Close())
}
