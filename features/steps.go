package features

import (
	"cmp"
	"context"
	"errors"

	"github.com/cucumber/godog"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/wire"
)

// Exchange is the four messages of a turn. Where the translator asked the upstream
// several times, they are those of the last attempt, and where it did not, they are nil.
type Exchange struct {
	Style    wire.Style
	Streamed bool

	ClientRequest, UpstreamRequest *wire.Message
	UpstreamReply, ClientReply     *wire.Message
}

// Exchanges returns, to a step of your own, what the latest When step exchanged. A scenario is
// played streamed and not, so there are usually two. Keys in them are not masked.
func Exchanges(ctx context.Context) []Exchange {
	var all []Exchange
	for _, turn := range runner.Latest(ctx) {
		upstream := turn.LastAttempt()
		all = append(all, Exchange{turn.Style, turn.Streamed, turn.Client.Request, upstream.Request, upstream.Response, turn.Client.Response})
	}
	return all
}

// Session is a translator that is up, for a godog suite of your own.
type Session struct {
	session *runner.Session
	level   judge.Level
}

// Open starts target. Of the options, those that say how to talk to it apply, and
// Level is that of scenarios without a level tag. The suite selects and reports.
func (o Options) Open(ctx context.Context, target translators.Target) (*Session, error) {
	options, err := o.runnerOptions(target)
	level, badLevel := judge.LevelNamed(cmp.Or(o.Level, string(judge.Codex)))
	if err := errors.Join(err, badLevel); err != nil {
		return nil, err
	}
	session, err := runner.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	return &Session{session, level}, nil
}

// Register adds toolcert's steps to a suite. It can be the suite's ScenarioInitializer.
func (s *Session) Register(steps *godog.ScenarioContext) { s.session.Register(steps, s.level) }

// Close stops the translator.
func (s *Session) Close() { s.session.Close() }
