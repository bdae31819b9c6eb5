package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/corpus/replay"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

func replayCommand() *cobra.Command {
	var (
		flags   logFlags
		outputs outputFlags
	)
	cmd := &cobra.Command{
		Use:   "replay FILE... TARGET",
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
			if err := cmp.Or(flags.target.require(cmd), outputs.Check()); err != nil {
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
	flags.All = true
	if err := flags.each(cmd, func(found *importer.Found) error {
		cases = append(cases, found)
		return found.Feature.Load(&loaded, "")
	}); err != nil {
		return outputs.abandon(err)
	}
	switch {
	case cases == nil && flags.unreadable > 0:
		return nil
	case cases == nil:
		return outputs.abandon(couldNotRun(errors.New("the logs hold no request to replay")))
	}
	selection, err := loaded.Select(suite.Filter{Any: true})
	if err != nil {
		return err
	}
	options := flags.options
	options.Evidence = true
	options.Again = func(scenario *suite.Scenario) string {
		words := []string{"toolcert", "replay", cases[slices.Index(loaded.Scenarios, scenario)].At.Path, "--level", flags.level}
		if flags.KeepText {
			words = append(words, "--keep-text")
		}
		return flags.target.again(words...)
	}
	outcome, err := outputs.run(cmd, selection, options)
	if err != nil {
		return err
	}
	fmt.Fprintf(outputs.terminal(cmd), "%s in %s\n\n", display.Count(len(cases), "distinct case"), display.Count(flags.Requests, "request"))
	for i, scenario := range outcome.Scenarios {
		scenario.File, scenario.Line = cases[i].At.Path, max(cases[i].At.Line, 1)
		if cases[i].LacksFaultyTool && scenario.Verdict == result.Passed {
			scenario.Verdict, scenario.Reason, scenario.LeftOut = result.NotApplicable, importer.FaultyToolMissing, true
		}
		fmt.Fprintln(outputs.terminal(cmd), replay.Compare(flags.Setting, cases[i], scenario))
	}
	outcome.Tally()
	return outputs.finish(cmd, outcome)
}
