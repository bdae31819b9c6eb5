package fuzz

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/translators"
)

// rig is one translator under test, which it can bring back after a case has killed it.
type rig struct {
	generator
	target  translators.Target
	options play.Options
	client  client.Model
	stage   *play.Stage
	// down says why the translator can no longer be asked.
	down error
	// fragile says that it has been down, so that each further case is followed by a pulse.
	fragile bool
	// hurry, if set, is a shorter timeout for what is played alone.
	hurry time.Duration
	// known holds the traits of the causes so far, by rule.
	known map[string][]traits
	// elusive holds the rules that a case broke once and not again.
	elusive map[string]bool
}

// outcome is how a script went.
type outcome struct {
	played   bool
	findings []judge.Finding
	refused  bool
	broken   bool // a reply was cut off
	// fatal says that the translator died or hung.
	fatal error
	// turnedAway says that it would not serve the caller, as with HTTP 429.
	turnedAway error
}

func openRig(ctx context.Context, target translators.Target, options *Options) (*rig, error) {
	staging := options.Options
	staging.KeepAlive, staging.SingleTry = true, true
	stage, err := play.Open(ctx, target, staging)
	if err != nil {
		return nil, err
	}
	return &rig{
		generator: generator{options.Seed, options.Level, stage.Profile, stage.Style},
		target:    target, options: stage.Options, client: options.Client, stage: stage,
		known: map[string][]traits{}, elusive: map[string]bool{},
	}, nil
}

// play is safe to call from many goroutines.
func (r *rig) play(ctx context.Context, script play.Script, streamed bool) outcome {
	conversation := r.stage.Play(ctx, script, streamed)
	if ctx.Err() != nil {
		return outcome{}
	}
	setting := judge.Setting{Profile: r.profile, Client: r.client, Level: r.level, Style: r.style}
	ruling := judge.Judge(setting, conversation.Turns)
	if len(ruling.Findings) > 0 {
		conversation.Mask(setting, &ruling)
	}
	o := outcome{played: true, findings: ruling.Findings, fatal: r.stage.Down()}
	for _, turn := range conversation.Turns {
		reply := turn.Client.Response
		if judge.IsTimeout(reply) {
			o.fatal = errors.New("the translator hangs: " + reply.Broken)
		}
		o.broken = o.broken || reply.Broken != ""
		o.refused = o.refused || o.findings == nil && new(client.Read(reply, streamed)).Refused()
	}
	// A later turn is blocked if it builds on a tool that was refused or dropped, and the judge has ruled on that.
	if conversation.Blocked != "" && conversation.Turns == nil && o.fatal == nil {
		o.turnedAway = errors.New(conversation.Blocked)
	}
	return o
}

// pulse returns why the translator no longer answers, or nil.
func (r *rig) pulse(ctx context.Context) error {
	o := r.play(ctx, play.Script{{}}, false)
	if o.fatal == nil && o.broken {
		o = r.play(ctx, play.Script{{}}, false) // a dying process can still accept one connection
	}
	return o.fatal
}

// alone plays a script with nothing else in flight, on a translator that is up,
// and sees whether it survives. If it cannot be brought up, nothing is played.
func (r *rig) alone(ctx context.Context, script play.Script, streamed bool) outcome {
	if !r.revive(ctx) {
		return outcome{}
	}
	r.stage.Timeout = cmp.Or(r.hurry, r.options.Timeout)
	defer func() { r.stage.Timeout = r.options.Timeout }()
	o := r.play(ctx, script, streamed)
	if o.fatal == nil && (r.fragile || o.broken) {
		o.fatal = r.pulse(ctx)
	}
	r.down = o.fatal
	return o
}

// revive starts a command again, or finds that a proxy at a URL has recovered.
func (r *rig) revive(ctx context.Context) bool {
	if r.down == nil || r.stage == nil {
		return r.down == nil
	}
	r.close()
	r.fragile = true
	stage, err := play.Open(ctx, r.target, r.options)
	if err == nil {
		r.stage, r.down = stage, nil
	}
	return err == nil
}

func (r *rig) close() {
	if r.stage != nil {
		r.stage.Close()
		r.stage = nil
	}
}
