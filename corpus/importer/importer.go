// Package importer picks the distinct cases out of logs, and words each as a scenario.
//
// Goals: memory follows the number of distinct cases, and not the length of the log;
// each different fault gets a scenario; a conversation, whose every request repeats
// the one before, gets a few; nothing of the log is quoted but tool names.
//
// Non-goals: reading formats (package logs), and what a case holds (package logcase).
package importer

import (
	"context"
	"hash/maphash"
	"io"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/parallel"
	"github.com/toolcert/toolcert/internal/judging/judge"
)

// Importer reads logs. It is not safe for concurrent use.
type Importer struct {
	// Setting is what logged turns are judged against.
	Setting  judge.Setting
	KeepText bool
	// All also yields the turns that did not fail, where others did.
	All   bool
	Stdin io.Reader

	// Requests counts those read. LeftOut says that there were sound turns beside the failed ones.
	// Both are known once all cases have been yielded.
	Requests int
	LeftOut  bool

	hasFailed atomic.Bool
}

// Cases yields each distinct case in the logs. A record that cannot be used
// yields a *logs.Error, what is no log a *logs.PassedOver, and reading goes on. It stops when ctx ends.
func (im *Importer) Cases(ctx context.Context, paths []string) iter.Seq2[*Found, error] {
	classified := parallel.Map(ctx, im.candidates(paths), (*candidate).size, (*candidate).classify)
	drafts := parallel.Map(ctx, im.pick(classified), (*candidate).size, im.draft)
	return func(yield func(*Found, error) bool) {
		var sound []*Found // held back, since a later turn may fail
		written := hashes{}
		for d := range drafts {
			switch {
			case d.isSound && im.leavesOutSound():
				im.LeftOut = true
				continue
			case d.err != nil:
			case !written.add(d.found.key()):
				continue
			case !d.isSound:
				im.LeftOut = im.LeftOut || len(sound) > 0
				im.hasFailed.Store(true)
				sound = nil
			case !im.All:
				sound = append(sound, d.found)
				continue
			}
			if !yield(d.found, d.err) {
				return
			}
		}
		for _, found := range sound {
			if ctx.Err() != nil || !yield(found, nil) {
				return
			}
		}
	}
}

func (im *Importer) leavesOutSound() bool { return !im.All && im.hasFailed.Load() }

// hashes is a set.
type hashes map[uint64]bool

// add reports whether the hash is new.
func (set hashes) add(hash uint64) bool {
	isNew := !set[hash]
	set[hash] = true
	return isNew
}

// pick yields the errors, and the turns that are worth a case and unlike any before them.
func (im *Importer) pick(turns iter.Seq[*candidate]) iter.Seq[*candidate] {
	return func(yield func(*candidate) bool) {
		seen, wanted := hashes{}, true
		keep := func(t *candidate) {
			if wanted && (t.err != nil || seen.add(t.likeness)) {
				wanted = yield(t)
			}
		}
		open := newConversations(keep)
		for t := range turns {
			switch {
			case t.err != nil:
				keep(t)
			case t.onlyLeadsUp():
				im.Requests++
			default:
				im.Requests++
				open.add(t)
			}
			if !wanted {
				return
			}
		}
		open.end()
	}
}

// draft is a turn's case, or why there is none.
type draft struct {
	found   *Found
	err     error
	isSound bool
}

// draft words a turn as a scenario, unless it is already known that the turn will be left out.
func (im *Importer) draft(t *candidate) draft {
	if t.err != nil {
		return draft{err: t.err}
	}
	d := draft{isSound: !t.failed}
	if d.isSound && im.leavesOutSound() {
		return d
	}
	found, err := newFound(t)
	if err != nil {
		d.err = &logs.Error{At: t.record.At, Cause: err}
		return d
	}
	d.found = found
	return d
}

// key is shared only by cases with the same file, of which both or neither failed.
func (f *Found) key() uint64 {
	type identity struct {
		name   string
		failed bool
	}
	return maphash.Comparable(seed, identity{f.Feature.Name, f.Failed != nil})
}

func rulesOf(findings []judge.Finding) (rules []string) {
	for _, f := range findings {
		if !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}
