package codex

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// inexpressible is why Codex, left to itself, did not ask what the script asks.
type inexpressible string

func (e inexpressible) Error() string { return string(e) }

// Play has Codex play a script in one of its Dialects, by POST or over a socket. If it turns out that Codex
// does not put the script's question, there is only the reason.
func (c *Client) Play(ctx context.Context, harness *play.Harness, script play.Script, dialect play.Dialect, overSocket bool) (*play.Conversation, string) {
	p := &realPlay{Client: c, harness: harness, dialect: dialect, conversation: harness.Converse(play.Mode{Streamed: true, Socket: overSocket})}
	var err error
	for _, part := range conversations(script) {
		if err = p.converse(ctx, part); err != nil {
			break
		}
	}
	if why, ok := errors.AsType[inexpressible](err); ok {
		return nil, string(why)
	}
	p.conversation.Stop(err)
	return p.conversation, ""
}

// realPlay is a script being played in one dialect.
type realPlay struct {
	*Client
	harness      *play.Harness
	dialect      play.Dialect
	conversation *play.Conversation
}

// converse has one thread play cases that follow one another.
func (p *realPlay) converse(ctx context.Context, cases play.Script) error {
	if err := p.Hung(); err != nil {
		return err
	}
	cases = aimSearches(cases)
	cs, err := p.conversation.Next(ctx, &cases[0])
	if err != nil {
		return err
	}
	s, err := p.start(ctx, p.setupFor(cs, cases[1:]), p.conversation)
	if err != nil {
		return err
	}
	defer s.close()
	err = p.lead(ctx, s, cs)
	for rest := cases[1:]; err == nil; rest = rest[1:] {
		if err = p.turn(ctx, s, cs); err != nil || len(rest) == 0 {
			break
		}
		before := cs
		if cs, err = p.conversation.Next(ctx, &rest[0]); err == nil {
			err = p.goOn(ctx, s, before, cs)
		}
	}
	return err
}

// setupFor configures Codex for a first case and those that follow it.
func (p *realPlay) setupFor(first *play.Case, rest play.Script) setup {
	config := setup{model: p.harness.Model, dialect: p.dialect, overSocket: p.conversation.Socket, webSearch: first.Dialect == play.Direct}
	if config.overSocket {
		config.retries = 1
	}
	tools := first.Declared()
	for _, cs := range append(play.Script{*first}, rest...) {
		config.resumes = config.resumes || cs.Follows == play.ByResuming
		config.remoteCompaction = config.remoteCompaction || cs.Compacts == play.Remote
		config.asOpenAI = config.asOpenAI || cs.ChangesEffort
		config.agents = config.agents || runs(&cs, play.Spawns)
		if runs(&cs, play.CallsNested) {
			tools = append(tools, play.Tool{ID: play.Nested})
		}
	}
	for _, cs := range rest {
		for _, item := range cs.History {
			if item.Kind == play.Search {
				tools = append(tools, item.Tools...)
			} else {
				config.later = append(config.later, item.Tools...)
			}
		}
	}
	config.patches = slices.ContainsFunc(tools, func(tool play.Tool) bool { return tool.ID.Canonical() == applyPatch })
	config.tools = lists.Only(tools, p.serves)
	return config
}

func runs(cs *play.Case, program play.Program) bool {
	return slices.ContainsFunc(cs.Answer.Calls, func(call play.Call) bool { return call.Program == program })
}

// goOn does what the user does between two cases, and waits for the second's request.
func (p *realPlay) goOn(ctx context.Context, s *session, before, cs *play.Case) error {
	if s.pending == nil {
		if cs.Compacts == "" && !cs.UserSpeaksAfter(before) {
			return errors.New("the conversation cannot go on, since Codex ended it")
		}
		if err := p.act(ctx, s, cs); err != nil {
			return err
		}
		if err := s.await(ctx); err != nil {
			return err
		}
	}
	if why := s.mismatch(cs); why != "" {
		return errors.New(why)
	}
	return nil
}

// act begins a new turn of Codex's.
func (p *realPlay) act(ctx context.Context, s *session, cs *play.Case) (err error) {
	var options []string
	switch {
	case cs.Compacts != "":
		_, err = s.call(ctx, "thread/compact/start", "threadId", s.thread)
		return err
	case cs.Follows == play.ByResuming:
		s.setup.dialect = cmp.Or(cs.Dialect, s.setup.dialect)
		err = s.resume(ctx)
	case slices.ContainsFunc(cs.History, isAdditional):
		s.setup.tools = append(s.setup.tools, s.setup.later...)
		if err = s.home.configure(&s.setup, s.tap.url); err == nil {
			_, err = s.call(ctx, "config/mcpServer/reload")
		}
	case cs.ChangesEffort:
		options = []string{"effort", `"high"`}
	}
	if err != nil {
		return err
	}
	return s.say(ctx, "Go on. "+marker.Text.New(), options...)
}

// turn relays the pending request, and records what Codex does with the reply.
func (p *realPlay) turn(ctx context.Context, s *session, cs *play.Case) error {
	c := p.conversation
	var send play.Sender
	if c.Socket {
		send = s.sender(cs)
	}
	if err := c.Relay(ctx, cs, s.pending.Request, s.pending.header, send); err != nil {
		return err
	}
	turn := &c.Turns[len(c.Turns)-1]
	did, err := s.reactTo(ctx, turn.Client.Response)
	if runs(cs, play.CallsNested) {
		did.ran = throughScript(did.ran)
	}
	if err == nil && did.ran != nil {
		turn.Ran, turn.Failure = &did.ran, did.failure
	}
	if facts := turn.Client.Request.Socket; err == nil && cs.Interrupts && facts != nil && !facts.Interrupted && did.failure == "" {
		return inexpressible("the real Codex did not interrupt the reply")
	}
	return err
}

// reactTo gives Codex a reply, unless it has had it frame by frame, and says what it did.
func (s *session) reactTo(ctx context.Context, reply *wire.Message) (reaction, error) {
	switch {
	case s.pending == nil:
		return reaction{ran: s.servers.take(), failure: s.failure()}, nil
	case reply.Socket == nil:
		return s.answer(ctx, reply)
	case reply.TimedOut() && len(s.app.turns) == 0:
		s.pending = nil
		return reaction{ran: s.servers.take(), failure: "Codex is still waiting for the end of the reply"}, nil
	}
	return s.react(ctx)
}

// throughScript counts a script as run only if the tool that it calls has run, and that tool not at all.
func throughScript(ran []wire.ToolID) []wire.ToolID {
	scriptRan := slices.Contains(ran, play.Nested)
	return lists.Without(ran, func(id wire.ToolID) bool { return id == play.Nested || id.Canonical() == play.Exec.ID && !scriptRan })
}

// aimSearches has each search of the model ask for what the next case says that it finds.
func aimSearches(cases play.Script) play.Script {
	cases = slices.Clone(cases)
	for i := range cases[1:] {
		calls, finds := slices.Clone(cases[i].Answer.Calls), cases[i+1].History
		for n, place := range searchCalls(&cases[i]) {
			if n < len(finds) {
				calls[place].Payload = new(query(finds[n].Tools))
			}
		}
		cases[i].Answer.Calls = calls
	}
	return cases
}

// query is the arguments of a search that finds these tools alone, by their markers.
func query(tools []play.Tool) string {
	words := lists.Map(tools, func(tool play.Tool) string { return marker.For(tool.ID) })
	return wire.Encode(struct {
		Query string `json:"query"`
		Limit int    `json:"limit"`
	}{strings.Join(append(words, marker.Text.New()), " "), max(len(tools), 1)})
}
