// Command toolcert checks that the right tool runs through a proxy that
// translates Codex requests. Each command is wired in a file of its own.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/version"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	// Otherwise a write to a closed pipe, as in "| head", would end the process before it has
	// stopped a proxy or finished a request. Ignoring the signal would pass to children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if errors.Is(err, syscall.EPIPE) {
		os.Exit(exitCouldNotRun)
	}
	if err != nil && err.Error() != "" {
		printError(os.Stderr, err)
	}
	os.Exit(exitCode(err))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "toolcert",
		Short: "Check that Codex works through a proxy",
		Long: `toolcert plays the Codex client in front of a translator and a strict provider
behind it, and says what broke. It needs no model and no key.

Exit codes: 0 conforms, 1 does not, 2 bad usage or input, 3 could not run.`,
		Example:          "  toolcert run\n  toolcert run -- ./my-proxy --port {port} --upstream {upstream}",
		Version:          version.String(),
		SilenceErrors:    true,
		PersistentPreRun: func(*cobra.Command, []string) { raiseHeapFloor(heapFloor) },
		SilenceUsage:     true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(
		certifyCommand(), explainCommand(), fuzzCommand(), importCommand(), bugReportCommand(), inspectCommand(), listCommand(), liveCommand(), surveyCommand(), mockCommand(),
		proxyCommand(), recordCommand(), replayCommand(), reportCommand(), runCommand(), showCommand(), verifyCommand(),
	)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(toolcert completion bash)"
	}
	return root
}
