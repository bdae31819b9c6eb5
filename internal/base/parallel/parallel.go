// Package parallel spreads the work on a sequence over the cores, and keeps its order.
package parallel

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"
)

// The input is read this far ahead, which keeps a few cores busy. A larger element is worked on alone.
const aheadElements, aheadBytes = 64, 4 << 20

// job is one element on its way.
type job[In, Out any] struct {
	input  In
	weight int64
	output chan Out
}

// Map yields work's result for each input, in order. Size gives the bytes that an input holds, which
// bounds the memory. The inputs are read in another goroutine. The sequence ends early if ctx does.
func Map[In, Out any](ctx context.Context, inputs iter.Seq[In], size func(In) int, work func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		room := semaphore.NewWeighted(aheadBytes)
		toDo := make(chan job[In, Out], aheadElements)
		inOrder := make(chan job[In, Out], aheadElements)
		for range runtime.GOMAXPROCS(0) {
			go func() {
				for j := range toDo {
					j.output <- work(j.input)
				}
			}()
		}
		go func() {
			defer close(inOrder)
			defer close(toDo)
			for input := range inputs {
				// The least weight keeps the jobs to as many as the channels hold, so no send blocks.
				weight := min(max(size(input), aheadBytes/aheadElements), aheadBytes)
				j := job[In, Out]{input, int64(weight), make(chan Out, 1)}
				if room.Acquire(ctx, j.weight) != nil {
					return
				}
				toDo <- j
				inOrder <- j
			}
		}()
		for j := range inOrder {
			output := <-j.output
			room.Release(j.weight)
			if ctx.Err() != nil || !yield(output) {
				return
			}
		}
	}
}
