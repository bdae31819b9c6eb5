package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cucumber/godog"

	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/wire"
)

type scenarioKey struct{}

func scenarioOf(ctx context.Context) *scenarioRun {
	r, _ := ctx.Value(scenarioKey{}).(*scenarioRun)
	return r
}

// register gives godog each step under its own pattern, and the hooks that they need. A
// scenario's steps are compiled together before the first runs, since what a When step
// may do, such as refuse, depends on the Then steps after it.
func register(scenarios *godog.ScenarioContext, begin func(context.Context, *godog.Scenario) (*scenarioRun, error)) {
	scenarios.Before(func(ctx context.Context, pickle *godog.Scenario) (context.Context, error) {
		r, err := begin(ctx, pickle)
		if err != nil {
			return ctx, err
		}
		r.started = time.Now()
		return context.WithValue(ctx, scenarioKey{}, r), nil
	})
	scenarios.After(afterScenario)
	scenarios.StepContext().Before(beforeStep)
	scenarios.StepContext().After(afterStep)
	for _, definition := range steps.Vocabulary() {
		scenarios.Step(definition.Pattern(), step{definition}.run)
	}
}

// afterScenario can come twice, since godog calls it at a failure and after the last step.
func afterScenario(ctx context.Context, _ *godog.Scenario, _ error) (context.Context, error) {
	if r := scenarioOf(ctx); r != nil {
		r.finish(ctx)
	}
	return context.WithValue(ctx, scenarioKey{}, nil), nil
}

func beforeStep(ctx context.Context, _ *godog.Step) (context.Context, error) {
	if r := scenarioOf(ctx); r != nil {
		r.step++
	}
	return ctx, nil
}

func afterStep(ctx context.Context, text *godog.Step, status godog.StepResultStatus, err error) (context.Context, error) {
	r := scenarioOf(ctx)
	_, ours := errors.AsType[faultError](err)
	switch {
	case r == nil || err == nil || ours || status == godog.StepSkipped:
	case status == godog.StepUndefined:
		r.undefined = fmt.Errorf("%s:%d: %w", r.File.Name, r.Steps[r.step-1].Line, steps.Unknown(text.Text))
		r.failOwnStep(ctx, err)
	default:
		r.failOwnStep(ctx, err)
	}
	return ctx, nil
}

// faultError is how one of our steps fails.
type faultError string

func (e faultError) Error() string { return string(e) }

type step struct{ *steps.Definition }

// run plays the turns that the step completes, and fails with the findings that belong to it.
func (s step) run(ctx context.Context) error {
	r := scenarioOf(ctx)
	if r == nil || r.Compiled[r.step-1].Definition != s.Definition {
		return fmt.Errorf("the step %q must stand in the scenario itself", s.Form)
	}
	if len(r.harnesses) == 0 {
		return godog.ErrSkip
	}
	r.play(ctx, r.Compiled[r.step-1].Turns)
	if r.played == 0 || !r.decided && r.judge() {
		return nil
	}
	r.decide(ctx)
	findings, blocked := r.outcome.FaultsUpTo(r.step)
	switch {
	case findings == nil && blocked == "":
		return nil
	case r.session.Known != nil && r.session.Known(r.outcome):
		return godog.ErrSkip
	case findings != nil && r.session.Explain != nil:
		return faultError(r.session.Explain(findings))
	}
	return faultError("blocked: " + blocked)
}

// Exchange is a turn of one play.
type Exchange struct {
	Style    wire.Style
	Streamed bool
	wire.Exchange
}

// Latest returns the turns that the latest When step of the context's scenario made, in each play.
func Latest(ctx context.Context) []Exchange {
	r := scenarioOf(ctx)
	if r == nil || r.Compiled[r.step-1].Turns == 0 {
		return nil
	}
	number := r.Script[r.Compiled[r.step-1].Turns-1].Step
	var latest []Exchange
	for i, conversation := range r.conversations {
		for _, turn := range conversation.Turns {
			if turn.Step == number {
				latest = append(latest, Exchange{r.plays[i].Style, r.plays[i].Streamed, turn.Exchange})
			}
		}
	}
	return latest
}
