package reports_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/result"
)

func TestAnnotationsAreOneCommandALine(t *testing.T) {
	command := regexp.MustCompile(`^::(error (file=[^:,]+,line=\d+,)?|notice )title=[^:,]+::([^%\n]|%25|%0A)+\n$`)
	own := hostile(t)
	own.Scope = result.Custom
	for r, want := range map[*result.Result]int{sample(t): 5, hostile(t): 6, own: 6, flood(t): 11} {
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

func TestAnnotationsNameOnlyTheUsersFiles(t *testing.T) {
	place := regexp.MustCompile(`file=[^,]*,line=\d+`)
	const baseline = "file=known.txt,line=4"
	for scope, want := range map[result.Scope]int{result.Whole: 1, result.Partial: 1, result.Custom: 4} {
		r := sample(t)
		r.Scope = scope
		r.Incomplete = "it was interrupted"
		report := draw(t, "github", r)
		places := place.FindAllString(report, -1)
		if len(places) != want || places[want-1] != baseline {
			t.Errorf("a %s run names %q, want %d places that end with %s", scope, places, want, baseline)
		}
		inOrder(t, report, "::error title=toolcert%3A no-verdict run::")
	}
}
