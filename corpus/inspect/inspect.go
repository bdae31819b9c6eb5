// Package inspect says what went wrong in a logged turn, with no proxy at hand.
//
// Goals: the judge's own judgement wherever the log has both sides; where it has
// less, what the provider's error and the client's request still show; and a
// plain note on what cannot be told.
//
// Non-goals: guessing. A request alone is never at fault for what a translator
// might do with it.
package inspect

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
	"github.com/toolcert/toolcert/wire/responses"
)

// Diagnosis is what can be said of one turn. It quotes the log as it is, until a Printer conceals it.
type Diagnosis struct {
	// Findings are the broken rules, the translator's first.
	Findings []judge.Finding `json:"findings"`
	// Demands are what a translator has to handle in a request whose translation is not logged.
	Demands []string `json:"demands,omitempty"`
	// Notes say what the log lacks, and what could not be told.
	Notes []string `json:"notes,omitempty"`
	// Withheld says that a finding's Expected and Actual are left out, since they quote content.
	Withheld bool `json:"withheld,omitzero"`
	// NoMatchingTool says that an error is about a tool, and the log shows none that would cause it.
	NoMatchingTool bool `json:"-"`

	whole bool // all four messages were judged
}

// Like the judge, this many places are enough to show one fault.
const maxPerKind = 20

// A proxy is right to send these by itself, whatever the request holds.
var aboutAccess = []int{http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests}

// inspection is one turn under way.
type inspection struct {
	Diagnosis
	setting  judge.Setting
	exchange wire.Exchange
	request  *wire.Request // the client's; nil if there is none to read
	declared *client.Registry
	// unownedError is an error that may be the translator's or the provider's.
	unownedError string
}

// Turn diagnoses one turn.
func Turn(setting judge.Setting, turn cassette.Turn) Diagnosis {
	in := &inspection{setting: setting, exchange: turn.Exchange}
	in.Notes = slices.Clone(turn.Notes)
	own := turn.NothingSent && len(turn.Upstream) == 0 && in.failure() != ""
	if own {
		in.Notes = append(in.Notes, "nothing was sent upstream, so the error is the proxy's own")
		if reply := turn.Client.Response; slices.Contains(aboutAccess, reply.Status) {
			in.Notes = append(in.Notes, fmt.Sprintf("HTTP %d is about keys, routes or limits, not about translating: %s", reply.Status, display.Clip(in.failure(), maxMessage)))
			return in.Diagnosis
		}
	}
	if turn.Unpaired() {
		in.checkUnpaired()
	} else {
		judged := in.judgeable()
		last := judged.LastAttempt()
		in.whole = judged.Client.Response != nil && (last.Request != nil && last.Response != nil || judged.Client.Request.IsPreparation())
		judgement := judge.Judge(setting, []judge.Turn{{Exchange: judged, OwnError: own}})
		in.Findings, in.Notes = slices.Concat(judgement.Findings, judgement.OfOthers), append(in.Notes, judgement.Notes...)
		in.unownedError = judgement.UnownedError
		in.readRequest(turn.Source.Format == logs.Rollout)
	}
	if !own {
		in.explainError()
	}
	if in.unownedError != "" {
		in.Notes = append(in.Notes, "the client got an error, and without the upstream's reply it cannot be told whose it is: "+in.unownedError)
	}
	in.noteLeniency()
	slices.SortStableFunc(in.Findings, func(a, b judge.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	return in.Diagnosis
}

func isViolation(f judge.Finding) bool { return provider.Check(f.Rule).Known() }

// rank puts the rule that stopped the request before what would have gone wrong after it.
func rank(f judge.Finding) int {
	switch {
	case f.Fault != judge.ByTranslator:
		return 2
	case !isViolation(f):
		return 1
	}
	return 0
}

// judgeable is the exchange without the replies that say nothing about the
// translator: those that the client or the recorder cut, and errors known by their text alone.
func (in *inspection) judgeable() wire.Exchange {
	exchange := in.exchange
	reply := exchange.Client.Response
	cut := func(m *wire.Message) bool {
		return m != nil && (m.Broken.Cause == wire.HungUp || m.Broken.Cause == wire.NotKept)
	}
	switch {
	case reply == nil:
	case cut(reply) || reply.Broken.Cause == wire.Unreachable:
		in.Notes = append(in.Notes, "the client's reply is not judged: "+reply.Broken.String())
		exchange.Client.Response = nil
	case reply.Status == 0 && reply.Broken.IsZero():
		exchange.Client.Response = nil
	}
	exchange.Upstream = slices.Clone(exchange.Upstream)
	for i, hop := range exchange.Upstream {
		if cut(hop.Response) {
			exchange.Upstream[i].Response = nil
		}
	}
	// No translator makes calls out of an HTTP error.
	if failed := in.exchange.LastAttempt().Response; failed != nil && failed.Status/100 != 2 && reply != nil && len(responses.ReadReply(reply.Body).Calls) > 0 {
		in.Notes = append(in.Notes, "the client got calls after the upstream's error, so the log lacks the attempt that worked")
		in.exchange.Upstream = exchange.Upstream
		exchange.Upstream[len(exchange.Upstream)-1].Response = nil
	}
	return exchange
}

// readRequest says what the client's request shows, if its translation is not there to judge.
func (in *inspection) readRequest(rollout bool) {
	if in.exchange.LastAttempt().Request != nil || in.exchange.Client.Request.IsPreparation() {
		return
	}
	request, err := responses.ReadRequest(in.exchange.Client.Request.Body)
	if err != nil {
		return // the judge has said so
	}
	in.request, in.declared = request, client.NewRegistry(request)
	if len(in.Notes) == 0 && in.unownedError == "" {
		in.Notes = append(in.Notes, "the log lacks the upstream request, so how the tools were translated cannot be told")
	}
	in.listDemands()
	if rollout {
		in.checkDispatches()
	}
}

func (in *inspection) checkUnpaired() {
	for _, hop := range in.exchange.Upstream {
		if hop.Request == nil {
			continue
		}
		if seen, err := apis.ReadRequest(hop.Request); err == nil {
			violations := in.setting.Profile.Check(seen)
			for _, v := range violations[:min(len(violations), maxPerKind)] {
				in.report(string(v.Check), judge.Finding{At: v.At, Path: v.Path, Message: v.Error.Message, Expected: v.Expected, Actual: v.Actual})
			}
		}
	}
}

// report adds a finding, by default the translator's and about the upstream request.
func (in *inspection) report(ruleID string, f judge.Finding) {
	rule, _ := judge.RuleNamed(ruleID)
	f.Rule, f.Harm = ruleID, rule.Harm
	f.Fault, f.Side = cmp.Or(f.Fault, judge.ByTranslator), cmp.Or(f.Side, judge.UpstreamSide)
	in.Findings = append(in.Findings, f)
}

func (in *inspection) noteLeniency() {
	reply := in.exchange.LastAttempt().Response
	if reply != nil && reply.Status/100 == 2 && in.failure() == "" && slices.ContainsFunc(in.Findings, isViolation) {
		in.Notes = append(in.Notes, "this provider accepted what the profile "+in.setting.Profile.Name+" rejects; --profile judges by another provider's rules")
	}
}
