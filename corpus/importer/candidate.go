package importer

import (
	"fmt"
	"hash/maphash"
	"iter"

	"github.com/toolcert/toolcert/corpus/inspect"
	"github.com/toolcert/toolcert/corpus/internal/logcase"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// seed is that of every hash by which turns are told apart.
var seed = maphash.MakeSeed()

// candidate is a logged turn, or the error in its place.
type candidate struct {
	logcase.Logged
	record logs.Record
	err    error
	// failed says that it broke a rule or ended in an error, whoever is at fault.
	failed bool

	lacksNamedTool bool
	// traits are its faults, or else the sorts of call in its answer.
	traits []string
	// likeness is shared only by turns that give the same case.
	likeness uint64
}

func (im *Importer) candidates(paths []string) iter.Seq[*candidate] {
	return func(yield func(*candidate) bool) {
		for record, err := range logs.Read(im.Stdin, paths...) {
			logged := logcase.Logged{Turn: record.Turn, Setting: im.Setting, KeepText: im.KeepText}
			if !yield(&candidate{Logged: logged, record: record, err: err}) {
				return
			}
		}
	}
}

// classify reads and judges the turn, and returns it.
func (t *candidate) classify() *candidate {
	if t.err != nil {
		return t
	}
	request, err := responses.ReadRequest(t.Client.Request.Body)
	if err != nil {
		t.err = &logs.Error{At: t.record.At, Cause: fmt.Errorf("the client's request cannot be read: %w", err)}
		return t
	}
	t.Request = request
	t.diagnose()
	sketch := t.Sketch()
	t.traits = rulesOf(t.Findings)
	if t.failed && t.traits == nil {
		t.traits = []string{"failed"}
	}
	t.likeness = likenessOf(sketch.Case, t.traits)
	if t.traits == nil {
		t.traits = sortsOf(sketch.Recorded.Called)
	}
	return t
}

func likenessOf(c play.Case, faults []string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, tool := range c.Tools { // they are most of a case, and need no encoding
		maphash.WriteComparable(&hash, tool)
	}
	c.Tools = nil
	hash.WriteString(fmt.Sprint(faults) + wire.Encode(c))
	return hash.Sum64()
}

func (t *candidate) diagnose() {
	isRollout := t.Source.Format == logs.Rollout
	if t.Client.Response == nil && len(t.Upstream) == 0 && !isRollout && t.record.Excerpt.IsZero() {
		return // a request alone breaks no rule
	}
	diagnosis := inspect.Record(t.Setting, t.record)
	toMend := lists.Only(diagnosis.Findings, inspect.Finding.IsTranslatorsToMend)
	t.Findings = lists.Map(toMend, func(f inspect.Finding) judge.Finding { return f.Finding })
	t.failed = len(diagnosis.Findings) > 0
	t.lacksNamedTool = diagnosis.NoMatchingTool && isRollout
}

// sortsOf describes each call by what it asks of a translator.
func sortsOf(calls []judge.Called) (sorts []string) {
	for i, call := range calls {
		if call.Meant != nil {
			call.Tool = call.Meant.ID.Canonical()
			call.Kind = call.Meant.Latest().Kind
		}
		isLong := len(call.Tool.Joined()) > provider.UsualNameLimit
		sorts = append(sorts, fmt.Sprint(call.Kind, call.Meant != nil, call.Tool.Namespace != "", isLong, i > 0))
	}
	return sorts
}

// size is about the memory that a turn holds on to.
func (t *candidate) size() int {
	const perEntry = 250 // a parsed tool or item
	if t.Request == nil {
		return t.record.Size()
	}
	return t.record.Size() + perEntry*(len(t.Request.Tools)+len(t.Request.Items))
}

// onlyLeadsUp reports a sound request over a socket whose content comes again: an upgrade, a prewarm, or one whose history was not known.
func (t *candidate) onlyLeadsUp() bool {
	request := t.Client.Request
	return len(t.Findings) == 0 && (request.IsPreparation() || request.Socket != nil && t.Request.Continues)
}
