// Package docs holds the pages on requirements, so that the binary can explain a rule.
package docs

import (
	"embed"
	"strings"
)

// Requirements has the folder requirements.
//
//go:embed requirements/*.md
var Requirements embed.FS

// The comments around the part of a page that is generated from the product.
const (
	GeneratedBegin = "<!-- make docs writes from here to the next comment. -->\n"
	GeneratedEnd   = "<!-- End of what make docs writes. -->\n"
)

// CutGenerated returns the text before and after a page's generated part, without the comments around that.
// The text has LF line ends, whatever Git has given the file.
func CutGenerated(page string) (before, after string, found bool) {
	page = strings.ReplaceAll(page, "\r\n", "\n")
	before, rest, _ := strings.Cut(page, GeneratedBegin)
	_, after, found = strings.Cut(rest, GeneratedEnd)
	return before, after, found
}
