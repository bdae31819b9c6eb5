package features

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cucumber/godog"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/reports"
	"github.com/toolcert/toolcert/reports/output"
	"github.com/toolcert/toolcert/translators"
)

// Options are those of toolcert run, with the same defaults.
type Options struct {
	// Paths are feature files or folders to run in place of the built-in suite.
	Paths       []string
	Level, Tags string
	IDs         []string
	// Reach is any of everyday, occasional and other-clients. None means all.
	Reach []string

	Profile, Client string
	Model, APIKey   string
	Header          http.Header
	Timeout         time.Duration

	// Steps registers steps and hooks of your own, beside toolcert's. See Exchanges.
	Steps func(*godog.ScenarioContext)
	// Baseline is a file of known failures, whose subtests are skipped. WriteBaseline is one to bring up to date.
	Baseline, WriteBaseline string
	// Reports are each FORMAT:FILE, such as "junit:report.xml".
	Reports []string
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
	outcome, err := o.run(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range outcome.Scenarios {
		t.Run(s.Name, func(t *testing.T) {
			switch s.Verdict {
			case result.Passed:
			case result.NotApplicable:
				t.Skip(s.Reason)
			case result.Known:
				t.Skip("known failure: " + strings.Join(s.Faults(), ", "))
			default:
				t.Errorf("%s %s:\n%s", s.ID, s.Verdict, reports.ScenarioText(s))
			}
		})
	}
	for _, failure := range reports.RunFailures(outcome) {
		t.Error(failure.Message)
	}
}

func (o Options) run(ctx context.Context, target translators.Target) (*result.Result, error) {
	loaded, err := load(o.Paths, o.Steps != nil)
	if err != nil {
		return nil, err
	}
	selection, err := loaded.Select(suite.Filter{Level: judge.Level(o.Level), Any: len(o.Paths) > 0, Tags: o.Tags, IDs: o.IDs, Reaches: o.Reach})
	if err != nil {
		return nil, err
	}
	options, err := o.runnerOptions(target)
	plan := output.Plan{Reports: o.Reports, Baseline: o.Baseline, WriteBaseline: o.WriteBaseline}
	if err := cmp.Or(err, plan.Check(), plan.Clear()); err != nil {
		return nil, err
	}
	if plan.Known != nil {
		options.Known = plan.Known.Excuses
	}
	outcome, err := runner.Run(ctx, selection, options)
	if err == nil {
		err = plan.ApplyBaseline(outcome, options.Output)
	}
	return outcome, errors.Join(err, plan.WriteReports(outcome, options.Output))
}

func (o Options) runnerOptions(target translators.Target) (runner.Options, error) {
	profile, badProfile := provider.Find(cmp.Or(o.Profile, provider.Strict().Name))
	model, badClient := client.Named(cmp.Or(o.Client, string(client.Codex)))
	return runner.Options{
		Options: play.Options{Profile: profile, Model: o.Model, APIKey: o.APIKey, Header: o.Header, Timeout: o.Timeout},
		Targets: []translators.Target{target}, Client: model, Steps: o.Steps, Output: cmp.Or[io.Writer](o.Output, os.Stdout), Explain: explain,
		Jobs: 1, // godog's report keeps its order only so
	}, errors.Join(badProfile, badClient)
}

func explain(findings []result.Finding) string {
	var text strings.Builder
	for _, finding := range findings {
		text.WriteString("\n" + reports.FindingText(finding.Finding, false))
	}
	return text.String()
}
