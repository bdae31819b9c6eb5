package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/reports/advice"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain RULE",
		Short:   "Say why a rule matters, and how to fix a translator that breaks it",
		Example: "  toolcert explain name-length",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			id := strings.ToLower(args[0])
			rule, known := judge.RuleNamed(id)
			if !known {
				ids := lists.Map(judge.Rules(), func(rule judge.Rule) string { return rule.ID })
				return fmt.Errorf("there is no rule %q; the nearest is %s, and 'toolcert list rules' shows them all", id, display.Nearest(id, ids))
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\nIt applies from level %s, and its harm is %s.\n\nHow to fix it: %s\n\n%s",
				rule.ID, rule.Summary, rule.Level, rule.Harm, advice.Fix(rule.ID), advice.Page(rule))
			return err
		},
	}
}
