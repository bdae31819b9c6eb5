//go:build unix

// Package recipes holds shell scripts that install and start real translators.
// These tests cover what the scripts share, with a stand-in that needs no registry.
package recipes

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolcert/toolcert/internal/base/process"
)

const standIn = `. "$COMMON"
install_it() { [ "$version" != 0.0 ]; }
start_it() { isolated sh -c "$PROGRAM"; }
main stand-in 1.0 "$@"`

// setUp installs the stand-in and returns the folder in which its HOME is made.
func setUp(t *testing.T) string {
	t.Helper()
	common, _ := filepath.Abs("common.sh")
	temp := t.TempDir()
	for name, value := range map[string]string{
		"COMMON": common, "TOOLCERT_CACHE": filepath.Join(t.TempDir(), "my cache"), "TMPDIR": temp,
		"PORT": "9", "TOOLCERT_UPSTREAM": "http://[::1]:9/v1", "OPENAI_API_KEY": "secret",
	} {
		t.Setenv(name, value)
	}
	if output, err := recipe("install").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return temp
}

func recipe(args ...string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", standIn, "stand-in.sh"}, args...)...)
}

func checkEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestStartIsolatesTheProgramAndPassesOnItsStatus(t *testing.T) {
	temp := setUp(t)
	t.Setenv("PROGRAM", `echo "$HOME"; env; exit 5`)
	cmd := recipe("start")
	output, _ := cmd.Output()
	home, _, _ := strings.Cut(string(output), "\n")
	if cmd.ProcessState.ExitCode() != 5 || !strings.Contains(home, "toolcert-recipe.") || strings.Contains(string(output), "secret") {
		t.Errorf("%v, HOME %q; want status 5, a HOME of its own and none of the user's variables", cmd.ProcessState, home)
	}
	checkEmpty(t, temp)
}

func TestStopRemovesTheHomeOfAProgramThatIgnoresTerm(t *testing.T) {
	temp := setUp(t)
	t.Setenv("PROGRAM", `trap '' TERM; : >state; echo up; exec sleep 60`)
	tree, err := process.Start(recipe("start"), nil)
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(30 * time.Second); tree.Output() == "" && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	tree.Stop()
	if !strings.HasPrefix(tree.Output(), "up\n") {
		t.Errorf("it printed %q", tree.Output())
	}
	checkEmpty(t, temp)
}

func TestBadUseIsRefused(t *testing.T) {
	temp := setUp(t)
	if recipe("install", "0.0").Run() == nil {
		t.Error("a failed install exited 0")
	}
	for _, c := range []struct{ args, env, want string }{
		{"", "PORT=9", "usage:"},
		{"start 0.0", "PORT=9", "install 0.0"},
		{"install latest", "PORT=9", "must be exact"},
		{"install 1/../2", "PORT=9", "must be exact"},
		{"start", "PORT=", "set PORT"},
		{"start", "TOOLCERT_UPSTREAM=", "set TOOLCERT_UPSTREAM"},
		{"start", `TOOLCERT_UPSTREAM=http://127.0.0.1:9/"v1`, "may hold only"},
	} {
		cmd := recipe(strings.Fields(c.args)...)
		cmd.Env = append(os.Environ(), c.env)
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), c.want) {
			t.Errorf("%s %s: %v, %q; want status 2 and %q", c.env, c.args, cmd.ProcessState, output, c.want)
		}
	}
	checkEmpty(t, temp)
}
