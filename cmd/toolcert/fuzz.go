package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/fuzz"
	"github.com/toolcert/toolcert/internal/scenarios/featurefile"
	"github.com/toolcert/toolcert/reports"
)

const (
	// Twice what it takes to find each built-in naming fault, and seconds on a real proxy.
	defaultCases = 1000
	// A seed that is picked is short enough to type.
	seedRange = 1_000_000
)

type fuzzFlags struct {
	target     targetFlags
	seed       uint64
	cases      int
	duration   time.Duration
	level, out string
}

func fuzzCommand() *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use:   "fuzz [TARGET]",
		Short: "Test a translator with generated tool sets, and write a scenario for each cause of failure",
		Long: `Fuzz generates awkward tool sets, histories and choices, and judges each as run does.
It shrinks the first failure of each cause and writes it as a .feature file. The same
seed gives the same cases and files at any --jobs. Ctrl-C keeps what was found.

` + targetHelp,
		Example: `  toolcert fuzz -- ./my-proxy --port {port} --upstream {upstream}
  toolcert fuzz --translator tail-local-first --seed 1
  toolcert fuzz --duration 10m --level hardened --out regressions --proxy http://127.0.0.1:8317/v1 --listen 127.0.0.1:8787`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := f.options(cmd, args)
			if err != nil {
				return err
			}
			folder, err := featurefile.OpenFolder(f.out)
			err = cmp.Or(err, storage.CheckWritable(filepath.Join(f.out, "found.feature")))
			if err != nil {
				return err
			}
			return (&fuzzReport{fuzzFlags: &f, cmd: cmd, folder: folder, status: &statusLine{out: cmd.ErrOrStderr()}}).run(options)
		},
	}
	f.target.register(cmd)
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 0, "the `NUMBER` that decides the cases (default: a random one, which is printed)")
	flags.IntVar(&f.cases, "cases", defaultCases, "how many cases to play; with --duration alone, there is no limit")
	flags.DurationVar(&f.duration, "duration", 0, "start no case after this long, such as 10m")
	flags.StringVar(&f.level, "level", "", "ask only what this level promises: core, codex or hardened (default \"codex\")")
	flags.StringVar(&f.out, "out", "toolcert-found", "the `DIR` for the scenarios, made when the first is found")
	return cmd
}

func (f *fuzzFlags) options(cmd *cobra.Command, args []string) (fuzz.Options, error) {
	given := cmd.Flags().Changed
	rest, err := f.target.split(cmd, args)
	switch {
	case err != nil:
		return fuzz.Options{}, err
	case len(rest) > 0:
		return fuzz.Options{}, fmt.Errorf("fuzz takes no argument such as %q; a command to start goes after --", rest[0])
	case f.cases < 1:
		return fuzz.Options{}, errors.New("--cases must be at least 1")
	case given("duration") && f.duration <= 0:
		return fuzz.Options{}, errors.New("--duration must be more than 0, such as 10m")
	case f.out == "":
		return fuzz.Options{}, errors.New("--out needs a folder")
	case given("duration") && !given("cases"):
		f.cases = 0
	}
	if !given("seed") {
		f.seed = rand.Uint64N(seedRange)
	}
	level, err := judge.LevelNamed(cmp.Or(f.level, f.target.neededLevel(), string(judge.Codex)))
	if err != nil {
		return fuzz.Options{}, err
	}
	f.level = string(level)
	target, err := f.target.options()
	return fuzz.Options{
		Options: target.Options, Targets: target.Targets, Client: target.Client, Jobs: target.Jobs,
		Level: level, Seed: f.seed, Cases: f.cases, Duration: f.duration,
	}, err
}

// fuzzReport prints a run as it goes, and saves its scenarios.
type fuzzReport struct {
	*fuzzFlags
	cmd    *cobra.Command
	folder *featurefile.Folder
	status *statusLine
}

func (r *fuzzReport) run(options fuzz.Options) error {
	out, started := r.cmd.OutOrStdout(), time.Now()
	fmt.Fprintf(out, "seed %d, level %s\n", r.seed, r.level)
	options.Found = r.found
	if isTerminal(r.cmd.ErrOrStderr()) {
		options.Progress = func(tally fuzz.Tally) {
			r.status.show(fmt.Sprintf("  %s (%.0f a second)", tally, float64(tally.Cases)/time.Since(started).Seconds()))
		}
	}
	tally, err := fuzz.Run(r.cmd.Context(), options)
	r.status.show("")
	if tally.Cases > 0 {
		fmt.Fprintf(out, "\n%s in %s\n", tally, time.Since(started).Round(10*time.Millisecond))
	}
	switch {
	case err != nil:
		return couldNotRun(err)
	case tally.Causes > 0:
		return errFails
	case r.cmd.Context().Err() != nil:
		return couldNotRun(play.ErrInterrupted)
	case tally.Cases == 0:
		return couldNotRun(errors.New("--duration ended before the first case"))
	}
	return nil
}

func (r *fuzzReport) found(cause fuzz.Cause) error {
	r.status.show("")
	out := r.cmd.OutOrStdout()
	// If nobody reads on, as after "| head", the search ends once this cause is saved.
	_, writeErr := fmt.Fprintf(out, "\nFAIL %s (case %d, %s)\n%s", cause.Title, cause.Number, cause.Style, reports.FindingText(cause.Finding, wantsColour(out)))
	if cause.Feature == nil {
		fmt.Fprint(out, cause.CandidatesText())
		again := r.target.again("toolcert", "fuzz", "--seed", strconv.FormatUint(r.seed, 10), "--level", r.level, "--cases", strconv.Itoa(cause.Number), "--jobs", "1")
		fmt.Fprintf(out, "  again: %s\n", display.Line(again))
		return writeErr
	}
	path, created, err := r.folder.Save(cause.Feature)
	if err != nil {
		return err
	}
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	label := "kept: "
	if created {
		label = "wrote:"
	}
	fmt.Fprintf(out, "  %s %s\n  again: %s\n", label, display.Line(path), display.Line(r.target.again("toolcert", "run", path)))
	return writeErr
}
