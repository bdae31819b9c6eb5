package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/parallel"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/certificate"
	"github.com/toolcert/toolcert/reports/output"
)

func reportCommand() *cobra.Command {
	var flags outputFlags
	cmd := &cobra.Command{
		Use:   "report RESULT.json...",
		Short: "Draw a saved result in another format, or compare several",
		Long: `Draws a result that was saved with --report json:FILE, or that is in a
certificate's directory. The default format is terminal.

Several results make a matrix of translators, capabilities and requirements, in markdown
(the default) or html. For two runs of one translator, the earlier first, it also
lists what was fixed and what broke.

It exits with 0 once the reports are written, whatever their verdicts.`,
		Example: `  toolcert report result.json --report html:report.html
  toolcert report before.json after.json
  toolcert report certificates/* --report html:matrix.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(flags.Reports) == 0 {
				flags.Reports = []string{"terminal"}
				if len(paths) > 1 {
					flags.Reports = []string{"markdown"}
				}
			}
			if err := flags.Check(); err != nil {
				return err
			}
			return drawResults(cmd, paths, flags.Targets)
		},
	}
	flags.registerReports(cmd)
	return cmd
}

// resultFile is the path itself, unless that is a certificate's directory.
func resultFile(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, certificate.ResultFile)
	}
	return path
}

func drawResults(cmd *cobra.Command, paths []string, outputs []output.Target) error {
	paths = lists.Map(paths, resultFile)
	for _, out := range outputs {
		if len(paths) > 1 && out.Format.Compare == nil {
			return fmt.Errorf("the %s report takes one result; compare several in markdown or html", out.Format.Name)
		}
		if slices.ContainsFunc(paths, func(path string) bool { return output.SamePlace(path, out.File) }) {
			return fmt.Errorf("the %s report would overwrite the result %s", out.Format.Name, out.File)
		}
	}
	runs, err := loadResults(cmd.Context(), paths)
	if err != nil {
		return err
	}
	for _, out := range outputs {
		var report string
		if len(runs) > 1 {
			report = out.Format.Compare(runs)
		} else {
			report = out.Format.Render(runs[0], out.File == "" && wantsColour(cmd.OutOrStdout()))
		}
		if err := out.Write(cmd.OutOrStdout(), report); err != nil {
			return couldNotRun(err)
		}
	}
	return nil
}

// loadResults reads the files on every core. The error is that of the first that has one.
func loadResults(ctx context.Context, paths []string) ([]*result.Result, error) {
	type loaded struct {
		run *result.Result
		err error
	}
	load := func(path string) loaded {
		run, err := reports.Load(path)
		return loaded{run, err}
	}
	var runs []*result.Result
	for next := range parallel.Map(ctx, slices.Values(paths), func(path string) int { return len(path) }, load) {
		if next.err != nil {
			return nil, next.err
		}
		runs = append(runs, next.run)
	}
	if ctx.Err() != nil {
		return nil, couldNotRun(ctx.Err())
	}
	return runs, nil
}
