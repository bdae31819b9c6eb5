package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

func mockCommand() *cobra.Command {
	var address, profileName string
	cmd := &cobra.Command{
		Use:   "mock",
		Short: "Serve a strict provider that needs no model and no key",
		Long: `Serves every upstream API, and rejects what the profile's provider rejects,
with its status and error body.

It obeys a forced tool choice. A line "call NAME {ARGUMENTS}" in the prompt makes
it call that tool; write NAMESPACE/NAME for a tool in a namespace. After a tool's
result it answers with text.

GET /journal lists the latest requests with every rule that they broke.
DELETE /journal clears it.`,
		Example: "  toolcert mock\n  toolcert mock --listen 127.0.0.1:9000 --profile deepseek",
		Args:    cobra.NoArgs,
		// In place of the root's.
		PersistentPreRun: func(*cobra.Command, []string) { raiseHeapFloor(mockHeapFloor) },
		RunE: func(cmd *cobra.Command, _ []string) error {
			profile, err := provider.Find(profileName)
			if err != nil {
				return err
			}
			listener, err := listen(address)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Mock provider (%s) at %s\n", profile.Name, loopback.BaseURL(listener))
			return serve(cmd.Context(), listener, mockupstream.New(mockupstream.Options{Profile: profile}))
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8787", "serve on this `ADDR`: HOST:PORT or PORT; port 0 takes a free one")
	cmd.Flags().StringVar(&profileName, "profile", "strict", "behave like the provider with this `NAME`, or in this .yaml file; 'toolcert list' shows them")
	return cmd
}
