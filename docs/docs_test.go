// Package docs_test keeps the manual true to the product.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

var root = os.DirFS("..")

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(root, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	var all []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "reports/published/README.md"} {
		names, err := fs.Glob(root, pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("no pages at %s: %v", pattern, err)
		}
		all = append(all, names...)
	}
	return all
}

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`\]\([^)]*\)|[^a-z0-9 _-]`)
)

func withoutCodeBlocks(t *testing.T, page string) string {
	t.Helper()
	return codeBlock.ReplaceAllString(read(t, page), "")
}

// anchors are the names that GitHub gives a page's headings.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var all []string
	for _, match := range heading.FindAllStringSubmatch(withoutCodeBlocks(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		prose := codeSpan.ReplaceAllString(withoutCodeBlocks(t, page), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			_, err := fs.Stat(root, target)
			if err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

var gherkin = regexp.MustCompile("(?s)```gherkin\n(.*?)```")

func TestExampleScenariosCompile(t *testing.T) {
	const request = `{"tools":[{"type":"namespace","name":"mcp__files","tools":[{"type":"function","name":"read"}]}]}`
	for _, page := range pages(t) {
		for _, match := range gherkin.FindAllStringSubmatch(read(t, page), -1) {
			files := fstest.MapFS{"example.feature": {Data: []byte(match[1])}, "request.json": {Data: []byte(request)}}
			if err := new(suite.Suite).AddFS(files, page); err != nil {
				t.Error(err)
			}
		}
	}
}
