package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go collects when the heap has doubled, which with our small heaps is every few
// dozen requests. The floor is as high as keeps a busy mock under 40 MB in all.
const (
	heapFloor   = 12 << 20
	goHeapFloor = 4 << 20 // at a percentage of 100, with which it scales
)

// raiseHeapFloor makes the collector wait until the heap has reached heapFloor.
// Larger heaps keep Go's pace, and a GOGC in the environment wins.
func raiseHeapFloor() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	// Again after the next collection, which frees this object.
	runtime.AddCleanup(new(*int), func(struct{}) { raiseHeapFloor() }, struct{}{})
}

// gcPercent is the growth that takes a live heap of this size to the floor.
func gcPercent(live uint64) int {
	return min(max(100, int(100*heapFloor/max(live, 1))-100), 100*heapFloor/goHeapFloor)
}
