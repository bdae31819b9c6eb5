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

// testedTranslator is one translator under test, which it can bring back after a case has crashed it.
type testedTranslator struct {
	generator
	target  translators.Target
	options play.Options
	client  client.Model
	harness *play.Harness
	// down says why the translator can no longer be asked.
	down error
	// wasDown says that it has been down, so that each further case is followed by a check that it is up.
	wasDown bool
	// shortTimeout, if set, is a shorter timeout for what is played alone.
	shortTimeout time.Duration
	// known holds the traits of the causes so far, by rule.
	known map[string][]traits
	// unrepeatable holds the rules that a case broke once and not again.
	unrepeatable map[string]bool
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

func openTested(ctx context.Context, target translators.Target, options *Options) (*testedTranslator, error) {
	playing := options.Options
	playing.KeepAlive, playing.SingleTry = true, true
	harness, err := play.Open(ctx, target, playing)
	if err != nil {
		return nil, err
	}
	return &testedTranslator{
		generator: generator{options.Seed, options.Level, harness.Profile, harness.Style},
		target:    target, options: harness.Options, client: options.Client, harness: harness,
		known: map[string][]traits{}, unrepeatable: map[string]bool{},
	}, nil
}

// play is safe to call from many goroutines.
func (t *testedTranslator) play(ctx context.Context, script play.Script, streamed bool) outcome {
	conversation := t.harness.Play(ctx, script, streamed)
	if ctx.Err() != nil {
		return outcome{}
	}
	setting := judge.Setting{Profile: t.profile, Client: t.client, Level: t.level, Style: t.style}
	judgement := judge.Judge(setting, conversation.Turns)
	if len(judgement.Findings) > 0 {
		conversation.Mask(setting, &judgement)
	}
	o := outcome{played: true, findings: judgement.Findings, fatal: t.harness.Down()}
	for _, turn := range conversation.Turns {
		reply := turn.Client.Response
		if reply.TimedOut() {
			o.fatal = errors.New("the translator hangs: " + reply.Broken.String())
		}
		o.broken = o.broken || !reply.Broken.IsZero()
		o.refused = o.refused || o.findings == nil && new(client.Read(reply, streamed)).Refused()
	}
	// A later turn is blocked if it builds on a tool that was refused or dropped, and the judge has ruled on that.
	if conversation.Blocked != "" && conversation.Turns == nil && o.fatal == nil {
		o.turnedAway = errors.New(conversation.Blocked)
	}
	return o
}

// checkUp returns why the translator no longer answers, or nil.
func (t *testedTranslator) checkUp(ctx context.Context) error {
	o := t.play(ctx, play.Script{{}}, false)
	if o.fatal == nil && o.broken {
		o = t.play(ctx, play.Script{{}}, false) // a dying process can still accept one connection
	}
	return o.fatal
}

// alone plays a script with nothing else in flight, on a translator that is up,
// and sees whether it survives. If it cannot be brought up, nothing is played.
func (t *testedTranslator) alone(ctx context.Context, script play.Script, streamed bool) outcome {
	if !t.restart(ctx) {
		return outcome{}
	}
	t.harness.Timeout = cmp.Or(t.shortTimeout, t.options.Timeout)
	defer func() { t.harness.Timeout = t.options.Timeout }()
	o := t.play(ctx, script, streamed)
	if o.fatal == nil && (t.wasDown || o.broken) {
		o.fatal = t.checkUp(ctx)
	}
	t.down = o.fatal
	return o
}

// restart starts a command again, or finds that a proxy at a URL has recovered.
func (t *testedTranslator) restart(ctx context.Context) bool {
	if t.down == nil || t.harness == nil {
		return t.down == nil
	}
	t.close()
	t.wasDown = true
	harness, err := play.Open(ctx, t.target, t.options)
	if err == nil {
		t.harness, t.down = harness, nil
	}
	return err == nil
}

func (t *testedTranslator) close() {
	if t.harness != nil {
		t.harness.Close()
		t.harness = nil
	}
}
