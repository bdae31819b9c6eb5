package main

import (
	"errors"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

func inspectCommand() *cobra.Command {
	var profileName, clientName, levelName string
	var printer inspect.Printer
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Say which rule a logged exchange broke, and whose fault it is",
		Long: `Reads logs from files, folders or standard input (-) and judges each turn offline:
the rule, the JSON path, the declared tool, and whether the client, the
translator or the provider is at fault. What a log cannot tell is said so.

The format is told from the content, which may be gzip or zstd:
` + logs.Formats() + `

Exit codes: 0 no rule was broken, 1 one was, 2 some input could not be read.`,
		Example: "  toolcert inspect logs/error-v1-responses-*.log\n  toolcert inspect ~/.codex/sessions --profile deepseek --json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			profile, badProfile := provider.Find(profileName)
			model, badClient := client.Named(clientName)
			level, badLevel := judge.LevelNamed(levelName)
			if err := errors.Join(badProfile, badClient, badLevel); err != nil {
				return err
			}
			printer.Out, printer.Colour = cmd.OutOrStdout(), wantsColour(cmd.OutOrStdout())
			return inspectLogs(cmd, paths, judge.Setting{Profile: profile, Client: model, Level: level}, &printer)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&profileName, "profile", "strict", "judge by the rules of the provider with this `NAME`, or in this .yaml file")
	flags.StringVar(&clientName, "client", string(client.Codex), "how the client finds a tool: `codex`, flat or bare")
	flags.StringVar(&levelName, "level", string(judge.Codex), "apply the rules up to this `LEVEL`: core, codex or hardened")
	flags.BoolVar(&printer.KeepText, "keep-text", false, "quote prompts, arguments, outputs and descriptions; "+keepTextPromise)
	flags.BoolVar(&printer.JSON, "json", false, "print one JSON document")
	return cmd
}

func inspectLogs(cmd *cobra.Command, paths []string, setting judge.Setting, printer *inspect.Printer) error {
	signal.Reset() // there is nothing to clean up, and Ctrl-C must end a wait for input
	for _, path := range paths {
		for turn, err := range logs.ReadAll(path, cmd.InOrStdin()) {
			if err != nil {
				printer.Unreadable++
				printError(cmd.ErrOrStderr(), err)
			} else if err := printer.Print(turn, inspect.Turn(setting, turn.Turn)); err != nil {
				return couldNotRun(err)
			}
		}
	}
	switch err := printer.Close(); {
	case err != nil:
		return couldNotRun(err)
	case printer.Unreadable > 0:
		return &exitError{code: exitBadInput}
	case printer.Broken > 0:
		return errFails
	}
	return nil
}
