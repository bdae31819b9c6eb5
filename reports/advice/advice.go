// Package advice says why a rule matters and how to fix a translator that breaks it.
// The why comes from the rule's page of the manual, so that it stands once.
package advice

import (
	_ "embed" // for the fixes
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/docs"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

//go:embed fixes.yaml
var fixesText []byte

var fixes = sync.OnceValue(func() (byRule map[string]string) {
	if err := yaml.Unmarshal(fixesText, &byRule); err != nil {
		panic(err) // it is compiled in
	}
	return byRule
})

// Fix is what to change, in a sentence or two. It is empty for a rule that this version lacks.
func Fix(rule string) string { return fixes()[rule] }

var (
	link       = regexp.MustCompile(`\[([^]]*)\]\([^)]*\)`)
	sourceLink = regexp.MustCompile(`\[[^]]*\]\(\.\./\.\./([^)]*)\)`)
)

// Page is the text of the rule's page without the rows of tables that are about other rules.
func Page(rule judge.Rule) string {
	text, _ := docs.Requirements.ReadFile(strings.TrimPrefix(rule.Page, "docs/")) // a test holds that each rule has its page
	var kept strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(string(text), "\r\n", "\n")) {
		if !isAboutOthers(line, rule.ID) {
			kept.WriteString(line)
		}
	}
	page := emptyTable.ReplaceAllString(kept.String(), "")
	return link.ReplaceAllString(sourceLink.ReplaceAllString(page, "toolcert's $1"), "$1")
}

// emptyTable matches a table that has no rows left, with any line that leads up to it.
var emptyTable = regexp.MustCompile(`(?m)^(.*:\n\n)?\|.*\n\|[-:| ]+\n\n`)

func isAboutOthers(line, id string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(line, "| `"), "`")
	_, isRule := judge.RuleNamed(first)
	return isRule && !strings.Contains(line, "`"+id+"`")
}
