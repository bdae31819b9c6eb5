package runner_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/toolcert/toolcert/internal/runner"
	"github.com/toolcert/toolcert/internal/suite"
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
