package features

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/translators"
)

// Options are those of toolcert run, with the same defaults.
type Options struct {
	// Paths are feature files or folders to run in place of the built-in suite.
	Paths       []string
	Level, Tags string
	IDs         []string

	Profile, Client string
	Model, APIKey   string
	Header          http.Header
	Timeout         time.Duration
	// Output gets godog's report. It is standard output if nil.
	Output io.Writer
}

// Run judges target at level codex, each scenario as a subtest.
func Run(t *testing.T, target translators.Target) {
	t.Helper()
	Options{}.Run(t, target)
}

// Run judges target with these options, each scenario as a subtest.
func (o Options) Run(t *testing.T, target translators.Target) {
	t.Helper()
	if err := o.run(t, target); err != nil {
		t.Fatal(err)
	}
}

func (o Options) run(t *testing.T, target translators.Target) error {
	options := runner.Options{
		Options: play.Options{Model: o.Model, APIKey: o.APIKey, Header: o.Header, Timeout: o.Timeout},
		Targets: []translators.Target{target}, T: t, Output: cmp.Or[io.Writer](o.Output, os.Stdout), Explain: explain,
		Jobs: 1, // godog's report keeps its order only so
	}
	loaded, err := Load(o.Paths...)
	if err != nil {
		return err
	}
	selection, err := loaded.Select(suite.Filter{Level: judge.Level(o.Level), Any: len(o.Paths) > 0, Tags: o.Tags, IDs: o.IDs})
	if err != nil {
		return err
	}
	if options.Profile, err = provider.Named(cmp.Or(o.Profile, provider.Strict().Name)); err != nil {
		return err
	}
	if options.Client, err = client.Named(cmp.Or(o.Client, string(client.Codex))); err != nil {
		return err
	}
	outcome, err := runner.Run(t.Context(), selection, options)
	if err == nil && outcome.NoVerdict() != "" {
		return errors.New(outcome.NoVerdict())
	}
	return err
}

func explain(outcome *result.Scenario) string {
	parts := []string{strings.TrimSpace(outcome.ID + " " + string(outcome.Verdict) + ": " + outcome.Reason)}
	for _, finding := range outcome.Findings {
		parts = append(parts, reports.FindingText(finding.Finding, false))
	}
	return strings.Join(parts, "\n")
}
