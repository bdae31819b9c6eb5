package reports

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
)

var (
	backticks = regexp.MustCompile("`+")
	markup    = regexp.MustCompile("[\\\\`*_~$&<>|![\\]]")
)

// Fenced is a code block that no text can close.
func Fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + ended(display.Text(text)) + fence + "\n"
}

// Code is outside text as inline code, where GitHub makes no link or mention of
// it. It is safe in a table.
func Code(text string) string {
	text = line(text)
	switch {
	case text == "":
		return ""
	case strings.ContainsAny(text, "`|"):
		return "<code>" + prose(text) + "</code>"
	}
	return "`" + text + "`"
}

// prose is text with no character left that Markdown or HTML would act on.
func prose(text string) string {
	return markup.ReplaceAllStringFunc(line(text), func(mark string) string { return fmt.Sprintf("&#%d;", mark[0]) })
}
