package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

func markdownMatrix(runs []*result.Result) string {
	m := matrixOf(runs)
	var out strings.Builder
	for _, g := range m.Groups {
		out.WriteString(markdownGroup(g))
	}
	if m.Groups != nil {
		for _, state := range result.States() {
			fmt.Fprintf(&out, "%s %s: %s. ", stateSigns[state], state, state.About())
		}
		out.WriteString("\n\n")
	}
	fmt.Fprintf(&out, "%s\n\n### Requirements\n\n%s", prose(m.Setting), markdownHeading("Requirement", m.Columns))
	signs := map[string]string{"passed": "✅ ", "nearly": "🟡 ", "partly": "🟠 ", "failed": "❌ "}
	for _, row := range m.Rows {
		cells := lists.Map(row.Cells, func(c cell) string { return signs[c.Class()] + c.String() })
		out.WriteString(markdownRow(cmp.Or(Code(row.Requirement), "**All of "+string(row.Level)+"**"), cells))
	}
	fmt.Fprintf(&out, "\n%s\n", strings.Join(append([]string{matrixLegend}, m.Caveats...), " "))
	for _, c := range m.Changes {
		fmt.Fprintf(&out, "\n### From %s to %s (%s)\n", Code(c.Before), Code(c.After), prose(c.Styles))
		if c.Capabilities != nil {
			fmt.Fprintf(&out, "\n**Capabilities:** %s\n", strings.Join(c.Capabilities, "; "))
		}
		out.WriteString(markdownChanges("Broke", c.Broke) + markdownChanges("Fixed", c.Fixed) + markdownChanges("Still failing, in another way", c.Changed))
	}
	return out.String()
}

func markdownRow(first string, cells []string) string {
	return "| " + first + " | " + strings.Join(cells, " | ") + " |\n"
}

// markdownHeading begins a table that has a column for each run.
func markdownHeading(first string, runs []*column) string {
	return markdownRow(first, lists.Map(runs, func(c *column) string { return Code(c.Subject) + "<br>" + prose(c.Styles) })) +
		"|---|" + strings.Repeat(":-:|", len(runs)) + "\n" +
		markdownRow("**Level reached**", lists.Map(runs, func(c *column) string { return "**" + prose(c.Award) + "**" }))
}

func markdownGroup(g group) string {
	var table strings.Builder
	table.WriteString("### In front of a provider that serves " + Code(g.API) + "\n\n" + markdownHeading("Capability", g.Runs))
	for i, id := range result.Capabilities() {
		table.WriteString(markdownRow(Code(string(id)), lists.Map(g.Runs, func(c *column) string {
			return stateSigns[c.Capabilities[i].State] + " " + string(c.Capabilities[i].State)
		})))
	}
	return table.String() + "\n"
}

func markdownChanges(heading string, list []change) string {
	if len(list) == 0 {
		return fmt.Sprintf("\n**%s:** nothing\n", heading)
	}
	lines := lists.Map(list, func(c change) string {
		return "- " + Code(c.Scenario) + ": " + Code(strings.Join(c.Rules, ", ")) + "\n"
	})
	return fmt.Sprintf("\n**%s:** %s\n\n%s", heading, display.Count(len(list), "scenario"), strings.Join(lines, ""))
}
