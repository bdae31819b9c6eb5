package judge

import (
	"cmp"
	"fmt"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/apis"
)

// Trace is what became of a turn's tools, as lines that two turns of the same
// case share wherever they agree. A list is nil if the turn cannot tell.
type Trace struct {
	Style                           wire.Style
	Names, History, Choice, Returns []string
	// UpstreamReply is nil unless it is a 2xx.
	UpstreamReply *wire.Reply
	// Called is the model's calls, or for lack of its reply those that the client got.
	Called []Called
}

// Called is a call of the model.
type Called struct {
	wire.Call
	// Meant is the declared tool that it is for, or nil.
	Meant *client.Entry
	// MadeUp says that the model is known not to have been offered the name.
	MadeUp bool
}

// TraceOf follows a turn.
func TraceOf(setting Setting, turn Turn) Trace {
	turn.Handles = nil
	t := readTurn(setting, &turn, 0, &Judgement{})
	if t.clientRequest == nil {
		return Trace{}
	}
	trace := Trace{Style: t.Style, UpstreamReply: t.upstreamReply}
	if reply := turn.LastAttempt().Response; t.upstreamRequest == nil && reply != nil && reply.Status/100 == 2 {
		trace.UpstreamReply = apis.ReadReply(wire.Hop{Response: reply})
	}
	trace.Called = t.called(trace.UpstreamReply)
	if t.upstreamRequest != nil {
		trace.Names, trace.History = t.traceNames(), t.traceHistory()
		if t.clientRequest.Choice.Mode != "" || t.upstreamRequest.Choice.Mode != "" {
			trace.Choice = []string{t.traceChoice()}
		}
	}
	if t.clientReply != nil {
		trace.Returns = t.traceReturns()
	}
	return trace
}

func (t *turnFacts) called(reply *wire.Reply) []Called {
	if reply == nil && t.clientReply != nil {
		reply = t.clientReply.Reply
	}
	if reply == nil {
		return nil
	}
	calls := make([]Called, len(reply.Calls))
	for i, call := range reply.Calls {
		resolved := t.resolve(call.Tool)
		calls[i] = Called{Call: call, Meant: cmp.Or(resolved.exact, resolved.likely)}
		switch {
		case t.upstreamReply == nil:
		case t.aliases.isOffered(call.Tool):
			calls[i].Meant = t.aliases.owner(call.Tool)
		case calls[i].Meant == nil || t.aliases.of[calls[i].Meant] != nil:
			calls[i].Meant, calls[i].MadeUp = nil, true
		}
	}
	return calls
}

func (t *turnFacts) traceNames() []string {
	lines := []string{}
	for _, entry := range t.declared.Entries {
		if t.aliases.of[entry] == nil && t.aliases.mayBeOffered(entry) {
			lines = append(lines, spell(entry.ID)+": cannot be told")
		} else if t.aliases.of[entry] == nil {
			lines = append(lines, spell(entry.ID)+": not offered")
		}
		for _, tool := range t.aliases.of[entry] {
			lines = append(lines, spell(entry.ID)+": "+spell(tool.ID))
		}
	}
	occurrences := byName(t.upstreamRequest)
	for _, ns := range t.upstreamRequest.Namespaces {
		if n := len(occurrences[ns.Name]); n > 1 {
			lines = append(lines, fmt.Sprintf("the namespace %s: %d times", spell(wire.ToolID{Name: ns.Name}), n))
			delete(occurrences, ns.Name)
		}
	}
	return lines
}

func (t *turnFacts) traceHistory() []string {
	lines, seen := []string{}, map[string]bool{}
	for i, replay := range t.replays {
		line := spell(t.clientRequest.Calls[i].Tool) + ": dropped"
		if replay != nil {
			line = spell(t.clientRequest.Calls[i].Tool) + ": " + t.traceName(t.upstreamName(replay.Tool), t.clientRequest.Calls[i].Tool)
		}
		if !seen[line] {
			lines = append(lines, line)
			seen[line] = true
		}
	}
	return lines
}

// traceName spells an upstream name, and says whose it is if not the expected tool's.
func (t *turnFacts) traceName(name, expected wire.ToolID) string {
	switch owner := t.aliases.owner(name); {
	case owner == nil:
		return spell(name) + ", which is " + noTool
	case owner != t.declared.Exact(expected):
		return spell(name) + ", which is " + spell(owner.ID)
	}
	return spell(name)
}

func (t *turnFacts) traceChoice() string {
	if name, forced := t.forcedName(); forced && len(t.clientRequest.Choice.Tools) == 1 {
		return t.traceName(name, t.clientRequest.Choice.Tools[0].ID)
	}
	return string(cmp.Or(t.upstreamRequest.Choice.Mode, wire.ChoiceAuto))
}

func (t *turnFacts) traceReturns() []string {
	lines := []string{}
	for i := range t.returns {
		if r := &t.returns[i]; r.call == nil {
			lines = append(lines, "lost: "+spell(r.called.Tool))
		} else if r.Handling == client.Runs {
			lines = append(lines, "runs "+spell(r.Tool.ID))
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s", r.Handling, spell(r.call.Tool)))
		}
	}
	switch {
	case t.clientReply.Status >= 300:
		return append(lines, fmt.Sprintf("the turn fails with HTTP %d", t.clientReply.Status))
	case t.clientReply.Failure != "":
		return append(lines, "the turn fails")
	}
	return append(lines, "the turn completes")
}
