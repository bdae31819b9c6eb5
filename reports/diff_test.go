package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/reports"
)

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "[]"},
		{"a", "", "[{- a}]"},
		{"a\nb", "a\nb\nc\n", "[{  a} {  b} {+ c}]"},
		{"a\nb\nc", "a\nB\nc", "[{  a} {- b} {+ B} {  c}]"},
	} {
		if got := fmt.Sprint(reports.Diff(c[0], c[1])); got != c[2] {
			t.Errorf("Diff(%q, %q) = %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestFindingTextShowsTheChangeAmongManyLines(t *testing.T) {
	var all strings.Builder
	for i := range 300 {
		fmt.Fprintf(&all, "tool_%d\n", i)
	}
	f := judge.Finding{Expected: all.String(), Actual: strings.Replace(all.String(), "tool_200\n", "", 1)}
	inOrder(t, reports.FindingText(f, false), "saw\n    …\n    tool_198\n    tool_199\n  - tool_200\n    tool_201\n    tool_202\n    …\n\n")
}

func TestFindingTextShowsTheChangeInALongLine(t *testing.T) {
	same := strings.Repeat("é", 5000)
	text := reports.FindingText(judge.Finding{Expected: same + "kept" + same, Actual: same + "lost" + same}, false)
	inOrder(t, text, "- …é", "ékepté", "+ …é", "élosté")
	if len(text) > 2000 {
		t.Errorf("%d bytes", len(text))
	}
}
