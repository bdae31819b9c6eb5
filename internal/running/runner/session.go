package runner

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/cucumber/godog"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/codex"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
)

// DefaultJobs keeps a proxy busy without queueing it into timeouts on a small CI machine.
const DefaultJobs = 8

// Options configures a run.
type Options struct {
	play.Options
	// Targets are one translator, in one or more styles. A scenario must pass on all.
	Targets []translators.Target
	Client  client.Model
	// Codex, if set, is the real client, which plays in place of the modelled one.
	Codex *codex.Client
	Jobs  int
	// Evidence keeps the exchanges of the scenarios that pass.
	Evidence bool
	// OnlyFailures keeps none of a scenario that passes with a note. Masking them is a waste where no report shows them.
	OnlyFailures bool
	// Progress is called as scenarios finish, from any goroutine.
	Progress func(done, total int)
	// Again returns the command that repeats a scenario.
	Again func(*suite.Scenario) string

	// Steps registers the user's own steps and hooks.
	Steps func(*godog.ScenarioContext)
	// Output gets godog's own report.
	Output io.Writer
	// Explain words findings as the error of the step that they belong to.
	Explain func([]result.Finding) string
	// Known reports a scenario whose failures a baseline lists. godog shows it as skipped.
	Known func(*result.Scenario) bool
}

// Session is a translator that is up, in each of its styles, and ready for scenarios.
type Session struct {
	Options
	harnesses []*play.Harness
	onlyCodex bool     // no unstreamed plays
	retries   sync.Map // the reasons for which requests were sent again
}

func newSession(options Options) *Session {
	s := &Session{Options: options}
	s.Client, s.Jobs = cmp.Or(s.Client, client.Codex), cmp.Or(s.Jobs, DefaultJobs)
	s.Profile, s.Secrets = cmp.Or(s.Profile, provider.Strict()), cmp.Or(s.Secrets, new(secret.Masker))
	return s
}

// Open starts the targets, for a godog suite that is the user's own.
func Open(ctx context.Context, options Options) (*Session, error) {
	s := newSession(options)
	if err := s.open(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) open(ctx context.Context) error {
	for _, target := range s.Targets {
		harness, err := play.Open(ctx, target, s.Options.Options)
		if err != nil {
			return err
		}
		s.harnesses = append(s.harnesses, harness)
	}
	return nil
}

// Close stops the targets.
func (s *Session) Close() {
	for _, harness := range s.harnesses {
		harness.Close()
	}
}

// Register adds toolcert's steps to a suite that is the user's own. A scenario without a level tag has that level.
func (s *Session) Register(steps *godog.ScenarioContext, level judge.Level) {
	register(steps, func(ctx context.Context, pickle *godog.Scenario) (*scenarioRun, error) {
		scenario, err := suite.FromPickle(pickle)
		if err != nil {
			return nil, err
		}
		return s.begin(ctx, scenario, level), nil
	})
}
