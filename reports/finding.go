package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/reports/advice"
)

const (
	// A line of outside text is cut here: several times the longest tool name, and
	// short enough that a dumped body does not bury the report.
	maxLine = 600
	// A diff keeps this many equal lines on each side of a change.
	diffContext = 2
	// A long changed line is shown from this many bytes before its first difference.
	diffLeadIn = 60
	// A diff shows about a screenful.
	maxDiffLines = 40
)

// FindingText draws one finding, indented by two spaces and ending in a line
// break: the harm and message, the place, the diff, the rule and its fix.
func FindingText(f judge.Finding, colour bool) string {
	colours := colouring(colour)
	var out strings.Builder
	fmt.Fprintf(&out, "  %s: %s\n", colours.paint(line(string(f.Harm)), color.Bold), line(f.Message))
	diff := briefDiff(f)
	switch {
	case len(diff) > 0:
		fmt.Fprintf(&out, "\n  %s\n", line(place(f)))
	case f.Path != "":
		fmt.Fprintf(&out, "\n  %s: not quoted\n", line(place(f)))
	}
	for _, row := range diff {
		fmt.Fprintf(&out, "  %s\n", colours.diff(row))
	}
	rule, fix := f.Rule, advice.Fix(f.Rule)
	if fix != "" {
		rule += "; see toolcert explain " + rule
	}
	return out.String() + "\n" + Labelled("rule:", rule) + Labelled("fix:", fix)
}

// Labelled is a wrapped line below a finding. It is empty if the text is.
func Labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("  %-6s %s\n", label, strings.Join(wrapped(strings.Split(line(text), " "), " "), "\n         "))
}

// place says where a finding's diff was seen.
func place(f judge.Finding) string {
	text := "the upstream saw"
	if f.Side == judge.ClientSide {
		text = "the client got"
	}
	if f.Turn > 0 {
		text = fmt.Sprintf("in turn %d %s", f.Turn+1, text)
	}
	if f.Path != "" {
		text += ", at " + f.Path
	}
	return text
}

// briefDiff is the part of a finding's diff that a reader needs, as plain text.
func briefDiff(f judge.Finding) []DiffLine {
	all := Diff(f.Expected, f.Actual)
	skip := sharedStart(all)
	var brief []DiffLine
	gap := DiffLine{" ", "…"}
	for i, row := range all {
		near := all[max(0, i-diffContext):min(len(all), i+diffContext+1)]
		switch {
		case len(brief) >= maxDiffLines:
			return append(brief, DiffLine{" ", fmt.Sprintf("… and %d more lines", len(all)-i)})
		case len(all) <= 2*diffContext || slices.ContainsFunc(near, func(l DiffLine) bool { return l.Sign != " " }):
			if row.Sign != " " && len(row.Text) > maxLine {
				row.Text = display.ClipStart(row.Text, max(len(row.Text)-skip, diffLeadIn))
			}
			brief = append(brief, DiffLine{row.Sign, line(row.Text)})
		case len(brief) == 0 || brief[len(brief)-1] != gap:
			brief = append(brief, gap)
		}
	}
	return brief
}

// sharedStart is how many bytes long lines can skip so that their cut keeps the first difference.
func sharedStart(lines []DiffLine) int {
	first := func(sign string) string {
		found, _ := lists.First(lines, func(l DiffLine) bool { return l.Sign == sign })
		return found.Text
	}
	return max(0, display.SharedLength(first("-"), first("+"))-diffLeadIn)
}

// line makes outside text one harmless line of bounded length.
func line(s string) string { return display.Line(display.Clip(s, maxLine)) }

// colouring says whether text gets its colours.
type colouring bool

func (on colouring) paint(text string, attributes ...color.Attribute) string {
	if !on {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(text)
}

func (on colouring) diff(row DiffLine) string {
	text := row.Sign + " " + row.Text
	switch row.Sign {
	case "-":
		return on.paint(text, color.FgGreen)
	case "+":
		return on.paint(text, color.FgRed)
	}
	return text
}
