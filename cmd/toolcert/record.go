package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/recorder"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/loopback"
)

// tapFlags is one side of the proxy.
type tapFlags struct {
	address, target string
	flag, caller    string
	handler         func(*recorder.Recorder, *url.URL) http.Handler
}

func recordCommand() *cobra.Command {
	var options recorder.Options
	front := tapFlags{flag: "proxy", caller: "the client", handler: (*recorder.Recorder).Front}
	back := tapFlags{flag: "upstream", caller: "the proxy", handler: (*recorder.Recorder).Back}
	cmd := &cobra.Command{
		Use:   "record --proxy URL --out DIR",
		Short: "Write cassettes of the live traffic through a proxy",
		Long: `Puts a tap in front of a proxy and, with --upstream, another behind it:

  client -> --listen -> proxy (--proxy) -> --upstream-listen -> provider (--upstream)

Traffic passes unchanged. Each conversation becomes a cassette in DIR, which
inspect, import and replay read. Prompts, arguments and other texts are replaced
by placeholders, and no header with a key is written. Stop it with Ctrl-C.`,
		Example: `  toolcert record --proxy http://127.0.0.1:8317/v1 --out cassettes
  toolcert record --proxy http://127.0.0.1:8317/v1 --upstream https://api.deepseek.com/v1 --out cassettes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if back.target != "" || cmd.Flags().Changed("upstream-listen") {
				return record(cmd, options, back, front)
			}
			return record(cmd, options, front)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&front.address, "listen", "127.0.0.1:8790", "take the client's requests on this `ADDR`: HOST:PORT or PORT")
	flags.StringVar(&front.target, "proxy", "", "the proxy's base `URL`")
	flags.StringVar(&back.address, "upstream-listen", "127.0.0.1:8791", "take the proxy's upstream requests on this `ADDR`")
	flags.StringVar(&back.target, "upstream", "", "the provider's base `URL`; without it, only the client's side is recorded")
	flags.StringVar(&options.Folder, "out", "", "write the cassettes into this `DIR`")
	flags.BoolVar(&options.KeepText, "keep-text", false, "keep prompts, arguments and other content; "+keepTextPromise)
	cobra.CheckErr(cmd.MarkFlagRequired("proxy"))
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func record(cmd *cobra.Command, options recorder.Options, taps ...tapFlags) error {
	targets := make([]*url.URL, len(taps))
	for i, tap := range taps {
		var err error
		targets[i], err = recorder.ParseTarget(tap.target)
		if err != nil {
			return fmt.Errorf("--%s: %w", tap.flag, err)
		}
	}
	written, lost := 0, 0
	options.Report = func(path string, turn *cassette.Turn, err error) {
		if err != nil {
			lost++
			fmt.Fprintln(cmd.ErrOrStderr(), "toolcert: a turn was not recorded, but traffic goes on:", display.Line(err.Error()))
			return
		}
		written++
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", display.Line(path), recorder.Describe(turn))
	}
	recording, err := recorder.New(options)
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	servers, ctx := errgroup.WithContext(cmd.Context())
	var banner strings.Builder
	for i, tap := range taps {
		listener, err := listen(tap.address)
		if err != nil {
			return err
		}
		if host := listener.Addr().String(); targets[i].Host == host || targets[i].Host == strings.Replace(host, "127.0.0.1", "localhost", 1) {
			return fmt.Errorf("--%s is the tap's own address, %s", tap.flag, host)
		}
		fmt.Fprintf(&banner, "Point %s at %s\n", tap.caller, loopback.BaseURL(listener))
		servers.Go(func() error { return serve(ctx, listener, tap.handler(recording, targets[i])) })
	}
	fmt.Fprint(cmd.OutOrStdout(), banner.String())
	err = servers.Wait()
	recording.Wait()
	fmt.Fprintf(cmd.OutOrStdout(), "Turns recorded in %s: %d\n", display.Line(options.Folder), written)
	if err == nil && lost > 0 {
		err = couldNotRun(fmt.Errorf("turns that could not be written: %d", lost))
	}
	return err
}
