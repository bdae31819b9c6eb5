package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

var topics = []string{"scenarios", "steps", "rules", "profiles", "translators"}

func listCommand() *cobra.Command {
	var (
		filter filterFlags
		all    bool
	)
	cmd := &cobra.Command{
		Use:       "list [" + strings.Join(topics, "|") + "] [PATH...]",
		Short:     "List the scenarios, steps, rules, profiles and built-in translators",
		Long:      "List prints one of these topics, or all of them. With PATH it checks and lists your own scenarios.",
		Example:   "  toolcert list steps\n  toolcert list scenarios --tags @hazard-3\n  toolcert list scenarios regressions/",
		ValidArgs: topics,
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen, paths := topics, args
			switch {
			case len(args) == 0:
			case !slices.Contains(topics, args[0]) || len(args) > 1 && args[0] != topics[0]:
				return fmt.Errorf("list takes one of %s, and paths only after scenarios", strings.Join(topics, ", "))
			default:
				chosen, paths = args[:1], args[1:]
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, topic := range chosen {
				if len(chosen) > 1 {
					fmt.Fprintf(out, "\n%s\n", strings.ToUpper(topic))
				}
				if err := list(out, topic, filter, paths, all); err != nil {
					return err
				}
			}
			return out.Flush()
		},
	}
	filter.register(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "list every built-in translator, and not a dozen")
	return cmd
}

func list(out io.Writer, topic string, filter filterFlags, paths []string, all bool) error {
	switch topic {
	case "scenarios":
		filter.level = cmp.Or(filter.level, string(judge.Hardened))
		selection, err := filter.selection(paths)
		if err != nil {
			return err
		}
		for _, s := range selection.Scenarios {
			fmt.Fprintf(out, "%s\t%s\t%s\n", display.Line(s.ID), cmp.Or(s.Level, "any"), display.Line(s.Name))
		}
	case "steps":
		for _, step := range steps.Vocabulary() {
			fmt.Fprintf(out, "%-5s %s\n        %s\n", step.Keyword, step.Form, step.Help)
		}
	case "rules":
		for _, rule := range judge.Rules() {
			fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", rule.ID, rule.Level, rule.Harm, rule.Summary)
		}
	case "profiles":
		for _, profile := range provider.All() {
			fmt.Fprintf(out, "%s\t%s\t%s\n", profile.Name, strings.Trim(fmt.Sprint(profile.Styles), "[]"), profile.Summary)
		}
	default:
		listTranslators(out, all)
	}
	return nil
}

// listTranslators shows the reference and the first fault of some requirements, unless all are asked for.
func listTranslators(out io.Writer, all bool) {
	const dozen = 12
	every := builtin.All()
	shown := every
	if !all {
		references := lists.Only(every, func(t builtin.Translator) bool { return strings.HasPrefix(t.Name, builtin.Reference) })
		byRequirement := lists.Group(lists.Only(every, func(t builtin.Translator) bool { return t.Fails != "" }), func(t builtin.Translator) string { return t.Fails })
		shown = lists.Head(slices.Concat(references, lists.Map(byRequirement, func(own []builtin.Translator) builtin.Translator { return own[0] })), dozen)
	}
	for _, translator := range shown {
		fmt.Fprintf(out, "%s\t%s\t%s\n", translator.Name, translator.Verdict(), translator.Summary)
	}
	if !all {
		fmt.Fprintf(out, "and %d more, which --all lists\n", len(every)-len(shown))
	}
}
