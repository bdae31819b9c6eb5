package wire

import (
	"slices"
	"strings"
)

// Edit replaces the text Old, which stands at Offset, with New.
type Edit struct {
	Offset   int
	Old, New string
}

// Splice applies edits that do not overlap, in one pass, and leaves every other
// byte as it is. It sorts edits.
func Splice(text string, edits []Edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Offset - b.Offset })
	size := len(text)
	for _, edit := range edits {
		size += len(edit.New) - len(edit.Old)
	}
	var out strings.Builder
	out.Grow(size)
	copied := 0
	for _, edit := range edits {
		out.WriteString(text[copied:edit.Offset])
		out.WriteString(edit.New)
		copied = edit.Offset + len(edit.Old)
	}
	out.WriteString(text[copied:])
	return out.String()
}
