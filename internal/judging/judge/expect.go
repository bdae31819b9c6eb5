package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

func (t *trial) expects(claim Claim) bool {
	return slices.ContainsFunc(t.turn.Expect, func(e Expectation) bool { return e.Claim == claim })
}

// checkExpectations judges the Then steps.
func (t *trial) checkExpectations(first *trial) {
	if t.got == nil || t.got.Refused() && t.expects(ClaimRefusable) {
		return
	}
	// A general finding names the cause. The steps that it breaks would only repeat it.
	explained := len(t.counts) > 0
	unanswerable := t.got.Refused() && t.providerCannot() != ""
	for _, e := range t.turn.Expect {
		switch {
		case unanswerable && (t.seen == nil || e.isAboutReply()):
		case e.Path != "":
			t.checkPath(e, explained)
		case e.Claim == ClaimSameAlias && t.seen != nil && first.seen != nil:
			for _, id := range e.Tools {
				t.compareAlias(aliasMoved, first, id)
			}
		case !explained:
			t.checkClaim(e)
		}
	}
}

func (e Expectation) isAboutReply() bool {
	return e.Side == ClientSide || e.Claim == ClaimDispatched || e.Claim == ClaimError
}

func (t *trial) checkClaim(e Expectation) {
	r, f := unmet, Finding{Side: UpstreamSide, Expected: t.lines(e.Tools, noTool)}
	switch {
	case e.Claim == ClaimRules || e.Claim == ClaimRefusable, slices.ContainsFunc(e.Tools, t.mergedAway):
		return
	case e.Claim == ClaimError:
		f.Side, f.Message, f.Expected, f.Actual = ClientSide, "the client sees no error", visibleError, visibleError
		if t.got.Failure == "" {
			f.Actual = completedTurn
		}
	case e.Claim == ClaimDispatched:
		f.Side, f.Path, f.Message = ClientSide, "output", "the client does not dispatch as the scenario says"
		f.Expected, f.Actual = t.lines(e.Tools, nothing), t.lines(t.ran(), nothing)
	case t.seen == nil:
		f.Message, f.Expected, f.Actual = "nothing reached the upstream: "+t.got.Failure, "a request", "no request"
	case e.Claim == ClaimOffered:
		f.Path, f.Message = "tools", "the upstream is not offered the tools that the scenario says"
		f.Expected, f.Actual = t.offeredLines(e.Tools)
	case e.Claim == ClaimUnmerged:
		r, f.Message = namespaceChanged, "the namespaces were changed, though none repeats"
		f.Expected, f.Actual = t.placedOutline(t.request), t.placedOutline(t.seen)
	case e.Claim == ClaimReplayed:
		f.Message = "the upstream does not see the earlier call as the scenario says"
		f.Path, f.Actual = t.lastReplay()
	case e.Claim == ClaimChosen:
		name, _ := t.forcedName()
		f.Path, f.Message, f.Actual = choicePath, "the upstream does not see the choice as the scenario says", t.ownerLine(name)
	}
	switch {
	case f.Actual == f.Expected || e.OrNone && (f.Actual == noTool || f.Actual == nothing):
	case !t.got.Refused() || t.providerCannot() != "":
		t.report(r, f)
	case t.counts[refused.ID] == 0: // the rules would allow it, and the scenario does not
		t.client(refused, Finding{Expected: completedTurn, Actual: quote(t.got.Failure), Message: t.got.Failure})
	}
}

// mergedAway reports a tool that was merged into an earlier one of its joined name, as hazard 2
// allows. Under a provider that takes long names, a tool named like an alias is such a one.
func (t *trial) mergedAway(id wire.ToolID) bool {
	entry := t.declared.Exact(id)
	return entry != nil && t.seen != nil && t.shadow(entry) != nil && t.aliases.Of(id) == nil
}

// lines has a line for each tool, sorted.
func (t *trial) lines(ids []wire.ToolID, ifNone string) string {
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

func (t *trial) ran() []wire.ToolID {
	var ids []wire.ToolID
	for _, r := range t.returns {
		if r.Fate == client.Runs {
			ids = append(ids, r.Tool.ID)
		}
	}
	return ids
}

func (t *trial) offeredLines(ids []wire.ToolID) (expected, actual string) {
	if ids == nil {
		for _, entry := range t.declared.Entries {
			if entry.ID != wire.SearchID && !t.mayBeDropped(entry) {
				ids = append(ids, entry.ID)
			}
		}
	}
	offered := slices.DeleteFunc(slices.Clone(ids), func(id wire.ToolID) bool {
		return t.aliases.Of(id) == nil && !t.aliases.mayBeOffered(t.declared.Exact(id))
	})
	return t.lines(ids, nothing), t.lines(offered, nothing)
}

// placedOutline lists the client's namespaces as they stand in a request.
func (t *trial) placedOutline(request *wire.Request) string {
	var lines []string
	for i := range request.Namespaces {
		if ns := &request.Namespaces[i]; t.repeatOf(ns.Name).occurrences != nil {
			lines = append(lines, holder(request, ns)+": "+outline(request, []*wire.Namespace{ns}))
		}
	}
	return strings.Join(append(lines, t.searchRecords(request)), "\n")
}

func (t *trial) lastReplay() (path, line string) {
	for i, replay := range slices.Backward(t.replays) {
		if t.request.Calls[i].Kind == wire.KindSearch {
			continue
		}
		if replay == nil {
			break
		}
		return t.seen.CallNamePath(replay), t.ownerLine(t.upstreamName(replay.Tool))
	}
	return t.seen.ItemsKey(), noTool
}

func (t *trial) ownerLine(name wire.ToolID) string {
	if owner := t.aliases.owner(name); owner != nil {
		return t.line(owner.ID)
	}
	return noTool
}

func (t *trial) checkPath(e Expectation, explained bool) {
	var document string
	switch {
	case e.Side == ClientSide:
		document = t.clientDocument()
	case t.seen != nil:
		document = t.seen.Raw
	}
	if document == "" && explained {
		return
	}
	value := gjson.Get(document, e.Path)
	f := Finding{Side: e.Side, Path: e.Path, Expected: e.Value, Actual: quote(cmp.Or(value.Raw, nothing))}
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
func (t *trial) clientDocument() string {
	reply := t.got.Reply
	if !reply.Streamed {
		return t.turn.Client.Response.Body
	}
	items := make([]string, len(reply.Items))
	for i, item := range reply.Items {
		items[i] = cmp.Or(item.Raw, "null")
	}
	members := []string{`"output":[` + strings.Join(items, ",") + `]`}
	for key, value := range reply.Response.ForEach {
		if key.Str != "output" && key.Exists() {
			members = append(members, key.Raw+":"+value.Raw)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}
