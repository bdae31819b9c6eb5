// Package logcase turns a logged turn into a case that any translator can be held to.
//
// Goals: the client's request keeps its tools, structure and names, leaked flat
// ones too; the model's calls are kept by identity, never by the logged alias;
// texts are redacted before anything is read from them; logs that differ only in
// their texts, ids and times give the same case.
//
// Non-goals: Then steps, which follow from the case, and anything of the logged
// translator's own making.
package logcase

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/internal/redact"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Logged is a turn, and what is known of it.
type Logged struct {
	cassette.Turn
	Request *wire.Request // the client's
	Setting judge.Setting
	// Findings are the translator's faults.
	Findings []judge.Finding
	// KeepText keeps all content but the keys that can be recognised.
	KeepText bool
}

// Case is a case that fits any translator.
type Case struct {
	play.Case
	// Recorded is what happened in the log.
	Recorded judge.Trace
	// Notes say what was made up or left out. They quote nothing.
	Notes []string
}

// Case redacts the turn and converts it.
func (l Logged) Case() (*Case, error) {
	original := l.trace(false) // for what redaction evens out: shapes and sizes
	shapes := shapesOf(l.Exchange, original.UpstreamReply)
	l.Turn = redact.Turn(l.Turn, l.KeepText)
	request, err := responses.ReadRequest(l.Client.Request.Body)
	if err != nil {
		return nil, fmt.Errorf("the redacted request cannot be read: %w", err)
	}
	l.Request = request
	c := l.convert(l.trace(true), shapes)
	if !l.KeepText {
		renumber(&c.Case)
	}
	if slices.ContainsFunc(l.Messages(), mayHoldAliasMark) && holdsAliasMark(wire.Encode(c.Case)) {
		return nil, errors.New("the request holds U+FFF9 or U+FFFB, which toolcert keeps for its own use")
	}
	l.restorePayloadTraits(&c.Case, original.Called)
	return c, nil
}

// mayHoldAliasMark spares most cases their encoding.
func mayHoldAliasMark(m *wire.Message) bool {
	return holdsAliasMark(m.Body) || strings.Contains(m.Body, `\u`)
}

// holdsAliasMark looks for each mark by itself, which is many times quicker than strings.ContainsAny.
func holdsAliasMark(text string) bool {
	return strings.ContainsFunc(play.AliasOf(""), func(mark rune) bool { return strings.ContainsRune(text, mark) })
}

// Sketch is the case without redaction, which is far cheaper. It is for telling
// turns apart, and must not be kept or shown.
func (l Logged) Sketch() *Case {
	trace := l.trace(false)
	return l.convert(trace, shapesOf(l.Exchange, trace.UpstreamReply))
}

// conversion is one turn under way.
type conversion struct {
	Logged
	out          Case
	requirements judge.Requirements
	// wordings numbers the different descriptions of each tool and namespace.
	wordings map[wording]int
	counts   map[wire.ToolID]int
}

func (l Logged) convert(recorded judge.Trace, shapes shapes) *Case {
	v := &conversion{Logged: l, out: Case{Recorded: recorded}, requirements: judge.RequirementsOf(l.Request), wordings: map[wording]int{}, counts: map[wire.ToolID]int{}}
	lists := v.declarations()
	v.out.Tools = lists[wire.None]
	v.history(lists)
	v.options()
	if l.Client.Request.Socket != nil {
		v.out.Transport = play.TriesSocket
	}
	if l.Source.Format == logs.Rollout {
		v.note("A rollout lacks the top-level tools, so they are rebuilt from its calls.")
		v.declareLeaked()
	}
	v.answer(shapes)
	return &v.out
}

// trace follows the turn. Unless it must be whole, it reads the client's reply only for lack of the upstream's.
func (l Logged) trace(whole bool) judge.Trace {
	exchange := l.Exchange
	if reply := l.Client.Response; reply != nil && reply.Status == 0 || !whole && l.LastAttempt().Response != nil {
		exchange.Client.Response = nil
	}
	if exchange.Client.Response == nil && len(l.Upstream) == 0 {
		return judge.Trace{}
	}
	return judge.TraceOf(l.Setting, judge.Turn{Exchange: exchange})
}

func (v *conversion) note(text string) { v.out.Notes = append(v.out.Notes, text) }

// text is content that only KeepText keeps. A marked text stands for the rest.
func (v *conversion) text(text string) string {
	if v.KeepText {
		return text
	}
	return ""
}
