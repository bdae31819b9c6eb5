// Package manual generates the parts of the manual that repeat the product: its rules, commands, steps,
// shapes, profiles and capabilities. A page has at most one such part, between the two comments of package docs.
//
// Goals: the manual cannot disagree with the binary, since a test fails on a page that is out of date.
//
// Non-goals: prose, which is written on the pages themselves.
package manual

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/docs"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// Pages returns what each page with a generated part must hold, by its path in the repository.
func Pages(repository fs.FS, root *cobra.Command) (map[string]string, error) {
	parts, err := generatedParts(repository, root)
	if err != nil {
		return nil, err
	}
	pages := map[string]string{}
	for path, part := range parts {
		text, err := fs.ReadFile(repository, path)
		if err != nil {
			return nil, err
		}
		before, after, found := docs.CutGenerated(string(text))
		if !found {
			return nil, fmt.Errorf("%s lacks these lines:\n%s%s", path, docs.GeneratedBegin, docs.GeneratedEnd)
		}
		pages[path] = before + docs.GeneratedBegin + "\n" + strings.TrimSpace(part) + "\n\n" + docs.GeneratedEnd + after
	}
	return pages, nil
}

func generatedParts(repository fs.FS, root *cobra.Command) (map[string]string, error) {
	profilesPart, err := profiles(repository)
	if err != nil {
		return nil, err
	}
	readmePart, err := publishedCapabilities(repository)
	if err != nil {
		return nil, err
	}
	parts := map[string]string{
		"README.md":                      readmePart,
		"docs/reference/capabilities.md": capabilities(),
		"docs/reference/commands.md":     commands(root),
		"docs/reference/profiles.md":     profilesPart,
		"docs/reference/rules.md":        ruleIndex(),
		"docs/reference/steps.md":        stepList() + shapeList(),
	}
	for _, family := range lists.Group(judge.Rules(), func(rule judge.Rule) string { return rule.Page }) {
		parts[family[0].Page] = ruleTable(family)
	}
	return parts, nil
}

// readmeReport is the published report that the README quotes.
const readmeReport = "reports/published/opencodex-2.100.40-chat.txt"

// publishedCapabilities quotes the report's first two paragraphs: its heading and its table of capabilities.
func publishedCapabilities(repository fs.FS) (string, error) {
	text, err := fs.ReadFile(repository, readmeReport)
	if err != nil {
		return "", err
	}
	report := strings.ReplaceAll(string(text), "\r\n", "\n")
	paragraphs := lists.Head(strings.Split(report, "\n\n"), 2)
	return codeBlock(strings.Join(paragraphs, "\n\n")), nil
}

func capabilities() string {
	rows := lists.Map(result.Capabilities(), func(c result.Capability) []string { return []string{code(c), sentence(c.About())} })
	return table([]string{"Capability", "Covers"}, rows)
}
