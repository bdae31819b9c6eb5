package corpus_test

import (
	"testing"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
)

// Each case, and the faulty translator that has the bug of its incident.
var offenders = map[string]string{
	"name-length/incident-bundled-plugins":                "no-cap",
	"duplicate-namespace/incident-rediscovered-namespace": "description-is-conflict",
	"round-trip/incident-vanished-mcp-tools":              "drops-namespaces",
	"round-trip/incident-after-a-flat-call":               "no-restore",
	"dialects/recorded-direct":                            "chokes-on-client-metadata",
	"dialects/recorded-search":                            "chokes-on-client-metadata",
	"dialects/recorded-lite":                              "chokes-on-client-metadata",
	"dialects/recorded-code-mode":                         "chokes-on-client-metadata",
}

func TestEachBuiltInRegressionFailsOnItsCulpritAlone(t *testing.T) {
	builtIn, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	for id, offender := range offenders {
		selection, err := builtIn.Select(suite.Filter{IDs: []string{id}})
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]result.Verdict{offender: result.Failed, builtin.Reference: result.Passed, "hashed": result.Passed} {
			var options runner.Options
			options.Targets, options.Profile, err = builtin.Targets(name, nil)
			if err != nil {
				t.Fatal(err)
			}
			outcome, err := runner.Run(t.Context(), selection, options)
			if err != nil {
				t.Fatal(err)
			}
			if got := outcome.Scenarios[0]; got.Verdict != want {
				t.Errorf("%s on %s: %s %v, want %s", id, name, got.Verdict, got.Faults(), want)
			}
		}
	}
}
