package live

import (
	"cmp"
	"context"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// kind is what one answer shows.
type kind int

const (
	hit      kind = iota
	miss          // a fault, unless it is the model's
	sureMiss      // a fault that no model makes
	lapse         // the model did not do as it was asked
	untold        // asking again would show no more
	doubt         // all arrived, and a piece perhaps twice; a try settles that by the input tokens
)

type outcome struct {
	kind    kind
	finding judge.Finding // of a miss
	// piece is what a miss shows not to have arrived.
	piece string
	// inOutput says that the piece is one of the reply, which the model may never have written.
	inOutput bool
	// why says what kept any other answer from showing something, and isError that it was an error.
	why     string
	isError bool
}

// try is a question asked once, up to its first answer that is no hit.
type try struct {
	outcome outcome
	hits    int // answers before that
	// padded is the piece that was made longer, and tokens what the last turn counted on that piece's side.
	padded string
	tokens int64
	steps  []result.Step
	// The outcome and the conversation may hold keys. Only what shown returns may be written.
	conversation *play.Conversation
	// judgeLast weighs the last of the conversation's turns again. It is nil if that turn got no answer.
	judgeLast func([]judge.Turn) outcome
}

// try asks once, with that piece padded.
func (r *run) try(ctx context.Context, write writer, padded string, isPlainest bool) try {
	t := r.converse(ctx, write.draft(padded), isPlainest)
	switch {
	case t.outcome.kind != doubt:
	case padded == "" && r.arrivesTwice(ctx, write, t):
		t.outcome.kind = sureMiss
		t.outcome.piece = ""
	default:
		t.outcome = outcome{}
		t.hits++
	}
	return t
}

// arrivesTwice asks again with the doubted piece padded. The padding has a token for each word, if it arrives once.
func (r *run) arrivesTwice(ctx context.Context, write writer, plain try) bool {
	// A model with a token for each letter counts four times as many.
	const least, most = 1.7, 3.5
	if plain.tokens == 0 {
		return false
	}
	padded := r.converse(ctx, write.draft(plain.outcome.piece), false)
	times := float64(padded.tokens-plain.tokens) / float64(paddingSize/bytesPerWord)
	return times > least && times < most
}

func (r *run) converse(ctx context.Context, d *draft, isPlainest bool) try {
	script := lists.Map(d.turns, func(turn turn) play.Case { return turn.Case })
	conversation := r.Harness.Converse(play.Mode{Streamed: true, Socket: script[0].Transport != ""})
	defer conversation.Close()
	t := try{padded: d.padded, conversation: conversation}
	for i, asked := range d.turns {
		conversation.Advance(ctx, script[:i+1])
		if len(conversation.Turns) <= i {
			t.outcome, t.judgeLast = outcome{kind: untold, why: conversation.Blocked, isError: true}, nil
			return t
		}
		t.steps = append(t.steps, result.Step{Keyword: "When", Text: asked.about})
		t.judgeLast = func(turns []judge.Turn) outcome { return readAnswer(&turns[i], d).weigh(asked, isPlainest) }
		answer := readAnswer(&conversation.Turns[i], d)
		r.sockets = r.sockets || answer.response.Socket != nil
		t.outcome, t.tokens = answer.weigh(asked, isPlainest), answer.inputTokens()
		if t.outcome.inOutput {
			t.tokens = answer.shownTokens()
		}
		if t.outcome.kind != hit {
			return t
		}
		t.hits++
	}
	return t
}

// shown returns the play and the outcome without keys. As in a run, a play that passed has no turns.
func (t *try) shown() (result.Play, outcome) {
	played := result.Play{Streamed: true, Socket: t.conversation.Socket}
	if t.outcome.kind == hit {
		return played, outcome{}
	}
	judgement := judge.Judge(setting, t.conversation.Turns)
	played.Turns, _ = t.conversation.Mask(setting, &judgement)
	if t.judgeLast == nil {
		return played, t.outcome
	}
	// An outcome quotes a part of the answer, and a part of a key cannot be masked. So it is made again.
	o := t.judgeLast(played.Turns)
	if o.finding.Rule != t.outcome.finding.Rule {
		o = missed(t.outcome.kind, t.outcome.finding.Rule, "", "", "the answer that shows it holds a key")
	}
	o.finding.Turn, o.finding.Step = len(played.Turns)-1, len(played.Turns)
	return played, o
}

// why says, without keys, what kept the try from showing anything.
func (t *try) why() string {
	_, o := t.shown()
	return cmp.Or(o.why, o.finding.Message)
}
