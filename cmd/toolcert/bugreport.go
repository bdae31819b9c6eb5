package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/bugreport"
	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/internal/base/display"
)

func bugReportCommand() *cobra.Command {
	var (
		flags logFlags
		rules judgingFlags
	)
	cmd := &cobra.Command{
		Use:   "bug-report [FILE...]",
		Short: "Write an issue for the proxy's project from a log",
		Long: `Prints Markdown with the cause, the Codex version, both requests cut down to the fault, a scenario
and the command that plays it. It needs no proxy. It is redacted like an import, and names no local file.

It reads what 'toolcert inspect' reads, and with no FILE your newest Codex session. It takes the
first turn that shows a translator's fault, or else the first that failed.

Exit codes: 0 written, 2 some input could not be read, 3 no turn with a request has failed.`,
		Example: "  toolcert bug-report error-v1-responses.log > issue.md",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			flags.Setting, err = rules.setting()
			if err != nil {
				return err
			}
			flags.paths, err = orNewestSession(cmd, paths)
			if err != nil {
				return err
			}
			flags.Stdin = &interruptible{ctx: cmd.Context(), source: cmd.InOrStdin()}
			err = writeBugReport(cmd, &flags)
			if flags.unreadable > 0 {
				return &exitError{code: exitBadInput}
			}
			return err
		},
	}
	rules.register(cmd)
	flags.registerKeepText(cmd)
	return cmd
}

func writeBugReport(cmd *cobra.Command, flags *logFlags) error {
	var chosen *importer.Found
	failed := 0
	err := flags.each(cmd, func(found *importer.Found) error {
		if found.Failed == nil {
			return nil
		}
		failed++
		if chosen == nil || chosen.Rules == nil && found.Rules != nil {
			chosen = found
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case chosen == nil:
		return couldNotRun(errors.New("no turn with a request has failed, so there is nothing to report; see what toolcert inspect says"))
	case failed > 1:
		fmt.Fprintf(cmd.ErrOrStderr(), "Of %d different failures, this is the one at %s.\n", failed, display.Line(chosen.At.String()))
	}
	if _, err := fmt.Fprint(cmd.OutOrStdout(), bugreport.Write(chosen, flags.Setting, flags.KeepText)); err != nil {
		return couldNotRun(err)
	}
	return nil
}
