package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/plain"
	"github.com/toolcert/toolcert/internal/play"
	"github.com/toolcert/toolcert/internal/runner"
	"github.com/toolcert/toolcert/internal/scribe"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

func init() { commands = append(commands, importCommand) }

// logFlags are what import and replay share: logs to read, and a TARGET.
type logFlags struct {
	importer.Importer
	target targetFlags
	level  string

	// Set by parse.
	paths   []string
	options runner.Options
	// unreadable counts the records that each has reported.
	unreadable int
}

func (f *logFlags) register(cmd *cobra.Command) {
	f.target.register(cmd)
	cmd.Flags().BoolVar(&f.KeepText, "keep-text", false, "keep prompts, arguments, outputs and descriptions; never credentials")
	cmd.Flags().StringVar(&f.level, "level", string(judge.Codex), "look for broken rules up to this `LEVEL`: core, codex or hardened")
}

func (f *logFlags) parse(cmd *cobra.Command, args []string) (err error) {
	if f.paths, err = f.target.split(cmd, args); err != nil {
		return err
	}
	if len(f.paths) == 0 {
		return errors.New("name a log: a file, a folder, or - for standard input")
	}
	if f.options, err = f.target.options(); err != nil {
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
		if err != nil {
			f.unreadable++
			cmd.PrintErrln("toolcert:", plain.Text(err.Error()))
		} else if err := use(found); err != nil {
			return couldNotRun(err)
		}
	}
	if cmd.Context().Err() != nil {
		return couldNotRun(errors.New("interrupted"))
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

func importCommand() *cobra.Command {
	var (
		flags logFlags
		out   string
	)
	cmd := &cobra.Command{
		Use:   "import FILE... --out DIR [TARGET]",
		Short: "Turn logs into regression scenarios that are safe to commit",
		Long: `Import writes a .feature file for each distinct case in the logs, which are those that
'toolcert inspect' reads. A scenario asserts right behaviour, under whatever names a translator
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
			folder, err := scribe.OpenFolder(out)
			if err != nil {
				return err
			}
			return flags.orUnreadable(importLogs(cmd, &flags, folder))
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the folder `DIR` for the scenarios")
	return cmd
}

func importLogs(cmd *cobra.Command, flags *logFlags, folder *scribe.Folder) error {
	var stages []*play.Stage
	defer func() {
		for _, stage := range stages {
			stage.Close()
		}
	}()
	shrink := func(found *importer.Found) (string, error) {
		// The target starts with the first case, so that a log that cannot be read costs no wait.
		for _, target := range flags.options.Targets[len(stages):] {
			stage, err := play.Open(cmd.Context(), target, flags.options.Options)
			if err != nil {
				return "", err
			}
			stages = append(stages, stage)
		}
		return found.Shrink(cmd.Context(), stages, flags.Setting)
	}
	counts := map[bool]int{}
	err := flags.each(cmd, func(found *importer.Found) (err error) {
		said := found.Summary()
		if flags.target.given() {
			if said, err = shrink(found); err != nil {
				return fmt.Errorf("%s: %w", found.At, err)
			}
		}
		path, created, err := folder.Save(found.Feature)
		if err == nil {
			counts[created]++
			fmt.Fprintf(cmd.OutOrStdout(), "%s %s\n  %s: %s\n", map[bool]string{true: "wrote", false: "already in"}[created], plain.Line(path), plain.Line(found.At.String()), said)
		}
		return err
	})
	if err == nil && flags.Requests > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "%s read: %s written, %d already there\n", plain.Count(flags.Requests, "request"), plain.Count(counts[true], "scenario"), counts[false])
	}
	return err
}
