package runner_test

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/translators"
)

// The mock holds a crowd's replies until all have arrived, which here they never do.
func TestProxyThatTakesOneRequestAtATimePasses(t *testing.T) {
	t.Parallel()
	var busy sync.Mutex
	r, err := run(t, suite.Filter{Tags: "@isolation"}, runner.Options{Targets: inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			busy.Lock()
			defer busy.Unlock()
			next.ServeHTTP(w, r)
		}
	})})
	if err != nil {
		t.Fatal(err)
	}
	if r.Summary.Passed == 0 || r.Summary.Failed+r.Summary.Blocked > 0 {
		t.Errorf("summary %+v, want all passed", r.Summary)
	}
}

// A server with one thread serves nobody else while a connection stays open.
func TestNoConnectionIsKeptOpen(t *testing.T) {
	t.Parallel()
	var peers sync.Map
	var reused atomic.Int64
	inProcess := inFront(func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if _, seen := peers.LoadOrStore(r.RemoteAddr, true); seen {
				reused.Add(1)
			}
			next.ServeHTTP(w, r)
		}
	})[0]
	unknown := translators.Target{Start: func(ctx context.Context, upstream string) (*translators.Running, error) {
		running, err := inProcess.Start(ctx, upstream)
		if err == nil {
			running.Concurrent = false
		}
		return running, err
	}}
	_, err := run(t, ids("round-trip/same-child-twice"), runner.Options{Targets: []translators.Target{unknown}})
	// The system may give one port out twice by chance.
	if err != nil || reused.Load() > 1 {
		t.Errorf("%d requests came on a used connection (error: %v)", reused.Load(), err)
	}
}
