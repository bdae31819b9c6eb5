package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/running/live"
)

func liveCommand() *cobra.Command {
	var (
		flags     endpointFlags
		outputs   outputFlags
		ids       []string
		fromCodex bool
	)
	cmd := &cobra.Command{
		Use:   "live URL --model M",
		Short: "Judge an endpoint from the client's side, with its own model behind it",
		Long: `Live is for an endpoint whose upstream you cannot point at the mock: a local server or a hosted
gateway. It asks the model for calls and for words that only one part of a request holds, and fills
in the table of capabilities. It sees one side, so it awards no level. Its requests cost money.

A model that does not cooperate is no fault: what cannot be told is unknown.

Exit codes: 0 no fault was seen, 1 one was, 2 bad usage, 3 it was stopped before it saw one, or even the
controls failed. Faults that it saw beside failed controls are in the report, and the code is still 3.`,
		Example: `  toolcert live http://127.0.0.1:8000/v1 --model qwen3
  toolcert live --from-codex --dry-run`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			to, err := liveEndpoint(args, fromCodex)
			if err != nil {
				return err
			}
			harness, base, err := flags.connect(cmd, to)
			if err != nil {
				return err
			}
			plan, err := live.Select(ids)
			err = cmp.Or(err, outputs.Check())
			if err != nil {
				return err
			}
			count, overSocket := plan.Requests()
			ifSocket := ""
			if overSocket > 0 {
				ifSocket = fmt.Sprintf(" %d more if it takes a WebSocket,", overSocket)
			}
			flags.announce(cmd, harness, base, fmt.Sprintf("%d requests,%s and more where an answer must be repeated", count, ifSocket))
			if flags.dryRun {
				_, err := fmt.Fprint(cmd.OutOrStdout(), plan)
				return err
			}
			err = outputs.Clear()
			if err != nil {
				return couldNotRun(err)
			}
			name, target := secrets().Mask(base), "--from-codex"
			if !fromCodex {
				target = name
			}
			report := live.Run(cmd.Context(), plan, live.Options{
				Harness: harness, Name: cmp.Or(outputs.name, name), Progress: progress(cmd),
				Again: func(id string) string {
					return display.Shell("toolcert", "live", target, "--model", harness.Model, "--id", id)
				},
			})
			err = outputs.finish(cmd, report.Result)
			if errors.Is(err, errFails) && report.ControlsFailed {
				return couldNotRun(errors.New(report.NoVerdict()))
			}
			return err
		},
	}
	const maxRequests = 200
	flags.register(cmd, maxRequests)
	outputs.registerReports(cmd)
	cmd.Flags().StringVar(&outputs.name, "name", "", "the `NAME` that reports give the endpoint (default: its URL)")
	cmd.Flags().StringArrayVar(&ids, "id", nil, "ask only the question or capability `ID`, and its controls; repeatable")
	cmd.Flags().BoolVar(&fromCodex, "from-codex", false, "take the address, model and key from Codex's config.toml")
	return cmd
}

func liveEndpoint(args []string, fromCodex bool) (endpoint, error) {
	switch {
	case fromCodex && len(args) > 0: // Codex's key is for its own address alone
		return endpoint{}, errors.New("give one of a URL and --from-codex")
	case fromCodex:
		return codexEndpoint()
	case len(args) == 0:
		return endpoint{}, errors.New("give the endpoint's base URL, such as http://127.0.0.1:8000/v1, or --from-codex")
	}
	return endpoint{address: args[0]}, nil
}
