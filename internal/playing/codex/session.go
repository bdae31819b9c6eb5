package codex

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// Enough of an error to tell its cause.
const maxFailure = 400

// session is one thread of Codex's, and the tap that it takes for its provider.
type session struct {
	*Client
	setup   setup
	home    home
	tap     *tap
	servers *servers
	app     *appServer
	thread  string
	// pending is the request that waits for its reply. It is nil once Codex has ended its turn.
	pending *asked
	// ended is the last turn that ended.
	ended gjson.Result
	stops []func()
}

// start runs Codex in a new home, with a new thread. Conversation is where the tap relays a WebSocket to.
func (c *Client) start(ctx context.Context, config setup, conversation *play.Conversation) (*session, error) {
	s, err := c.prepare(config, conversation)
	if err != nil {
		return nil, err
	}
	if err := s.launch(ctx, "thread/start", "ephemeral", strconv.FormatBool(!config.resumes)); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// prepare makes all that a process needs.
func (c *Client) prepare(config setup, conversation *play.Conversation) (_ *session, err error) {
	s := &session{Client: c, setup: config}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if s.home, err = newHome(); err != nil {
		return nil, err
	}
	s.stops = append(s.stops, s.home.remove)
	if err = s.home.add(c.databases); err != nil {
		return nil, err
	}
	if s.servers, err = newServers(slices.Concat(config.tools, config.later)); err != nil {
		return nil, err
	}
	if s.tap, err = newTap(s.servers, conversation, config.sockets); err != nil {
		return nil, err
	}
	s.stops = append(s.stops, s.tap.stop)
	return s, nil
}

// launch starts a process, and has it take up a thread by that call.
func (s *session) launch(ctx context.Context, method string, params ...string) error {
	if err := s.initialize(ctx); err != nil {
		return err
	}
	started, err := s.call(ctx, method, params...)
	s.thread = started.Get("thread.id").Raw
	return err
}

func (s *session) initialize(ctx context.Context) error {
	if err := s.home.configure(&s.setup, s.tap.url); err != nil {
		return err
	}
	app, err := startAppServer(s.home.command(s.binary, s.tap.url, "app-server"), s.tap.spawned)
	if err != nil {
		return err
	}
	s.app, s.stops = app, append(s.stops, func() { app.stop(0) })
	// With this name, its requests are those of codex exec.
	_, err = s.call(ctx, "initialize", "clientInfo", rawjson.Texts("name", "codex_exec", "version", s.Version))
	return err
}

// resume ends the process, and goes on with its thread in a new one.
func (s *session) resume(ctx context.Context) error {
	s.app.stop(s.timeout)
	return s.launch(ctx, "thread/resume", "threadId", s.thread)
}

func (s *session) close() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
	s.stops = nil
}

// call makes a call, and returns its result.
func (s *session) call(ctx context.Context, method string, params ...string) (gjson.Result, error) {
	s.app.send(method, params...)
	for {
		answer, err := s.wait(ctx, s.app.answers, nil)
		switch {
		case err != nil:
			return answer, err
		case answer.Get("id").Int() != int64(s.app.calls): // that of a call which nobody waited for
		case answer.Get("error").Exists():
			return answer, inexpressible(display.Clip("the real Codex refuses "+method+": "+answer.Get("error.message").Str, maxFailure))
		default:
			return answer.Get("result"), nil
		}
	}
}

// say begins a turn with a message of the user's.
func (s *session) say(ctx context.Context, text string, options ...string) error {
	_, err := s.call(ctx, "turn/start", append(options, "threadId", s.thread, "input", userInput(text))...)
	return err
}

// begin has the user say the first thing, and waits for the request.
func (s *session) begin(ctx context.Context, options ...string) error {
	if err := s.say(ctx, "Go ahead. "+marker.Turn.New(), options...); err != nil {
		return err
	}
	return s.await(ctx)
}

func userInput(text string) string { return rawjson.Array(rawjson.Texts("type", "text", "text", text)) }

// wait waits for a message, or for a request, which is then pending. Meanwhile it does the tap's work.
// The time that the translator takes for that does not count against Codex.
func (s *session) wait(ctx context.Context, messages <-chan gjson.Result, requests <-chan *asked) (gjson.Result, error) {
	for {
		select {
		case message := <-messages:
			return message, nil
		case s.pending = <-requests:
			return gjson.Result{}, nil
		case work := <-s.tap.work:
			work(ctx)
		case <-s.app.tree.Done():
			return gjson.Result{}, fmt.Errorf("the Codex process died: %s", exitSummary(s.app.tree))
		case <-time.After(s.timeout):
			s.hung.Store(true)
			return gjson.Result{}, s.Hung()
		case <-ctx.Done():
			return gjson.Result{}, play.ErrInterrupted
		}
	}
}

// next waits until Codex sends a request, which is then pending, or ends the turn of its own thread.
func (s *session) next(ctx context.Context) error {
	for s.pending = nil; ; {
		turn, err := s.wait(ctx, s.app.turns, s.tap.requests)
		if err != nil || s.pending != nil {
			return err
		}
		// A sub-agent that ends well wakes its parent, whose request is the next.
		if s.ended = turn.Get("turn"); turn.Get("threadId").Raw == s.thread || s.failure() != "" {
			return nil
		}
	}
}

// await waits for a request that must come.
func (s *session) await(ctx context.Context) error {
	err := s.next(ctx)
	if err == nil && s.pending == nil {
		return fmt.Errorf("the Codex process sent no request: %s", cmp.Or(s.failure(), "it ended the turn"))
	}
	return err
}

// failure is why the last turn failed, if it did.
func (s *session) failure() string {
	if s.ended.Get("status").Str != "failed" {
		return ""
	}
	return display.Clip("Codex failed the turn: "+s.ended.Get("error.message").Str, maxFailure)
}

// reaction is what Codex did with a reply.
type reaction struct {
	// ran is nil if that cannot be told, since the next request is another thread's.
	ran     []wire.ToolID
	failure string // why it failed the turn
}

// answer replies to the pending request, and waits until Codex has acted on that.
func (s *session) answer(ctx context.Context, reply *wire.Message) (reaction, error) {
	s.pending.answer(ctx, reply)
	return s.react(ctx)
}

// react waits until Codex has acted on the reply to the pending request.
func (s *session) react(ctx context.Context) (reaction, error) {
	before := s.pending
	if err := s.next(ctx); err != nil {
		return reaction{}, err
	}
	did := reaction{ran: s.servers.take()}
	switch {
	case s.pending == nil:
		did.failure = s.failure()
	case s.pending.thread() != before.thread():
		did.ran = nil
	default:
		did.ran = append(did.ran, s.ownRuns(len(before.Calls))...)
		if before.line != nil && s.pending.line != before.line && !before.line.endedWell {
			did.failure = "Codex gave the socket up, and asked again"
		}
	}
	return did, nil
}

// ownRuns lists those of Codex's own tools that its newest calls reached. All
// that shows of a call that reached none is the text of its result.
func (s *session) ownRuns(earlierCalls int) []wire.ToolID {
	request, missed := s.pending.Request, map[string]bool{}
	for _, result := range request.Results {
		text := result.Output.Text()
		missed[result.CallID] = text == "aborted" || strings.HasPrefix(text, "unsupported ")
	}
	var ran []wire.ToolID
	declared := client.NewRegistry(request)
	for _, call := range request.Calls[min(earlierCalls, len(request.Calls)):] {
		if entry := declared.Exact(call.Tool); entry != nil && !s.servers.served[entry.ID] && !missed[call.CallID] {
			ran = append(ran, entry.ID)
		}
	}
	return ran
}
