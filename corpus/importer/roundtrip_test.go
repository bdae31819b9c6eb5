package importer_test

import (
	"bytes"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/builtin"
	"github.com/toolcert/toolcert/internal/client"
	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/play"
	"github.com/toolcert/toolcert/internal/result"
	"github.com/toolcert/toolcert/internal/runner"
	"github.com/toolcert/toolcert/internal/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

var everyTranslator = flag.Bool("every-translator", false, "take every faulty translator through its own logs, and not a sample")

var setting = judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(t *testing.T, translator string, scenarios *suite.Suite, filter suite.Filter) *result.Result {
	t.Helper()
	var (
		options runner.Options
		err     error
	)
	if options.Targets, options.Profile, err = builtin.Targets(translator, nil); err != nil {
		t.Fatal(err)
	}
	return must(runner.Run(t.Context(), must(scenarios.Select(filter)), options))
}

func cases(t testing.TB, log string) (all []*importer.Found) {
	t.Helper()
	im := &importer.Importer{Setting: setting, Stdin: strings.NewReader(log)}
	for found, err := range im.Cases(t.Context(), []string{"-"}) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, found)
	}
	return all
}

func shrunk(t *testing.T, translator string, found importer.Found) *importer.Found {
	targets, profile, _ := builtin.Targets(translator, nil) // run has checked the name
	shrinker := importer.Shrinker{Targets: targets[:1], Options: play.Options{Profile: profile}, Setting: setting}
	defer shrinker.Close()
	must(shrinker.Shrink(t.Context(), &found))
	return &found
}

// faultsIn records a translator on the scenarios of a tag, and imports the turns that show a fault by themselves.
// The first is also shrunk.
func faultsIn(t *testing.T, translator, tag string) (*suite.Suite, []*importer.Found) {
	var turns []cassette.Turn
	for _, scenario := range run(t, translator, must(features.Load()), suite.Filter{Tags: tag, Any: true}).Scenarios {
		for _, f := range scenario.Findings[:min(1, len(scenario.Findings))] {
			turns = append(turns, cassette.Turn{Exchange: scenario.Turn(f.Play, f.Turn).Exchange})
		}
	}
	var log bytes.Buffer
	if err := cassette.Write(&log, turns...); err != nil {
		t.Fatal(err)
	}
	imported := new(suite.Suite)
	found := slices.DeleteFunc(cases(t, log.String()), func(found *importer.Found) bool { return found.Rules == nil })
	if len(found) > 0 {
		if small := shrunk(t, translator, *found[0]); !slices.ContainsFunc(found, func(other *importer.Found) bool { return other.Feature.Name == small.Feature.Name }) {
			found = append(found, small)
		}
	}
	for _, one := range found {
		if err := one.Feature.Load(imported, "."); err != nil {
			t.Fatal(err)
		}
	}
	return imported, found
}

// missed says what a redacted case lacks, for the translators that pass some of their own logs.
var missed = map[string]string{
	"caches-tables": "a second request", "remembers-names": "a second request", "table-per-user": "a second request",
	"drops-half-escape": "the text", "drops-instructions": "the text", "empties-look-alikes": "the text",
	"joins-own-calls-twice": "the item ids of calls", "strips-replayed-namespace": "the item ids of calls",
}

func TestALogFailsOnItsTranslatorAndPassesOnTheRightOnes(t *testing.T) {
	sample := []string{"no-cap", "forwards-repeats", "no-restore", "tail-displaces-original", "replaces-alias-in-text", "splits-unknown-names", "choice-becomes-required"}
	for _, translator := range builtin.All() {
		verdict := strings.Fields(translator.Verdict)
		if verdict[0] != "fails" || !*everyTranslator && !slices.Contains(sample, translator.Name) {
			continue
		}
		t.Run(translator.Name, func(t *testing.T) {
			imported, found := faultsIn(t, translator.Name, verdict[1])
			if len(found) == 0 && *everyTranslator {
				t.Skip("no single logged turn shows its fault")
			}
			for _, name := range []string{translator.Name, builtin.Reference, "hashed", "head-keeping", "tail-keeping"} {
				for i, scenario := range run(t, name, imported, suite.Filter{Any: true}).Scenarios {
					faults := scenario.Faults()
					caught := slices.Contains(faults, found[i].Rules[0]) || missed[name] != ""
					if name == translator.Name && !caught || name != translator.Name && faults != nil {
						t.Errorf("the log broke %v, and %s breaks %v:\n%.2500s", found[i].Rules, name, faults, found[i].Feature.Files[found[i].Feature.Name])
					}
				}
			}
		})
	}
}
