package reports_test

import (
	"regexp"
	"strings"
	"testing"
)

func TestMarkdownShowsTheSimplestFailingRequest(t *testing.T) {
	report := draw(t, "markdown", sample(t))
	inOrder(t, report, "## ❌ `my-proxy 1.2.0`: does not conform", "| wrong-tool | `wrong-dispatch` | 1 |",
		"### 2. rejected: `name-length`", "\n- at most 64 bytes\n+ 69 bytes\n", "```json\n", "`event-order`")
}

// outsideCode drops fenced blocks and code spans as CommonMark finds them.
func outsideCode(t *testing.T, markdown string) string {
	var out strings.Builder
	fence := ""
	for line := range strings.Lines(markdown) {
		switch ticks := regexp.MustCompile("^ {0,3}(```+)").FindStringSubmatch(line); {
		case fence == "" && ticks != nil:
			fence = ticks[1]
		case fence == "":
			out.WriteString(regexp.MustCompile("`[^`|]+`").ReplaceAllString(line, ""))
		case ticks != nil && len(ticks[1]) >= len(fence):
			fence = ""
		}
	}
	if fence != "" {
		t.Error("a fence is left open")
	}
	return out.String()
}

func TestMarkdownKeepsHostileTextAsText(t *testing.T) {
	for _, report := range []string{draw(t, "markdown", hostile(t)), draw(t, "markdown", sample(t), hostile(t))} {
		text := outsideCode(t, report)
		for _, live := range []string{"<script", "<img", "</pre>", "[a]", "\n# Heading", "`", "x> |"} {
			if strings.Contains(text, live) {
				t.Errorf("%q is live in:\n%s", live, text)
			}
		}
	}
}

func TestMarkdownFitsAnIssue(t *testing.T) {
	report := draw(t, "markdown", flood(t))
	if len(report) > 65_536 {
		t.Errorf("%d bytes", len(report))
	}
	inOrder(t, outsideCode(t, report), "does not conform", "And 277 more", "The baseline lists", "left out")
}
