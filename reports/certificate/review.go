package certificate

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/scenarios/release"
)

// Review is what Verify found. Its texts quote the certificate, so they are outside text.
type Review struct {
	// Claims are as the certificate states them, with the limits that its evidence shows.
	Claims
	// Problems are the ways in which the evidence does not support the claims.
	Problems []string
	// Notes say what has changed since it was made.
	Notes []string
	// Newer is what today's rules find in it, and those of its own version did not.
	Newer []string
	// Turns counts the exchanges that were judged again.
	Turns int

	manifest *release.Manifest
	earlier  bool // its suite is not today's
	dir      string
	files    map[string]string // the text of each file that has its digest
}

func (v *Review) note(format string, args ...any) {
	v.Notes = append(v.Notes, fmt.Sprintf(format, args...))
}

func (v *Review) problem(format string, args ...any) {
	v.Problems = append(v.Problems, fmt.Sprintf(format, args...))
}

// One edit can bring a problem for every scenario. This many show what kind it is.
const maxShown = 20

// String is the review for a terminal. Its last line is the verdict.
func (v *Review) String() string {
	lines := lists.Map(lists.Head(v.Problems, maxShown), func(problem string) string { return "problem: " + problem })
	if len(v.Problems) > maxShown {
		lines = append(lines, fmt.Sprintf("and %d more problems", len(v.Problems)-maxShown))
	}
	if working := v.Working(); working != "" && len(v.Problems) == 0 {
		lines = append(lines, "capabilities: "+working)
	}
	for _, note := range v.Notes {
		lines = append(lines, "note: "+note)
	}
	for _, newer := range v.Newer {
		lines = append(lines, "newer rules, which it was not held to, find "+newer)
	}
	if len(v.Problems) > 0 {
		lines = append(lines, fmt.Sprintf("FAIL the evidence does not support the certificate of %s", v.Translator))
	} else {
		lines = append(lines, fmt.Sprintf("PASS the evidence supports level %s for %s (suite of toolcert %s; profile %s; client %s; %d exchanges judged again)",
			v.Award(), v.Translator, v.manifest.Toolcert, v.Profile, v.Client, v.Turns))
	}
	for i, line := range lines {
		lines[i] = display.Line(line) + "\n"
	}
	return strings.Join(lines, "")
}
