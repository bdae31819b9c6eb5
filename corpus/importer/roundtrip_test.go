package importer_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/importer"
	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

var setting = judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex}

var builtInSuite = sync.OnceValue(func() *suite.Suite { return must(features.Load()) })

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
	options.Targets, options.Profile, err = builtin.Targets(translator, nil)
	if err != nil {
		t.Fatal(err)
	}
	return must(runner.Run(t.Context(), must(scenarios.Select(filter)), options))
}

func cases(t testing.TB, log string) []*importer.Found { return casesOf(t, log, false) }

func casesOf(t testing.TB, log string, keepText bool) (all []*importer.Found) {
	t.Helper()
	im := &importer.Importer{All: true, Setting: setting, KeepText: keepText, Stdin: strings.NewReader(log)}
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
	for _, scenario := range run(t, translator, builtInSuite(), suite.Filter{Tags: tag, Any: true}).Scenarios {
		for _, f := range scenario.Findings[:min(1, len(scenario.Findings))] {
			turns = append(turns, cassette.Turn{Exchange: scenario.Turn(f.Play, f.Turn).Exchange})
		}
	}
	var log bytes.Buffer
	if err := cassette.Write(&log, turns...); err != nil {
		t.Fatal(err)
	}
	imported := new(suite.Suite)
	found := slices.DeleteFunc(casesOf(t, log.String(), slices.Contains(needText, translator)), func(found *importer.Found) bool { return found.Rules == nil })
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

// missed gives, for each translator that passes some of its own logs, the rules that just those logs broke.
var missed = map[string]string{
	// A case is one request, and these faults need two.
	"caches-tables": "name-not-restored", "remembers-names": "name-invented name-invented", "table-per-user": "name-not-restored",
	// No log shows where a stream was cut.
	"drops-half-escape": "arguments-changed",
	// A case has no item ids on its calls.
	"joins-own-calls-twice":     "history-misnamed history-misnamed history-misnamed",
	"strips-replayed-namespace": "history-misnamed history-misnamed history-misnamed",
}

func TestALogFailsOnItsTranslatorAndPassesOnTheRightOnes(t *testing.T) {
	sample := []string{"no-cap", "forwards-repeats", "no-restore", "tail-displaces-original", "replaces-alias-in-text", "splits-unknown-names", "choice-becomes-required"}
	sample = slices.AppendSeq(slices.Concat(sample, needText), maps.Keys(missed))
	for _, translator := range builtin.All() {
		wanted := slices.Contains(sample, translator.Name) || effort.Thorough() && translator.Fails == "hazard-3"
		if !wanted {
			continue
		}
		t.Run(translator.Name, func(t *testing.T) {
			imported, found := faultsIn(t, translator.Name, "@"+translator.Fails)
			if len(found) == 0 && !slices.Contains(sample, translator.Name) {
				t.Skip("no single logged turn shows its fault")
			}
			if got := misses(run(t, translator.Name, imported, suite.Filter{Any: true}), found); got != missed[translator.Name] {
				t.Errorf("of %d logs, it passes those that broke %q; want %q", len(found), got, missed[translator.Name])
			}
			for _, name := range []string{builtin.Reference, "hashed", "head-keeping", "tail-keeping"} {
				for i, scenario := range run(t, name, imported, suite.Filter{Any: true}).Scenarios {
					if faults := scenario.Faults(); faults != nil {
						t.Errorf("%s breaks %v:\n%.2500s", name, faults, found[i].Feature.Files[found[i].Feature.Name])
					}
				}
			}
		})
	}
}

// misses lists the logged rules that the imported scenarios do not show again.
func misses(r *result.Result, found []*importer.Found) string {
	var rules []string
	for i, scenario := range r.Scenarios {
		if !slices.Contains(scenario.Faults(), found[i].Rules[0]) {
			rules = append(rules, found[i].Rules[0])
		}
	}
	return strings.Join(rules, " ")
}

// needText lists the translators whose fault shows only in a case that keeps its texts.
var needText = []string{"drops-instructions", "empties-look-alikes"}
