package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/cucumber/godog"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

const silentFormat = "toolcert-silent"

type silent struct{ *godog.BaseFmt }

func (silent) Summary() {}

var registerSilent = sync.OnceFunc(func() {
	godog.Format(silentFormat, "Prints nothing.", func(name string, out io.Writer) godog.Formatter {
		return silent{godog.NewBaseFmt(name, out)}
	})
})

// batch is scenarios that may run at the same time, so many at once.
type batch struct {
	scenarios []*suite.Scenario
	jobs      int
}

type performanceKey struct{}

// execute has godog walk through the batch. The steps were compiled when the
// files were loaded, so one step definition serves for all.
func (r *run) execute(ctx context.Context, b batch) error {
	if ctx.Err() != nil {
		return play.ErrInterrupted
	}
	if len(b.scenarios) == 0 {
		return nil
	}
	registerSilent()
	var complaints strings.Builder
	options := &godog.Options{Format: silentFormat, Output: &complaints, Strict: true, NoColors: true, Concurrency: b.jobs, DefaultContext: ctx, TestingT: r.T}
	if r.Output != nil {
		options.Format, options.Output = "pretty", r.Output
	}
	for _, file := range r.selection.Suite.Excerpts(b.scenarios) {
		options.FeatureContents = append(options.FeatureContents, godog.Feature{Name: file.Name, Contents: []byte(file.Text)})
	}
	waiting := &queue{byKey: map[string][]*suite.Scenario{}}
	for _, scenario := range b.scenarios {
		waiting.byKey[scenario.Key] = append(waiting.byKey[scenario.Key], scenario)
	}
	const usageError = 2
	status := godog.TestSuite{Name: "toolcert", Options: options, TestSuiteInitializer: func(s *godog.TestSuiteContext) {
		s.ScenarioContext().Before(func(ctx context.Context, pickle *godog.Scenario) (context.Context, error) {
			scenario := waiting.take(suite.Key(pickle))
			if scenario == nil {
				return ctx, fmt.Errorf("%s: scenario %q was not selected", pickle.Uri, pickle.Name)
			}
			return context.WithValue(ctx, performanceKey{}, r.begin(scenario)), nil
		})
		s.ScenarioContext().Step(`^`, r.step)
	}}.Run()
	if status == usageError {
		return fmt.Errorf("godog could not run the scenarios: %s", complaints.String())
	}
	if ctx.Err() != nil {
		return play.ErrInterrupted
	}
	return nil
}

// step plays what the step completes. The verdict comes with the last step, so
// that a first finding hides no other.
func (r *run) step(ctx context.Context) error {
	p := ctx.Value(performanceKey{}).(*performance)
	if !r.advance(ctx, p) {
		return nil
	}
	if outcome := r.finish(p); r.T != nil && outcome.Faults() != nil {
		return errors.New(r.Explain(outcome))
	}
	return nil
}

type queue struct {
	mu    sync.Mutex
	byKey map[string][]*suite.Scenario
}

func (q *queue) take(key string) *suite.Scenario {
	q.mu.Lock()
	defer q.mu.Unlock()
	alike := q.byKey[key]
	if len(alike) == 0 {
		return nil
	}
	q.byKey[key] = alike[1:]
	return alike[0]
}
