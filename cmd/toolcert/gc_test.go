package main

import "testing"

func TestOnlySmallHeapsGrowPastDouble(t *testing.T) {
	for live, want := range map[uint64]int{0: 300, 1 << 20: 300, 4 << 20: 200, 8 << 20: 100, 1 << 32: 100} {
		if got := gcPercent(live, 12<<20); got != want {
			t.Errorf("a live heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
