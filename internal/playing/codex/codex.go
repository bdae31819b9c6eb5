// Package codex runs scenarios with the real Codex CLI as the client.
//
//	codex ──▶ tap ──▶ translator ──▶ mock
//	  └──▶ MCP servers with the script's tools
//
// Each conversation is a "codex app-server" with a home of its own, to which toolcert is the
// user. The tap first plays the model itself, to give Codex the script's history. Then it relays
// Codex's requests, by POST or WebSocket, one for each case, and notes which tools ran.
//
// Goals: a play counts only if Codex's request holds what the case declares; the
// user's own set-up is neither read nor changed; Codex never sees a key.
//
// Non-goals: verdicts, and knowing how Codex rewrites names, which is observed.
package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/toolcert/toolcert/internal/base/process"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// Client is a Codex binary that is known to work.
type Client struct {
	Version string

	binary  string
	timeout time.Duration
	own     *client.Registry // the tools that Codex brings itself
	hung    atomic.Bool
	// databases are the files of a first start, by name. Making them is half of the time that a start takes.
	databases map[string][]byte
}

// Open checks that binary is Codex, and that it takes toolcert's set-up. Timeout
// bounds each wait for it, then and later.
func Open(ctx context.Context, binary string, timeout time.Duration) (*Client, error) {
	c := &Client{timeout: cmp.Or(timeout, play.DefaultTimeout)}
	path, err := exec.LookPath(binary)
	if err != nil {
		return nil, fmt.Errorf("cannot run Codex: %w", err)
	}
	if c.binary, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if err := c.readVersion(ctx); err != nil {
		return nil, fmt.Errorf("%s does not answer --version as the Codex CLI does: %w", binary, err)
	}
	if err := c.keepDatabases(ctx); err != nil {
		return nil, fmt.Errorf("cannot use Codex %s: %w", c.Version, err)
	}
	if err := c.learnOwnTools(ctx); err != nil {
		return nil, fmt.Errorf("cannot use Codex %s: %w", c.Version, err)
	}
	return c, nil
}

// Hung returns an error once Codex has run into the timeout. No later script is played.
func (c *Client) Hung() error {
	if c.hung.Load() {
		return fmt.Errorf("the Codex process hung for %s; if it is only slow, raise --timeout or lower --jobs", c.timeout)
	}
	return nil
}

var versionLine = regexp.MustCompile(`(?m)^codex\S* (\d[\w.+-]*)\s*$`)

func (c *Client) readVersion(ctx context.Context) error {
	h, err := newHome()
	if err != nil {
		return err
	}
	defer h.remove()
	const nowhere = "http://127.0.0.1:0"
	tree, err := process.Start(h.command(c.binary, nowhere, "--version"), nil)
	if err != nil {
		return err
	}
	defer tree.Stop()
	select {
	case <-tree.Done():
	case <-time.After(c.timeout):
		c.hung.Store(true)
		return c.Hung()
	case <-ctx.Done():
		return play.ErrInterrupted
	}
	match := versionLine.FindStringSubmatch(tree.Output())
	if match == nil {
		return errors.New(exitSummary(tree))
	}
	c.Version = match[1]
	return nil
}

func (c *Client) learnOwnTools(ctx context.Context) error {
	probe := play.Case{Tools: []play.Tool{{ID: wire.ToolID{Namespace: mcpPrefix + "probe", Name: "ping"}}}}
	s, err := c.start(ctx, setup{model: play.DefaultModel, dialect: play.Direct, tools: probe.Tools, patches: true}, nil)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.begin(ctx); err != nil {
		return err
	}
	if why := s.mismatch(&probe); why != "" {
		return fmt.Errorf("%s; use version 0.149 or later", why)
	}
	c.own = client.NewRegistry(s.pending.Request)
	return nil
}

// keepDatabases has a process make its databases in an empty home, and start no thread.
func (c *Client) keepDatabases(ctx context.Context) error {
	s, err := c.prepare(setup{model: play.DefaultModel}, nil)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.initialize(ctx); err != nil {
		return err
	}
	s.app.stop(s.timeout)
	c.databases, err = s.home.databases()
	return err
}
