package gauge_test

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/toolcert/toolcert/features"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/runner"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// recorded are scenarios that between them have every kind of place.
var recorded = []string{
	"dialects/direct", "dialects/search", "dialects/code-mode", "prompts/several-in-parts", "prompts/order", "images/from-the-user",
	"images/among-parallel-results", "options/output-schema", "options/tuning", "options/sampling", "descriptions/namespace",
	"descriptions/grammar", "answers/reasoning-goes-back", "answers/details", "hosted-tools/replayed",
	"errors/before-the-stream", "errors/context-overflow/a-context-overflow", "errors/context-overflow/a-context-overflow-inside-its-stream",
}

// A smaller number would mean that the recording or the mutator has broken.
const leastDistinct = 1000

// reason says why some mutants do no harm.
type reason struct {
	Why string
	// Mutants are each "STYLE MESSAGE PLACE: CHANGE", in which * is any text and (a|b) is either.
	Mutants []string
	// In limits the reason to the scenarios that it matches.
	In       string
	patterns []*regexp.Regexp
}

func loadReasons(t *testing.T) []*reason {
	t.Helper()
	text, err := os.ReadFile("survivors.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var reasons []*reason
	if err := yaml.Unmarshal(text, &reasons); err != nil {
		t.Fatal(err)
	}
	syntax := strings.NewReplacer(`\*`, ".*", `\(`, "(", `\)`, ")", `\|`, "|")
	for _, r := range reasons {
		for _, written := range r.Mutants {
			r.patterns = append(r.patterns, regexp.MustCompile("^"+syntax.Replace(regexp.QuoteMeta(written+" in "+cmp.Or(r.In, "*")))+"$"))
		}
	}
	return reasons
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
	judged    int
	tried     map[string]bool
	survivors map[string]bool // each with " in SCENARIO"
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
			g.spoil(id, setting, turns, "request", turn.LastAttempt().Request, decode, encode)
		}
		switch reply := turn.Client.Response; {
		case reply.Status/100 != 2:
			g.spoil(id, setting, turns, "error", reply, decode, encode)
		case play.Streamed:
			g.spoil(id, setting, turns, "stream", reply, decodeStream, encodeStream)
		default:
			g.spoil(id, setting, turns, "reply", reply, decode, encode)
		}
	}
}

// spoil has the turns judged with each mutant in place of a message of theirs.
func (g *gauge) spoil(id string, setting judge.Setting, turns []judge.Turn, name string, message *wire.Message, read func(string) any, write func(any) string) {
	original := message.Body
	defer func() { message.Body = original }()
	for m := range mutants(read(original), "") {
		key := string(setting.Style) + " " + name + " " + m.place + ": " + m.change
		if g.survivors[key+" in "+id] {
			continue
		}
		g.tried[key] = true
		g.judged++
		message.Body = write(m.document)
		if judge.Judge(setting, turns).Findings == nil {
			g.survivors[key+" in "+id] = true
		}
	}
}

func TestEverySurvivorHasAReason(t *testing.T) {
	if testing.Short() {
		t.Skip("the judge is pure, so the race detector has nothing to find here")
	}
	g := &gauge{tried: map[string]bool{}, survivors: map[string]bool{}}
	for _, scenario := range record(t).Scenarios {
		for _, play := range scenario.Plays {
			g.measure(t, scenario.ID, play)
		}
	}
	t.Logf("%d mutants of %d kinds; %d survive, counting each kind once in a scenario", g.judged, len(g.tried), len(g.survivors))
	for _, style := range apis.Styles() {
		other := func(key string) bool { return !strings.HasPrefix(key, string(style)+" ") }
		if kinds := len(slices.DeleteFunc(slices.Collect(maps.Keys(g.tried)), other)); kinds < leastDistinct {
			t.Errorf("only %d kinds of mutant in the style %s", kinds, style)
		}
	}
	unexplained := maps.Clone(g.survivors)
	for _, r := range loadReasons(t) {
		for i, pattern := range r.patterns {
			explained := slices.DeleteFunc(slices.Collect(maps.Keys(g.survivors)), func(key string) bool { return !pattern.MatchString(key) })
			if len(explained) == 0 || r.Why == "" {
				t.Errorf("%q explains no survivor, or has no reason", r.Mutants[i])
			}
			for _, key := range explained {
				delete(unexplained, key)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unexplained)) {
		t.Errorf("survives: %s", key)
	}
}
