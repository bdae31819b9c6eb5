package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/playing/codex"
	"github.com/toolcert/toolcert/internal/running/runner"
)

// codexFlag puts the real client in place of the modelled one.
type codexFlag struct {
	binary string
}

// register adds the flag to the target's, so that a command to repeat a scenario has it too.
func (f *codexFlag) register(cmd *cobra.Command, target *targetFlags) {
	target.flags.StringVar(&f.binary, "codex", "", "let the real Codex CLI at `BIN` be the client, in the scenarios that it can express")
	cmd.Flags().AddFlagSet(target.flags)
}

// open checks the flag and the binary, and adds the real client to the options.
func (f *codexFlag) open(ctx context.Context, target *targetFlags, options *runner.Options) (err error) {
	switch {
	case !target.flags.Changed("codex"):
		return nil
	case f.binary == "":
		return errors.New("--codex needs the path or name of the Codex binary")
	case options.Client != client.Codex:
		return fmt.Errorf("--codex runs the real client, and --client %s models another; give one of them", options.Client)
	}
	options.Codex, err = codex.Open(ctx, f.binary, options.Timeout)
	if err != nil {
		return couldNotRun(err)
	}
	return nil
}

// refuseCodex explains to certify's users why it has no --codex.
func refuseCodex(cmd *cobra.Command) {
	cmd.Flags().Func("codex", "", func(string) error {
		return errors.New("the real Codex can express only some scenarios, and a certificate needs them all; use 'toolcert run --codex'")
	})
	_ = cmd.Flags().MarkHidden("codex") // it has just been added
}
