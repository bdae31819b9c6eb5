package reports_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/result"
)

func TestAnnotationsAreOneCommandALine(t *testing.T) {
	command := regexp.MustCompile(`^::(error file=[^:,]+,line=\d+,|notice )title=[^:,]+::([^%\n]|%25|%0A)+\n$`)
	for r, want := range map[*result.Result]int{sample(t): 5, hostile(t): 6, flood(t): 11} {
		report := draw(t, "github", r)
		for line := range strings.Lines(report) {
			if !command.MatchString(line) {
				t.Errorf("not a command: %q", line)
			}
		}
		if got := strings.Count(report, "\n"); got != want {
			t.Errorf("%d commands, want %d", got, want)
		}
	}
	inOrder(t, draw(t, "github", sample(t)), "::error file=known.txt,line=4,")
	inOrder(t, draw(t, "github", flood(t)), "::notice", "1 line to remove from known.txt", "294 more")
}
