package translators_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/toolcert/toolcert/translators"
)

const upstream = "http://127.0.0.1:9/v1"

func start(t *testing.T, target translators.Target) *translators.Running {
	t.Helper()
	running, err := target.Start(t.Context(), upstream)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(running.Stop)
	return running
}

func get(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// checkServesUntilStopped wants a running translator to answer /responses with want.
func checkServesUntilStopped(t *testing.T, running *translators.Running, want string) {
	t.Helper()
	if got, err := get(running.URL + "/responses"); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	running.Stop()
	if _, err := get(running.URL + "/responses"); err == nil {
		t.Error("it still answers after Stop")
	}
}

func TestHandlerServesUntilStopped(t *testing.T) {
	running := start(t, translators.Handler("echo", func(upstream string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path, " ", upstream) })
	}))
	checkServesUntilStopped(t, running, "/v1/responses "+upstream)
}
