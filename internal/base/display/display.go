// Package display words text for a reader, and keeps text from a proxy or a log from
// acting on a terminal or a shell.
package display

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text spells out control and direction characters, replaces invalid UTF-8, and keeps
// line breaks and tabs.
func Text(s string) string { return escape(s, "\n\t") }

// Line is Text that also spells out line breaks and tabs.
func Line(s string) string { return escape(s, "") }

func escape(s, keep string) string {
	var out strings.Builder
	copied := 0
	for at, r := range s {
		isPlain := r >= ' ' && r <= '~' || r != utf8.RuneError && unicode.IsGraphic(r)
		if isPlain || strings.ContainsRune(keep, r) {
			continue
		}
		out.WriteString(s[copied:at])
		out.WriteString(strings.Trim(strconv.QuoteRune(r), "'")) // it leaves U+FFFD as it is
		_, size := utf8.DecodeRuneInString(s[at:])
		copied = at + size
	}
	return out.String() + s[copied:]
}

// Clip cuts s to about limit bytes, between characters, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// ClipStart is Clip from the other end.
func ClipStart(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	start := len(s) - limit
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return "…" + s[start:]
}

// Count is a number and its noun, whose plural must end in a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins one or more words as a sentence does: "a, b and c".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Braces are safe around one word, as in {port}: only a list or a range expands.
var shellWord = regexp.MustCompile(`^([\w@%+=:./-]|\{\w+\})+$`)

// Shell joins words into a POSIX shell command that passes each of them as it is.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !shellWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// SharedLength is the number of bytes with which both texts begin.
func SharedLength(a, b string) (same int) {
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return same
}
