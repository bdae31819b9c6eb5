// Package shrink cuts a failing case down to what its fault needs.
//
// Goals: every case that it tries is valid; finding the one failing part among n takes
// O(log n) plays; the same answers give the same case.
//
// Non-goals: playing and judging, which the caller's function does.
package shrink

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// Options says how far to go.
type Options struct {
	// Names also shortens names, in the same way wherever they occur.
	Names bool
}

// A pass visits, in order, each part of a case that it could remove or
// simplify. It calls selected once for each, and changes those for which that is true.
type pass func(c *play.Case, selected func() bool)

// Case returns the smallest case it finds for which stillFails holds, which it
// must for c. When ctx ends, that is the smallest so far.
func Case(ctx context.Context, c play.Case, stillFails func(play.Case) bool, options Options) play.Case {
	s := &shrinker{ctx: ctx, best: c, stillFails: stillFails, tried: map[[sha256.Size]byte]bool{}}
	passes := lists.Map([]pass{items, identities, calls, declarations, traits, properties}, withDependents)
	if options.Names {
		passes = append(passes, wholeNames, laterWords, words)
	}
	for progress := true; progress; {
		progress = false
		for _, p := range passes {
			progress = s.run(p) || progress
		}
	}
	return s.best
}

type shrinker struct {
	ctx        context.Context
	best       play.Case
	stillFails func(play.Case) bool
	tried      map[[sha256.Size]byte]bool // by digest
}

// run is delta debugging: it changes runs of parts, halving their length.
func (s *shrinker) run(p pass) (progress bool) {
	_, parts := s.apply(p, 0, 0)
	for size := parts; size > 0; size = halved(size, parts) {
		for from := 0; from < parts && s.ctx.Err() == nil; {
			if candidate, _ := s.apply(p, from, from+size); s.accept(candidate) {
				_, parts = s.apply(p, 0, 0)
				progress = true
			} else {
				from += size
			}
		}
	}
	return progress
}

// halved rounds up, so that the last runs are single parts. After those it is 0.
func halved(size, parts int) int {
	if size == 1 {
		return 0
	}
	return (min(size, parts) + 1) / 2
}

// apply changes a range of parts in a copy of the best case, and counts all the parts.
func (s *shrinker) apply(p pass, from, to int) (c play.Case, parts int) {
	c = s.best.MapNames(func(id wire.ToolID) wire.ToolID { return id })
	c.Answer.Shapes = slices.Clone(c.Answer.Shapes)
	p(&c, func() bool {
		parts++
		return from < parts && parts <= to
	})
	return c, parts
}

func (s *shrinker) accept(candidate play.Case) bool {
	key := sha256.Sum256([]byte(wire.Encode(candidate)))
	if s.tried[key] || !playable(candidate) {
		return false
	}
	s.tried[key] = true
	// A play that was interrupted says nothing.
	if !s.stillFails(candidate) || s.ctx.Err() != nil {
		return false
	}
	s.best = candidate
	return true
}
