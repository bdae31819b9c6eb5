package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/builtin"
	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/runner"
	"github.com/toolcert/toolcert/internal/suite"
)

func init() { commands = append(commands, runCommand) }

// filterFlags select scenarios.
type filterFlags struct {
	level, tags string
	ids         []string
}

func (f *filterFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.level, "level", "", "the highest level: core, codex or hardened (default \"codex\"; with PATH or --id, any)")
	flags.StringVar(&f.tags, "tags", "", "a tag `EXPRESSION`, such as '@hazard-1 or @hazard-2'")
	flags.StringSliceVar(&f.ids, "id", nil, "a scenario's `ID`, or its beginning up to a slash; repeatable")
}

// selection loads the paths, or the built-in suite, and applies the flags.
func (f *filterFlags) selection(paths []string) (*suite.Selection, error) {
	loaded, err := features.Load(paths...)
	if err != nil {
		return nil, err
	}
	return loaded.Select(suite.Filter{Level: judge.Level(f.level), Any: len(paths) > 0, Tags: f.tags, IDs: f.ids})
}

func runCommand() *cobra.Command {
	var (
		target  targetFlags
		filter  filterFlags
		outputs outputFlags
		codex   codexFlag
	)
	cmd := &cobra.Command{
		Use:   "run [PATH...] [TARGET]",
		Short: "Judge a translator on the built-in scenarios, or on the .feature files in PATH",
		Long: `Run plays each scenario through a translator, streamed and not, with a strict mock
provider behind it, and reports each failure with its cause.

` + targetHelp,
		Example: `  toolcert run
  toolcert run -- ./my-proxy --port {port} --upstream {upstream}
  toolcert run --proxy http://127.0.0.1:8317/v1 --listen 127.0.0.1:8787 --model my-model
  toolcert run --codex codex -- ./my-proxy --port {port} --upstream {upstream}
  toolcert run regressions/ --level core --report junit:toolcert.xml -- ./my-proxy`,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := target.split(cmd, args)
			if err != nil {
				return err
			}
			options, err := target.options()
			if err != nil {
				return err
			}
			if filter.level == "" && builtin.Level(target.translator) == judge.Hardened {
				filter.level = string(judge.Hardened) // or its fault would not show
			}
			selection, err := filter.selection(paths)
			if err != nil {
				return err
			}
			if err := outputs.check(); err != nil {
				return err
			}
			if err := codex.open(cmd.Context(), &target, &options); err != nil {
				return err
			}
			options.Progress = outputs.progress(cmd)
			options.Again = func(scenario *suite.Scenario) string {
				words := slices.Concat([]string{"toolcert", "run"}, paths, []string{"--id", scenario.ID})
				if scenario.Level == "" && filter.level != "" {
					words = append(words, "--level", filter.level)
				}
				return target.again(words...)
			}
			outcome, err := runner.Run(cmd.Context(), selection, options)
			if err != nil {
				return couldNotRun(err)
			}
			return outputs.finish(cmd, outcome)
		},
	}
	target.register(cmd)
	codex.register(cmd, &target)
	filter.register(cmd)
	outputs.register(cmd)
	return cmd
}
