// Package importer picks the distinct cases out of logs, and words each as a scenario.
//
// Goals: a log of any length takes bounded memory; each different fault gets a
// scenario; a conversation, whose every request repeats the one before, gets a
// few; nothing of the log is quoted but tool names.
//
// Non-goals: reading formats (package logs), and what a case holds (package logcase).
package importer

import (
	"container/list"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"slices"

	"github.com/toolcert/toolcert/corpus/logs"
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

	// Requests counts those read so far.
	Requests int
	// LeftOut says that there were sound turns beside the failed ones.
	LeftOut bool

	seed          maphash.Seed
	conversations conversations
	known         map[uint64]bool // the likenesses and file names of the cases so far
	yield         func(*Found, error) bool
	stopped       bool
	// sound holds the cases so far, until one has failed.
	sound     []*Found
	hasFailed bool
}

// Cases yields each distinct case in the logs. A record that cannot be used
// yields a *logs.Error, what is no log a *logs.PassedOver, and reading goes on. It stops when ctx ends.
func (im *Importer) Cases(ctx context.Context, paths []string) iter.Seq2[*Found, error] {
	return func(yield func(*Found, error) bool) {
		im.seed, im.known, im.yield = maphash.MakeSeed(), map[uint64]bool{}, yield
		im.conversations = conversations{seed: im.seed, keep: im.keep, byTip: map[uint64]*list.Element{}}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		for t := range im.read(ctx, paths) {
			<-t.studied
			if im.stopped || ctx.Err() != nil {
				return
			}
			t.release()
			switch {
			case t.err != nil:
				im.send(nil, t.err)
			case t.onlyLeadsUp():
				im.Requests++
			default:
				im.Requests++
				im.conversations.add(t)
			}
		}
		if ctx.Err() != nil {
			return
		}
		im.conversations.end()
		for _, found := range im.sound {
			im.send(found, nil)
		}
	}
}

func (im *Importer) send(found *Found, err error) { im.stopped = im.stopped || !im.yield(found, err) }

// isNew notes a hash, and reports whether it is the first of its kind.
func (im *Importer) isNew(key uint64) bool {
	defer func() { im.known[key] = true }()
	return !im.known[key]
}

// keep yields a turn's case, unless an earlier turn gave it.
func (im *Importer) keep(t *candidate) {
	rules := rulesOf(t.Findings)
	if !t.failed && im.hasFailed && !im.All {
		im.LeftOut = true
		return
	}
	if im.stopped || !im.isNew(t.likeness) {
		return
	}
	found := &Found{At: t.at, Rules: rules, LacksFaultyTool: t.lacksNamedTool, keepText: im.KeepText, level: im.Setting.Level}
	if rules != nil {
		found.faultyTool = t.Findings[0].Tool
	}
	c, err := t.Case()
	if err == nil {
		found.Case = *c
		err = found.write()
	}
	switch {
	case err != nil:
		im.send(nil, &logs.Error{At: t.at, Cause: err})
	case !im.isNew(maphash.String(im.seed, found.Feature.Name+fmt.Sprint(t.failed))):
	case t.failed:
		found.Failed = &logs.Record{Turn: t.Turn, Excerpt: t.excerpt}
		im.LeftOut, im.sound, im.hasFailed = im.LeftOut || len(im.sound) > 0, nil, true
		im.send(found, nil)
	case im.All:
		im.send(found, nil)
	default:
		im.sound = append(im.sound, found)
	}
}

func rulesOf(findings []judge.Finding) (rules []string) {
	for _, f := range findings {
		if !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}
