package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// keepTextPromise is as much as masking can promise of free text.
const keepTextPromise = "keys that can be recognised are masked, and any other secret in them stays"

// logFlags are what import and replay share: logs to read, and a TARGET.
type logFlags struct {
	importer.Importer
	target targetFlags
	level  string

	// Set by parse.
	paths   []string
	options runner.Options
	// unreadable counts the records that could not be read.
	unreadable int
}

func (f *logFlags) register(cmd *cobra.Command) {
	f.target.register(cmd)
	f.registerKeepText(cmd)
	cmd.Flags().StringVar(&f.level, "level", string(judge.Codex), "look for broken rules up to this `LEVEL`: core, codex or hardened")
}

func (f *logFlags) registerKeepText(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.KeepText, "keep-text", false, "keep prompts, arguments, outputs and descriptions; "+keepTextPromise)
}

func (f *logFlags) parse(cmd *cobra.Command, args []string) (err error) {
	f.paths, err = f.target.split(cmd, args)
	if err != nil {
		return err
	}
	if len(f.paths) == 0 {
		return errors.New("name a log: a file, a folder, or - for standard input")
	}
	f.options, err = f.target.options()
	if err != nil {
		return err
	}
	f.Setting = judge.Setting{Profile: cmp.Or(f.options.Profile, provider.Strict()), Client: f.options.Client}
	f.Setting.Level, err = judge.LevelNamed(f.level)
	f.Stdin = &interruptible{ctx: cmd.Context(), source: cmd.InOrStdin()}
	return err
}

// each calls use for each distinct case, and reports the records that cannot be read.
func (f *logFlags) each(cmd *cobra.Command, use func(*importer.Found) error) error {
	for found, err := range f.Cases(cmd.Context(), f.paths) {
		if passed, is := errors.AsType[*logs.PassedOver](err); is {
			fmt.Fprintln(cmd.ErrOrStderr(), "passed over:", display.Line(passed.Error()))
		} else if err != nil {
			f.unreadable++
			printError(cmd.ErrOrStderr(), err)
		} else if err := use(found); err != nil {
			return couldNotRun(err)
		}
	}
	if cmd.Context().Err() != nil {
		return couldNotRun(play.ErrInterrupted)
	}
	return nil
}

// orUnreadable is err, unless some input could not be read and nothing worse happened.
func (f *logFlags) orUnreadable(err error) error {
	if f.unreadable > 0 && exitCode(err) < exitBadInput {
		return &exitError{code: exitBadInput}
	}
	return err
}

// interruptible lets Ctrl-C end a wait for standard input, so that a started proxy is stopped.
type interruptible struct {
	ctx    context.Context
	source io.Reader
	pipe   *io.PipeReader
}

func (r *interruptible) Read(p []byte) (int, error) {
	if r.pipe == nil {
		var writer *io.PipeWriter
		r.pipe, writer = io.Pipe()
		context.AfterFunc(r.ctx, func() { writer.CloseWithError(r.ctx.Err()) })
		go func() {
			_, err := io.Copy(writer, r.source)
			writer.CloseWithError(err)
		}()
	}
	return r.pipe.Read(p)
}

// orNewestSession is the paths, or else the newest Codex session, which it names.
func orNewestSession(cmd *cobra.Command, paths []string) ([]string, error) {
	if len(paths) > 0 {
		return paths, nil
	}
	newest, err := logs.NewestSession()
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Reading the newest Codex session: %s\n", display.Line(newest))
	}
	return []string{newest}, err
}
