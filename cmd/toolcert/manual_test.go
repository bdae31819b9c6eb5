package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/testing/manual"
)

var writeManual = flag.Bool("write-manual", false, "write the generated parts of the manual")

// The test is in this package because the commands are.
func TestManualIsCurrent(t *testing.T) {
	const repository = "../.."
	pages, err := manual.Pages(os.DirFS(repository), rootCommand())
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range pages {
		path := filepath.Join(repository, name)
		got, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if strings.ReplaceAll(string(got), "\r\n", "\n") == want {
			continue
		}
		if !*writeManual {
			t.Errorf("%s is out of date: run make docs", name)
			continue
		}
		err = os.WriteFile(path, []byte(want), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
}
