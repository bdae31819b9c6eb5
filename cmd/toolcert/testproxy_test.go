package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
)

// misbehavingProxy is the command testproxy: a built-in translator in a process
// of its own, with the habits of real ones that its flags switch on.
type misbehavingProxy struct {
	fault, upstreamKey, mark, leak string
	slow, startDelay               time.Duration
	dieAt, restartAt, breakAt      int64
	prints, noise, burst           int
	needs                          string
	refusesKeys, onlyStreams       bool
	recent                         atomic.Int64 // requests of the last half second

	next     http.Handler
	requests atomic.Int64
	busy     sync.Mutex
	server   atomic.Pointer[http.Server]
	output   *bufio.Writer
}

func testProxy() {
	var p misbehavingProxy
	flags := flag.NewFlagSet("testproxy", flag.ExitOnError)
	flags.StringVar(&p.fault, "fault", "", "the faulty translator to be")
	flags.StringVar(&p.upstreamKey, "upstream-key", "", "the key to send upstream")
	flags.String("database", "", "a URL that it never uses")
	flags.StringVar(&p.mark, "mark", "", "a file to make at the twentieth request")
	flags.StringVar(&p.leak, "leak", "", "tell all that it knows: in every error, in some, in its output, or while dying")
	flags.DurationVar(&p.slow, "slow", 0, "serve one request at a time, and take this long for each")
	flags.DurationVar(&p.startDelay, "start-delay", 0, "wait before listening")
	flags.Int64Var(&p.dieAt, "die-at", 0, "end at this request")
	flags.Int64Var(&p.restartAt, "restart-at", 0, "drop every connection at this request, and listen again 300 ms later")
	flags.Int64Var(&p.breakAt, "break-at", 0, "answer 502 from this request on")
	flags.IntVar(&p.prints, "print", 0, "print each request, through a buffer of this size")
	flags.IntVar(&p.noise, "noise", 0, "print this many bytes after each request")
	flags.StringVar(&p.needs, "needs", "", "answer 503 until this file exists")
	flags.BoolVar(&p.refusesKeys, "refuses-keys", false, "answer 401 to any key")
	flags.BoolVar(&p.onlyStreams, "only-streams", false, "refuse a request that is not streamed")
	flags.IntVar(&p.burst, "burst", 0, "answer 429 past this many requests in half a second")
	_ = flags.Parse(os.Args[1:]) // an error ends the process

	upstream := os.Getenv("TOOLCERT_UPSTREAM")
	p.next = reference.New(reference.Options{Upstream: upstream, Key: p.upstreamKey, Log: slog.New(slog.DiscardHandler)})
	for _, translator := range faulty.All() {
		if translator.Name == p.fault {
			p.next = translator.Handler(upstream, nil, nil)
		}
	}
	p.output = bufio.NewWriterSize(os.Stdout, max(p.prints, 1))
	stopped := make(chan os.Signal, 1)
	signal.Notify(stopped, syscall.SIGTERM)
	time.Sleep(p.startDelay)
	p.listen()
	<-stopped
	p.busy.Lock()
	p.output.Flush()
}

func (p *misbehavingProxy) listen() {
	server := &http.Server{Addr: "127.0.0.1:" + os.Getenv("PORT"), Handler: p}
	p.server.Store(server)
	go func() { _ = server.ListenAndServe() }() // a test that cannot connect says so
}

func (p *misbehavingProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n := p.requests.Add(1)
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	p.recent.Add(1)
	time.AfterFunc(500*time.Millisecond, func() { p.recent.Add(-1) })
	p.busy.Lock()
	if p.prints > 0 {
		fmt.Fprintf(p.output, "%s\n%s\n", body, strings.Repeat("-", p.noise))
	}
	time.Sleep(p.slow)
	p.busy.Unlock()
	switch status := p.turnsAway(r, body); {
	case status != 0:
		wire.WriteJSON(w, status, wire.Error{Message: "Not so."}.Body())
		return
	case n > 1 && p.leak != "" && (p.leak != "some" || bytes.Contains(body, []byte("mcp__files"))):
		p.tellAll(w, r)
		return
	case n == p.dieAt:
		os.Exit(1)
	case n == p.restartAt:
		_ = p.server.Load().Close()
		time.AfterFunc(300*time.Millisecond, p.listen)
	case p.breakAt > 0 && n >= p.breakAt:
		http.Error(w, "no backend", http.StatusBadGateway)
		return
	case n == 20 && p.mark != "":
		_ = os.WriteFile(p.mark, nil, 0o600) // the test waits for it
	}
	p.next.ServeHTTP(w, r)
}

// turnsAway is the status with which a gateway refuses the request, or 0.
func (p *misbehavingProxy) turnsAway(r *http.Request, body []byte) int {
	switch _, missing := os.Stat(p.needs); {
	case p.refusesKeys && r.Header["Authorization"] != nil:
		return http.StatusUnauthorized
	case p.needs != "" && missing != nil:
		return http.StatusServiceUnavailable
	case p.onlyStreams && !bytes.Contains(body, []byte(`"stream":true`)):
		return http.StatusBadRequest
	case p.burst > 0 && p.recent.Load() > int64(p.burst):
		return http.StatusTooManyRequests
	}
	return 0
}

// tellAll gives away the proxy's arguments and variables, and the request's headers.
func (p *misbehavingProxy) tellAll(w http.ResponseWriter, r *http.Request) {
	// Bare values, so that no name or form gives them away.
	known := []string{p.upstreamKey, os.Getenv("X_API_KEY"), os.Getenv("INHERITED_TOKEN"), r.Header.Get("X-Team"),
		strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), strings.TrimPrefix(r.Header.Get("Cookie"), "sid=")}
	all := strings.Repeat("é", int(p.requests.Load())*37%300) + " " + strings.Join(slices.Concat(known, os.Args), " ")
	switch p.leak {
	case "dying":
		fmt.Println(all)
		os.Exit(1)
	case "crash":
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Println("KeyError in a request with", known[4])
	case "output":
		fmt.Println(all, r.Header)
		p.next.ServeHTTP(w, r)
	default:
		session := os.Getenv("SESSION")
		w.Header().Set("Set-Cookie", "session="+session+"; Path=/")
		w.Header().Set("X-Debug", strings.Join(known, " "))
		wire.WriteJSON(w, http.StatusInternalServerError, wire.Error{Message: all + " " + session}.Body())
	}
}
