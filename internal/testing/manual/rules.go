package manual

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/reports/advice"
)

// ruleTable has the texts that explain and the reports print.
func ruleTable(rules []judge.Rule) string {
	rows := lists.Map(rules, func(rule judge.Rule) []string {
		demand := strings.TrimSpace(sentence(rule.Summary) + " " + advice.Details(rule.ID))
		return []string{code(rule.ID), fmt.Sprintf("%s, %s", rule.Level, rule.Harm), demand, advice.Fix(rule.ID)}
	})
	return "## Rules\n\n" + table([]string{"Rule", "Level, harm", "What must hold", "How to fix it"}, rows)
}

// ruleIndex links each rule to its page, with a line for each first letter.
func ruleIndex() string {
	rules := judge.Rules()
	slices.SortFunc(rules, func(a, b judge.Rule) int { return strings.Compare(a.ID, b.ID) })
	var index strings.Builder
	for _, line := range lists.Group(rules, func(rule judge.Rule) byte { return rule.ID[0] }) {
		fmt.Fprintf(&index, "- %s\n", strings.Join(lists.Map(line, ruleLink), ", "))
	}
	return index.String()
}

func ruleLink(rule judge.Rule) string {
	return fmt.Sprintf("[%s](../requirements/%s#rules)", code(rule.ID), path.Base(rule.Page))
}
