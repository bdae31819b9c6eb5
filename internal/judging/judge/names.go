package judge

import (
	"cmp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

const (
	nothing = "nothing"
	noTool  = "no declared tool"
)

// toolNames words tools for findings, by the scenario's handles where it has them.
type toolNames []Handle

// handle is the scenario's name for a tool, or "".
func (t toolNames) handle(id wire.ToolID) string {
	handle, _ := lists.First(t, func(h Handle) bool { return h.Tool.Canonical() == id.Canonical() })
	return handle.Name
}

// name is a tool within a sentence.
func (t toolNames) name(id wire.ToolID) string { return cmp.Or(t.handle(id), spell(id)) }

// line is a tool as a line of Expected or Actual.
func (t toolNames) line(id wire.ToolID) string {
	return strings.TrimLeft(t.handle(id)+"  "+display.Line(id.String()), " ")
}

// lineAs is a line for a name that stands for the tool, or for none.
func (t toolNames) lineAs(entry *client.Entry, name wire.ToolID) string {
	if entry == nil {
		return noTool + ", as " + spell(name)
	}
	return t.line(entry.ID) + ", as " + spell(name)
}

// spell is a name as it stands in a message.
func spell(id wire.ToolID) string {
	return display.Line(strings.TrimPrefix(id.String(), "(flat) "))
}

func quote(text string) string { return display.Clip(text, maxQuote) }

func (t *turnFacts) journey(id wire.ToolID) *Journey {
	entry := t.declared.Exact(id)
	if entry == nil {
		return nil
	}
	journey := &Journey{Declared: entry.ID.String()}
	if t.upstreamRequest != nil {
		if offered := t.aliases.Of(id); offered != nil {
			journey.Offered = spell(offered.ID)
		}
	}
	for _, r := range t.returns {
		if r.called != nil && t.aliases.owns(entry, r.called.Tool) {
			journey.Called = spell(r.called.Tool)
			if r.call != nil && r.Handling == client.Runs {
				journey.Dispatched = r.Tool.ID.String()
			}
		}
	}
	return journey
}

// nameAt is the name of the upstream request's replayed call or choice that holds a place, or is empty.
func (t *turnFacts) nameAt(at wire.Ref) string {
	request := t.upstreamRequest
	if call, isCall := lists.First(request.Calls, func(call wire.Call) bool { return call.Ref() == at.Owner() }); isCall {
		return spell(call.Tool)
	}
	if (at.Part == wire.PartChoice || at.Part == wire.PartChosen) && len(request.Choice.Tools) == 1 {
		return spell(request.Choice.Tools[0].ID)
	}
	return ""
}
