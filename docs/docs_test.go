// Package docs_test keeps the manual true to the product.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolcert/toolcert/internal/judging/judge"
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

func TestEveryRuleIsOnItsPage(t *testing.T) {
	for _, rule := range judge.Rules() {
		if !strings.Contains(read(t, rule.Page), "`"+rule.ID+"`") {
			t.Errorf("%s does not explain %s", rule.Page, rule.ID)
		}
	}
}

var (
	code = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			if _, err := fs.Stat(root, path.Join(path.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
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
