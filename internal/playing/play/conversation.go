package play

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"sync"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

// Conversation is a script being played once, streamed or not.
type Conversation struct {
	Streamed bool
	// Turns hold keys until Mask is called.
	Turns []judge.Turn
	// Blocked says why it stopped short. No later case is played.
	Blocked string

	stage   *Stage
	aliases map[string]string // by handle
	last    *previous
	over    bool
}

// errOver ends a conversation whose last turn was refused. Whether that was allowed is for the judge.
var errOver = errors.New("refused")

// Converse begins a conversation.
func (s *Stage) Converse(streamed bool) *Conversation {
	return &Conversation{Streamed: streamed, stage: s, aliases: map[string]string{}}
}

// Play plays a whole script.
func (s *Stage) Play(ctx context.Context, script Script, streamed bool) *Conversation {
	conversation := s.Converse(streamed)
	conversation.Advance(ctx, script)
	return conversation
}

// Advance plays those cases of the script that it has not played yet.
func (c *Conversation) Advance(ctx context.Context, script Script) {
	for c.Blocked == "" && !c.over && len(c.Turns) < len(script) {
		rest, size := script[len(c.Turns):], 1
		for size < len(rest) && rest[size].Together {
			size++
		}
		c.Stop(c.playTogether(ctx, rest[:size]))
	}
}

// Stop ends the conversation for that reason, unless it is nil.
func (c *Conversation) Stop(err error) {
	c.over = errors.Is(err, errOver)
	if err != nil && !c.over {
		c.Blocked = c.stage.maskError(err).Error()
	}
}

func (c *Conversation) playTogether(ctx context.Context, cases []Case) error {
	takes, together := make([]*take, len(cases)), newCrowd(len(cases))
	for i := range cases {
		resolved, out, err := c.prepare(&cases[i])
		if err != nil {
			return err
		}
		takes[i] = &take{stage: c.stage, c: resolved, out: out, crowd: together}
	}
	return c.play(ctx, takes)
}

// play sends requests that are to be in flight together, and adds their turns.
func (c *Conversation) play(ctx context.Context, takes []*take) error {
	attempts, err := c.stage.sendTogether(ctx, takes)
	if err != nil {
		return err
	}
	for _, first := range attempts {
		if err := c.keep(ctx, c.stage.retryIfUnfair(ctx, first)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) sendTogether(ctx context.Context, takes []*take) ([]attempt, error) {
	if len(takes) > 1 {
		// Several crowds at once would test the length of the translator's queue.
		s.crowded.Lock()
		defer s.crowded.Unlock()
	}
	defer s.traffic.enter()()
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	attempts := make([]attempt, len(takes))
	var group sync.WaitGroup
	for i := 1; i < len(takes); i++ {
		group.Go(func() { attempts[i] = takes[i].attempt(ctx) })
		s.hold(ctx, takes[i].crowd.arrivals, crowdPace)
	}
	attempts[0] = takes[0].attempt(ctx)
	group.Wait()
	return attempts, nil
}

// keep adds a turn, unless it says nothing about its request.
func (c *Conversation) keep(ctx context.Context, a attempt) error {
	if err := c.stage.review(ctx, a.c, &a.turn, a.unreachable); err != nil {
		return err
	}
	c.Turns = append(c.Turns, a.turn)
	maps.Copy(c.aliases, a.aliases)
	c.last = &previous{outgoing: a.out}
	return nil
}

// takeUp fills in a case's aliases, and sees that the last turn lets it follow.
func (c *Conversation) takeUp(unresolved *Case) (*Case, error) {
	resolved, unknown := unresolved.resolve(c.aliases)
	if unknown != "" {
		return nil, fmt.Errorf("the alias of %s is not known, since no earlier request offered it", unknown)
	}
	if resolved.Follows != "" {
		outcome := client.Read(c.Turns[len(c.Turns)-1].Client.Response, c.Streamed)
		if outcome.Refused() {
			return nil, errOver
		}
		if len(outcome.Reply.Calls) == 0 {
			return nil, errors.New("the conversation cannot go on, since its last turn brought no call")
		}
		c.last.reply = outcome.Reply
	}
	return &resolved, nil
}

func (c *Conversation) prepare(unresolved *Case) (*Case, *outgoing, error) {
	resolved, err := c.takeUp(unresolved)
	if err != nil {
		return nil, nil, err
	}
	out, err := resolved.render(c.stage.Model, c.Streamed, c.last)
	if err != nil {
		return nil, nil, fmt.Errorf("the request cannot be built: %w", err)
	}
	return resolved, out, nil
}

// turnedAway reports a reply that is about the caller and not about the request.
func turnedAway(turn *judge.Turn) error {
	reply := turn.Client.Response
	if len(turn.Upstream) == 0 && (reply.Status == http.StatusUnauthorized || reply.Status == http.StatusTooManyRequests) {
		return fmt.Errorf("the translator answered HTTP %d without asking the upstream", reply.Status)
	}
	return nil
}
