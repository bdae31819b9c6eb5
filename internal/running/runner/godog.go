package runner

import (
	"context"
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

// execute has godog run the scenarios, so many at once.
func (r *run) execute(ctx context.Context, batch []*scenarioRun, jobs int) error {
	if ctx.Err() != nil {
		return play.ErrInterrupted
	}
	if len(batch) == 0 {
		return nil
	}
	registerSilent()
	var complaints strings.Builder
	options := &godog.Options{Format: silentFormat, Output: &complaints, Strict: true, NoColors: true, Concurrency: jobs, DefaultContext: ctx}
	if r.Output != nil {
		options.Format, options.Output = "pretty", r.Output
	}
	waiting := &queue{byKey: map[string][]*scenarioRun{}}
	chosen := make([]*suite.Scenario, len(batch))
	for i, s := range batch {
		chosen[i], waiting.byKey[s.Key] = s.Scenario, append(waiting.byKey[s.Key], s)
	}
	for _, file := range r.selection.Suite.Excerpts(chosen) {
		options.FeatureContents = append(options.FeatureContents, godog.Feature{Name: file.Name, Contents: []byte(file.Text)})
	}
	const usageError = 2
	status := godog.TestSuite{
		Name: "toolcert", Options: options, ScenarioInitializer: r.Steps,
		TestSuiteInitializer: func(s *godog.TestSuiteContext) { register(s.ScenarioContext(), waiting.next) },
	}.Run()
	switch {
	case status == usageError:
		return fmt.Errorf("godog could not run the scenarios: %s", complaints.String())
	case ctx.Err() != nil:
		return play.ErrInterrupted
	}
	for _, s := range batch {
		if s.undefined != nil {
			return s.undefined
		}
	}
	return nil
}

// queue finds the scenario of each pickle that godog parsed for itself.
type queue struct {
	mu    sync.Mutex
	byKey map[string][]*scenarioRun
}

func (q *queue) next(_ context.Context, pickle *godog.Scenario) (*scenarioRun, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	key := suite.Key(pickle)
	alike := q.byKey[key]
	if len(alike) == 0 {
		return nil, fmt.Errorf("%s: scenario %q was not selected", pickle.Uri, pickle.Name)
	}
	q.byKey[key] = alike[1:]
	return alike[0], nil
}
