package storage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/storage"
)

func TestWriteFileMakesDirectoriesAndFollowsLinks(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "a", "b", "report"), filepath.Join(dir, "link")
	if err := storage.CheckWritable(path); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the check left %v", left)
	}
	if err := storage.WriteFile(path, "old"); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if err := storage.WriteFile(link, "new"); err != nil {
		t.Fatal(err)
	}
	text, _ := storage.ReadFile(path, storage.MaxResultSize)
	if files, _ := os.ReadDir(filepath.Dir(path)); text != "new" || len(files) != 1 {
		t.Errorf("got %q among %v", text, files)
	}
}

func TestCheckWritableNamesThePath(t *testing.T) {
	for _, path := range []string{t.TempDir(), "file_test.go/report"} {
		if err := storage.CheckWritable(path); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
