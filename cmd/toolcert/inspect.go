package main

import (
	"cmp"
	"errors"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

func inspectCommand() *cobra.Command {
	var rules judgingFlags
	var printer inspect.Printer
	cmd := &cobra.Command{
		Use:   "inspect [FILE...]",
		Short: "Say which rule a logged exchange broke, and whose fault it is",
		Long: `Reads logs and pasted text from files, folders, archives or standard input (-), or with
no FILE your newest Codex session. It judges each turn offline: the rule, the JSON path, the
declared tool, and whether the client, the translator or the provider is at fault. Where a
log cannot tell, it gives the likely cause and the log that would settle it.

The format is told from the content:
` + logs.Formats() + `

Exit codes: 0 nothing failed, 1 a rule was broken or a turn ended in an error, 2 some input could not be read.`,
		Example: "  toolcert inspect\n  toolcert inspect logs/error-v1-responses-*.log\n  toolcert inspect ~/.codex/sessions --profile deepseek --json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			setting, err := rules.setting()
			if err != nil {
				return err
			}
			paths, err = orNewestSession(cmd, paths)
			if err != nil {
				return err
			}
			printer.Out, printer.Colour = cmd.OutOrStdout(), wantsColour(cmd.OutOrStdout())
			return inspectLogs(cmd, paths, setting, &printer)
		},
	}
	rules.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&printer.KeepText, "keep-text", false, "quote prompts, arguments, outputs and descriptions; "+keepTextPromise)
	flags.BoolVar(&printer.JSON, "json", false, "print one JSON document")
	return cmd
}

func inspectLogs(cmd *cobra.Command, paths []string, setting judge.Setting, printer *inspect.Printer) error {
	signal.Reset() // there is nothing to clean up, and Ctrl-C must end a wait for input
	for read := range inspect.Logs(cmd.Context(), setting, logs.ReadAll(cmd.InOrStdin(), paths...)) {
		passed, isPassedOver := errors.AsType[*logs.PassedOver](read.Err)
		switch {
		case isPassedOver:
			printer.PassedOver = append(printer.PassedOver, passed)
		case read.Err != nil:
			printer.Unreadable++
			printError(cmd.ErrOrStderr(), read.Err)
		default:
			err := printer.Print(read.Turn, read.Diagnosis)
			if err != nil {
				return couldNotRun(err)
			}
		}
	}
	err := cmp.Or(printer.Close(), cmd.Context().Err())
	switch {
	case err != nil:
		return couldNotRun(err)
	case printer.Unreadable > 0:
		return &exitError{code: exitBadInput}
	case printer.Broken > 0:
		return errFails
	}
	return nil
}
