package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n\\$ ([^\n]*)\n(.*?)```")

// TestMain has put toolcert on the PATH.
func TestREADMEShowsRealOutput(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	blocks := consoleBlock.FindAllStringSubmatch(string(readme), -1)
	if err != nil || len(blocks) == 0 {
		t.Fatalf("no console block in the README: %v", err)
	}
	for _, block := range blocks {
		words := strings.Fields(block[1])
		out, _ := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput() // a failure is what it shows
		if !strings.Contains(string(out), block[2]) {
			t.Errorf("%s prints:\n%s", block[1], out)
		}
	}
}
