// Package soak holds a test that the servers keep nothing from one request to
// the next. It is quick by default; TOOLCERT_SOAK=100000 sets the number of requests.
package soak

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/toolcert/toolcert/bench/load"
	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/recorder"
	"github.com/toolcert/toolcert/internal/base/loopback"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/translators/reference"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

const (
	// The first quarter of these fills the mock's journal and its store of responses.
	quickRequests = 1200
	clients       = 8
	// Connections' buffers come and go within this. Keeping each request would
	// exceed it even in the quick test.
	heapSlack = 1 << 20
	// A conversation has this many turns, and then is never heard of again.
	turns = 20
	// The recorder remembers the placeholders of each turn, until it has seen 256
	// conversations and starts afresh.
	bytesPerTurn, rememberedTurns = 2 << 10, 256 * turns
)

var traffic = load.Load{Tools: 6, Items: 5, Instructions: 300, Output: 200}

func TestMock(t *testing.T) {
	soak(t, func() string { return startMock(t) }, nil)
}

func TestReference(t *testing.T) {
	for _, style := range apis.Styles() {
		t.Run(string(style), func(t *testing.T) {
			soak(t, func() string {
				return serve(t, reference.New(reference.Options{Upstream: startMock(t), Style: style}))
			}, nil)
		})
	}
}

func TestRecorder(t *testing.T) {
	var written atomic.Int64
	folder := t.TempDir()
	taps, err := recorder.New(recorder.Options{Folder: folder, Report: func(_ string, turn *cassette.Turn, err error) {
		if err != nil {
			t.Error(err)
		} else if !turn.Unpaired() {
			written.Add(1)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	tap := func(handler func(*url.URL) http.Handler, target string) string {
		parsed, err := recorder.ParseTarget(target)
		if err != nil {
			t.Fatal(err)
		}
		return serve(t, handler(parsed))
	}
	soak(t, func() string {
		return tap(taps.Front, serve(t, reference.New(reference.Options{Upstream: tap(taps.Back, startMock(t))})))
	}, func(sent int) int {
		taps.Wait()
		if written.Load() != int64(sent) {
			t.Errorf("%d turns were written for %d requests", written.Load(), sent)
		}
		return min(sent, rememberedTurns) * bytesPerTurn
	})
}

func startMock(t *testing.T) string { return serve(t, mockupstream.New(mockupstream.Options{})) }

func serve(t *testing.T, handler http.Handler) string {
	base, stop, err := loopback.Serve("", handler)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return base
}

// soak sends the requests in four quarters. After each the heap must be no larger
// than after the first, and once the servers have stopped no goroutine may be left.
func soak(t *testing.T, start func() (base string), afterQuarter func(sent int) (mayKeep int)) {
	requests := quickRequests
	if text := os.Getenv("TOOLCERT_SOAK"); text != "" {
		var err error
		requests, err = strconv.Atoi(text)
		if err != nil || requests < quickRequests {
			t.Fatalf("TOOLCERT_SOAK must be a number of requests, at least %d", quickRequests)
		}
	}
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) }) // first in, so last to run
	c := client{
		Client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}},
		url:    start() + responses.API.Endpoint(),
		bodies: [2]string{traffic.Responses(false), traffic.Responses(true)},
	}
	var first int64
	for quarter := range 4 {
		sent := requests * (quarter + 1) / 4
		if err := c.send(t.Context(), requests*quarter/4, sent); err != nil {
			t.Fatal(err)
		}
		slack := heapSlack
		if afterQuarter != nil {
			slack += afterQuarter(sent)
		}
		heap := liveHeap()
		t.Logf("after %d requests: %d kB live, %d goroutines", sent, heap/1000, runtime.NumGoroutine())
		if quarter == 0 {
			first = heap
		} else if heap-first > int64(slack) {
			t.Errorf("the heap grew by %d kB", (heap-first)/1000)
		}
	}
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // pools take two collections to empty
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

type client struct {
	*http.Client
	url    string
	bodies [2]string // not streamed, and streamed
}

func (c *client) send(ctx context.Context, from, to int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for n := from; n < to && ctx.Err() == nil; n++ {
		group.Go(func() error { return c.post(ctx, n) })
	}
	return group.Wait()
}

// post sends a request with a tool and a prompt of its own, so that a cache by either would grow.
func (c *client) post(ctx context.Context, n int) error {
	body := strings.NewReplacer(`"tools":[`, fmt.Sprintf(`"tools":[{"type":"function","name":"tool_%d"},`, n), "Please", fmt.Sprintf("Step %d: please", n)).Replace(c.bodies[n%2])
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Thread-Id", strconv.Itoa(n/turns))
	response, err := c.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := wire.ReadBody(response.Body, "", response.ContentLength)
	if err == nil && !load.Answers(responses.API, reply) {
		err = fmt.Errorf("request %d: HTTP %d: %s", n, response.StatusCode, reply)
	}
	return err
}
