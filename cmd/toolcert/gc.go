package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go collects when the heap has doubled, which with our small heaps is every few
// dozen requests. Past heapFloor there is little more to gain.
const (
	heapFloor     = 48 << 20
	mockHeapFloor = 12 << 20 // as high as keeps a busy mock under 40 MB in all
	goHeapFloor   = 4 << 20  // at a percentage of 100, with which it scales
)

// raiseHeapFloor makes the collector wait until the heap has reached floor.
// Larger heaps keep Go's pace, and a GOGC in the environment wins.
func raiseHeapFloor(floor uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64(), floor))
	// Again after the next collection, which frees this object.
	runtime.AddCleanup(new(*int), func(struct{}) { raiseHeapFloor(floor) }, struct{}{})
}

// gcPercent is the growth that takes a live heap of this size to the floor.
func gcPercent(live, floor uint64) int {
	return min(max(100, int(100*floor/max(live, 1))-100), int(100*floor/goHeapFloor))
}
