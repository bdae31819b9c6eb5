package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/running/survey"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func surveyCommand() *cobra.Command {
	var (
		flags endpointFlags
		out   string
		names []string
	)
	known := lists.Map(apis.All(), wire.API.Name)
	cmd := &cobra.Command{
		Use:   "survey URL --model M --out FILE",
		Short: "Find out what a provider refuses, and write a profile",
		Long: `Survey asks a provider directly: a minimal request for each rule that a profile can have, each
beside a control, and a search for each limit. It writes a profile with the provider's own status
and wording, the date, and what stayed unknown. run, mock and proxy take it as --profile FILE.
Its requests cost money. One that is stopped writes what it has.

Exit codes: 0 written, 2 bad usage, 3 no API answered, or it was stopped.`,
		Example: "  toolcert survey https://provider.example/v1 --model their-model --out theirs.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			harness, base, err := flags.connect(cmd, endpoint{address: args[0]})
			if err != nil {
				return err
			}
			options := survey.Options{Model: harness.Model, Send: survey.Through(harness), Progress: progress(cmd)}
			if !harness.NoKey {
				options.Key = harness.APIKey
			}
			options.APIs = lists.Only(apis.All(), func(api wire.API) bool { return slices.Contains(names, api.Name()) })
			switch {
			case len(options.APIs) != len(lists.Distinct(names)) || len(names) == 0:
				return fmt.Errorf("--api takes some of %s", strings.Join(known, ", "))
			case flags.dryRun:
			case !provider.IsFile(out):
				return errors.New("say where to write with --out FILE.yaml")
			default:
				if err := storage.CheckWritable(out); err != nil {
					return err
				}
			}
			counts, rules := survey.Plan(options)
			var each []string
			for i, api := range options.APIs {
				each = append(each, fmt.Sprint(counts[i], " for ", api.Name()))
				if flags.dryRun {
					fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", api.Name(), strings.Join(rules[i], ", "))
				}
			}
			flags.announce(cmd, harness, base, "requests for each API that it serves, about "+strings.Join(each, ", "))
			if flags.dryRun {
				return nil
			}
			found := survey.Run(cmd.Context(), options)
			return writeSurvey(cmd, found, out, harness.Model, secrets().Mask(base), harness.Budget.Sent)
		},
	}
	const maxRequests = 500
	flags.register(cmd, maxRequests)
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` for the profile")
	cmd.Flags().StringSliceVar(&names, "api", known, "the APIs to ask about, if it serves them")
	return cmd
}

func writeSurvey(cmd *cobra.Command, found *survey.Findings, out, model, base string, sent int) error {
	if len(found.Styles) == 0 {
		return couldNotRun(cmp.Or(found.Stopped, errors.New("no API answered at "+base+":\n  "+strings.Join(lists.Map(found.Unknown, display.Line), "\n  "))))
	}
	text := found.File(model+" at "+base, "a survey of "+base, time.Now().UTC().Format(time.DateOnly))
	if err := storage.WriteFile(out, text); err != nil {
		return couldNotRun(err)
	}
	const maxUnknown = 10
	for _, unknown := range lists.Head(found.Unknown, maxUnknown) {
		fmt.Fprintf(cmd.OutOrStdout(), "unknown: %s\n", display.Line(unknown))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, from %s: %s, and %d unknown. Use it with --profile %s\n", display.Line(out), display.Count(sent, "request"),
		display.Count(len(found.Rules), "rule"), len(found.Unknown), display.Line(display.Shell(out)))
	if found.Stopped != nil {
		return couldNotRun(fmt.Errorf("the survey is not complete: %w", found.Stopped))
	}
	return nil
}
