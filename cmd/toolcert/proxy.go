package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

func proxyCommand() *cobra.Command {
	var (
		options          reference.Options
		address, profile string
	)
	cmd := &cobra.Command{
		Use:   "proxy --listen ADDR --upstream URL",
		Short: "Run the reference translator in front of a provider",
		Long: `Run the reference translator until Ctrl-C. It prints the base URL to give to Codex,
and logs one line per request to stderr, without prompts, arguments or keys.

A style is the provider's API, to which tools are flattened. On Responses there are two:
responses keeps namespaces and merges repeated ones, and responses-flat flattens them.

The provider's key comes from TOOLCERT_UPSTREAM_KEY or --upstream-key. Whoever can
reach the address can spend it. The client's own key is never passed on.`,
		Example: `  toolcert proxy --listen 8317 --upstream http://127.0.0.1:8000/v1
  toolcert run -- toolcert proxy --listen 127.0.0.1:{port} --upstream {upstream}`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := completeProxyOptions(&options, profile); err != nil {
				return err
			}
			options.Key = strings.TrimSpace(cmp.Or(options.Key, os.Getenv("TOOLCERT_UPSTREAM_KEY")))
			options.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			listener, err := listen(address)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), loopback.BaseURL(listener))
			return serve(cmd.Context(), listener, reference.New(options))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "listen", "", "`ADDR` to serve on: HOST:PORT or PORT (default: a free port on 127.0.0.1)")
	flags.StringVar(&options.Upstream, "upstream", "", "the provider's base `URL`, which usually ends in /v1")
	flags.StringVar((*string)(&options.Style), "style", string(wire.StyleChat), "`STYLE`: "+styleList())
	flags.StringVar(&profile, "profile", "", "adapt requests to the provider `NAME` or .yaml file, and refuse what it cannot do")
	flags.StringVar(&options.Key, "upstream-key", "", "the provider's `KEY`; prefer TOOLCERT_UPSTREAM_KEY, which other users cannot see")
	return cmd
}

func completeProxyOptions(options *reference.Options, profile string) error {
	switch upstream, err := url.Parse(options.Upstream); {
	case err != nil || upstream.Host == "" || upstream.Scheme != "http" && upstream.Scheme != "https":
		return errors.New("--upstream needs the provider's base URL, such as http://127.0.0.1:8000/v1")
	case upstream.User != nil:
		return errors.New("--upstream takes no user or password: put the key in TOOLCERT_UPSTREAM_KEY")
	case !slices.Contains(apis.Styles(), options.Style):
		return fmt.Errorf("unknown style %q: use %s", options.Style, styleList())
	case profile == "":
		return nil
	}
	var err error
	options.Profile, err = provider.Find(profile)
	if err == nil && !slices.Contains(options.Profile.Styles, options.Style) {
		return fmt.Errorf("the profile %s has no style %s: its styles are %v", options.Profile.Name, options.Style, options.Profile.Styles)
	}
	return err
}

func styleList() string {
	names := lists.Map(apis.Styles(), func(style wire.Style) string { return string(style) })
	return display.List(names, "or")
}
