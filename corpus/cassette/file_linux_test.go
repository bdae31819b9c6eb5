package cassette_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
)

// A limit on this process's file sizes cuts a write short, as a full disk does.
func TestAFailedWriteLosesNoEarlierTurn(t *testing.T) {
	file := cassette.File{Path: filepath.Join(t.TempDir(), "a.json")}
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	appendWithin := func(size int) error {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(size), Max: usual.Max}); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual) }()
		return file.Append(&frozen)
	}
	one := written(t, frozen)
	for _, step := range []struct {
		room  int
		fails bool
		want  string
	}{{100, true, ""}, {len(one), false, one}, {len(one) + 100, true, one}, {3 * len(one), false, written(t, frozen, frozen)}} {
		err := appendWithin(step.room)
		if got, _ := os.ReadFile(file.Path); (err != nil) != step.fails || string(got) != step.want {
			t.Fatalf("with room for %d bytes: %v\n%s", step.room, err, got)
		}
	}
}
