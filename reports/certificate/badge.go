package certificate

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/judge"
)

// badge is the usual two-part README badge. A level with limits shows them, and is grey.
func badge(level judge.Level, limits []string) string {
	// In pixels: 11-point Verdana averages 6.5 a letter, and the word toolcert fills the left part.
	const letter, padding, left = 7, 12, 58
	colours := map[judge.Level]string{judge.Core: "#1b5fcc", judge.Codex: "#15753a", judge.Hardened: "#7340c4"}
	colour := cmp.Or(colours[level], "#c4232f")
	if limits != nil && colours[level] != "" {
		colour = "#6b7280"
	}
	text := badgeText(level, limits)
	right := letter*len(text) + padding
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img">
  <title>toolcert: %[2]s</title>
  <clipPath id="round"><rect width="%[1]d" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)"><rect width="%[1]d" height="20" fill="%[3]s"/><rect width="%[4]d" height="20" fill="#555"/></g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">
    <text x="%[5]d" y="14">toolcert</text>
    <text x="%[6]d" y="14">%[2]s</text>
  </g>
</svg>
`, left+right, html.EscapeString(text), colour, left, left/2, left+right/2)
}

func badgeText(level judge.Level, limits []string) string {
	return strings.Join(append([]string{string(level)}, limits...), ", ")
}
