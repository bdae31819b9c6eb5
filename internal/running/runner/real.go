package runner

import (
	"context"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// Each play of the real client is a process. Up to this many scenarios, every
// dialect meets every style in a few seconds.
const maxExhaustive = 10

// playReal has the real client play a scenario. Core scenarios are put in every
// dialect that they fit. In a long run the styles take turns.
func (r *scenarioRun) playReal(ctx context.Context) {
	dialects, why := r.session.Codex.Dialects(r.Script)
	if why != "" && len(r.harnesses) > 0 {
		r.leaveOut(why)
		return
	}
	if !r.exhaustive && r.Level != judge.Core && len(dialects) > 1 {
		dialects = dialects[:1]
	}
	for i, dialect := range dialects {
		for j, harness := range r.harnesses {
			if !r.exhaustive && j != (r.position+i)%len(r.harnesses) {
				continue
			}
			r.playRealIn(ctx, harness, dialect)
		}
	}
}

func (r *scenarioRun) playRealIn(ctx context.Context, harness *play.Harness, dialect play.Dialect) {
	for _, mode := range r.Modes(r.takesSockets) {
		if !mode.Streamed {
			continue
		}
		conversation, why := r.session.Codex.Play(ctx, harness, r.Script, dialect, mode.Socket)
		if why != "" {
			r.leaveOut(why)
			continue
		}
		r.conversations = append(r.conversations, conversation)
		r.plays = append(r.plays, result.Play{Style: harness.Style, Streamed: true, Socket: mode.Socket, Dialect: string(dialect)})
	}
}
