package gauge_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// recorded are scenarios that between them have every kind of place.
var recorded = []string{
	"dialects/direct", "dialects/search", "dialects/code-mode", "prompts/several-in-parts", "prompts/order", "images/from-the-user",
	"images/among-parallel-results", "options/output-schema", "options/tuning", "options/sampling", "descriptions/namespace",
	"descriptions/grammar", "answers/reasoning-goes-back", "answers/details", "hosted-tools/replayed",
	"signatures/keeps-its-place",
	"errors/before-the-stream", "errors/context-overflow/a-context-overflow", "errors/context-overflow/a-context-overflow-inside-its-stream",
}

// A smaller number would mean that the recording or the mutator has broken.
const leastDistinct = 1000

// So many mutants of one kind are judged in one scenario.
const mostOfAKind = 3

// reason says why some mutants do no harm.
type reason struct {
	Why string
	// Mutants are each "STYLE MESSAGE PLACE: CHANGE", in which * is any text and (a|b) is either.
	Mutants []string
	// In limits the reason to the scenarios that it matches.
	In string
}

// pattern is one of a reason's mutants.
type pattern struct {
	written          string
	mutant, scenario *regexp.Regexp
	// needed says that it has explained a survivor.
	needed bool
}

// loadPatterns reads the reasons here, and those that an API's package has for its own style.
func loadPatterns(t *testing.T) (patterns []*pattern) {
	t.Helper()
	syntax := strings.NewReplacer(`\*`, ".*", `\(`, "(", `\)`, ")", `\|`, "|")
	compile := func(written string) *regexp.Regexp {
		return regexp.MustCompile("^" + syntax.Replace(regexp.QuoteMeta(written)) + "$")
	}
	files, _ := filepath.Glob("../../../wire/*/testdata/survivors.yaml") // the pattern is well formed
	for _, file := range append(files, "survivors.yaml") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var reasons []reason
		if err := yaml.Unmarshal(text, &reasons); err != nil {
			t.Fatal(err)
		}
		for _, r := range reasons {
			if r.Why == "" {
				t.Errorf("%q have no reason", r.Mutants)
			}
			for _, written := range r.Mutants {
				patterns = append(patterns, &pattern{written: written, mutant: compile(written), scenario: compile(cmp.Or(r.In, "*"))})
			}
		}
	}
	return patterns
}

func record(t *testing.T) *result.Result {
	t.Helper()
	loaded, err := features.Load()
	if err != nil {
		t.Fatal(err)
	}
	selection, err := loaded.Select(suite.Filter{Level: judge.Hardened, IDs: recorded})
	if err != nil {
		t.Fatal(err)
	}
	targets, _, err := builtin.Targets(builtin.Reference, nil)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := runner.Run(t.Context(), selection, runner.Options{Targets: targets, Evidence: true})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// gauge counts the mutants by "STYLE MESSAGE PLACE: CHANGE".
type gauge struct {
	made, judged int
	patterns     []*pattern
	// tried has the patterns that match each kind.
	tried       map[string][]*pattern
	unexplained map[string]bool // each with " in SCENARIO"
	timesJudged map[string]int  // likewise
}

func (g *gauge) measure(t *testing.T, id string, play result.Play) {
	t.Helper()
	setting := judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Hardened, Style: play.Style}
	turns := play.Turns
	for i := range turns {
		turns[i].Expect = nil // the general rules must find it by themselves
	}
	if findings := judge.Judge(setting, turns).Findings; findings != nil {
		t.Fatalf("%s fails before any change: %v", id, findings)
	}
	for _, turn := range turns {
		// The two modes send the same request.
		if play.Streamed {
			g.spoil(t, id, setting, turns, "request", turn.LastAttempt().Request, decode, encode)
		}
		switch reply := turn.Client.Response; {
		case reply.Status/100 != 2:
			g.spoil(t, id, setting, turns, "error", reply, decode, encode)
		case play.Streamed:
			g.spoil(t, id, setting, turns, "stream", reply, decodeStream, encodeStream)
		default:
			g.spoil(t, id, setting, turns, "reply", reply, decode, encode)
		}
	}
}

// spoil has the turns judged with each mutant in place of a message of theirs.
func (g *gauge) spoil(t *testing.T, id string, setting judge.Setting, turns []judge.Turn, name string, message *wire.Message, read func(string) any, write func(any) string) {
	original := message.Body
	defer func() { message.Body = original }()
	message.Body = write(read(original))
	if findings := judge.Judge(setting, turns).Findings; findings != nil {
		t.Fatalf("the %s of %s fails once it is written again, and so would every mutant: %v", name, id, findings)
	}
	for m := range mutants(read(original), "") {
		key := string(setting.Style) + " " + name + " " + m.place + ": " + m.change
		g.made++
		// A verdict tells nothing new where every reason that would explain it is known to be needed.
		reasons := g.reasonsFor(key, id)
		if g.unexplained[key+" in "+id] || len(reasons) > 0 && !slices.ContainsFunc(reasons, func(p *pattern) bool { return !p.needed }) {
			continue
		}
		// A long list has the same place many times.
		g.timesJudged[key+" in "+id]++
		if g.timesJudged[key+" in "+id] > mostOfAKind {
			continue
		}
		g.judged++
		message.Body = write(m.document)
		if judge.Judge(setting, turns).Findings != nil {
			continue
		}
		for _, p := range reasons {
			p.needed = true
		}
		if len(reasons) == 0 {
			g.unexplained[key+" in "+id] = true
		}
	}
}

func (g *gauge) reasonsFor(key, id string) []*pattern {
	matching, known := g.tried[key]
	if !known {
		matching = lists.Only(g.patterns, func(p *pattern) bool { return p.mutant.MatchString(key) })
		g.tried[key] = matching
	}
	return lists.Only(matching, func(p *pattern) bool { return p.scenario.MatchString(id) })
}

func TestEverySurvivorHasAReason(t *testing.T) {
	if !effort.Thorough() {
		t.Skip("it takes a minute; set TOOLCERT_THOROUGH=1")
	}
	g := &gauge{patterns: loadPatterns(t), tried: map[string][]*pattern{}, unexplained: map[string]bool{}, timesJudged: map[string]int{}}
	for _, scenario := range record(t).Scenarios {
		for _, play := range scenario.Plays {
			g.measure(t, scenario.ID, play)
		}
	}
	t.Logf("%d mutants of %d kinds, of which %d were judged", g.made, len(g.tried), g.judged)
	for _, style := range apis.Styles() {
		other := func(key string) bool { return !strings.HasPrefix(key, string(style)+" ") }
		if kinds := len(slices.DeleteFunc(slices.Collect(maps.Keys(g.tried)), other)); kinds < leastDistinct {
			t.Errorf("only %d kinds of mutant in the style %s", kinds, style)
		}
	}
	for _, p := range g.patterns {
		if !p.needed {
			t.Errorf("%q explains no survivor", p.written)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(g.unexplained)) {
		t.Errorf("survives: %s", key)
	}
}
