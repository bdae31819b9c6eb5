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
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Conversation is a script being played once, streamed or not.
type Conversation struct {
	Mode
	// Turns hold keys. Only what Mask returns may be written anywhere.
	Turns []judge.Turn
	// Blocked says why it stopped short. No later case is played.
	Blocked string

	harness *Harness
	aliases map[string]string // by handle
	last    *previous
	over    bool
	// start is the number of the translator's start that the last turn met.
	start int64

	// parent is set while a sub-agent has its turn.
	parent *thread
	socket *socketClient // nil unless the modelled client talks over one
	// before is what has led up to the next turn over WebSocket.
	before []wire.Exchange
}

// thread is where the parent of a sub-agent stands.
type thread struct {
	last   *previous
	socket *socketClient
}

// Mode is how a conversation's requests travel.
type Mode struct {
	Streamed bool `json:"streamed"`
	// Socket says that the client asks for a WebSocket.
	Socket bool `json:"websocket,omitzero"`
}

// errOver ends a conversation whose last turn was refused. Whether that was allowed is for the judge.
var errOver = errors.New("refused")

// Converse begins a conversation.
func (h *Harness) Converse(mode Mode) *Conversation {
	return &Conversation{Mode: mode, harness: h, aliases: map[string]string{}}
}

// Close ends the conversation's sockets.
func (c *Conversation) Close() {
	c.socket.close()
	if c.parent != nil {
		c.parent.socket.close()
	}
}

// Play plays a whole script.
func (h *Harness) Play(ctx context.Context, script Script, streamed bool) *Conversation {
	overSocket := script.Transport() != ""
	conversation := h.Converse(Mode{streamed || overSocket, overSocket})
	defer conversation.Close()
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
	sendings, together := make([]*Sending, len(cases)), newGroup(len(cases))
	for i := range cases {
		resolved, out, err := c.prepare(ctx, &cases[i])
		if err != nil {
			return err
		}
		sendings[i] = &Sending{harness: c.harness, c: resolved, out: out, group: together}
		if c.Socket && len(cases) == 1 {
			sendings[i].conversation, sendings[i].send = c, c.socketFor(ctx, resolved, out).send
		}
	}
	return c.play(ctx, sendings)
}

// play sends requests that are to be in flight together, and adds their turns.
func (c *Conversation) play(ctx context.Context, sendings []*Sending) error {
	attempts, err := c.harness.sendTogether(ctx, sendings)
	if err != nil {
		return err
	}
	for _, first := range attempts {
		counted := c.harness.retryIfRepairable(ctx, c.harness.retryIfDisturbed(ctx, first))
		if err := c.keep(ctx, counted); err != nil {
			return err
		}
	}
	return nil
}

func (h *Harness) sendTogether(ctx context.Context, sendings []*Sending) ([]attempt, error) {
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
	if err := c.harness.review(ctx, &a); err != nil {
		return err
	}
	a.turn.Before, c.before = c.before, nil
	c.Turns = append(c.Turns, a.turn)
	maps.Copy(c.aliases, a.aliases)
	c.last, c.start = &previous{outgoing: a.out, c: a.c, overSocket: c.Socket}, c.harness.starts.Load()
	return nil
}

func (c *Conversation) prepare(ctx context.Context, unresolved *Case) (*Case, *outgoing, error) {
	resolved, err := c.Next(ctx, unresolved)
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

// Next readies a case: it fills in its aliases, sees that the last turn lets it follow, and has
// the translator restart if it must. Its error is for Stop.
func (c *Conversation) Next(ctx context.Context, unresolved *Case) (*Case, error) {
	resolved, unknown := unresolved.resolve(c.aliases)
	if unknown != "" {
		return nil, fmt.Errorf("the alias of %s is not known, since no earlier request offered it", unknown)
	}
	if resolved.Follows != "" {
		if err := c.readLastReply(); err != nil {
			return nil, err
		}
	}
	switch resolved.Follows {
	case AsSubAgent:
		c.parent, c.socket = &thread{c.last, c.socket}, nil
	case AsParent:
		c.socket.close()
		c.parent.last.answer = c.last.reply.Text
		c.last, c.socket, c.parent = c.parent.last, c.parent.socket, nil
	}
	if resolved.Restarts && c.start == c.harness.starts.Load() {
		if err := c.harness.Restart(ctx); err != nil {
			return nil, err
		}
	}
	return &resolved, c.harness.ready(ctx)
}

// readLastReply returns why there is nothing to go on from, if so.
func (c *Conversation) readLastReply() error {
	outcome, asked := client.Read(c.Turns[len(c.Turns)-1].Client.Response, c.Streamed), c.last.c
	c.last.reply = outcome.Reply
	switch {
	case asked.Answer.Fails != "": // the client asks again
	case outcome.Refused():
		return errOver
	case len(asked.Answer.Calls) > 0 && len(outcome.Reply.Calls) == 0:
		return errors.New("the conversation cannot go on, since its last turn brought no call")
	case len(outcome.Reply.Calls) == 0 && outcome.Failure != "":
		return errors.New("the conversation cannot go on, since its last turn failed")
	case asked.Compacts == Standalone:
		return errors.New("the conversation cannot go on after a standalone compaction")
	case asked.Compacts == Remote && len(responses.Compactions(outcome.Reply.Items)) != 1:
		return errors.New("the conversation cannot go on, since its compaction failed")
	}
	return nil
}
