package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

func (t *turnFacts) expects(claim Claim) bool {
	return slices.ContainsFunc(t.turn.Expect, func(e Expectation) bool { return e.Claim == claim })
}

func (e Expectation) isAboutReply() bool {
	return e.Side == ClientSide || e.Claim == ClaimDispatched || e.Claim == ClaimError
}

func (t stepCheck) checkClaim(e Expectation) {
	r, f := unmet, Finding{Side: UpstreamSide, Step: e.Step, Expected: t.lines(e.Tools, noTool)}
	switch {
	case e.Claim == ClaimRules || e.Claim == ClaimRefusable, slices.ContainsFunc(e.Tools, t.mergedAway):
		return
	// The mock may have answered all the same. A provider's refusal would have reached the client.
	case e.Claim == ClaimError && t.unavoidable != "":
		return
	case e.Claim == ClaimError:
		f.Side, f.Message, f.Expected, f.Actual = ClientSide, "the client sees no error", visibleError, visibleError
		if t.clientReply.Failure == "" {
			f.Actual = completedTurn
		}
	case e.Claim == ClaimDispatched:
		f.Side, f.At, f.Message = ClientSide, theOutput, "the client does not dispatch as the scenario says"
		f.Expected, f.Actual = t.lines(e.Tools, nothing), t.lines(t.ran(), nothing)
	case t.upstreamRequest == nil:
		f.Message, f.Expected, f.Actual = "nothing reached the upstream: "+t.clientReply.Failure, "a request", "no request"
	case e.Claim == ClaimTaken: // each violation is then the translator's
		return
	case e.Claim == ClaimOffered:
		f.At, f.Message = theTools, "the upstream is not offered the tools that the scenario says"
		f.Expected, f.Actual = t.offeredLines(e.Tools)
	case e.Claim == ClaimUnmerged:
		r, f.Message = namespaceChanged, "the namespaces were changed, though none repeats"
		f.Expected, f.Actual = t.placedOutline(t.clientRequest), t.placedOutline(t.upstreamRequest)
	case e.Claim == ClaimReplayed:
		f.Message = "the upstream does not see the earlier call as the scenario says"
		f.At, f.Actual = t.lastReplay()
	case e.Claim == ClaimChosen:
		name, _ := t.forcedName()
		f.At, f.Message, f.Actual = theChoice, "the upstream does not see the choice as the scenario says", t.ownerLine(name)
	}
	switch {
	case f.Actual == f.Expected || e.OrNone && (f.Actual == noTool || f.Actual == nothing):
	case !t.clientReply.Refused() || t.providerCannot() != "":
		t.report(r, f)
	case t.counts[refused.ID] == 0: // the rules would allow it, and the scenario does not
		t.reportClient(refused, Finding{Step: e.Step, Expected: completedTurn, Actual: quote(t.clientReply.Failure), Message: t.clientReply.Failure})
	}
}

// mergedAway reports a tool that was merged into an earlier one of its joined name, as hazard 2
// allows. That includes a tool named like an alias, if the provider needs no shortening.
func (t stepCheck) mergedAway(id wire.ToolID) bool {
	entry := t.declared.Exact(id)
	return entry != nil && t.upstreamRequest != nil && t.mergeTarget(entry) != nil && t.aliases.Of(id) == nil
}

// lines has a line for each tool, sorted.
func (t stepCheck) lines(ids []wire.ToolID, ifNone string) string {
	lines := make([]string, len(ids))
	for i, id := range ids {
		if entry := t.declared.Exact(id); entry != nil {
			id = entry.ID
		}
		lines[i] = t.line(id)
	}
	slices.Sort(lines)
	return cmp.Or(strings.Join(lines, "\n"), ifNone)
}

func (t stepCheck) ran() []wire.ToolID {
	running := lists.Only(t.returns, func(r returned) bool { return r.Handling == client.Runs })
	return lists.Map(running, func(r returned) wire.ToolID { return r.Tool.ID })
}

func (t stepCheck) offeredLines(ids []wire.ToolID) (expected, actual string) {
	if ids == nil {
		for _, entry := range t.declared.Entries {
			if entry.ID != wire.SearchID && !t.mayBeDropped(entry) {
				ids = append(ids, entry.ID)
			}
		}
	}
	offered := lists.Without(ids, func(id wire.ToolID) bool {
		return t.aliases.Of(id) == nil && !t.aliases.mayBeOffered(t.declared.Exact(id))
	})
	return t.lines(ids, nothing), t.lines(offered, nothing)
}

// placedOutline lists the client's namespaces as they stand in a request.
func (t stepCheck) placedOutline(request *wire.Request) string {
	var lines []string
	for i := range request.Namespaces {
		if ns := &request.Namespaces[i]; t.repeatOf(ns.Name).occurrences != nil {
			lines = append(lines, listOf(request, ns)+": "+outline(request, []*wire.Namespace{ns}))
		}
	}
	return strings.Join(append(lines, mergeCheck{t.requestPair}.searchRecords(request)), "\n")
}

func (t stepCheck) lastReplay() (at wire.Ref, line string) {
	for i, replay := range slices.Backward(t.replays) {
		if t.clientRequest.Calls[i].Kind == wire.KindSearch {
			continue
		}
		if replay == nil {
			break
		}
		return replay.Ref().With(wire.DetailName), t.ownerLine(t.upstreamName(replay.Tool))
	}
	return theItems, noTool
}

func (t stepCheck) ownerLine(name wire.ToolID) string {
	if owner := t.aliases.owner(name); owner != nil {
		return t.line(owner.ID)
	}
	return noTool
}

func (t stepCheck) checkPath(e Expectation, explained bool) {
	var document string
	switch {
	case e.Side == ClientSide:
		document = t.clientDocument()
	case t.upstreamRequest != nil:
		document = t.upstreamRequest.Raw
	}
	value := gjson.Get(document, e.Path)
	if explained && (document == "" || e.Side == ClientSide && !value.Exists()) {
		return
	}
	f := Finding{Side: e.Side, Step: e.Step, At: wire.Ref{Part: wire.PartBody, Below: wire.Path(e.Path)}, Path: e.Path, Expected: e.Value, Actual: quote(cmp.Or(value.Raw, nothing))}
	var holds bool
	switch e.Claim {
	case ClaimEquals:
		holds = value.Exists() && wire.SameJSON(value.Raw, e.Value)
	case ClaimContains:
		holds, f.Expected = value.Exists() && strings.Contains(value.String(), e.Value), "text that contains "+e.Value
	case ClaimPresent:
		holds, f.Expected = value.Exists(), "a value"
	default:
		holds, f.Expected = !value.Exists() && document != "", nothing
	}
	if !holds {
		f.Message = e.Path + " does not hold what the scenario says"
		t.report(unmet, f)
	}
}

// clientDocument is the reply as one JSON value, whether it was streamed or not:
// the response object with the finished items as its output, or the error body.
func (t stepCheck) clientDocument() string {
	reply := t.clientReply.Reply
	if !reply.Streamed {
		return t.turn.Client.Response.Body
	}
	items := lists.Map(reply.Items, func(item gjson.Result) string { return cmp.Or(item.Raw, "null") })
	response := "{}"
	if reply.Response.IsObject() {
		response = reply.Response.Raw
	}
	return rawjson.With(response, "output", rawjson.Array(items...))
}

// stepCheck judges the Then steps.
type stepCheck struct{ *turnFacts }

func (t stepCheck) run(first *turnFacts) {
	if t.clientReply == nil || t.clientReply.Refused() && t.expects(ClaimRefusable) {
		return
	}
	// A general finding names the cause. The steps that it breaks would only repeat it.
	explained := len(t.counts) > 0
	unanswerable := t.clientReply.Refused() && t.providerCannot() != ""
	for _, e := range t.turn.Expect {
		switch {
		case unanswerable && (t.upstreamRequest == nil || e.isAboutReply()):
		case t.wasLeftToModel() && (e.Claim == ClaimChosen || e.Claim == ClaimDispatched):
		case e.Path != "":
			t.checkPath(e, explained)
		case e.Claim == ClaimSameAlias && t.upstreamRequest != nil && first.upstreamRequest != nil:
			for _, id := range e.Tools {
				t.compareAlias(aliasMoved, first, id, e.Step)
			}
		case e.Claim == ClaimSameStart && t.upstreamRequest != nil && first.upstreamRequest != nil:
			t.compareStart(first, e.Step)
		case !explained:
			t.checkClaim(e)
		}
	}
}

// StepFailed is the finding for a step of the user's own that returned an error.
func StepFailed(step int, message string) Finding {
	return Finding{Rule: unmet.ID, Harm: unmet.Harm, Fault: ByTranslator, Side: ClientSide, Step: step, Message: quote(message)}
}
