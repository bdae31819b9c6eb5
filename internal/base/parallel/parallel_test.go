package parallel

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// counting yields 0, 1, 2 and on without end, and counts what has been asked of it.
func counting(read *atomic.Int64) func(func(int) bool) {
	return func(yield func(int) bool) {
		for n := 0; yield(n); n++ {
			read.Add(1)
		}
	}
}

func double(n int) int { return 2 * n }

func TestResultsKeepTheirOrderAndReadingStaysClose(t *testing.T) {
	for size, ahead := range map[int]int{0: aheadElements, aheadBytes / 4: 4, 2 * aheadBytes: 1} {
		var read atomic.Int64
		done := 0
		for got := range Map(t.Context(), counting(&read), func(int) int { return size }, double) {
			if got != 2*done {
				t.Fatalf("result %d is %d", done, got)
			}
			done++
			if int(read.Load()) > done+ahead {
				t.Fatalf("at %d bytes each, %d were read for %d results", size, read.Load(), done)
			}
			if done == 1000 {
				break
			}
		}
	}
}

func TestItEndsWithItsInputOrItsContext(t *testing.T) {
	got := slices.Collect(Map(t.Context(), slices.Values([]int{1, 2, 3}), double, double))
	if !slices.Equal(got, []int{2, 4, 6}) {
		t.Errorf("got %v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	results := 0
	for range Map(ctx, counting(new(atomic.Int64)), double, double) {
		results++
		cancel()
	}
	if results != 1 {
		t.Errorf("%d results, though the context ended after the first", results)
	}
}
