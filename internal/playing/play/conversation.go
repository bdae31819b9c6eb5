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
	// Turns hold keys. Only what Mask returns may be written anywhere.
	Turns []judge.Turn
	// Blocked says why it stopped short. No later case is played.
	Blocked string

	harness *Harness
	aliases map[string]string // by handle
	last    *previous
	over    bool
}

// errOver ends a conversation whose last turn was refused. Whether that was allowed is for the judge.
var errOver = errors.New("refused")

// Converse begins a conversation.
func (h *Harness) Converse(streamed bool) *Conversation {
	return &Conversation{Streamed: streamed, harness: h, aliases: map[string]string{}}
}

// Play plays a whole script.
func (h *Harness) Play(ctx context.Context, script Script, streamed bool) *Conversation {
	conversation := h.Converse(streamed)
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
		c.Blocked = c.harness.maskError(err).Error()
	}
}

func (c *Conversation) playTogether(ctx context.Context, cases []Case) error {
	sendings, together := make([]*sending, len(cases)), newGroup(len(cases))
	for i := range cases {
		resolved, out, err := c.prepare(&cases[i])
		if err != nil {
			return err
		}
		sendings[i] = &sending{harness: c.harness, c: resolved, out: out, group: together}
	}
	return c.play(ctx, sendings)
}

// play sends requests that are to be in flight together, and adds their turns.
func (c *Conversation) play(ctx context.Context, sendings []*sending) error {
	attempts, err := c.harness.sendTogether(ctx, sendings)
	if err != nil {
		return err
	}
	for _, first := range attempts {
		if err := c.keep(ctx, c.harness.retryIfQueuedOrRestarted(ctx, first)); err != nil {
			return err
		}
	}
	return nil
}

func (h *Harness) sendTogether(ctx context.Context, sendings []*sending) ([]attempt, error) {
	if len(sendings) > 1 {
		// Several groups at once would test the length of the translator's queue.
		h.grouped.Lock()
		defer h.grouped.Unlock()
	}
	defer h.traffic.enter()()
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	attempts := make([]attempt, len(sendings))
	var sent sync.WaitGroup
	for i := 1; i < len(sendings); i++ {
		sent.Go(func() { attempts[i] = sendings[i].attempt(ctx) })
		h.hold(ctx, sendings[i].group.arrivals, groupPace)
	}
	attempts[0] = sendings[0].attempt(ctx)
	sent.Wait()
	return attempts, nil
}

// keep adds a turn, unless it says nothing about its request.
func (c *Conversation) keep(ctx context.Context, a attempt) error {
	if err := c.harness.review(ctx, a.c, &a.turn, a.unreachable); err != nil {
		return err
	}
	c.Turns = append(c.Turns, a.turn)
	maps.Copy(c.aliases, a.aliases)
	c.last = &previous{outgoing: a.out}
	return nil
}

// resolveAliases fills in a case's aliases, and sees that the last turn lets it follow.
func (c *Conversation) resolveAliases(unresolved *Case) (*Case, error) {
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
	resolved, err := c.resolveAliases(unresolved)
	if err != nil {
		return nil, nil, err
	}
	out, err := resolved.render(c.harness.Model, c.Streamed, c.last)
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
