package reports

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// DiffLine is one line of a comparison.
type DiffLine struct {
	// Sign is "-" for a line that was only expected, "+" for one that was only
	// found, and " " for the rest.
	Sign string
	Text string
}

// Diff compares two texts line by line.
func Diff(expected, actual string) []DiffLine {
	signs := map[diffmatchpatch.Operation]string{
		diffmatchpatch.DiffDelete: "-", diffmatchpatch.DiffInsert: "+", diffmatchpatch.DiffEqual: " ",
	}
	differ := diffmatchpatch.New()
	left, right, table := differ.DiffLinesToRunes(ended(expected), ended(actual))
	var lines []DiffLine
	for _, run := range differ.DiffCharsToLines(differ.DiffMainRunes(left, right, false), table) {
		for line := range strings.Lines(run.Text) {
			lines = append(lines, DiffLine{signs[run.Type], strings.TrimSuffix(line, "\n")})
		}
	}
	return lines
}

// ended makes a last line compare equal with or without its line break.
func ended(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}
