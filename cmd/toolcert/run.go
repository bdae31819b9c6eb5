package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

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
			filter.level = cmp.Or(filter.level, target.neededLevel())
			selection, err := filter.selection(paths)
			if err != nil {
				return err
			}
			if err := outputs.Check(); err != nil {
				return err
			}
			if err := codex.open(cmd.Context(), &target, &options); err != nil {
				return outputs.abandon(err)
			}
			options.OnlyFailures = len(outputs.Reports) == 0
			options.Again = func(scenario *suite.Scenario) string {
				words := slices.Concat([]string{"toolcert", "run"}, paths, []string{"--id", scenario.ID})
				if scenario.Level == "" && filter.level != "" {
					words = append(words, "--level", filter.level)
				}
				return target.again(words...)
			}
			outcome, err := outputs.run(cmd, selection, options)
			if err != nil {
				return err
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
