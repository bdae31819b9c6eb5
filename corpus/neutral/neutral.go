// Package neutral turns a logged turn into a case that any translator can be held to.
//
// Goals: the client's request keeps its tools, structure and names, leaked flat
// ones too; the model's calls are kept by identity, never by the logged alias;
// texts are redacted before anything is read from them; logs that differ only in
// their texts, ids and times give the same case.
//
// Non-goals: Then steps, which follow from the case, and anything of the logged
// translator's own making.
package neutral

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/corpus/redact"
	"github.com/toolcert/toolcert/internal/judge"
	"github.com/toolcert/toolcert/internal/play"
	"github.com/toolcert/toolcert/wire"
)

// Logged is a turn, and what is known of it.
type Logged struct {
	cassette.Turn
	Request *wire.Request // the client's
	Setting judge.Setting
	// Findings are the translator's faults.
	Findings []judge.Finding
	// KeepText keeps all content but credentials.
	KeepText bool
}

// Case is a neutral case.
type Case struct {
	play.Case
	// Recorded is what happened in the log.
	Recorded judge.Trace
	// Notes say what was made up or left out. They quote nothing.
	Notes []string
}

// Case redacts the turn and converts it.
func (l Logged) Case() (*Case, error) {
	shapes := shapesOf(l.Exchange) // redaction evens out a stream
	l.Turn = redact.Turn(l.Turn, l.KeepText)
	var err error
	if l.Request, err = wire.ParseRequest(wire.Responses, l.Client.Request.Body); err != nil {
		return nil, fmt.Errorf("the redacted request cannot be read: %w", err)
	}
	c := l.convert(shapes)
	if !l.KeepText {
		renumber(&c.Case)
	}
	if strings.ContainsAny(wire.Encode(c.Case), play.AliasOf("")) {
		return nil, errors.New("the request holds U+FFF9 or U+FFFB, which toolcert keeps for its own use")
	}
	l.sharpen(&c.Case)
	return c, nil
}

// Likeness is a text that two turns share only if they give the same case. It is
// far cheaper than Case, and is not redacted.
func (l Logged) Likeness() string {
	return wire.Encode(l.convert(shapesOf(l.Exchange)).Case)
}

// conversion is one turn under way.
type conversion struct {
	Logged
	out   Case
	terms judge.Terms
	// wordings numbers the different descriptions of each tool and namespace.
	wordings map[wording]int
	counts   map[wire.ToolID]int
}

func (l Logged) convert(shapes shapes) *Case {
	v := &conversion{Logged: l, terms: judge.TermsOf(l.Request), wordings: map[wording]int{}, counts: map[wire.ToolID]int{}}
	if l.Replied() || len(l.Upstream) > 0 {
		v.out.Recorded = judge.TraceOf(l.Setting, judge.Turn{Exchange: l.witnessed()})
	}
	lists := v.declarations()
	v.out.Tools = lists[wire.None]
	v.history(lists)
	v.options()
	if l.Source.Format == logs.Rollout {
		v.note("A rollout lacks the top-level tools, so they are rebuilt from its calls.")
		v.declareLeaked()
	}
	v.answer(shapes)
	return &v.out
}

// Replied reports whether the log has a reply on either side.
func (l Logged) Replied() bool {
	return l.Client.Response != nil || len(l.Upstream) > 0 && l.Upstream[len(l.Upstream)-1].Response != nil
}

// witnessed leaves out an error of which the log has the text alone.
func (l Logged) witnessed() wire.Exchange {
	if reply := l.Client.Response; reply != nil && reply.Status == 0 {
		l.Client.Response = nil
	}
	return l.Exchange
}

func (v *conversion) note(text string) { v.out.Notes = append(v.out.Notes, text) }

// text is content that only KeepText keeps. A marked text stands for the rest.
func (v *conversion) text(text string) string {
	if v.KeepText {
		return text
	}
	return ""
}
