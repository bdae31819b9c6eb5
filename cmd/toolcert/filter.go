package main

import (
	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

// filterFlags select scenarios.
type filterFlags struct {
	level, tags  string
	ids, reaches []string
}

func (f *filterFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.level, "level", "", "the highest level: core, codex or hardened (default \"codex\"; with PATH or --id, any)")
	flags.StringVar(&f.tags, "tags", "", "a tag `EXPRESSION`, such as '@hazard-1 or @hazard-2'")
	flags.StringSliceVar(&f.reaches, "reach", nil, "only scenarios of this `REACH`: everyday, occasional or other-clients; several with commas")
	flags.StringSliceVar(&f.ids, "id", nil, "a scenario's `ID`, or its beginning up to a slash; repeatable")
}

// selection loads the paths, or the built-in suite, and applies the flags.
func (f *filterFlags) selection(paths []string) (*suite.Selection, error) {
	loaded, err := features.Load(paths...)
	if err != nil {
		return nil, err
	}
	return loaded.Select(suite.Filter{Level: judge.Level(f.level), Any: len(paths) > 0, Tags: f.tags, IDs: f.ids, Reaches: f.reaches})
}
