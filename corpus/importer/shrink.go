package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/shrink"
	"github.com/toolcert/toolcert/translators"
)

// Shrinker makes cases smaller on some targets. They start with the first case, so
// that a log that cannot be read costs no wait.
type Shrinker struct {
	Targets []translators.Target
	Options play.Options
	Setting judge.Setting

	harnesses []*play.Harness
}

// Shrink cuts the case down to what makes a target break the logged rule, or any
// rule if the log shows none. It says what it did. After an error the case is still whole.
func (s *Shrinker) Shrink(ctx context.Context, found *Found) (string, error) {
	for _, target := range s.Targets[len(s.harnesses):] {
		harness, err := play.Open(ctx, target, s.Options)
		if err != nil {
			return "", err
		}
		s.harnesses = append(s.harnesses, harness)
	}

	var others []string
	for _, harness := range s.harnesses {
		for _, streamed := range []bool{true, false} {
			if !streamed && found.Answer.Fails != "" && found.Script().StreamsOnly() {
				continue
			}
			t := playMode{harness, s.Setting, streamed}
			broken, err := t.broken(ctx, found.Case.Case)
			if err != nil {
				return "", err
			}
			wanted := found.Rules
			if wanted == nil {
				wanted = broken
			}
			if i := slices.IndexFunc(wanted, func(rule string) bool { return slices.Contains(broken, rule) }); i >= 0 {
				return found.shrinkOn(ctx, t, wanted[i])
			}
			others = append(others, broken...)
		}
	}
	return found.whyWhole(others, s.harnesses[0]), nil
}

// Close stops the targets.
func (s *Shrinker) Close() {
	for _, harness := range s.harnesses {
		harness.Close()
	}
}

// playMode is one way to play a case.
type playMode struct {
	harness  *play.Harness
	setting  judge.Setting
	streamed bool
}

// broken returns the rules that the case breaks, worst first.
func (t playMode) broken(ctx context.Context, c play.Case) ([]string, error) {
	script := c.Script()
	if next := sequel(c); next != nil {
		script = append(script, *next)
	}
	conversation := t.harness.Play(ctx, script, t.streamed)
	if conversation.Blocked != "" {
		return nil, errors.New(conversation.Blocked)
	}
	t.setting.Profile, t.setting.Style = t.harness.Profile, t.harness.Style
	return rulesOf(judge.Judge(t.setting, conversation.Turns).Findings), ctx.Err()
}

func (f *Found) whyWhole(others []string, harness *play.Harness) string {
	why := "it does not fail on this target"
	slices.Sort(others)
	if others != nil {
		why = fmt.Sprintf("this target breaks %s, and not %s as in the log", strings.Join(slices.Compact(others), ", "), f.Rules[0])
	}
	switch profile := f.NeededProfile(harness.Profile); {
	case profile != "":
		return "not shrunk: " + why + "; its rule needs --profile " + profile
	case f.Rules != nil && !f.keepText:
		return "not shrunk: " + why + "; if this is the logged proxy, the fault may need --keep-text"
	}
	return "not shrunk: " + why
}

func (f *Found) shrinkOn(ctx context.Context, t playMode, rule string) (string, error) {
	stillFails := func(c play.Case) bool {
		broken, _ := t.broken(ctx, c) // a play that is blocked shows nothing
		return slices.Contains(broken, rule)
	}
	small := shrink.Case(ctx, f.Case.Case, stillFails, shrink.Options{})
	// A fault of the request needs no call, but a fix must bring the call back too.
	if tools := small.Declared(); len(small.Answer.Calls) == 0 && small.Answer.Fails == "" && len(tools) > 0 && tools[len(tools)-1].Raw == "" {
		called := small
		called.Answer.Calls = []play.Call{{To: tools[len(tools)-1].ID}}
		if stillFails(called) {
			small = called
		}
	}
	if err := errors.Join(ctx.Err(), t.harness.Down()); err != nil {
		return "", err
	}
	shrunk := *f
	shrunk.Case.Case, shrunk.Rules, shrunk.Notes = small, []string{rule}, []string{"It is shrunk to what the fault needs."}
	if err := shrunk.write(); err != nil {
		return "", err
	}
	before := f.size()
	*f = shrunk
	if before == f.size() {
		return fmt.Sprintf("breaks %s on this target; %s", rule, before), nil
	}
	return fmt.Sprintf("breaks %s on this target; shrunk from %s to %s", rule, before, f.size()), nil
}
