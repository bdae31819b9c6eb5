package codex

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// inexpressible is why Codex, left to itself, did not ask what the script asks.
type inexpressible string

func (e inexpressible) Error() string { return string(e) }

// Play has Codex play a script in one of its Dialects. If it turns out that Codex
// does not put the script's question, there is only the reason.
func (c *Client) Play(ctx context.Context, harness *play.Harness, script play.Script, dialect play.Dialect) (*play.Conversation, string) {
	p := &realPlay{Client: c, harness: harness, dialect: dialect, conversation: harness.Converse(true)}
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

// converse has one process play cases that follow one another.
func (p *realPlay) converse(ctx context.Context, cases play.Script) error {
	if err := p.Hung(); err != nil {
		return err
	}
	cases = aimSearches(cases)
	cs, err := p.conversation.Next(ctx, &cases[0])
	if err != nil {
		return err
	}
	s, err := p.open(ctx, cs, cases[1:])
	if s != nil {
		defer s.close()
	}
	for rest := cases[1:]; err == nil; rest = rest[1:] {
		if err = p.turn(ctx, s, cs); err != nil || len(rest) == 0 {
			break
		}
		if cs, err = p.conversation.Next(ctx, &rest[0]); err != nil {
			break
		}
		if s.pending == nil {
			return errors.New("the conversation cannot go on, since Codex ended it")
		}
		if why := s.mismatch(cs); why != "" {
			return errors.New(why)
		}
	}
	return err
}

// open starts Codex and leads it up to the first case's request.
func (p *realPlay) open(ctx context.Context, first *play.Case, rest play.Script) (*session, error) {
	config := setup{model: p.harness.Model, dialect: p.dialect}
	tools := first.Declared()
	for _, cs := range rest {
		for _, search := range cs.History {
			tools = append(tools, search.Tools...)
		}
	}
	for _, tool := range tools {
		config.patches = config.patches || tool.ID.Canonical() == applyPatch
		if p.serves(tool) {
			config.tools = append(config.tools, tool)
		}
	}
	history := first.History
	if listed := lists.Without(first.Tools, func(tool play.Tool) bool { return !p.serves(tool) }); p.dialect == play.Searching && len(listed) > 0 {
		history = append([]play.Item{{Kind: play.Search, Tools: listed}}, history...)
	}
	s, err := p.start(config)
	if err != nil {
		return nil, err
	}
	err = s.await(ctx)
	for _, item := range history {
		if err == nil {
			err = p.addHistory(ctx, s, item)
		}
	}
	if err != nil {
		return s, err
	}
	if why := s.mismatch(first); why != "" {
		return s, inexpressible(why)
	}
	return s, nil
}

// addHistory gives Codex a piece of history, by answering it as a model that makes those calls.
func (p *realPlay) addHistory(ctx context.Context, s *session, item play.Item) error {
	calls := item.Calls
	if item.Kind == play.Search {
		calls = []play.Call{{To: wire.SearchID, Kind: wire.KindSearch, Payload: new(query(item.Tools))}}
	}
	if len(calls) == 0 {
		return nil
	}
	var stream strings.Builder
	w := responses.NewWriter(marker.Random(), s.pending.Request, 0, func(event wire.Event) { stream.WriteString(event.String()) })
	put := func(output *responses.OutputItem, text string) {
		w.Append(output, text)
		w.Close(output)
	}
	// A provider that wants its reasoning back would have sent some.
	if _, wanted := p.harness.Profile.Rule(provider.ReasoningReplay, apis.OfStyle(p.harness.Style)); wanted {
		put(w.OpenReasoning(), "Let me think.")
	}
	for _, call := range lists.Map(calls, play.Call.Made) {
		put(w.OpenCall(call.Tool, call.Kind, call.CallID), call.Payload)
	}
	w.Complete(nil)
	s.servers.showImages(slices.ContainsFunc(calls, func(call play.Call) bool { return call.Result == play.WithImage }))
	defer s.servers.showImages(false)
	if _, err := s.answer(ctx, &wire.Message{Status: http.StatusOK, Body: stream.String()}); err != nil || s.pending != nil {
		return err
	}
	return inexpressible("the real Codex does not take the scenario's history: " + s.exitSummary())
}

// turn relays the pending request, and records what Codex does with the reply.
func (p *realPlay) turn(ctx context.Context, s *session, cs *play.Case) error {
	c := p.conversation
	if err := c.Relay(ctx, cs, s.pending.Request, s.pending.header); err != nil {
		return err
	}
	turn := &c.Turns[len(c.Turns)-1]
	did, err := s.answer(ctx, turn.Client.Response)
	if err == nil {
		turn.Ran, turn.Failure = &did.ran, did.failure
	}
	return err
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
