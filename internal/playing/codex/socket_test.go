package codex

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/client/clienttest"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
	"github.com/toolcert/toolcert/wire/socket"
)

// startOverSocket has the user say something to a Codex whose upgrades go to the handler.
func startOverSocket(t *testing.T, c *Client, sockets http.HandlerFunc) *session {
	t.Helper()
	s, err := c.start(t.Context(), setup{model: "m", dialect: play.Direct, retries: 1, overSocket: true, sockets: sockets}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	if err := s.say(t.Context(), "Go."); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCalibrationOfUpgrades(t *testing.T) {
	c := Real(t)
	for status, want := range clienttest.UpgradeRows {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			var tries atomic.Int64
			s := startOverSocket(t, c, func(w http.ResponseWriter, _ *http.Request) {
				tries.Add(1)
				w.WriteHeader(status)
			})
			if err := s.next(t.Context()); err != nil {
				t.Fatal(err)
			}
			got := client.SlowlyRefused
			switch {
			case s.pending == nil:
				got = client.Rejected
			case tries.Load() == 1:
				got = client.Declined
			}
			if modelled := client.ReadUpgrade(&wire.Message{Status: status}); got != want || modelled != want {
				t.Errorf("Codex %s: %s; the model: %s; the table: %s", c.Version, got, modelled, want)
			}
		})
	}
}

func TestCalibrationOfFrames(t *testing.T) {
	c := Real(t)
	for _, row := range clienttest.SocketRows() {
		t.Run(row.Name, func(t *testing.T) {
			t.Parallel()
			if got, modelled := stepTaken(t, c, row), row.Modelled(); got != row.Want || modelled != row.Want {
				t.Errorf("Codex %s %s; the model %s; the table %s", c.Version, got, modelled, row.Want)
			}
		})
	}
}

// Codex pauses for about 0.2 s before it asks again. If it does nothing for this long, it waits.
const silence = 3 * time.Second

// stepTaken answers Codex's first request with the row, and sees what it does next.
func stepTaken(t *testing.T, c *Client, row clienttest.SocketRow) clienttest.Step {
	t.Helper()
	ctx, finish := context.WithCancel(t.Context())
	defer finish()
	var answered atomic.Bool
	second := make(chan string, 1)
	s := startOverSocket(t, c, func(w http.ResponseWriter, r *http.Request) {
		peer := socket.Accept(w, r)
		defer peer.Close(0, "")
		for frame, err := peer.Receive(ctx); err == nil; frame, err = peer.Receive(ctx) {
			switch {
			case gjson.Get(frame.Text, "generate").Exists():
				_ = peer.Send(ctx, socket.Frame{Text: `{"type":"response.completed","response":{"id":"warm"}}`})
			case answered.Swap(true):
				second <- frame.Text
				finish()
			default:
				reply(ctx, peer, row)
				time.AfterFunc(silence, finish)
			}
		}
	})
	interrupted := s.next(ctx) != nil
	switch {
	case len(second) > 0:
		return stepOf(<-second)
	case interrupted:
		return clienttest.Waits
	case s.pending != nil:
		return clienttest.Posts
	case s.failure() != "":
		return clienttest.Fails
	}
	return clienttest.Ends
}

func reply(ctx context.Context, peer socket.Peer, row clienttest.SocketRow) {
	for _, frame := range row.Frames {
		_ = peer.Send(ctx, frame) // Codex may have left at an earlier one
	}
	if row.Close != 0 {
		peer.Close(row.Close, "")
	}
}

func stepOf(frame string) clienttest.Step {
	switch {
	case gjson.Get(frame, responses.PreviousID).Exists():
		return clienttest.GoesOnShort
	case gjson.Get(frame, `input.#(type=="function_call_output")`).Exists():
		return clienttest.GoesOnWhole
	}
	return clienttest.Resends
}
