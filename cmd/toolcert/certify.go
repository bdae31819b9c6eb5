package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/certificate"
	"github.com/toolcert/toolcert/reports/output"
)

type certifyFlags struct {
	target                      targetFlags
	outputs                     outputFlags
	name, version, out, require string
}

func certifyCommand() *cobra.Command {
	var f certifyFlags
	cmd := &cobra.Command{
		Use:   "certify --name NAME --version V --out DIR TARGET",
		Short: "Run the whole suite, and write a certificate with its evidence",
		Long: `Certify plays every built-in scenario, with no filter or baseline, and writes to DIR
the highest level that was passed in full, the evidence, an HTML report and a badge.
It exits with 0 if that level is at least --require, and otherwise with 1.

` + targetHelp,
		Example: "  toolcert certify --name my-proxy --version 1.2.0 --out certificate -- ./my-proxy --port {port} --upstream {upstream}",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(cmd, args); err != nil {
				return err
			}
			return f.certify(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "the translator's `NAME`")
	flags.StringVar(&f.version, "version", "", "the translator's version `V`")
	flags.StringVar(&f.out, "out", "", "the `DIR` to write; an earlier certificate there is replaced")
	flags.StringVar(&f.require, "require", string(judge.Core), "the lowest `LEVEL` that exits with 0: none, core, codex or hardened")
	f.target.register(cmd)
	refuseCodex(cmd)
	f.outputs.registerReports(cmd)
	return cmd
}

func (f *certifyFlags) check(cmd *cobra.Command, args []string) error {
	paths, err := f.target.split(cmd, args)
	_, badLevel := judge.LevelNamed(f.require)
	switch {
	case err != nil:
		return err
	case provider.IsFile(f.target.profile):
		return errors.New("certify takes only a built-in profile, since others could not verify a certificate without your file; use run")
	case len(paths) > 0:
		return fmt.Errorf("certify runs the built-in suite, and takes no path such as %q; a command goes after --", paths[0])
	case strings.TrimSpace(f.name) == "" || strings.TrimSpace(f.version) == "" || f.out == "":
		return errors.New("certify needs --name, --version and --out")
	case badLevel != nil && judge.Level(f.require) != reports.NoLevel:
		return fmt.Errorf("--require: %w, or none", badLevel)
	}
	if err := cmp.Or(f.target.require(cmd), f.outputs.Check()); err != nil {
		return err
	}
	for _, out := range f.outputs.Targets {
		if slices.ContainsFunc(certificate.Parts(), func(part string) bool { return output.SamePlace(out.File, filepath.Join(f.out, part)) }) {
			return fmt.Errorf("--report: %s is a part of the certificate", out.File)
		}
	}
	return certificate.CheckDir(f.out)
}

func (f *certifyFlags) certify(cmd *cobra.Command) error {
	options, err := f.target.options()
	if err != nil {
		return err
	}
	selection, err := (&filterFlags{level: string(judge.Hardened)}).selection(nil)
	if err != nil {
		return err
	}
	options.Evidence = true
	options.Again = func(scenario *suite.Scenario) string { return f.target.again("toolcert", "run", "--id", scenario.ID) }
	outcome, err := f.outputs.run(cmd, selection, options)
	if err != nil {
		return err
	}
	outcome.Translator.Name, outcome.Translator.Version, outcome.Translator.BuiltIn = f.name, f.version, f.target.translator
	var claims certificate.Claims
	if outcome.JudgedAny() {
		claims, err = certificate.Write(f.out, outcome)
	} else {
		err = errors.New("no certificate is written, since no scenario was judged")
	}
	outcome.SavedAs = f.out
	if err := errors.Join(err, f.outputs.write(cmd, outcome)); err != nil {
		return couldNotRun(err)
	}
	fmt.Fprintf(f.outputs.terminal(cmd), "\nCapabilities: %s\nLevel reached: %s. The certificate is in %s\n", claims.Working(), claims.Award(), display.Line(f.out))
	if !claims.Level.Includes(judge.Level(f.require)) {
		return errFails
	}
	return nil
}
