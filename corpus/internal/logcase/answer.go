package logcase

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// One fault can strike every tool. Calling a few of them shows it.
const maxInvolved = 3

func (l Logged) broke(rules ...string) bool {
	return slices.ContainsFunc(l.Findings, func(f judge.Finding) bool { return slices.Contains(rules, f.Rule) })
}

func (v *conversion) answer(shapes shapes) {
	answer := &v.out.Answer
	for _, called := range v.out.Recorded.Called {
		if call, ok := v.recordedCall(called); ok {
			answer.Calls = append(answer.Calls, call)
		}
	}
	reply := v.out.Recorded.UpstreamReply
	inText := reply != nil && len(reply.Calls) == 0 && reply.Text != ""
	if answer.Calls == nil && v.out.Compacts == "" && (!inText || len(v.Findings) > 0 && !v.onTheWayBack()) {
		for _, id := range v.involved() {
			answer.Calls = append(answer.Calls, play.Call{To: id})
		}
		if answer.Calls != nil {
			v.note("The log has no call of the model to a declared tool, so the call is made up.")
		}
	}
	// How the upstream answered has no part in a fault of the request.
	if len(v.Findings) > 0 && !v.onTheWayBack() {
		return
	}
	answer.Shapes = shapes
	if reply != nil {
		answer.Speaks, answer.Reasons = reply.Text != "" && answer.Calls != nil, reply.Reasoning != ""
	}
	if len(v.Findings) > 0 {
		answer.Fails = failureOf(v.LastAttempt(), reply)
	}
}

// onTheWayBack reports whether a fault is in the reply, and none made the provider reject the request.
func (l Logged) onTheWayBack() bool {
	return slices.ContainsFunc(l.Findings, func(f judge.Finding) bool { return f.Side == judge.ClientSide }) &&
		!slices.ContainsFunc(l.Findings, func(f judge.Finding) bool { return provider.Check(f.Rule).Known() && l.rejected() })
}

func (l Logged) rejected() bool {
	return slices.ContainsFunc(l.Upstream, func(hop wire.Hop) bool { return hop.Response != nil && hop.Response.Status/100 == 4 })
}

func failureOf(last wire.Hop, reply *wire.Reply) mockupstream.FailureMode {
	switch {
	case last.Response == nil, last.Response.Broken.Cause == wire.HungUp, last.Response.Broken.Cause == wire.NotKept:
		return ""
	case reply == nil:
		return mockupstream.FailBefore
	case reply.Ending == wire.Cut && !last.Response.Broken.IsZero():
		return mockupstream.FailDrop
	}
	return map[wire.Ending]mockupstream.FailureMode{
		wire.Cut: mockupstream.FailCut, wire.Failed: mockupstream.FailInside, wire.Incomplete: mockupstream.FailLength,
	}[reply.Ending]
}

// recordedCall passes over a call to a tool of the translator's own.
func (v *conversion) recordedCall(called judge.Called) (play.Call, bool) {
	call, kind, payload := play.Call{To: called.Tool, Verbatim: true}, called.Kind, called.Payload
	if called.Meant != nil {
		call, kind = play.Call{To: called.Meant.ID}, called.Meant.Latest().Kind
	}
	if wrapped := gjson.Get(payload, "@values").Array(); kind == wire.KindCustom && called.Kind != kind && len(wrapped) == 1 {
		payload = wrapped[0].String()
	}
	cutShort := v.out.Recorded.UpstreamReply != nil && v.out.Recorded.UpstreamReply.Ending != wire.Completed
	if kind != wire.KindSearch && v.mustKeepPayload(kind, payload) && !cutShort {
		call.Payload = &payload
	}
	return call, called.Meant != nil || called.MadeUp && called.Tool.Name != ""
}

// involved returns the tools of the fault, or else the one tool that asks most of a translator.
func (v *conversion) involved() []wire.ToolID {
	var ids []wire.ToolID
	for _, f := range v.Findings {
		if entry := v.requirements.Declared.Exact(f.Tool); entry != nil && v.requirements.Reachable(entry.ID) && !slices.Contains(ids, entry.ID) && len(ids) < maxInvolved {
			ids = append(ids, entry.ID)
		}
	}
	if ids != nil {
		return ids
	}
	weights := v.weights()
	best := 0
	for _, entry := range v.requirements.Declared.Entries {
		if weight := weights[entry] + ownWeight(entry); weight > best && v.requirements.Reachable(entry.ID) {
			best, ids = weight, []wire.ToolID{entry.ID}
		}
	}
	return ids
}

// How much a trait asks of a translator. Each outweighs all those before it.
const (
	callable = 1 << iota
	notSearch
	calledBefore
	namespaced
	inARepeat
	long
	leaked
)

func ownWeight(entry *client.Entry) int {
	weight, id := callable, entry.ID.Canonical()
	if id != wire.SearchID {
		weight |= notSearch
	}
	if id.Namespace != "" {
		weight |= namespaced
	}
	if len(id.Joined()) > provider.UsualNameLimit {
		weight |= long
	}
	return weight
}

// weights are the traits that the rest of the request gives a tool.
func (v *conversion) weights() map[*client.Entry]int {
	weights, declared, seen := map[*client.Entry]int{}, v.requirements.Declared, map[string]bool{}
	for _, call := range v.Request.Calls {
		weights[v.requirements.Meant(call.Tool)] |= calledBefore
		if declared.Exact(call.Tool) == nil {
			weights[v.requirements.Meant(call.Tool)] |= leaked
		}
	}
	for i, ns := range v.Request.Namespaces {
		if seen[ns.Name] {
			for _, child := range v.Request.Children(&v.Request.Namespaces[i]) {
				weights[declared.Exact(child.ID)] |= inARepeat
			}
		}
		seen[ns.Name] = true
	}
	return weights
}
