// Package bugreport words a failed turn as an issue for the translator's project.
//
// Goals: all that a maintainer needs to see and repeat the fault, with no proxy
// running; as little of the log as an imported scenario holds.
//
// Non-goals: the smallest scenario, which takes a proxy to find.
package bugreport

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/version"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/advice"
	"github.com/toolcert/toolcert/wire"
)

// Write returns the report of a case that has failed, in Markdown.
func Write(found *importer.Found, setting judge.Setting, keepText bool) string {
	// Whatever is said of the redacted turn quotes nothing else.
	record := logs.Record{Turn: redact.Turn(found.Failed.Turn, keepText)}
	record.Excerpt.Errors = lists.Map(found.Failed.Excerpt.Errors, func(reply *wire.Message) *wire.Message { return redact.Reply(reply, keepText) })
	findings := inspect.Record(setting, record).Findings
	if len(findings) == 0 {
		findings = []inspect.Finding{{Finding: judge.Finding{Message: "The fault shows only with the texts, which --keep-text keeps.", Fault: inspect.Untold}}}
	}
	first := findings[0]
	parts := []string{"# " + title(first) + "\n", facts(record, first)}
	for _, same := range lists.Group(findings, func(f inspect.Finding) string { return f.Rule }) {
		parts = append(parts, cause(same[0]))
	}
	parts = append(parts, "## Requests\n\nThey are cut down to the fault, and a placeholder such as `[text 1]` stands for what is private.\n")
	return strings.Join(slices.Concat(parts, requests(record.Exchange, first.Finding), scenario(found, setting)), "\n")
}

func title(f inspect.Finding) string {
	if rule, known := judge.RuleNamed(f.Rule); known {
		return fmt.Sprintf("Codex fails through the proxy: it breaks %s (%s)", rule.ID, rule.Summary)
	}
	return "Codex gets an error through the proxy"
}

var codexVersion = regexp.MustCompile(`(?i)^codex[^/]*/(\d+\.\d+\.\d+)`)

func facts(record logs.Record, f inspect.Finding) string {
	codex := "the log does not say"
	if match := codexVersion.FindStringSubmatch(record.Client.Request.Header.Get("User-Agent")); match != nil {
		codex = match[1]
	}
	return fmt.Sprintf("- Codex version: %s\n- At fault: %s\n- Found by toolcert %s, in a log of the format %s\n", codex, f.Blame(), version.String(), reports.Code(record.Source.Format))
}

func cause(f inspect.Finding) string {
	text := "## Cause: " + cmp.Or(f.Rule, "an error") + "\n\n" + reports.Fenced("text", f.Message) + "\n"
	if f.Likely != "" {
		text += "It is likely that " + f.Likely + ".\n\n"
	}
	if f.Tool.Name != "" {
		text += "- Tool: " + reports.Code(f.Tool.String()) + "\n"
	}
	if f.Path != "" {
		text += "- Place: " + reports.Code(f.Path) + "\n"
	}
	if fix := advice.Fix(f.Rule); fix != "" {
		text += "- Fix: " + fix + "\n"
	}
	if f.Expected+f.Actual != "" {
		rows := lists.Map(reports.Diff(f.Expected, f.Actual), func(row reports.DiffLine) string { return row.Sign + " " + row.Text })
		text += "\nExpected (-) and found (+):\n\n" + reports.Fenced("diff", strings.Join(rows, "\n"))
	}
	return text
}

func scenario(found *importer.Found, setting judge.Setting) []string {
	parts := []string{"## To repeat it\n\nThis needs no model and no key.\n"}
	if found.LacksFaultyTool {
		parts = append(parts, "The scenario may pass: "+importer.FaultyToolMissing+".\n")
	}
	for _, name := range slices.Sorted(maps.Keys(found.Feature.Files)) {
		language := "text"
		if name == found.Feature.Name {
			language = "gherkin"
		}
		parts = append(parts, "Save this as "+reports.Code(name)+":\n", reports.Fenced(language, found.Feature.Files[name]))
	}
	command := []string{"toolcert", "run", found.Feature.Name}
	if setting.Level == judge.Hardened {
		command = append(command, "--level", string(setting.Level))
	}
	if profile := found.NeededProfile(provider.Strict()); profile != "" {
		command = append(command, "--profile", profile)
	}
	return append(parts, "Then run it, with the command that starts the proxy:\n",
		reports.Fenced("sh", display.Shell(command...)+" -- ./my-proxy --port {port} --upstream {upstream}"))
}
