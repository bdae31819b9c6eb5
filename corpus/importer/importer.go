// Package importer picks the distinct cases out of logs, and words each as a scenario.
//
// Goals: a log of any length takes bounded memory; each different fault gets a
// scenario; a conversation, whose every request repeats the one before, gets a
// few; nothing of the log is quoted but tool names.
//
// Non-goals: reading formats (package logs), and what a case holds (package neutral).
package importer

import (
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"slices"

	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/corpus/neutral"
	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/wire"
)

// Importer reads logs. It is not safe for concurrent use.
type Importer struct {
	// Setting is what logged turns are judged against.
	Setting  judge.Setting
	KeepText bool
	Stdin    io.Reader

	// Requests counts those read so far.
	Requests int

	seed          maphash.Seed
	conversations conversations
	known         map[uint64]bool // the likenesses and file names of the cases so far
	yield         func(*Found, error) bool
	stopped       bool
}

// turn is a logged turn and its place.
type turn struct {
	neutral.Logged
	at logs.Place
}

// Cases yields each distinct case in the logs. A record that cannot be used
// yields a *logs.Error, and reading goes on. It stops when ctx ends.
func (im *Importer) Cases(ctx context.Context, paths []string) iter.Seq2[*Found, error] {
	return func(yield func(*Found, error) bool) {
		im.seed, im.known, im.yield = maphash.MakeSeed(), map[uint64]bool{}, yield
		im.conversations = newConversations(im.seed, im.keep)
		for _, path := range paths {
			for logged, err := range logs.Read(path, im.Stdin) {
				if im.stopped || ctx.Err() != nil {
					return
				}
				if err != nil {
					im.send(nil, err)
				} else {
					im.add(logged)
				}
			}
		}
		im.conversations.end()
	}
}

func (im *Importer) send(found *Found, err error) { im.stopped = im.stopped || !im.yield(found, err) }

func (im *Importer) add(logged logs.Turn) {
	request, err := wire.ParseRequest(wire.Responses, logged.Client.Request.Body)
	if err != nil {
		im.send(nil, &logs.Error{At: logged.At, Cause: fmt.Errorf("the client's request cannot be read: %w", err)})
		return
	}
	im.Requests++
	t := &turn{neutral.Logged{Turn: logged.Turn, Request: request, Setting: im.Setting, KeepText: im.KeepText}, logged.At}
	if t.Replied() || len(t.Upstream) > 0 || t.Source.Format == logs.Rollout { // a request alone breaks no rule
		t.Findings = slices.DeleteFunc(inspect.Turn(im.Setting, t.Turn).Findings, func(f judge.Finding) bool { return f.Fault != judge.ByTranslator })
	}
	im.conversations.add(t)
}

// isNew notes a text, and reports whether it is the first of its kind.
func (im *Importer) isNew(text string) bool {
	key := maphash.String(im.seed, text)
	defer func() { im.known[key] = true }()
	return !im.known[key]
}

// keep yields a turn's case, unless an earlier turn gave it.
func (im *Importer) keep(t *turn) {
	rules := rulesOf(t.Findings)
	if im.stopped || !im.isNew(fmt.Sprint(rules)+t.Likeness()) {
		return
	}
	found := &Found{At: t.at, Rules: rules, keepText: im.KeepText, level: im.Setting.Level}
	if rules != nil {
		found.culprit = t.Findings[0].Tool
	}
	c, err := t.Case()
	if err == nil {
		found.Case = *c
		err = found.write()
	}
	if err != nil {
		im.send(nil, &logs.Error{At: t.at, Cause: err})
	} else if im.isNew(found.Feature.Name) {
		im.send(found, nil)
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
