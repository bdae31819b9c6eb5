package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/reports"
)

// text puts the failures last, where a terminal shows them.
func (g *groups) text(summary Summary, colour bool) string {
	var out strings.Builder
	for _, passed := range lists.Head(summary.PassedOver, maxPassedOver) {
		fmt.Fprintf(&out, "passed over: %s\n", display.Line(passed.Error()))
	}
	if more := len(summary.PassedOver) - maxPassedOver; more > 0 {
		fmt.Fprintf(&out, "passed over: %s; --json names them\n", display.Count(more, "more file"))
	}
	isSound := func(own *group) bool { return len(own.first.Findings) == 0 }
	failing := lists.Without(g.all, isSound)
	var last *shownTurn
	for _, same := range lists.Group(slices.Concat(lists.Only(g.all, isSound), failing), func(own *group) *shownTurn { return own.first }) {
		if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n\n") {
			out.WriteString("\n")
		}
		writeTurn(&out, same, last, colour)
		last = same[0].first
	}
	if summary.Turns == 0 {
		return out.String()
	}
	counts := []string{fmt.Sprintf("Turns: %d. With a broken rule: %d.", summary.Turns, summary.Broken)}
	for _, count := range []struct {
		label string
		n     int
	}{{"Causes", len(failing)}, {"With none in the part that was logged (--)", g.partial}, {"Files passed over, whole or in part", len(summary.PassedOver)}} {
		if count.n > 0 {
			counts = append(counts, fmt.Sprintf("%s: %d.", count.label, count.n))
		}
	}
	return strings.TrimRight(out.String(), "\n") + "\n\n" + strings.Join(counts, " ") + "\n"
}

func writeTurn(out *strings.Builder, own []*group, before *shownTurn, colour bool) {
	turn := own[0].first
	label := func(label, text string) { out.WriteString(reports.Labelled(label, text)) }
	fmt.Fprintf(out, "%s %s (%s)\n", turn.verdict, display.Line(turn.at.String()), display.Line(turn.format))
	for _, g := range own {
		f := g.finding
		if len(turn.Findings) > 0 {
			out.WriteString(reports.FindingText(f.Finding, colour))
			label("tool:", named(g.tools, len(g.tools) > maxNamed))
			label("cause:", likely(f))
			label("fault:", f.Blame())
		}
		if g.turns > 1 {
			label("also:", display.Count(g.turns-1, "more turn")+": "+named(lists.Map(g.others, logs.Place.String), g.turns-1 > maxNamed))
		}
		if len(turn.Findings) > 0 {
			out.WriteString("\n")
		}
	}
	if turn.Withheld {
		out.WriteString("  note: the texts that differ are not quoted; --keep-text shows them\n")
	}
	before = cmp.Or(before, new(shownTurn))
	list := func(label string, lines, earlier []string) {
		if len(lines) > 1 && slices.Equal(lines, earlier) {
			lines = []string{"as above"}
		}
		for _, line := range lines {
			fmt.Fprintf(out, "  %s %s\n", label, display.Line(line))
		}
	}
	list("to handle:", turn.Demands, before.Demands)
	list("note:", turn.Notes, before.Notes)
	if turn.Settle != "" {
		fmt.Fprintf(out, "  to settle it: %s\n", turn.Settle)
	}
}

func named(names []string, andMore bool) string {
	if andMore {
		return strings.Join(lists.Head(names, maxNamed), ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

func likely(f Finding) string {
	switch {
	case f.Likely != "" && f.isUnsure:
		return "the wording is not known; going by what it mentions, it may be that " + f.Likely
	case f.Likely != "":
		return "it is likely that " + f.Likely
	case f.Fault == Untold:
		return "the error has no wording that toolcert knows"
	}
	return ""
}

// Blame says in words who is at fault.
func (f Finding) Blame() string {
	switch {
	case f.Repairable:
		return "the client, whose own request holds it; a translator can repair it"
	case f.Fault != Untold:
		return "the " + string(f.Fault)
	case f.Usually == "":
		return "cannot be told"
	case f.Usually == providererror.Nobody:
		return "cannot be told; usually nobody's"
	}
	return "cannot be told; usually the " + f.Usually
}
