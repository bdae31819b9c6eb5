package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/baseline"
)

// outputFlags are the flags that say what becomes of a result.
type outputFlags struct {
	reports       []string
	name          string
	baseline      string
	writeBaseline string

	// Set by check.
	outputs []output
	known   *baseline.Baseline
}

// output is one report and where it goes. No file means standard output.
type output struct {
	format reports.Format
	file   string
}

func (out output) takesStdout() bool { return out.file == "" && out.format.Name != "terminal" }

func (out output) write(cmd *cobra.Command, report string) error {
	if out.file != "" {
		return storage.WriteFile(out.file, report)
	}
	_, err := io.WriteString(cmd.OutOrStdout(), report)
	return err
}

func (o *outputFlags) register(cmd *cobra.Command) {
	o.registerReports(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.name, "name", "", "the `NAME` that reports give the translator (default: its command or URL)")
	flags.StringVar(&o.baseline, "baseline", "", "pass with the known failures that `FILE` lists; fail on a new one, or a listed one that is gone")
	flags.StringVar(&o.writeBaseline, "write-baseline", "", "list this run's failures in `FILE` as known, and pass")
}

func (o *outputFlags) registerReports(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.reports, "report", nil,
		"write a report as `FORMAT[:FILE]`, to standard output if there is no FILE; repeatable ("+reports.FormatNames()+")")
}

// check finds, before a run, whatever would keep finish from writing its result.
func (o *outputFlags) check() error {
	o.outputs = nil
	for _, flag := range o.reports {
		name, file, hasFile := strings.Cut(flag, ":")
		format, err := reports.FormatNamed(name)
		if err != nil {
			return err
		}
		if hasFile && file == "" {
			return fmt.Errorf("--report %s: a file name must follow the colon", flag)
		}
		if file == "-" || file == "/dev/stdout" {
			file = ""
		}
		if err := o.checkPlace(file); err != nil {
			return fmt.Errorf("--report %s: %w", flag, err)
		}
		o.outputs = append(o.outputs, output{format, file})
	}
	return o.readBaseline()
}

func (o *outputFlags) checkPlace(file string) error {
	taken := slices.ContainsFunc(o.outputs, func(other output) bool { return samePlace(other.file, file) })
	switch {
	case taken && file == "":
		return errors.New("only one report can go to standard output; give the others a file, as FORMAT:FILE")
	case file == "":
		return nil
	case taken || samePlace(file, o.baseline) || samePlace(file, o.writeBaseline):
		return errors.New("another report or the baseline has that file")
	}
	return storage.CheckWritable(file)
}

func samePlace(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b || os.SameFile(x, y)
}

func (o *outputFlags) readBaseline() error {
	path := o.baseline
	if o.writeBaseline != "" {
		if path != "" && !samePlace(path, o.writeBaseline) {
			return errors.New("--baseline and --write-baseline name different files; use one of them")
		}
		path = o.writeBaseline
		if err := storage.CheckWritable(path); err != nil {
			return err
		}
	}
	if path == "" {
		return nil
	}
	var err error
	o.known, err = baseline.Load(path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
	case o.writeBaseline == "":
		err = fmt.Errorf("there is no baseline at %s; make it with --write-baseline %s", path, display.Shell(path))
	default:
		o.known, err = baseline.Parse(path, "")
	}
	return err
}

// clear empties the reports of an earlier run, so that none outlives a run that is killed.
func (o *outputFlags) clear() error {
	for _, out := range o.outputs {
		if err := storage.Empty(out.file); err != nil {
			return couldNotRun(err)
		}
	}
	return nil
}

// abandon ends a command before its run. Bad usage costs no file.
func (o *outputFlags) abandon(err error) error {
	if exitCode(err) == exitCouldNotRun {
		return errors.Join(err, o.clear())
	}
	return err
}

// run plays the selection. If that cannot be finished, it writes what there is.
func (o *outputFlags) run(cmd *cobra.Command, selection *suite.Selection, options runner.Options) (*result.Result, error) {
	if err := o.clear(); err != nil {
		return nil, err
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
	return nil, couldNotRun(errors.Join(err, o.writeReports(cmd, r)))
}

// finish applies the baseline, writes every report, and returns what sets the exit code.
func (o *outputFlags) finish(cmd *cobra.Command, r *result.Result) error {
	var unwritten error
	if o.writeBaseline != "" {
		unwritten = o.updateBaseline(cmd, r)
	} else if o.known != nil {
		o.known.Apply(r)
	}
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
	unwritten, screen := o.writeReports(cmd, r), o.terminal(cmd)
	_, err := io.WriteString(screen, reports.Terminal(r, wantsColour(screen)))
	return errors.Join(unwritten, err)
}

// writeReports writes each report that was asked for, even if another fails.
func (o *outputFlags) writeReports(cmd *cobra.Command, r *result.Result) error {
	var failures []error
	for _, out := range o.outputs {
		if out.file != "" || out.takesStdout() {
			failures = append(failures, out.write(cmd, out.format.Render(r, false)))
		}
	}
	return errors.Join(failures...)
}

// terminal is where the terminal report goes.
func (o *outputFlags) terminal(cmd *cobra.Command) io.Writer {
	if slices.ContainsFunc(o.outputs, output.takesStdout) {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

func (o *outputFlags) updateBaseline(cmd *cobra.Command, r *result.Result) error {
	added, removed, err := o.known.Update(r)
	if err != nil {
		return err
	}
	if err := storage.WriteFile(o.writeBaseline, o.known.String()); err != nil {
		return err
	}
	cmd.PrintErrf("wrote %s: %d added, %d removed\n", display.Line(o.writeBaseline), added, removed)
	return nil
}
