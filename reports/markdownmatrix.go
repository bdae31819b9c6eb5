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
	head, levels := "| Requirement |", "| **Level reached** |"
	for _, c := range m.Columns {
		head += fmt.Sprintf(" %s<br>%s |", code(c.Subject), prose(c.Styles))
		levels += " **" + prose(c.Level) + "** |"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n|---|%s\n%s\n", head, strings.Repeat(":-:|", len(runs)), levels)
	signs := map[string]string{"passed": "✅ ", "failed": "❌ "}
	for _, row := range m.Rows {
		fmt.Fprintf(&out, "| %s |", cmp.Or(code(row.Requirement), "**All of "+string(row.Level)+"**"))
		for _, s := range row.Scores {
			fmt.Fprintf(&out, " %s%s |", signs[s.Class()], s)
		}
		out.WriteString("\n")
	}
	fmt.Fprintf(&out, "\n%s\n", strings.Join(append([]string{matrixLegend}, m.Caveats...), " "))
	for _, c := range m.Changes {
		fmt.Fprintf(&out, "\n### From %s to %s (%s)\n", code(c.Before), code(c.After), prose(c.Styles))
		out.WriteString(markdownChanges("Fixed", c.Fixed) + markdownChanges("Broke", c.Broke))
	}
	return out.String()
}

func markdownChanges(heading string, list []change) string {
	if len(list) == 0 {
		return fmt.Sprintf("\n**%s:** nothing\n", heading)
	}
	var out strings.Builder
	count := display.Count(len(list), "scenario")
	if partly := lists.Without(list, func(c change) bool { return !c.Partly }); len(partly) > 0 {
		count += fmt.Sprintf(" (%d only in part)", len(partly))
	}
	fmt.Fprintf(&out, "\n**%s:** %s\n\n", heading, count)
	for _, c := range list {
		fmt.Fprintf(&out, "- %s: %s", code(c.Scenario), code(strings.Join(c.Rules, ", ")))
		if c.Partly {
			out.WriteString(" (fails in both runs)")
		}
		out.WriteString("\n")
	}
	return out.String()
}
