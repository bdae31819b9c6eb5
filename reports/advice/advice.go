// Package advice says what a rule covers, why it matters, and how to fix a translator that breaks it.
//
// Each text stands once. The details and the fixes are in this package, and make docs copies them to the
// pages in docs/requirements. The why is written on those pages, and is read from there.
package advice

import (
	_ "embed" // for the fixes and the details
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/docs"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

var (
	//go:embed fixes.yaml
	fixesText []byte
	//go:embed details.yaml
	detailsText []byte

	fixes   = sync.OnceValue(func() map[string]string { return byRule(fixesText) })
	details = sync.OnceValue(func() map[string]string { return byRule(detailsText) })
)

func byRule(text []byte) map[string]string {
	var texts map[string]string
	err := yaml.Unmarshal(text, &texts)
	if err != nil {
		panic(err) // it is compiled in
	}
	return texts
}

// Fix is what to change, in a sentence or two. It is empty for a rule that this version lacks.
func Fix(rule string) string { return fixes()[rule] }

// Details is what the rule's summary leaves out, in Markdown. It is empty for most rules.
func Details(rule string) string { return details()[rule] }

var (
	link       = regexp.MustCompile(`\[([^]]*)\]\([^)]*\)`)
	sourceLink = regexp.MustCompile(`\[[^]]*\]\(\.\./\.\./([^)]*)\)`)
)

// Page is the text of the rule's page for a terminal: without links or the table of rules, and with the rule's details first.
func Page(rule judge.Rule) string {
	text, _ := docs.Requirements.ReadFile(strings.TrimPrefix(rule.Page, "docs/")) // a test holds that each rule has its page
	before, after, _ := docs.CutGenerated(string(text))
	page := before + strings.TrimLeft(after, "\n")
	more := Details(rule.ID)
	if more != "" {
		page = "In detail: " + more + "\n\n" + page
	}
	page = sourceLink.ReplaceAllString(page, "toolcert's $1")
	return link.ReplaceAllString(page, "$1")
}
