package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/internal/base/process"
	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/internal/playing/budget"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/wire"
)

// Defaults for Options.
const (
	DefaultModel = "mock"
	// A mock answers at once, so this is all the translator's own time, on a busy CI machine.
	DefaultTimeout = 15 * time.Second
	// Enough for a Python proxy to import its modules, or for go run to compile.
	DefaultStartTimeout = 90 * time.Second
)

// Options says how to talk to a translator, and what stands behind it.
type Options struct {
	Profile *provider.Profile // strict if nil
	// Reject makes the mock send its rejections, and not only record them.
	Reject bool
	Model  string
	APIKey string // a random one if empty
	// NoKey sends no Authorization header.
	NoKey  bool
	Header http.Header
	// Setup is a shell command to run each time that the translator has begun to listen.
	Setup string
	// Pace is the least time between two requests.
	Pace time.Duration
	// Budget, if set, counts and guards every request.
	Budget *budget.Budget
	// Secrets, if set, is the masker to use. It learns the run's keys.
	Secrets *secret.Masker
	// SingleTry leaves a timeout or a restart to the caller.
	SingleTry bool
	// KeepAlive reuses connections, so that a long run does not use up the ports.
	// A server with one thread is stuck on an idle connection, so it is off by default.
	KeepAlive bool
	// Timeout bounds each request, and StartTimeout the wait for the translator to listen.
	Timeout, StartTimeout time.Duration
}

// Harness is a running translator with the mock behind it.
type Harness struct {
	Options
	// Style is what the first probe found.
	Style wire.Style

	target   translators.Target
	upstream string
	query    string // goes behind every path
	current  atomic.Pointer[translators.Running]
	starts   atomic.Int64
	client   *http.Client
	watcher  *watcher
	stops    []func()

	responders      sync.Map     // by token
	strays          atomic.Int64 // upstream requests that no turn claimed
	grouped         sync.Mutex   // held while a group is in flight
	splitsGroups    atomic.Bool  // the translator has kept part of a group waiting
	health          health
	traffic         traffic
	pacer           pacer
	repairs         repairs
	waitedForOutput atomic.Bool
	// workingProbe is the probe that first reached the mock.
	workingProbe probe
	// losesText says that the translator passes requests on without the user's text. A probe then claims any request.
	losesText bool

	socketProbe sync.Once
	sockets     SocketSupport
	socketHung  atomic.Bool
}

// Open starts the mock and the target, and probes for the target's style. The
// error says what to change.
func Open(ctx context.Context, target translators.Target, options Options) (_ *Harness, err error) {
	h := &Harness{Options: options, target: target}
	h.Profile, h.APIKey = cmp.Or(h.Profile, provider.Strict()), cmp.Or(h.APIKey, "sk-toolcert-"+marker.Random())
	h.Timeout, h.StartTimeout = cmp.Or(h.Timeout, DefaultTimeout), cmp.Or(h.StartTimeout, DefaultStartTimeout)
	h.Secrets, h.watcher = cmp.Or(h.Secrets, new(secret.Masker)), newWatcher(h.clientKey())
	h.learnSecrets(target)
	defer func() {
		if err != nil {
			h.Close()
			err = h.maskError(err)
		}
	}()
	mock := mockupstream.New(mockupstream.Options{Profile: h.Profile, Lenient: !h.Reject, Director: h.routeToTurn, JournalSize: -1})
	var stop func()
	if h.upstream, stop, err = loopback.Serve(target.Listen, mock); err != nil {
		return nil, fmt.Errorf("starting the mock upstream: %w", err)
	}
	h.stops = append(h.stops, stop)
	if err := h.start(ctx); err != nil {
		return nil, err
	}
	h.client = newClient(h.KeepAlive || h.running().Concurrent)
	h.stops = append(h.stops, h.stopTranslator)
	if err := h.setUp(ctx); err != nil {
		return nil, err
	}
	return h, h.findStyle(ctx)
}

func (h *Harness) running() *translators.Running { return h.current.Load() }

func (h *Harness) start(ctx context.Context) error {
	starting, cancel := context.WithTimeout(process.WithObserver(ctx, h.watcher), h.StartTimeout)
	defer cancel()
	running, err := h.target.Start(starting, h.upstream)
	if err != nil {
		return err
	}
	own := *running
	if own.Stop != nil {
		own.Stop = sync.OnceFunc(own.Stop)
	}
	h.current.Store(&own)
	h.starts.Add(1)
	return nil
}

func (h *Harness) stopTranslator() {
	h.watcher.awaitLogs()
	h.client.CloseIdleConnections()
	if stop := h.running().Stop; stop != nil {
		stop()
	}
	h.searchLastOutput()
}

// CanRestart reports whether toolcert can stop the translator and start it again.
func (h *Harness) CanRestart() bool { return h.target.Restartable }

// Restart stops the translator, and waits until a new start of it passes requests on.
func (h *Harness) Restart(ctx context.Context) error {
	defer h.traffic.enterAlone()()
	h.stopTranslator()
	err := h.start(ctx)
	var turn judge.Turn
	if err == nil {
		_ = h.setUp(ctx) // it may fail where the translator has kept its settings; the probe tells
		turn, err = h.awaitRecovery(ctx)
	}
	if err == nil && len(turn.Upstream) == 0 {
		err = errors.New(h.failure(&turn, h.workingProbe.streamed))
	}
	if err != nil {
		return h.maskError(fmt.Errorf("the translator could not be started a second time: %w", err))
	}
	h.health.mu.Lock()
	defer h.health.mu.Unlock()
	h.health.cooling = false
	return nil
}

// Close stops the translator and the mock.
func (h *Harness) Close() {
	for _, stop := range slices.Backward(h.stops) {
		stop()
	}
	h.stops = nil
}

// searchLastOutput serves a user's own target, which shows only the end of its output.
func (h *Harness) searchLastOutput() {
	if h.CanWatch() {
		_, _ = io.WriteString(h.watcher, "\n"+h.running().Output()) // it takes everything
	}
}

// CanWatch reports whether the translator's output is captured.
func (h *Harness) CanWatch() bool { return h.running().Output != nil }

// claim registers reply as the handler of the upstream requests that contain one of the markers,
// until release is called.
func (h *Harness) claim(markers []string, reply func(*wire.Request) mockupstream.Reply) (release func()) {
	for _, each := range markers {
		h.responders.Store(each, reply)
	}
	return func() {
		for _, each := range markers {
			h.responders.Delete(each)
		}
	}
}

func (h *Harness) routeToTurn(request *wire.Request) (mockupstream.Reply, bool) {
	for _, kind := range []marker.Kind{marker.Turn, marker.Text} {
		for each := range kind.All(request.Raw) {
			if reply, claimed := h.replyOf(each, request); claimed {
				return reply, true
			}
		}
	}
	h.strays.Add(1)
	return h.replyOf(anyRequest, request)
}

// anyRequest stands for a marker in a claim on the requests that have none.
const anyRequest = "any request"

func (h *Harness) replyOf(claim string, request *wire.Request) (mockupstream.Reply, bool) {
	respond, claimed := h.responders.Load(claim)
	if !claimed {
		return mockupstream.Reply{}, false
	}
	return respond.(func(*wire.Request) mockupstream.Reply)(request), true
}
