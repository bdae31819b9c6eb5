package reports

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/result"
)

const (
	// An issue or a comment on GitHub holds 65,536 characters, and a job summary
	// more. The rest is room for the last lines and for a reporter's own words.
	maxMarkdown = 60_000
	// A longer list of scenarios, lines or causes is cut, with a count.
	maxListed = 25
)

// markdown is for a job summary or a bug report. Each cause is shown by its
// simplest scenario, with the request. What does not fit is left out whole, requests first.
func markdown(r *result.Result) string {
	causes := causesOf(r, false)
	sections := []section{{text: markdownHead(r, causes)}}
	if len(r.Stale) > 0 {
		sections = append(sections, section{text: "\n### The baseline lists failures that did not happen\n\n" + Code(staleSummary(r)) + "\n\n" +
			folded("The lines", listed(r.Stale, func(stale result.StaleLine) string { return "- " + Code(staleAdvice(stale)) }))})
	}
	sections = append(sections, lists.Map(causes, causeSection)...)
	for _, o := range obstaclesOf(r) {
		sections = append(sections, section{text: fmt.Sprintf("\n### Blocked: %s\n\n%s\n%s",
			display.Count(len(o.Scenarios), "scenario"), Fenced("text", ScenarioText(o.Scenarios[0])),
			listed(o.Scenarios, func(s *result.Scenario) string { return "- " + Code(s.ID) }))})
	}
	if known := causesOf(r, true); len(known) > 0 {
		sections = append(sections, section{text: "\n" + folded("Known failures, which the baseline lists", causeTable(known))})
	}
	return fitted(sections)
}

// section is a part of the Markdown report, and a request to follow it if there is room.
type section struct{ text, request string }

func fitted(sections []section) string {
	room, kept := maxMarkdown, 0
	for ; kept < len(sections) && len(sections[kept].text) <= room; kept++ {
		room -= len(sections[kept].text)
	}
	var out strings.Builder
	cut := kept < len(sections)
	for _, s := range sections[:kept] {
		out.WriteString(s.text)
		if len(s.request) > room {
			cut = true
			continue
		}
		room -= len(s.request)
		out.WriteString(s.request)
	}
	if cut {
		out.WriteString("\nSome requests or causes are left out to fit GitHub's limits. The html and json reports have them all.\n")
	}
	return out.String()
}

func markdownHead(r *result.Result, causes []*result.Cause) string {
	sign := "✅"
	if !r.Passes() {
		sign = "❌"
	}
	head := fmt.Sprintf("## %s %s: %s\n\n%s**%s**\n\nJudged by toolcert %s with %s.\n",
		sign, Code(subject(r)), prose(headline(r)), capabilityTable(r), counts(r), Code(r.Toolcert), Code(setting(r)))
	if all := remarks(r); all != nil {
		head += "\n" + listed(all, func(remark string) string { return "- " + Code(remark) })
	}
	if len(causes) > 0 {
		head += "\n" + causeTable(causes)
	}
	return head
}

func capabilityTable(r *result.Result) string {
	if standingsOf(r) == nil {
		return ""
	}
	return "| Capability | State | Why | What it covers |\n|---|---|---|---|\n" + listed(standingsOf(r), func(s result.Standing) string {
		return fmt.Sprintf("| %s | %s %s | %s | %s |", Code(string(s.ID)), stateSigns[s.State], s.State, reasonOf(s), prose(s.ID.About()))
	}) + "\n"
}

func causeTable(causes []*result.Cause) string {
	return "| Cause | Reach | Harm | Rule | Scenarios | What must hold |\n|--:|---|---|---|--:|---|\n" + listed(causes, func(c *result.Cause) string {
		return fmt.Sprintf("| %d | %s | %s | %s | %d | %s |",
			c.Number, prose(string(c.Reach)), prose(string(c.Harm)), Code(causeName(c)), len(c.Failures), prose(ruleNamed(c.Rule).Summary))
	})
}

func causeSection(c *result.Cause) section {
	example := c.Failures[0]
	// Without its indent, a diff line has its sign in the column that GitHub colours.
	text := strings.ReplaceAll("\n"+FindingText(example.Finding.Finding, false)+againLine(example.Scenario), "\n  ", "\n")
	s := section{text: fmt.Sprintf("\n### %d. %s: %s\n\nIt hits %s. In %s:\n\n%s",
		c.Number, prose(string(c.Harm)), Code(causeName(c)), prose(hits(c)), Code(failureTitle(example)), Fenced("diff", text[1:]))}
	if len(c.Failures) > 1 {
		s.text += "\n" + folded(display.Count(len(c.Failures), "scenario")+" have this cause",
			listed(c.Failures, func(f result.Failure) string { return "- " + Code(failureTitle(f)) }))
	}
	if turn := example.Scenario.Turn(example.Play, example.Turn); turn != nil && turn.Client.Request != nil {
		request := turn.Client.Request
		s.request = "\n" + folded(fmt.Sprintf("Its request (%d bytes)", len(request.Body)),
			Code(request.Method+" "+request.Path)+"\n\n"+Fenced("json", request.Body))
	}
	return s
}

// listed draws a line for each of the first items, and counts the rest.
func listed[T any](items []T, draw func(T) string) string {
	var out strings.Builder
	for _, item := range lists.Head(items, maxListed) {
		out.WriteString(draw(item) + "\n")
	}
	if len(items) > maxListed {
		fmt.Fprintf(&out, "\nAnd %d more.\n", len(items)-maxListed)
	}
	return out.String()
}

// folded ends with a blank line, or what is appended to a job summary would be taken for HTML.
func folded(summary, body string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n</details>\n\n"
}
