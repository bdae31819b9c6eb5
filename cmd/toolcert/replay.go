package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/corpus/replay"
	"github.com/toolcert/toolcert/internal/plain"
	"github.com/toolcert/toolcert/internal/runner"
	"github.com/toolcert/toolcert/internal/suite"
)

func init() { commands = append(commands, replayCommand) }

func replayCommand() *cobra.Command {
	var (
		flags   logFlags
		outputs outputFlags
	)
	cmd := &cobra.Command{
		Use:   "replay FILE... [TARGET]",
		Short: "Say whether a log still fails on a translator, and what is different now",
		Long: `Replay imports the logs and runs their cases in one step, and writes no scenario. For each
case it says whether it still fails, and shows how the upstream names, the history, the choice
and the dispatch differ from what was recorded. It exits as 'toolcert run' does, or with 2 if
some input could not be read.

` + targetHelp,
		Example: `  toolcert replay error-v1-responses.log -- ./my-proxy --port {port} --upstream {upstream}
  toolcert replay cassettes/ --report junit:replay.xml --proxy http://127.0.0.1:8317/v1 --listen 127.0.0.1:8787`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.parse(cmd, args); err != nil {
				return err
			}
			if err := outputs.check(); err != nil {
				return err
			}
			return flags.orUnreadable(replayLogs(cmd, &flags, &outputs))
		},
	}
	flags.register(cmd)
	outputs.register(cmd)
	return cmd
}

func replayLogs(cmd *cobra.Command, flags *logFlags, outputs *outputFlags) error {
	var (
		cases  []*importer.Found
		loaded suite.Suite
	)
	if err := flags.each(cmd, func(found *importer.Found) error {
		cases = append(cases, found)
		return found.Feature.Load(&loaded, "")
	}); err != nil || cases == nil {
		return err
	}
	selection, err := loaded.Select(suite.Filter{Any: true})
	if err != nil {
		return err
	}
	options := flags.options
	options.Progress = progress(cmd)
	options.Again = func(scenario *suite.Scenario) string {
		words := []string{"toolcert", "replay", cases[slices.Index(loaded.Scenarios, scenario)].At.Path, "--level", flags.level}
		if flags.KeepText {
			words = append(words, "--keep-text")
		}
		return flags.target.again(words...)
	}
	outcome, err := runner.Run(cmd.Context(), selection, options)
	if err != nil {
		return couldNotRun(err)
	}
	fmt.Fprintf(outputs.terminal(cmd), "%s in %s\n\n", plain.Count(len(cases), "distinct case"), plain.Count(flags.Requests, "request"))
	for i, scenario := range outcome.Scenarios {
		scenario.File, scenario.Line = cases[i].At.Path, max(cases[i].At.Line, 1)
		fmt.Fprintln(outputs.terminal(cmd), replay.Compare(flags.Setting, cases[i], scenario))
	}
	return outputs.finish(cmd, outcome)
}
