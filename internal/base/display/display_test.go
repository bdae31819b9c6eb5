package display_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/display"
)

func TestTextCannotActOnATerminal(t *testing.T) {
	const hostile = "é\x1b[2J\r\u202e\u009b\n\t"
	if got, want := display.Text(hostile), `é\x1b[2J\r\u202e\u009b`+"\n\t"; got != want {
		t.Errorf("Text gives %q, want %q", got, want)
	}
	if got, want := display.Line(hostile), `é\x1b[2J\r\u202e\u009b\n\t`; got != want {
		t.Errorf("Line gives %q, want %q", got, want)
	}
}

func TestClipCutsBetweenCharacters(t *testing.T) {
	if got := display.Clip("aéb", 2); got != "a…" {
		t.Errorf("got %q", got)
	}
}

func TestShellPassesEachWordAsItIs(t *testing.T) {
	shell, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash")
	}
	words := []string{"", "{port}", "{a,b}", "it's", "$HOME `id`", "a\nb", "*", "~", "#x"}
	out, err := exec.CommandContext(t.Context(), shell, "-c", `printf '%s|' `+display.Shell(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}

func TestClipStartCutsBetweenCharacters(t *testing.T) {
	for limit, want := range map[int]string{5: "…ééz", 4: "…éz", 6: "aééz"} {
		if got := display.ClipStart("aééz", limit); got != want {
			t.Errorf("at %d bytes it gives %q, want %q", limit, got, want)
		}
	}
}
