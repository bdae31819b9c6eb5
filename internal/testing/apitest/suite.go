package apitest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// Play plays the scenarios that are wanted through a built-in translator, and keeps their turns.
func Play(t *testing.T, translator string, profile *provider.Profile, wanted func(play.Script) bool) []*result.Scenario {
	t.Helper()
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, scenario := range loaded.Scenarios {
		if wanted(scenario.Script) {
			ids = append(ids, scenario.ID)
		}
	}
	selection, err := loaded.Select(suite.Filter{Level: judge.Hardened, IDs: ids})
	if err != nil {
		t.Fatal(err)
	}
	targets, _, err := builtin.Targets(translator, profile)
	if err != nil {
		t.Fatal(err)
	}
	options := runner.Options{Targets: targets, Evidence: true}
	options.Profile = profile
	outcome, err := runner.Run(t.Context(), selection, options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Scenarios
}

// Hop is a request of the reference's and the mock's reply.
type Hop struct {
	wire.Hop
	Scenario string
}

// Fewer would mean that the recording has broken.
const leastHops = 500

// UpstreamHops returns what passes between one style of the reference and the mock in the whole suite.
func UpstreamHops(t *testing.T, style wire.Style) (hops []Hop) {
	t.Helper()
	if testing.Short() {
		t.Skip("it plays the whole suite")
	}
	for _, scenario := range Play(t, builtin.Reference+"-"+string(style), provider.Strict(), func(play.Script) bool { return true }) {
		for _, played := range scenario.Plays {
			for _, turn := range played.Turns {
				if hop := turn.LastAttempt(); hop.Request != nil {
					hops = append(hops, Hop{hop, scenario.ID})
				}
			}
		}
	}
	if len(hops) < leastHops {
		t.Fatalf("only %d hops", len(hops))
	}
	return hops
}

// Replaying is a client that gets a recorded reply to whatever it sends.
func Replaying(reply *wire.Message) *http.Client { return &http.Client{Transport: replay{reply}} }

type replay struct{ *wire.Message }

func (r replay) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: r.Status, Header: r.Header, Body: io.NopCloser(strings.NewReader(r.Body)), Request: request}, nil
}
