package baseline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// A comment names the profile, so that a reader of format 1 which does not know it passes over it.
const profileComment = "# profile: "

func profileOf(r *result.Result) string { return display.Line(filepath.Base(r.Profile)) }

// otherProfile says that the failures are those under another profile than the run's, or is empty.
func (b *Baseline) otherProfile(r *result.Result) string {
	for _, line := range b.lines {
		written, isNamed := strings.CutPrefix(strings.TrimSpace(line.text), profileComment)
		if isNamed && !strings.EqualFold(written, profileOf(r)) {
			return fmt.Sprintf("it was written under the profile %s, and this run has %s", display.Line(written), profileOf(r))
		}
	}
	return ""
}

// nameProfile marks a baseline that has no failures yet with the run's profile.
func (b *Baseline) nameProfile(r *result.Result) {
	isUsed := slices.ContainsFunc(b.lines, func(line fileLine) bool {
		return line.entry != entry{} || strings.HasPrefix(line.text, profileComment)
	})
	if !isUsed && r.Profile != "" {
		b.lines = append(b.lines, fileLine{text: profileComment + profileOf(r)})
	}
}
