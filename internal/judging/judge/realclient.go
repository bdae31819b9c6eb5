package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// notRun is the handling of a call that the modelled client would run, and a real one did not.
const notRun client.Handling = "not run"

// applyRealClient puts what a real client did in place of what the modelled one would do.
func (t *turnFacts) applyRealClient() {
	if t.turn.Ran == nil {
		return
	}
	if failed := t.turn.Failure != ""; failed != (t.clientReply.Failure != "") {
		t.clientReply.Failure, t.clientReply.BadFinish = t.turn.Failure, false
	}
	t.extraRuns = slices.Clone(*t.turn.Ran)
	for i := range t.returns {
		if r := &t.returns[i]; r.Handling == client.Runs && !t.removeRun(r.Tool.ID) && t.wouldShow(r.Tool) {
			r.Handling = notRun
		}
	}
	// What else ran goes to the calls that are left, in order.
	for i := range t.returns {
		if r := &t.returns[i]; r.call != nil && r.Handling != client.Runs && len(t.extraRuns) > 0 {
			if entry := t.declared.Exact(t.extraRuns[0]); entry != nil {
				r.Dispatch = client.Dispatch{Handling: client.Runs, Tool: entry.Latest()}
				t.extraRuns = t.extraRuns[1:]
			}
		}
	}
}

// removeRun takes one run of the tool off the list, and reports whether there was one.
func (t *turnFacts) removeRun(id wire.ToolID) bool {
	i := slices.IndexFunc(t.extraRuns, func(ran wire.ToolID) bool { return ran.Canonical() == id.Canonical() })
	if i >= 0 {
		t.extraRuns = slices.Delete(t.extraRuns, i, i+1)
	}
	return i >= 0
}

// wouldShow reports whether a run of the tool would be on record. The client's own
// tools have no marker, and show only in its next request, which a failed turn lacks.
func (t *turnFacts) wouldShow(tool *wire.Tool) bool {
	return t.turn.Failure == "" || marker.Tool.First(tool.Description()) != ""
}

func (t returnCheck) reportNotRun(r *returned) {
	if t.clientReply.Failure != "" {
		return // that is the finding
	}
	tool := cmp.Or(t.calledTool(r), r.Tool.ID)
	t.reportClient(callUnreadable, Finding{
		At: r.ref(), Tool: tool, Expected: t.line(tool), Actual: quote(r.call.Raw),
		Message: fmt.Sprintf("the model called %s, and the real client ran nothing", t.name(tool)),
	})
}

func (t returnCheck) checkExtraRuns() {
	for _, id := range t.extraRuns {
		t.reportClient(wrongDispatch, Finding{
			At: theOutput, Tool: id, Expected: nothing, Actual: t.line(id),
			Message: fmt.Sprintf("the real client ran %s, which no returned call accounts for", t.name(id)),
		})
	}
}
