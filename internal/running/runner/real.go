package runner

import (
	"context"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
)

// Each play of the real client is a process. Up to this many scenarios, every
// dialect meets every style in a few seconds.
const maxExhaustive = 10

// playReal has the real client play a scenario. Core scenarios are put in every
// dialect that they fit. In a long run the styles take turns.
func (r *run) playReal(ctx context.Context, p *performance) {
	dialects, why := r.Codex.Dialects(p.Script)
	if why != "" {
		p.leaveOut(why)
		return
	}
	exhaustive := len(r.selection.Scenarios) <= maxExhaustive
	if !exhaustive && p.Level != judge.Core {
		dialects = dialects[:1]
	}
	position := slices.Index(r.selection.Suite.Scenarios, p.Scenario)
	for i, dialect := range dialects {
		for j, stage := range p.stages {
			if !exhaustive && j != (position+i)%len(p.stages) {
				continue
			}
			conversation, why := r.Codex.Play(ctx, stage, p.Script, dialect)
			if why != "" {
				p.leaveOut(why)
				continue
			}
			p.conversations = append(p.conversations, conversation)
			p.plays = append(p.plays, result.Play{Style: stage.Style, Streamed: true, Dialect: string(dialect)})
		}
	}
}
