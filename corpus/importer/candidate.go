package importer

import (
	"context"
	"fmt"
	"hash/maphash"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/internal/logcase"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Reading runs this far ahead, which keeps a few cores busy. A larger turn is studied alone.
const aheadTurns, aheadBytes = 64, 4 << 20

// candidate is a logged turn, or the error in its place.
type candidate struct {
	logcase.Logged
	at      logs.Place
	excerpt logs.Excerpt
	err     error
	// failed says that it broke a rule or ended in an error, whoever is at fault.
	failed bool

	lacksNamedTool bool
	// traits are its faults, or else the sorts of call in its answer.
	traits []string
	// likeness is shared only by turns that give the same case.
	likeness uint64

	studied chan struct{}
	release func() // lets reading go on
}

// read returns the turns of the logs in order, while it studies them side by side.
func (im *Importer) read(ctx context.Context, paths []string) <-chan *candidate {
	turns, ahead := make(chan *candidate, aheadTurns), semaphore.NewWeighted(aheadBytes)
	work := make(chan *candidate, aheadTurns)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for t := range work {
				t.classify(im.seed)
			}
		}()
	}
	go func() {
		defer close(turns)
		defer close(work)
		for _, path := range logs.Distinct(paths) {
			for logged, err := range logs.Read(path, im.Stdin) {
				t := &candidate{Logged: logcase.Logged{Turn: logged.Turn, Setting: im.Setting, KeepText: im.KeepText}, at: logged.At, excerpt: logged.Excerpt, err: err, studied: make(chan struct{})}
				weight := int64(min(t.size(), aheadBytes))
				if ahead.Acquire(ctx, weight) != nil {
					return
				}
				t.release = func() { ahead.Release(weight) }
				work <- t
				select {
				case turns <- t:
				case <-ctx.Done():
					return
				}
			}
		}
	}()
	return turns
}

func (t *candidate) classify(seed maphash.Seed) {
	defer close(t.studied)
	if t.err != nil {
		return
	}
	var err error
	if t.Request, err = responses.ReadRequest(t.Client.Request.Body); err != nil {
		t.err = &logs.Error{At: t.at, Cause: fmt.Errorf("the client's request cannot be read: %w", err)}
		return
	}
	if t.Client.Response != nil || len(t.Upstream) > 0 || t.Source.Format == logs.Rollout || !t.excerpt.IsZero() { // a request alone breaks no rule
		diagnosis := inspect.Record(t.Setting, logs.Record{Turn: t.Turn, Excerpt: t.excerpt})
		t.lacksNamedTool = diagnosis.NoMatchingTool && t.Source.Format == logs.Rollout
		t.Findings = lists.Map(lists.Only(diagnosis.Findings, inspect.Finding.IsTranslatorsToMend), func(f inspect.Finding) judge.Finding { return f.Finding })
		t.failed = len(diagnosis.Findings) > 0
	}
	sketch := t.Sketch()
	t.traits = rulesOf(t.Findings)
	if t.failed && t.traits == nil {
		t.traits = []string{"failed"}
	}
	t.likeness = maphash.String(seed, fmt.Sprint(t.traits)+wire.Encode(sketch.Case))
	if t.traits != nil {
		return
	}
	for i, call := range sketch.Recorded.Called {
		if call.Meant != nil {
			call.Tool, call.Kind = call.Meant.ID.Canonical(), call.Meant.Latest().Kind
		}
		t.traits = append(t.traits, fmt.Sprint(call.Kind, call.Meant != nil, call.Tool.Namespace != "", len(call.Tool.Joined()) > provider.UsualNameLimit, i > 0))
	}
}

// size is about the memory that a turn holds on to.
func (t *candidate) size() (size int) {
	const perEntry = 250 // a parsed tool or item
	if t.Request != nil {
		size = perEntry * (len(t.Request.Tools) + len(t.Request.Items))
	}
	for _, m := range t.Messages() {
		size += len(m.Body)
	}
	return size
}

// onlyLeadsUp reports a sound request over a socket whose content comes again: an upgrade, a prewarm, or one whose history was not known.
func (t *candidate) onlyLeadsUp() bool {
	request := t.Client.Request
	return len(t.Findings) == 0 && (request.IsPreparation() || request.Socket != nil && t.Request.Continues)
}
