package main

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/output"
)

// outputFlags are the flags that say what becomes of a result.
type outputFlags struct {
	output.Plan
	name string
}

func (o *outputFlags) register(cmd *cobra.Command) {
	o.registerReports(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.name, "name", "", "the `NAME` that reports give the translator (default: its command or URL)")
	flags.StringVar(&o.Baseline, "baseline", "", "pass with the known failures that `FILE` lists; fail on a new one, or a listed one that is gone")
	flags.StringVar(&o.WriteBaseline, "write-baseline", "", "list this run's failures in `FILE` as known, and pass")
	flags.StringVar(&o.PruneBaseline, "prune-baseline", "", "as --baseline, and remove the failures that are fixed from `FILE`; a new one still fails")
}

func (o *outputFlags) registerReports(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.Reports, "report", nil,
		"write a report as `FORMAT[:FILE]`, to standard output if there is no FILE; repeatable ("+reports.FormatNames()+")")
}

// abandon ends a command before its run. Bad usage costs no file.
func (o *outputFlags) abandon(err error) error {
	if exitCode(err) == exitCouldNotRun {
		return errors.Join(err, o.Clear())
	}
	return err
}

// run plays the selection. If that cannot be finished, it writes what there is.
func (o *outputFlags) run(cmd *cobra.Command, selection *suite.Selection, options runner.Options) (*result.Result, error) {
	if err := o.Clear(); err != nil {
		return nil, couldNotRun(err)
	}
	options.Progress = progress(cmd)
	r, err := runner.Run(cmd.Context(), selection, options)
	r.Translator.Name = cmp.Or(o.name, r.Translator.Name)
	switch {
	case err == nil:
		return r, nil
	case r.JudgedAny():
		return nil, couldNotRun(errors.Join(err, o.write(cmd, r)))
	}
	return nil, couldNotRun(errors.Join(err, o.WriteReports(r, cmd.OutOrStdout())))
}

// finish applies the baseline, writes every report, and returns what sets the exit code.
func (o *outputFlags) finish(cmd *cobra.Command, r *result.Result) error {
	unwritten := o.ApplyBaseline(r, cmd.ErrOrStderr())
	switch err := errors.Join(unwritten, o.write(cmd, r)); {
	case err != nil:
		return couldNotRun(err)
	case r.Fails():
		return errFails
	case r.NoVerdict() != "":
		return couldNotRun(errors.New(r.NoVerdict()))
	}
	return nil
}

// write writes the reports, and the terminal report last.
func (o *outputFlags) write(cmd *cobra.Command, r *result.Result) error {
	unwritten, screen := o.WriteReports(r, cmd.OutOrStdout()), o.terminal(cmd)
	if slices.ContainsFunc(o.Targets, func(t output.Target) bool { return t.Format.Name == "full" && t.File == "" }) {
		return unwritten // it holds all of the terminal report
	}
	_, err := io.WriteString(screen, reports.Terminal(r, wantsColour(screen)))
	return errors.Join(unwritten, err)
}

// terminal is where the terminal report goes.
func (o *outputFlags) terminal(cmd *cobra.Command) io.Writer {
	if slices.ContainsFunc(o.Targets, output.Target.TakesStdout) {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}
