// Package fuzz generates hostile cases, plays them through a translator, and
// reduces what fails to one scenario for each cause.
//
// Goals: a case depends only on the seed, its number, the level, the profile and
// the style. Failures are looked into in the order of their numbers, so what is
// reported does not depend on the number of jobs or on timing. Memory is flat.
//
// A cause is a rule and the traits, such as a long name or a shared tail, that
// are left when a failure has been shrunk. A later failure of that rule with all
// of those traits is put down to the same cause.
//
// Non-goals: verdicts, which are the judge's; upstreams that fail; knowing any
// naming scheme.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/translators"
)

const (
	// A batch has this many cases for each job: enough that jobs seldom wait for its end.
	batchPerJob = 8
	// After an interrupt, what was found gets this long to be checked and written.
	graceTime = 3 * time.Second
)

// Options configures a run.
type Options struct {
	play.Options
	// Targets are one translator, in one or more styles. They take turns at the cases.
	Targets []translators.Target
	Client  client.Model
	Level   judge.Level
	Jobs    int
	Seed    uint64
	// No case starts after this many, or after Duration. Zero is no limit.
	Cases    int
	Duration time.Duration

	// Found is called with each cause. An error ends the run.
	Found func(Cause) error
	// Progress is called after each batch.
	Progress func(Tally)
}

// Tally counts a run.
type Tally struct {
	Cases, Failed int
	// Refused counts the cases that the translator refused, and was allowed to.
	Refused int
	Causes  int
}

func (t Tally) String() string {
	return fmt.Sprintf("cases: %d, refused as allowed: %d, failed: %d, causes: %d", t.Cases, t.Refused, t.Failed, t.Causes)
}

type run struct {
	Options
	Tally
	allTested []*testedTranslator
	// interrupted ends the search. The context that plays go by outlives it by graceTime.
	interrupted context.Context
	deadline    time.Time
}

// errFatal ends a run whose translator died or hung, once that has been reported.
var errFatal = errors.New("fatal")

// Run plays cases until a limit is reached, the translator dies or hangs, or ctx
// ends. An error means that it could not run or go on.
func Run(ctx context.Context, options Options) (Tally, error) {
	r := &run{Options: options, interrupted: ctx}
	r.Client, r.Level, r.Jobs = cmp.Or(r.Client, client.Codex), cmp.Or(r.Level, judge.Codex), max(r.Jobs, 1)
	for _, target := range r.Targets {
		tested, err := openTested(ctx, target, &r.Options)
		if err != nil {
			return Tally{}, err
		}
		defer tested.close()
		r.allTested = append(r.allTested, tested)
	}
	grace, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(graceTime, cancel) })()
	r.deadline = time.Now().Add(r.Duration)
	for r.wants(r.Tally.Cases + 1) {
		err := r.batch(grace)
		if errors.Is(err, errFatal) {
			break
		}
		if err != nil {
			return r.Tally, err
		}
		if r.Progress != nil {
			r.Progress(r.Tally)
		}
	}
	return r.Tally, nil
}

// wants reports whether the case with that number is still to be started.
func (r *run) wants(number int) bool {
	return r.interrupted.Err() == nil && (r.Options.Cases == 0 || number <= r.Options.Cases) && (r.Duration == 0 || time.Now().Before(r.deadline))
}

// entry is a case of a batch.
type entry struct {
	number int
	tested *testedTranslator
	testCase
	outcome
}

// batch plays the next cases together, and then looks into each in order, with nothing else in flight.
func (r *run) batch(ctx context.Context) error {
	entries := r.playTogether(ctx)
	for _, tested := range r.allTested {
		if tested.down == nil {
			tested.down = tested.checkUp(ctx)
		}
		if tested.down != nil {
			return r.findFatalCase(ctx, tested, entries)
		}
	}
	for _, e := range entries {
		if !e.played {
			break
		}
		if err := r.review(ctx, e); err != nil {
			return err
		}
	}
	for _, tested := range r.allTested {
		if !tested.restart(ctx) {
			return fmt.Errorf("while a failure was being shrunk, %w", tested.down)
		}
	}
	return nil
}

func (r *run) playTogether(ctx context.Context) []*entry {
	var (
		entries []*entry
		group   errgroup.Group
		trouble atomic.Bool
	)
	group.SetLimit(r.Jobs)
	for number := r.Tally.Cases + 1; len(entries) < batchPerJob*r.Jobs && r.wants(number) && !trouble.Load(); number++ {
		e := &entry{number: number, tested: r.allTested[(number-1)%len(r.allTested)]}
		entries = append(entries, e)
		group.Go(func() error {
			e.testCase = e.tested.generate(number)
			e.outcome = e.tested.play(ctx, e.script(), e.streamed)
			if e.fatal != nil {
				trouble.Store(true)
			}
			return nil
		})
	}
	_ = group.Wait() // no job returns an error
	for _, e := range entries {
		e.tested.down = cmp.Or(e.tested.down, e.fatal)
	}
	return entries
}

// review counts a case, and reports each of its failures that no known cause explains.
func (r *run) review(ctx context.Context, e *entry) error {
	if e.turnedAway != nil {
		return fmt.Errorf("at case %d %w; if it limits the rate, lift the limit or lower --jobs", e.number, e.turnedAway)
	}
	r.Tally.Cases++
	if e.refused {
		r.Refused++
	}
	if e.findings != nil || e.fatal != nil {
		r.Failed++
	}
	if e.fatal != nil {
		return cmp.Or(r.reduce(ctx, e, fatalFinding(e.fatal)), errFatal)
	}
	for _, finding := range roots(e.findings) {
		if !e.tested.explains(finding.Rule, e.traits()|modeOf(e.streamed)) {
			if err := r.reduce(ctx, e, finding); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) report(cause Cause) error {
	r.Causes++
	if r.Found == nil {
		return nil
	}
	return r.Found(cause)
}
