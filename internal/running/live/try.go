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
	play   result.Play
	steps  []result.Step
}

var setting = judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex}

func (r *run) try(ctx context.Context, a *asking) (t try) {
	if misses := a.misses(); len(misses) > 0 {
		t.padded = misses[0].outcome.piece
	}
	d := a.draft(t.padded)
	script := lists.Map(d.turns, func(turn turn) play.Case { return turn.Case })
	conversation := r.Harness.Converse(play.Mode{Streamed: true, Socket: script[0].Transport != ""})
	defer conversation.Close()
	for i := 0; i < len(script) && t.outcome.kind == hit; i++ {
		conversation.Advance(ctx, script[:i+1])
		if len(conversation.Turns) <= i {
			t.outcome = outcome{kind: untold, why: conversation.Blocked, isError: true}
			break
		}
		t.play = masked(conversation)
		t.steps = append(t.steps, result.Step{Keyword: "When", Text: d.turns[i].about})
		answer := readAnswer(&t.play.Turns[i], d)
		r.sockets = r.sockets || answer.response.Socket != nil
		t.outcome, t.tokens = answer.weigh(d.turns[i], a.control == nil), answer.inputTokens()
		if t.outcome.inOutput {
			t.tokens = answer.shownTokens()
		}
		t.outcome.finding.Turn, t.outcome.finding.Step = i, i+1
		if t.outcome.kind == hit {
			t.hits++
		}
	}
	return t
}

func masked(conversation *play.Conversation) result.Play {
	judgement := judge.Judge(setting, conversation.Turns)
	turns, _ := conversation.Mask(setting, &judgement)
	return result.Play{Streamed: true, Socket: conversation.Socket, Turns: turns}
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
	case asked.wantsError:
		return asked.check(a)
	case a.response.TimedOut() && a.response.Status != 0, a.Reply.Ending == wire.Incomplete:
		return outcome{kind: lapse, why: "the model did not finish: " + a.Failure}
	case isPlainest && (a.HasExplicitError() || a.Status != http.StatusOK) && (!cause.IsTelling() || cause.Rule == ""), a.Status == http.StatusForbidden, a.Kind == client.Overflow, cause.ID == providererror.Overflow:
		return outcome{kind: untold, why: a.Failure, isError: true}
	}
	if _, namesRule := judge.RuleNamed(cause.Rule); namesRule && cause.IsTelling() && a.HasExplicitError() && a.Kind == client.Final {
		return missed(sureMiss, cause.Rule, "a completed turn", a.Failure, "the endpoint refuses the request, and it is likely that %s", cause.Why)
	}
	seen := *a.turn
	seen.Live, seen.OwnError, seen.Expect = false, true, nil
	if findings := judge.Judge(setting, []judge.Turn{seen}).Findings; len(findings) > 0 {
		isPassing := a.HasExplicitError() && a.Kind == client.Passing && a.Status/100 != 4
		if slices.Contains(byModel, findings[0].Rule) || isPassing {
			return outcome{kind: miss, finding: findings[0]}
		}
		return outcome{kind: sureMiss, finding: findings[0]}
	}
	if a.Failure != "" {
		return outcome{kind: untold, why: a.Failure, isError: true}
	}
	if malformed := a.checkStream(); malformed.kind != hit {
		return malformed
	}
	return asked.check(a)
}
