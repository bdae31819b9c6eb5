// Package inspect says what went wrong in a logged turn, with no proxy at hand.
//
// Goals: the judge's own judgement wherever the log has both sides; a party only
// where the log shows it, and the same one from every log of an incident; where it
// has less, the likely cause, who usually makes it, and what would settle it.
//
// Non-goals: a request alone is never at fault for what a translator might do with it.
package inspect

import (
	"cmp"
	"slices"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// Untold is the party of a fault that the log does not show.
const Untold judge.Party = "unknown"

// Finding is a broken rule, or an error. The rule is empty if the error is about none.
type Finding struct {
	judge.Finding
	// Repairable says of a client's fault that a translator can mend it.
	Repairable bool `json:"repairable,omitzero"`
	// Cause is the id of what an error's wording tells.
	Cause string `json:"cause,omitempty"`
	// Likely is the likely cause of an Untold fault, and Usually who mostly makes it.
	Likely  string `json:"likely,omitempty"`
	Usually string `json:"usually,omitempty"`

	showsNoContent, isUnsure bool
}

func (f Finding) isViolation() bool { return provider.Check(f.Rule).Known() }

// IsTranslatorsToMend reports a fault that a translator has made, can repair, or usually makes.
func (f Finding) IsTranslatorsToMend() bool {
	return f.Fault == judge.ByTranslator || f.Repairable || f.isViolation() && !f.isUnsure && f.Usually == string(judge.ByTranslator)
}

// Diagnosis is what can be said of one turn. It quotes the log as it is, until a Printer conceals it.
type Diagnosis struct {
	// Findings are the broken rules, the translator's first.
	Findings []Finding `json:"findings"`
	// Demands are what a translator has to handle in a request whose translation is not logged.
	Demands []string `json:"demands,omitempty"`
	// Notes say what the log lacks, and what could not be told.
	Notes []string `json:"notes,omitempty"`
	// Settle names the log that would tell what this one cannot.
	Settle string `json:"settle,omitempty"`
	// Withheld says that a finding's Expected and Actual are left out, since they quote content.
	Withheld bool `json:"withheld,omitzero"`
	// NoMatchingTool says that an error is about a tool, and the log shows none that would cause it.
	NoMatchingTool bool `json:"-"`

	whole bool // all four messages were judged
}

// Like the judge, this many places are enough to show one fault.
const maxPerKind = 20

const (
	clientLeft = "the reply is not judged, since the client left before its end; that is nobody's fault"
	bothSides  = "a log of both sides of the proxy, from toolcert record, CLIProxyAPI's request log or 9router's"
)

// inspection is one turn under way.
type inspection struct {
	Diagnosis
	setting  judge.Setting
	exchange wire.Exchange
	request  *wire.Request // the client's, if its translation is not there to judge
	declared *client.Registry
	// isPartial says that the request was rebuilt or pasted, and may not be the one that failed.
	isPartial bool
}

// Record diagnoses a turn and the excerpt beside it.
func Record(setting judge.Setting, record logs.Record) Diagnosis {
	in := &inspection{setting: setting, exchange: record.Exchange}
	in.Notes = slices.Clone(record.Notes)
	in.isPartial = record.Source.Format == logs.Rollout || record.Source.Format == logs.Pasted
	judged := in.judgeable()
	failed := in.loggedFailure()
	// A proxy is right to turn a request away for its key, its route or a limit, whatever it holds.
	isOwn := record.NothingSent && len(record.Upstream) == 0 && failed != nil
	if isOwn {
		in.Notes = append(in.Notes, "nothing was sent upstream, so the error is the proxy's own")
	}
	isOwn = isOwn && (failed.Usually == "" || failed.Usually == string(judge.ByTranslator) || !failed.Vague && failed.Rule != "")
	if record.Unpaired() {
		in.add(unpairedViolations(setting.Profile, in.exchange)...)
	} else {
		in.judge(judge.Turn{Exchange: judged, OwnError: isOwn}, failed == nil)
		in.readRequest(record.Source.Format == logs.Rollout)
	}
	if record.Source.Format == logs.Pasted || record.Source.Format == logs.Request { // whoever pasted it may have shortened it
		in.Findings = slices.DeleteFunc(in.Findings, func(f Finding) bool { return f.Rule == string(provider.RequestShape) && f.Path == "model" })
	}
	if failed != nil && !isOwn {
		in.explain(*failed)
	}
	in.checkExcerpt(record.Excerpt)
	for _, pasted := range pastedFailures(record.Excerpt.Errors) {
		if pasted.ID != "" || !slices.ContainsFunc(in.Findings, func(f Finding) bool { return f.Likely != "" }) {
			in.explain(pasted)
		}
	}
	in.blameWhatWasSent()
	in.conclude(failed == nil)
	isRequestAlone := in.exchange.Client.Response == nil && len(record.Upstream) == 0 && !record.NothingSent
	if len(in.Findings) == 0 && isRequestAlone && record.Source.Format != logs.Rollout {
		in.Settle = bothSides
	}
	return in.Diagnosis
}

func (in *inspection) judge(turn judge.Turn, noError bool) {
	last := turn.LastAttempt()
	in.whole = turn.Client.Response != nil && (last.Request != nil && last.Response != nil || turn.Client.Request.IsPreparation())
	judgement := judge.Judge(in.setting, []judge.Turn{turn})
	in.add(slices.Concat(judgement.Findings, judgement.OfOthers)...)
	in.Notes = append(in.Notes, judgement.Notes...)
	if judgement.UnownedError != "" && noError {
		in.Notes = append(in.Notes, "the reply does not complete; whether the client left, the log is cut or the stream broke cannot be told: "+judgement.UnownedError)
	}
}

func (in *inspection) add(found ...judge.Finding) {
	for _, f := range found {
		own := Finding{Finding: f}
		if f.Fault == Untold {
			cause := providererror.Named(f.Rule)
			own.Likely, own.Usually = cause.Why, cause.Usually
		}
		in.Findings = append(in.Findings, own)
	}
}

func (in *inspection) conclude(noError bool) {
	attempt := in.exchange.LastAttempt()
	if attempt.Response != nil && attempt.Response.Status/100 == 2 && noError && slices.ContainsFunc(in.Findings, Finding.isViolation) {
		in.Notes = append(in.Notes, "this provider accepted what the profile "+in.setting.Profile.Name+" rejects; --profile judges by another provider's rules")
	}
	slices.SortStableFunc(in.Findings, func(a, b Finding) int { return cmp.Compare(a.rank(), b.rank()) })
	untold := slices.IndexFunc(in.Findings, func(f Finding) bool { return f.Fault == Untold })
	switch hasBoth := in.exchange.Client.Request != nil && attempt.Request != nil; {
	case untold >= 0 && in.Findings[untold].Usually == providererror.Setup:
		in.Settle = "the same request by curl, to the proxy and then to the provider, with the proxy's own log"
	case untold >= 0 && hasBoth:
		in.Settle = "the upstream request by curl to the provider, with one part after another taken out"
	case untold >= 0:
		in.Settle = bothSides
	}
}

// rank puts the rule that stopped the request before what would have gone wrong after it.
func (f Finding) rank() int {
	switch {
	case !f.IsTranslatorsToMend():
		return 2
	case !f.isViolation():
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
	case reply.Broken.Cause == wire.HungUp:
		in.Notes = append(in.Notes, clientLeft)
		exchange.Client.Response = nil
	case cut(reply) || reply.Broken.Cause == wire.Unreachable:
		in.Notes = append(in.Notes, "the client's reply is not judged: "+reply.Broken.String())
		exchange.Client.Response = nil
	case reply.Status == 0 && reply.Broken.IsZero():
		exchange.Client.Response = nil
	case reply.Status/100 != 2 && readFailure(reply).ID == providererror.ClientLeft:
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
	if len(in.Notes) == 0 {
		in.Notes = append(in.Notes, "the log lacks the upstream request, so how the tools were translated cannot be told")
	}
	in.listDemands(request)
	if rollout {
		in.checkDispatches()
	}
}

// report adds a finding of the translator's.
func (in *inspection) report(ruleID string, f judge.Finding) {
	rule, _ := judge.RuleNamed(ruleID)
	f.Rule, f.Harm, f.Fault = ruleID, rule.Harm, judge.ByTranslator
	in.add(f)
}
