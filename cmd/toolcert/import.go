package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/scenarios/featurefile"
)

func importCommand() *cobra.Command {
	var (
		flags logFlags
		out   string
	)
	cmd := &cobra.Command{
		Use:   "import FILE... --out DIR [TARGET]",
		Short: "Turn logs into regression scenarios that are safe to commit",
		Long: `Import writes a .feature file for each distinct turn that failed in the logs, which are those
that 'toolcert inspect' reads. It writes the other turns if none failed, or with --all. A scenario asserts right behaviour, under whatever names a translator
picks. It keeps tool names and structure, and no text or credential. A case that DIR already
holds is not written again, and no file is ever changed.

With a TARGET, as in 'toolcert run', each case is shrunk to what still breaks the same rule there.

Exit codes: 0 imported, 2 some input could not be read (the rest is imported), 3 could not run.`,
		Example: `  toolcert import error-v1-responses.log --out regressions
  toolcert import logs/ --out regressions -- ./my-proxy --port {port} --upstream {upstream}`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.parse(cmd, args); err != nil {
				return err
			}
			if out == "" {
				return errors.New("say where to write with --out DIR")
			}
			folder, err := featurefile.OpenFolder(out)
			if err != nil {
				return err
			}
			return flags.orUnreadable(importLogs(cmd, &flags, folder))
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&flags.All, "all", false, "also write the turns that did not fail")
	cmd.Flags().StringVar(&out, "out", "", "the folder `DIR` for the scenarios")
	return cmd
}

func importLogs(cmd *cobra.Command, flags *logFlags, folder *featurefile.Folder) error {
	shrinker := importer.Shrinker{Targets: flags.options.Targets, Options: flags.options.Options, Setting: flags.Setting}
	defer shrinker.Close()
	written, kept := 0, 0
	err := flags.each(cmd, func(found *importer.Found) (err error) {
		said := found.Summary()
		if flags.target.given() {
			said, err = shrinker.Shrink(cmd.Context(), found)
			if err != nil {
				return fmt.Errorf("%s: %w", found.At, err)
			}
		}
		path, created, err := folder.Save(found.Feature)
		label := "wrote"
		switch {
		case err != nil:
			return err
		case created:
			written++
		default:
			label = "already in"
			kept++
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s %s\n  %s: %s\n", label, display.Line(path), display.Line(found.At.String()), said)
		return nil
	})
	if err == nil && flags.Requests > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "%s read: %s written, %d already there\n", display.Count(flags.Requests, "request"), display.Count(written, "scenario"), kept)
	}
	if err == nil && flags.LeftOut {
		fmt.Fprintln(cmd.OutOrStdout(), "The turns that did not fail are left out; --all writes them too.")
	}
	return err
}
