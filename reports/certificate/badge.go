package certificate

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// badge is a README badge with the level and then the capabilities. A level with limits shows them, and is grey.
func badge(c Claims) string {
	const grey, red, green = "#6b7280", "#c4232f", "#15753a"
	colours := map[judge.Level]string{judge.Core: "#1b5fcc", judge.Codex: green, judge.Hardened: "#7340c4"}
	levelColour, workColour := cmp.Or(colours[c.Level], grey), green
	if c.Limits != nil {
		levelColour = grey
	}
	if slices.ContainsFunc(c.Capabilities, func(c Capability) bool { return c.State == result.Broken }) {
		workColour = red
	}
	// In pixels: 11-point Verdana averages 6.5 a letter.
	const letter, padding = 7, 12
	var boxes, texts strings.Builder
	width := 0
	for _, part := range []struct{ text, colour string }{{"toolcert", "#555"}, {c.Award(), levelColour}, {c.Working(), workColour}} {
		own := letter*len(part.text) + padding
		fmt.Fprintf(&boxes, `<rect x="%d" width="%d" height="20" fill="%s"/>`, width, own, part.colour)
		fmt.Fprintf(&texts, `    <text x="%d" y="14">%s</text>`+"\n", width+own/2, html.EscapeString(part.text))
		width += own
	}
	states := lists.Map(c.Capabilities, func(c Capability) string { return fmt.Sprint(c.ID, " ", c.State) })
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img">
  <title>toolcert: %[2]s</title>
  <clipPath id="round"><rect width="%[1]d" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)">%[3]s</g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">
%[4]s  </g>
</svg>
`, width, html.EscapeString(c.Award()+"; "+strings.Join(states, ", ")), &boxes, &texts)
}
