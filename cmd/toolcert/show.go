package main

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/certificate"
)

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show RESULT.json [ID]",
		Short: "Show one scenario of a saved result, or every cause",
		Long: `With an ID, prints the scenario's steps, its findings, the four messages of each
faulty turn, and what the proxy printed if it failed. A cause's number stands for
its simplest scenario. Without an ID, prints every cause in full.

RESULT.json comes from --report json:FILE. A certificate's directory works too.`,
		Example: `  toolcert show result.json
  toolcert show result.json name-length/spreadsheet
  toolcert show result.json 2`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, out := resultFile(args[0]), cmd.OutOrStdout()
			r, err := reports.Load(path)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				_, err = io.WriteString(out, reports.Full(r, wantsColour(out)))
				return err
			}
			scenario, err := findScenario(r, strings.ToLower(args[1]))
			if err == nil && path != args[0] {
				err = certificate.AddPlays(filepath.Dir(path), scenario)
			}
			if err == nil {
				_, err = io.WriteString(out, reports.Show(scenario))
			}
			return err
		},
	}
}

func findScenario(r *result.Result, id string) (*result.Scenario, error) {
	byID := r.ByID()
	number, err := strconv.Atoi(id)
	switch {
	case byID[id] != nil:
		return byID[id], nil
	case err != nil:
		return nil, fmt.Errorf("the result has no scenario %q; the nearest is %s", id, display.Nearest(id, slices.Sorted(maps.Keys(byID))))
	case number < 1 || number > len(r.Causes):
		return nil, fmt.Errorf("the result has no cause %d; it has %s", number, display.Count(len(r.Causes), "cause"))
	}
	return r.Causes[number-1].Failures[0].Scenario, nil
}
