package main

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/scenarios/release"
	"github.com/toolcert/toolcert/reports/certificate"
)

func verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR",
		Short: "Judge a certificate's evidence again",
		Long: `Verify checks, offline, that the evidence in DIR is unchanged and complete, judges its
exchanges again, and compares the level that they give with the certificate's.

It exits with 0 if the evidence supports the certificate, whatever the level, with 1 if it
does not, and with 3 if it names an unknown suite. It cannot tell which program the
exchanges came from.`,
		Example: "  toolcert verify certificate",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := filepath.Clean(args[0])
			if filepath.Base(dir) == certificate.File {
				dir = filepath.Dir(dir)
			}
			review, err := certificate.Verify(dir, release.Shipped())
			if errors.Is(err, certificate.ErrUnknownSuite) {
				return couldNotRun(err)
			}
			if err != nil {
				return err
			}
			if _, err := io.WriteString(cmd.OutOrStdout(), review.String()); err != nil {
				return couldNotRun(err)
			}
			if len(review.Problems) > 0 {
				return errFails
			}
			return nil
		},
	}
}
