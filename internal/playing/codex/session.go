package codex

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/internal/base/process"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Enough of an error to tell its cause.
const maxFailure = 400

// session is one Codex process, and the tap that it takes for its provider.
type session struct {
	*Client
	servers  *servers
	tree     *process.Tree
	requests chan *asked
	// pending is the request that waits for its reply. It is nil once Codex has ended.
	pending *asked
	stops   []func()
}

// asked is a request that Codex has sent.
type asked struct {
	*wire.Request
	header http.Header
	reply  chan *wire.Message
}

func (c *Client) start(s setup) (*session, error) {
	return c.launch(&s, "exec", "--json", "--ephemeral", "--skip-git-repo-check", "Go ahead. "+marker.Turn.New())
}

// launch runs Codex in a new home, which stays empty without a setup.
func (c *Client) launch(config *setup, args ...string) (_ *session, err error) {
	s := &session{Client: c, requests: make(chan *asked)}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	h, err := newHome()
	if err != nil {
		return nil, err
	}
	s.stops = append(s.stops, h.remove)
	routes := http.NewServeMux()
	url, stop, err := loopback.Serve("", routes)
	if err != nil {
		return nil, err
	}
	s.stops = append(s.stops, stop)
	tap := strings.TrimSuffix(url, "/v1")
	if config != nil {
		if s.servers, err = newServers(config.tools); err != nil {
			return nil, err
		}
		routes.Handle("/mcp/{namespace}", s.servers.handler())
		routes.HandleFunc("POST /v1/responses", s.serve)
		if err := h.configure(config, tap); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command(c.binary, args...)
	cmd.Dir, cmd.Env = h.path("work"), h.environment(tap)
	if s.tree, err = process.Start(cmd, nil); err != nil {
		return nil, err
	}
	s.stops = append(s.stops, s.tree.Stop)
	return s, nil
}

func (s *session) close() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
	s.stops = nil
}

func (s *session) serve(w http.ResponseWriter, r *http.Request) {
	request := wire.ReadRequest(w, r, responses.API)
	if request == nil {
		return
	}
	ask := &asked{Request: request, header: r.Header.Clone(), reply: make(chan *wire.Message, 1)}
	for _, name := range []string{"Accept-Encoding", "Content-Encoding", "Content-Length"} {
		ask.header.Del(name) // each hop has its own
	}
	select {
	case s.requests <- ask:
	case <-r.Context().Done():
		return
	}
	select {
	case reply := <-ask.reply:
		write(w, reply)
	case <-r.Context().Done():
	}
}

// write passes on no header but the content type, so no redirect leads Codex away.
func write(w http.ResponseWriter, reply *wire.Message) {
	if reply.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	w.Header()["Content-Type"] = reply.Header["Content-Type"]
	w.WriteHeader(reply.Status)
	_, _ = io.WriteString(w, reply.Body) // Codex may hang up at the final event
	if !reply.Broken.IsZero() {
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

// next waits until Codex sends a request, which is then pending, or ends.
func (s *session) next(ctx context.Context) error {
	s.pending = nil
	select {
	case s.pending = <-s.requests:
	case <-s.tree.Done():
	case <-time.After(s.timeout):
		s.hung.Store(true)
		return s.Hung()
	case <-ctx.Done():
		return play.ErrInterrupted
	}
	return nil
}

// await waits for a request that must come.
func (s *session) await(ctx context.Context) error {
	err := s.next(ctx)
	if err == nil && s.pending == nil {
		return fmt.Errorf("the Codex process sent no request: %s", s.exitSummary())
	}
	return err
}

// reaction is what Codex did with a reply.
type reaction struct {
	ran     []wire.ToolID
	failure string // why it failed the turn
}

// answer replies to the pending request, and waits until Codex has acted on that.
func (s *session) answer(ctx context.Context, reply *wire.Message) (reaction, error) {
	before := s.pending
	before.reply <- reply
	err := s.next(ctx)
	if err != nil {
		return reaction{}, err
	}
	did := reaction{ran: s.servers.take()}
	switch {
	case s.pending != nil:
		did.ran = append(did.ran, s.ownRuns(len(before.Calls))...)
	case s.tree.Wait() != nil:
		did.failure = s.turnFailure()
		if did.failure == "" {
			return did, fmt.Errorf("the Codex process died: %s", s.exitSummary())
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

func (s *session) turnFailure() string {
	for line := range strings.Lines(s.tree.Output()) {
		if gjson.Get(line, "type").Str == "turn.failed" {
			return display.Clip("Codex failed the turn: "+gjson.Get(line, "error.message").Str, maxFailure)
		}
	}
	return ""
}

// exitSummary says how a process that has ended did so.
func (s *session) exitSummary() string {
	words := "it ended"
	if err := s.tree.Wait(); err != nil {
		words += " with " + err.Error()
	}
	return words + cmp.Or(process.OutputTail(s.tree.Output()), " and printed nothing")
}
