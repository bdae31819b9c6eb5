//go:build unix

package main

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/toolcert/toolcert/mockupstream"
)

// withoutReader starts the command with its output in a pipe. It reads that many lines,
// and closes the pipe as head does.
func withoutReader(t *testing.T, dir string, lines int, args ...string) (cmd *exec.Cmd, read string) {
	t.Helper()
	cmd = exec.CommandContext(t.Context(), "toolcert", args...)
	cmd.Dir = dir
	out, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	reader := bufio.NewReader(out)
	for range lines {
		line, _ := reader.ReadString('\n')
		read += line
	}
	out.Close()
	return cmd, read
}

func TestAClosedPipeLeavesNoProcessBehind(t *testing.T) {
	log, err := filepath.Abs("testdata/0.1.0/recording.cassette.json")
	if err != nil {
		t.Fatal(err)
	}
	for lines, args := range [][]string{{"import", log, "--out", "found"}, {"fuzz", "--seed", "1", "--out", "found"}} {
		dir := t.TempDir()
		cmd, _ := withoutReader(t, dir, lines, append(args, "--", "sh", "-c", "sleep 60 & echo $! >child; testproxy --fault no-restore")...)
		_ = cmd.Wait() // what matters is what it leaves
		text, _ := os.ReadFile(filepath.Join(dir, "child"))
		child, err := strconv.Atoi(strings.TrimSpace(string(text)))
		if err != nil {
			t.Fatal(err)
		}
		state, _ := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", strconv.Itoa(child)).Output() // it fails if there is none
		if len(state) > 0 && state[0] != 'Z' {
			t.Errorf("%s left the proxy's child running", args[0])
			_ = syscall.Kill(child, syscall.SIGKILL)
		}
		if found, _ := os.ReadDir(filepath.Join(dir, "found")); len(found) == 0 {
			t.Errorf("%s saved no scenario", args[0])
		}
	}
}

func TestRecordGoesOnWithoutAReader(t *testing.T) {
	provider, dir := httptest.NewServer(mockupstream.New(mockupstream.Options{})), t.TempDir()
	defer provider.Close()
	cmd, banner := withoutReader(t, dir, 1, "record", "--listen", "0", "--proxy", provider.URL, "--out", ".")
	tap := strings.TrimSpace(strings.TrimPrefix(banner, "Point the client at "))
	for range 2 {
		response, err := http.Post(tap+"/responses", "application/json", strings.NewReader(`{"model":"m","input":"Hello."}`))
		if err != nil {
			t.Fatal(err)
		}
		reply, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || !strings.Contains(string(reply), "completed") {
			t.Errorf("the client got %q, %v", reply, err)
		}
	}
	if err := cmp.Or(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil || strings.Count(allFiles(t, dir), `"source"`) != 2 {
		t.Errorf("%v; the cassette holds:\n%s", err, allFiles(t, dir))
	}
}
