package play_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/socket"
)

// hijacking keeps the connection that a WebSocket takes, so that a test can write half a frame.
type hijacking struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacking) Hijack() (_ net.Conn, buffers *bufio.ReadWriter, err error) {
	h.conn, buffers, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.conn, buffers, err
}

// afterFrame takes the upgrade and one frame, and then misbehaves.
func afterFrame(misbehave func(context.Context, socket.Peer, net.Conn)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		raw := &hijacking{ResponseWriter: w}
		peer := socket.Accept(raw, r)
		defer peer.Close(0, "")
		if _, err := peer.Receive(r.Context()); err == nil {
			misbehave(r.Context(), peer, raw.conn)
		}
	}
}

func TestABrokenSocketGivesAVerdict(t *testing.T) {
	const (
		startOfFrame = "\x81\x7e\x10\x00{"                        // of 4,096 bytes
		hugeFrame    = "\x81\x7f\x00\x00\x00\x00\x10\x00\x00\x00" // of 256 MiB
	)
	delta := socket.Frame{Text: `{"type":"response.output_text.delta","delta":"` + strings.Repeat("x", 1<<16) + `"}`}
	for name, c := range map[string]struct {
		serve http.HandlerFunc
		want  string
	}{
		"no answer to the upgrade": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "upgrade-broken"},
		"silence":                  {afterFrame(func(ctx context.Context, _ socket.Peer, _ net.Conn) { <-ctx.Done() }), "no-answer"},
		"silence inside a frame": {afterFrame(func(ctx context.Context, _ socket.Peer, conn net.Conn) {
			_, _ = io.WriteString(conn, startOfFrame)
			<-ctx.Done()
		}), "no-answer"},
		"a close inside a frame": {afterFrame(func(_ context.Context, _ socket.Peer, conn net.Conn) {
			_, _ = io.WriteString(conn, startOfFrame)
		}), "every try over WebSocket failed"},
		"a flood": {afterFrame(func(ctx context.Context, peer socket.Peer, _ net.Conn) {
			for peer.Send(ctx, delta) == nil {
				continue
			}
		}), "no-answer"},
		"a frame past the limit": {afterFrame(func(_ context.Context, _ socket.Peer, conn net.Conn) {
			_, _ = io.Copy(conn, io.MultiReader(strings.NewReader(hugeFrame), strings.NewReader(strings.Repeat("x", socket.MaxFrameSize+1))))
		}), "a frame is over the limit of 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			timeout := 300 * time.Millisecond
			if name == "a flood" || name == "a frame past the limit" {
				if testing.Short() {
					t.Skip("the race detector is too slow for 64 MiB")
				}
				timeout = time.Minute
			}
			harness, err := play.Open(t.Context(), withSockets(c.serve), play.Options{Timeout: timeout})
			if err != nil {
				t.Fatal(err)
			}
			defer harness.Close()
			played := harness.Play(t.Context(), play.Script{{Transport: play.TriesSocket}}, true)
			judgement := judge.Judge(judge.Setting{Profile: provider.Strict(), Level: judge.Codex, Style: wire.StyleChat}, played.Turns)
			if said := wire.Encode(judgement); played.Blocked != "" || !strings.Contains(said, c.want) {
				t.Errorf("want %q: %s %s", c.want, played.Blocked, said)
			}
		})
	}
}

// withSockets is the reference, but for its upgrades.
func withSockets(serve http.HandlerFunc) translators.Target {
	return translators.Handler("test", func(upstream string) http.Handler {
		posts := reference.New(reference.Options{Upstream: upstream})
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if socket.IsUpgrade(r) {
				serve(w, r)
			} else {
				posts.ServeHTTP(w, r)
			}
		})
	})
}
