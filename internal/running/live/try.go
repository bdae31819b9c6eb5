package live

import (
	"context"
	"net/http"
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/judging/result"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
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
	// play has its turns, without keys, unless it is a hit.
	play  result.Play
	steps []result.Step
}

var setting = judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex}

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
	t := try{padded: d.padded, play: result.Play{Streamed: true, Socket: conversation.Socket}}
	for i, asked := range d.turns {
		conversation.Advance(ctx, script[:i+1])
		if len(conversation.Turns) <= i {
			t.outcome = outcome{kind: untold, why: conversation.Blocked, isError: true}
			return t
		}
		t.steps = append(t.steps, result.Step{Keyword: "When", Text: asked.about})
		r.sockets = r.sockets || conversation.Turns[i].Client.Response.Socket != nil
		t.note(readAnswer(&conversation.Turns[i], d), asked, isPlainest)
		if t.outcome.kind != hit {
			// Any other outcome quotes the answer, so it is taken from one without keys.
			t.play.Turns = masked(conversation)
			t.note(readAnswer(&t.play.Turns[i], d), asked, isPlainest)
		}
		if t.outcome.kind != hit {
			return t
		}
		t.hits++
	}
	return t
}

// note keeps what an answer shows.
func (t *try) note(a *answer, asked turn, isPlainest bool) {
	t.outcome = a.weigh(asked, isPlainest)
	t.outcome.finding.Turn, t.outcome.finding.Step = asked.Step-1, asked.Step
	t.tokens = a.inputTokens()
	if t.outcome.inOutput {
		t.tokens = a.shownTokens()
	}
}

func masked(conversation *play.Conversation) []judge.Turn {
	judgement := judge.Judge(setting, conversation.Turns)
	turns, _ := conversation.Mask(setting, &judgement)
	return turns
}

func readAnswer(turn *judge.Turn, d *draft) *answer {
	request, _ := responses.ReadRequest(turn.Client.Request.Body) // toolcert wrote it
	return &answer{
		Outcome: client.Read(turn.Client.Response, true), turn: turn, response: turn.Client.Response,
		declared: client.NewRegistry(request), control: d.control,
	}
}

// byModel are the rules that a model can break by itself, where its own reply is not seen. A server may fail on what its model wrote.
var byModel = []string{"name-not-restored", "kind-changed", "server-error", "no-answer"}

// weigh judges one answer. An error to the plainest request is about the address, the key or the model, unless it names a rule.
func (a *answer) weigh(asked turn, isPlainest bool) outcome {
	cause := providererror.ReadError(a.Failure)
	switch {
	case asked.mayFail:
		return asked.check(a)
	case a.response.TimedOut() && a.response.Status != 0, a.Reply.Ending == wire.Incomplete:
		return outcome{kind: lapse, why: "the model did not finish: " + a.Failure}
	case isPlainest && (a.HasExplicitError() || a.Status != http.StatusOK) && (!cause.IsTelling() || cause.Rule == ""), a.Status == http.StatusForbidden, a.Kind == client.Overflow, cause.ID == providererror.Overflow:
		return outcome{kind: untold, why: a.Failure, isError: true}
	}
	_, namesRule := judge.RuleNamed(cause.Rule)
	if namesRule && cause.IsTelling() && a.HasExplicitError() && a.Kind == client.Final {
		return missed(sureMiss, cause.Rule, "a completed turn", a.Failure, "the endpoint refuses the request, and it is likely that %s", cause.Why)
	}
	seen := *a.turn
	seen.Live, seen.OwnError, seen.Expect = false, true, nil
	findings := judge.Judge(setting, []judge.Turn{seen}).Findings
	if len(findings) > 0 {
		isPassing := a.HasExplicitError() && a.Kind == client.Passing && a.Status/100 != 4
		if slices.Contains(byModel, findings[0].Rule) || isPassing {
			return outcome{kind: miss, finding: findings[0]}
		}
		return outcome{kind: sureMiss, finding: findings[0]}
	}
	if a.Failure != "" {
		return outcome{kind: untold, why: a.Failure, isError: true}
	}
	return allOf((*answer).checkStream, asked.check)(a)
}
