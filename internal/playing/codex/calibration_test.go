package codex

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/account/accounttest"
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
	tools := lists.Map(clienttest.Served, func(id wire.ToolID) play.Tool { return play.Tool{ID: id} })
	p := &realPlay{Client: c, dialect: play.Searching, harness: &play.Harness{Options: play.Options{Model: "m", Profile: provider.Strict()}, Style: wire.StyleChat}}
	s := p.opened(t, &play.Case{Tools: append(tools, play.Tool{ID: applyPatch, Kind: wire.KindCustom})})
	request := s.pending.Request
	did, err := s.answer(t.Context(), row.Reply())
	if err != nil {
		t.Fatal(err)
	}
	outcome := clienttest.Outcome{Ran: did.ran, Fails: did.failure != ""}
	ended := s.pending == nil
	// What Codex took for the model's words shows in its next request.
	if ended {
		if err := s.begin(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	outcome.Text = gjson.Get(s.pending.Raw, `input.#(role=="assistant").content.0.text`).Str
	if ended {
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

func TestCalibrationOfErrors(t *testing.T) {
	c := Real(t)
	for _, row := range clienttest.ErrorRows() {
		t.Run(row.Name, func(t *testing.T) {
			t.Parallel()
			if got, modelled := kindTaken(t, c, row.Reply), client.Read(row.Reply, true).Kind; got != row.Want || modelled != row.Want {
				t.Errorf("Codex %s: %s; the model: %s; the table: %s", c.Version, got, modelled, row.Want)
			}
		})
	}
}

// kindTaken gives Codex the reply for as long as it asks, and goes by that and by what it then tells the user.
func kindTaken(t *testing.T, c *Client, reply *wire.Message) client.ErrorKind {
	t.Helper()
	s, err := c.start(t.Context(), setup{model: "m", dialect: play.Direct, retries: 1}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	var did reaction
	requests := 0
	for err = s.begin(t.Context()); err == nil && s.pending != nil; requests++ {
		did, err = s.answer(t.Context(), reply)
	}
	switch {
	case err != nil || did.failure == "":
		t.Fatalf("the turn did not fail: %v", err)
	case strings.Contains(did.failure, "ran out of room"):
		return client.Overflow
	case strings.Contains(did.failure, "Quota exceeded"):
		return client.Quota
	case strings.Contains(did.failure, "rate limit") || strings.Contains(did.failure, "Too Many Requests"):
		return client.RateLimit
	case requests > 1:
		return client.Passing
	}
	return client.Final
}

func TestAllThatCodexSendsFitsTheSchemaAndHasARowInTheAccount(t *testing.T) {
	c := Real(t)
	read := play.Tool{ID: clienttest.Served[0]}
	history := []play.Item{{Kind: play.Calls, Calls: []play.Call{{To: read.ID, Result: play.WithImage}, {To: applyPatch, Kind: wire.KindCustom}}}}
	profile, _ := provider.Named("deepseek") // so that the history has reasoning
	for _, dialect := range []play.Dialect{play.Direct, play.Searching, play.Lite} {
		p := &realPlay{Client: c, dialect: dialect, harness: &play.Harness{Options: play.Options{Model: "m", Profile: profile}, Style: wire.StyleChat}}
		s := p.opened(t, &play.Case{Tools: []play.Tool{read, {ID: applyPatch, Kind: wire.KindCustom}}, History: history})
		request := s.pending.Request
		if missing, misfits := accounttest.Unaccounted(request, s.pending.header), request.API.CheckRequest(request); missing != nil || misfits != nil {
			t.Errorf("in the %s dialect, without a row: %q; outside the schema: %+v", dialect, missing, misfits)
		}
	}
}

// opened is a Codex whose pending request is that of the case.
func (p *realPlay) opened(t *testing.T, cs *play.Case) *session {
	t.Helper()
	p.conversation = p.harness.Converse(play.Mode{Streamed: true})
	s, err := p.start(t.Context(), p.setupFor(cs, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	if err := p.lead(t.Context(), s, cs); err != nil {
		t.Fatal(err)
	}
	return s
}
