package live

import (
	"net/http"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

var setting = judge.Setting{Profile: provider.Strict(), Client: client.Codex, Level: judge.Codex}

func readAnswer(turn *judge.Turn, d *draft) *answer {
	request, _ := responses.ReadRequest(turn.Client.Request.Body) // toolcert wrote it
	return &answer{
		Outcome: client.Read(turn.Client.Response, true), turn: turn, response: turn.Client.Response,
		declared: client.NewRegistry(request), control: d.control,
	}
}

// byModel are the rules that a model can break by itself, where its own reply is not seen. A server may fail on what its model wrote.
var byModel = []string{"name-not-restored", "kind-changed", "server-error", "no-answer"}

// weigh judges one answer.
func (a *answer) weigh(asked turn, isPlainest bool) outcome {
	if asked.mayFail {
		return asked.check(a)
	}
	if a.Failure != "" || a.Status != http.StatusOK || a.Reply.Ending == wire.Incomplete {
		return a.weighFailure(isPlainest)
	}
	return allOf((*answer).checkRules, (*answer).checkStream, asked.check)(a)
}

// weighFailure judges a turn that did not complete. An error to the plainest request is about the address, the key or the model, unless it names a rule.
func (a *answer) weighFailure(isPlainest bool) outcome {
	cause := providererror.ReadError(a.Failure)
	switch {
	case a.response.TimedOut() && a.response.Status != 0, a.Reply.Ending == wire.Incomplete:
		return outcome{kind: lapse, why: "the model did not finish: " + a.Failure}
	case isPlainest && (a.HasExplicitError() || a.Status != http.StatusOK) && (!cause.IsTelling() || cause.Rule == ""), a.Status == http.StatusForbidden, a.Kind == client.Overflow, cause.ID == providererror.Overflow:
		return outcome{kind: untold, why: a.Failure, isError: true}
	}
	_, namesRule := judge.RuleNamed(cause.Rule)
	if namesRule && cause.IsTelling() && a.HasExplicitError() && a.Kind == client.Final {
		return missed(sureMiss, cause.Rule, "a completed turn", a.Failure, "the endpoint refuses the request; the likely cause: %s", cause.Why)
	}
	o := a.checkRules()
	if o.kind != hit {
		return o
	}
	return outcome{kind: untold, why: a.Failure, isError: true}
}

// checkRules finds what the judge does from the client's side.
func (a *answer) checkRules() outcome {
	seen := *a.turn
	seen.Live, seen.OwnError, seen.Expect = false, true, nil
	findings := judge.Judge(setting, []judge.Turn{seen}).Findings
	if len(findings) == 0 {
		return outcome{}
	}
	isPassing := a.HasExplicitError() && a.Kind == client.Passing && a.Status/100 != 4
	if slices.Contains(byModel, findings[0].Rule) || isPassing {
		return outcome{kind: miss, finding: findings[0]}
	}
	return outcome{kind: sureMiss, finding: findings[0]}
}
