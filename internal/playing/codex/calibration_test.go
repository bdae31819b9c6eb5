package codex

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/client/clienttest"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// Real opens the binary that TOOLCERT_CODEX names, or skips the test.
func Real(t *testing.T) *Client {
	t.Helper()
	binary := os.Getenv("TOOLCERT_CODEX")
	if binary == "" {
		t.Skip("set TOOLCERT_CODEX to the path that recipes/codex.sh prints")
	}
	c, err := Open(t.Context(), binary, 0)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCalibration(t *testing.T) {
	c := Real(t)
	for _, row := range clienttest.Rows() {
		t.Run(row.Name, func(t *testing.T) {
			t.Parallel()
			request, outcome := react(t, c, row)
			if modelled := clienttest.Modelled(request, row); outcome.String() != row.Want || modelled.String() != row.Want {
				t.Errorf("Codex %s: %s; the model: %s; the table: %s", c.Version, outcome, modelled, row.Want)
			}
		})
	}
}

// react gives Codex the row as the reply to a request that declares every kind of tool.
func react(t *testing.T, c *Client, row clienttest.Row) (*wire.Request, clienttest.Outcome) {
	t.Helper()
	tools := mapped(clienttest.Served, func(id wire.ToolID) play.Tool { return play.Tool{ID: id} })
	p := &realPlay{Client: c, dialect: play.Searching, harness: &play.Harness{Options: play.Options{Model: "m", Profile: provider.Strict()}, Style: wire.StyleChat}}
	s, err := p.open(t.Context(), &play.Case{Tools: append(tools, play.Tool{ID: applyPatch, Kind: wire.KindCustom})}, nil)
	if s != nil {
		defer s.close()
	}
	if err != nil {
		t.Fatal(err)
	}
	request := s.pending.Request
	did, err := s.answer(t.Context(), row.Reply())
	if err != nil {
		t.Fatal(err)
	}
	outcome := clienttest.Outcome{Ran: did.ran, Fails: did.failure != ""}
	for line := range strings.Lines(s.tree.Output()) {
		if gjson.Get(line, "item.type").Str == "agent_message" {
			outcome.Text += gjson.Get(line, "item.text").Str
		}
	}
	if s.pending == nil {
		return request, outcome
	}
	for _, result := range s.pending.Results[len(request.Results):] {
		switch text := result.Output.Text(); {
		case strings.HasPrefix(text, "unsupported "):
			outcome.Errors = append(outcome.Errors, client.Unsupported)
		case text == "aborted":
			outcome.Errors = append(outcome.Errors, client.Aborted)
		case len(did.ran) == 0:
			outcome.Errors = append(outcome.Errors, client.BadArguments)
		case result.Kind == wire.KindSearch && len(s.pending.Tools) == len(request.Tools):
			// Every search of the table that can be read finds something.
			outcome.Ran, outcome.Errors = slices.Delete(outcome.Ran, 0, 1), append(outcome.Errors, client.BadArguments)
		}
	}
	return request, outcome
}
