package live_test

import (
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/testing/effort"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

// misreading is the mock as a model that takes each request for another.
func misreading(options mockupstream.Options, misread func(string) string) http.Handler {
	mock := mockupstream.New(options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := misread(string(must(io.ReadAll(r.Body))))
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), -1
		mock.ServeHTTP(w, r)
	})
}

var sentence = regexp.MustCompile(`The code word is [a-z]+-\d+\.`)

// habits are mistakes of a model that look like a translator's.
var habits = map[string]func(string) string{
	"squeezes white space":          strings.NewReplacer("  ", " ").Replace,
	"takes all text for the user's": strings.NewReplacer("[assistant]", "[user]", `"The code word is`, `"[user] The code word is`).Replace,
	"confuses two calls":            strings.NewReplacer("north", "south", "south", "north").Replace,
	"says each word twice":          func(body string) string { return sentence.ReplaceAllString(body, "$0 $0") },
}

// instructions begin what a model may overlook.
var instructions = []string{"code word is", "Call the tool", "Call again", "which two", "add who wrote", "each fenced", "schema requires", "nested tool that", "the numbers from"}

// overlook blanks each instruction that is ignored. The request keeps its length.
func overlook(body string, ignores func() bool) string {
	for _, instruction := range instructions {
		pieces := strings.SplitAfter(body, instruction)
		for i, piece := range pieces[:len(pieces)-1] {
			if ignores() {
				pieces[i] = strings.TrimSuffix(piece, instruction) + strings.Repeat("-", len(instruction))
			}
		}
		body = strings.Join(pieces, "")
	}
	return body
}

// unwilling is a model that ignores a third of its instructions: whole prompts, or single code words and tools.
// One of the second kind also falls into one of the habits in a third of its answers.
func unwilling(seed uint64, options mockupstream.Options) http.Handler {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 16))
	ignores := func() bool {
		mu.Lock()
		defer mu.Unlock()
		return random.IntN(3) == 0
	}
	if seed%2 == 0 {
		names := slices.Sorted(maps.Keys(habits))
		habit := habits[names[seed/2%uint64(len(names))]]
		return misreading(options, func(body string) string {
			if ignores() {
				body = habit(body)
			}
			return overlook(body, ignores)
		})
	}
	wrong := []mockupstream.Reply{
		{Text: "I would rather not."}, {Text: "I have no such tool. I see no image."}, {},
		{Calls: []wire.Call{{Tool: wire.ToolID{Name: "mcp__tracker__read_it"}, Kind: wire.KindFunction, CallID: "call_1", Payload: "{}"}}},
	}
	options.Director = func(*wire.Request) (mockupstream.Reply, bool) { return wrong[seed/2%uint64(len(wrong))], ignores() }
	return mockupstream.New(options)
}

func TestAnUnwillingModelIsNeverAFault(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, builtin.Reference)
	runs := effort.Pick(40, 200)
	told := 0
	for run := range runs {
		seed := uint64(run) //nolint:gosec // it is not negative
		r := through(t, targets[seed/8%uint64(len(targets))], unwilling(seed, options))
		broken := inState(r.Result, result.Broken)
		if len(broken) > 0 || r.Fails() {
			t.Errorf("seed %d breaks %v:%s", seed, broken, outline(r.Result))
		}
		told += len(inState(r.Result, result.Works))
	}
	if told < runs*len(result.Capabilities())/2 {
		t.Errorf("only %d capabilities were told in %d runs", told, runs)
	}
	t.Log(told)
}

func TestAMistakeThatAModelAlwaysMakesIsNoFault(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, builtin.Reference)
	for name, habit := range habits {
		r := through(t, targets[0], misreading(options, habit))
		if len(inState(r.Result, result.Works)) != len(result.Capabilities()) {
			t.Errorf("with a model that %s:%s", name, outline(r.Result))
		}
	}
}

func TestAModelThatNeverCooperatesGivesNoVerdict(t *testing.T) {
	t.Parallel()
	targets, options := targetsOf(t, builtin.Reference)
	options.Director = func(*wire.Request) (mockupstream.Reply, bool) { return mockupstream.Reply{Text: "No."}, true }
	r := through(t, targets[0], mockupstream.New(options))
	if r.Fails() || !r.ControlsFailed || !strings.Contains(r.NoVerdict(), "even the control") || !slices.Equal(inState(r.Result, result.Unknown), result.Capabilities()) {
		t.Errorf("%s%s", r.NoVerdict(), outline(r.Result))
	}
}
