package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/running/builtin"
	"github.com/toolcert/toolcert/internal/running/fuzz"
	"github.com/toolcert/toolcert/translators"
	"github.com/toolcert/toolcert/translators/faulty"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func handlerOf(name, upstream string) http.Handler {
	all := slices.Concat(faulty.All(), faulty.Controls())
	return all[slices.IndexFunc(all, func(t faulty.Translator) bool { return t.Name == name })].Handler(upstream, nil, nil)
}

// routing gives each request to the built-in translator that pick names, or cuts it off if that is none.
func routing(pick func(ctx context.Context, asked *wire.Request, stop func()) string) fuzz.Options {
	target := translators.Target{Name: "routing", Start: func(ctx context.Context, upstream string) (*translators.Running, error) {
		var stop atomic.Value
		running, err := translators.Handler("routing", func(upstream string) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				asked := wire.ReadRequest(w, r, responses.API)
				if asked == nil {
					return
				}
				name := pick(r.Context(), asked, stop.Load().(func()))
				if name == "" {
					panic(http.ErrAbortHandler)
				}
				again, _ := http.NewRequestWithContext(r.Context(), r.Method, r.URL.Path, strings.NewReader(asked.Raw))
				handlerOf(name, upstream).ServeHTTP(w, again)
			})
		}).Start(ctx, upstream)
		if err == nil {
			running.Stop = sync.OnceFunc(running.Stop)
			stop.Store(running.Stop)
		}
		return running, err
	}}
	return fuzz.Options{Targets: []translators.Target{target}, Level: judge.Core, Seed: 1, Cases: 200, Jobs: 4}
}

const right = "tail-keeping"

func summary(causes []fuzz.Cause) string {
	var all string
	for _, cause := range causes {
		all += fmt.Sprintf("case %d: %s\n%s", cause.Number, cause.Title, text(cause))
	}
	return all
}

func TestJobsChangeNothing(t *testing.T) {
	var first string
	for _, jobs := range []int{1, 16} {
		options := optionsFor(t, "tail-no-suffix", judge.Codex, 3, 100)
		options.Jobs = jobs
		causes, tally := search(t, options, "")
		got := fmt.Sprint(summary(causes), tally)
		if first == "" {
			first = got
		}
		if len(causes) == 0 || got != first {
			t.Errorf("with %d jobs:\n%s\nwith one:\n%s", jobs, got, first)
		}
	}
}

func TestOneMissingCapIsOneOrTwoCauses(t *testing.T) {
	causes, tally := search(t, optionsFor(t, "no-cap", judge.Codex, 1, 200), "")
	if len(causes) == 0 || len(causes) > 2 || tally.Failed < 100 {
		t.Errorf("%+v\n%s", tally, summary(causes))
	}
}

func TestTwoHazardsThatBreakOneRuleAreTwoCauses(t *testing.T) {
	options := routing(func(_ context.Context, asked *wire.Request, _ func()) string {
		if asked.Stream {
			return "first-local-owner"
		}
		return "tail-local-first"
	})
	causes, _ := search(t, options, "")
	for _, hazard := range []string{"a shared bare name", "a joined name that is also a bare name"} {
		if !slices.ContainsFunc(causes, func(c fuzz.Cause) bool { return strings.HasPrefix(c.Title, "history-guessed: "+hazard) }) {
			t.Errorf("no cause is %s:\n%s", hazard, summary(causes))
		}
	}
}

func TestAFailureThatDoesNotRecurGetsNoScenario(t *testing.T) {
	var requests atomic.Int64
	causes, _ := search(t, routing(func(context.Context, *wire.Request, func()) string {
		return map[bool]string{true: "drops-namespaces", false: right}[requests.Add(1)/5 == 2]
	}), "tool-lost")
	if len(causes) != 1 || causes[0].Feature != nil || len(causes[0].Candidates) != 1 {
		t.Errorf("got:\n%s", summary(causes))
	}
}

func TestAnInterruptKeepsWhatWasFound(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	var requests atomic.Int64
	options := routing(func(context.Context, *wire.Request, func()) string {
		if requests.Add(1) == 10 {
			interrupt()
		}
		return "no-cap"
	})
	var causes []fuzz.Cause
	options.Cases, options.Found = 0, func(cause fuzz.Cause) error { causes = append(causes, cause); return nil }
	if _, err := fuzz.Run(ctx, options); err != nil || len(causes) != 1 || causes[0].Feature == nil {
		t.Errorf("%v:\n%s", err, summary(causes))
	}
}

func deadly(asked *wire.Request) bool {
	return slices.ContainsFunc(asked.Calls, func(call wire.Call) bool { return call.Kind == wire.KindCustom && len(call.Tool.Name) > 64 })
}

func dying(_ context.Context, asked *wire.Request, stop func()) string {
	if deadly(asked) {
		go stop()
		time.Sleep(20 * time.Millisecond)
		return ""
	}
	return right
}

func TestADeathOrAHangIsReportedWithItsCase(t *testing.T) {
	hanging := routing(func(ctx context.Context, asked *wire.Request, _ func()) string {
		if deadly(asked) {
			<-ctx.Done()
		}
		return right
	})
	hanging.Timeout = time.Second
	for name, options := range map[string]fuzz.Options{"gone": routing(dying), "hangs": hanging} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			causes, tally := search(t, options, "")
			if len(causes) != 1 || !strings.Contains(causes[0].Finding.Message, name) || tally.Cases != causes[0].Number {
				t.Fatalf("%+v\n%+v", tally, causes)
			}
			script := load(t, causes[0]).Scenarios[0].Script
			if asked, err := script[len(script)-1].Preview(strings.TrimSpace); err != nil || !deadly(asked) {
				t.Errorf("%v: this is not what did it:\n%s", err, summary(causes))
			}
		})
	}
}

func TestADeathWithoutARestartNamesTheCandidates(t *testing.T) {
	killer, _ := search(t, routing(dying), "")
	options, started := routing(dying), false
	start := options.Targets[0].Start
	options.Targets[0].Start = func(ctx context.Context, upstream string) (*translators.Running, error) {
		if started {
			return nil, errors.New("nothing listens")
		}
		started = true
		return start(ctx, upstream)
	}
	causes, _ := search(t, options, "")
	if len(causes) != 1 || len(causes[0].Candidates) > options.Jobs ||
		!slices.ContainsFunc(causes[0].Candidates, func(s fuzz.Candidate) bool { return s.Number == killer[0].Number }) {
		t.Errorf("case %d killed it, and the causes are %+v", killer[0].Number, causes)
	}
}

// BenchmarkReference plays one case for each iteration. Its peak-heap-MB must not grow with -benchtime.
func BenchmarkReference(b *testing.B) {
	options, peak := optionsFor(b, builtin.Reference, judge.Codex, 1, b.N), uint64(0)
	options.Jobs, options.Progress = 8, func(fuzz.Tally) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		peak = max(peak, stats.HeapInuse)
	}
	b.ReportAllocs()
	if tally, err := fuzz.Run(b.Context(), options); err != nil || tally.Causes > 0 {
		b.Fatal(tally, err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "cases/s")
	b.ReportMetric(float64(peak)/1e6, "peak-heap-MB")
}
