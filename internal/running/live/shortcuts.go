package live

import (
	"slices"

	"github.com/toolcert/toolcert/internal/playing/play"
)

// shortcut is one conversation that asks all that several questions do. It is tried once. If every answer is right
// they have all passed. Otherwise each is asked alone, so that a fault is laid at the right capability.
type shortcut struct {
	standsFor []string
	write     writer
}

var shortcuts = []*shortcut{
	{[]string{earlierMessage, "prompt/roles-and-order", "long-sessions/many-turns"}, recalling(firstMessage, manyTurns, twoSpeakers)},
	{[]string{codexPrompt, earlierWork, "parallel-calls/results", "long-sessions/many-calls"}, recalling(codexMessages, callAndResult, manyCalls, twoResults)},
	{[]string{plainCall, "resume/call-again"}, writeResume},
	{[]string{patchCall, exactPatch, exactText, exactResult}, writePatchAndCopies},
	{[]string{namespacedCall, "mcp/schema"}, inTurn(writeSchema, (*draft).addResults)},
	{[]string{"long-names/call", "long-names/in-history"}, writeLongNames},
	{[]string{searchedCall, "tool-search/twice", "tool-search/records"}, writeThirdSearch},
	{[]string{liteCall, "code-mode/nested-name"}, inTurn(writeNestedScript, (*draft).addResults)},
	{[]string{parallelCalls, "parallel-calls/namespaced", "parallel-calls/same-tool"}, inTurn(askingAtOnce(readFile, readTicket, readTicket), (*draft).addResults)},
	{[]string{userImage, "images/from-a-tool"}, showing(fromTheUser, fromATool)},
	{[]string{"websocket/lite-tools-stay", "websocket/dropped-history", "websocket/refusal"}, inTurn(writeSocketCalls, addAfresh, tooHot(play.NeedsSocket))},
}

// attempt is a shortcut in a run.
type attempt struct {
	write   writer
	members []*asking
	try     *try // nil until it is asked
}

func (s *attempt) hasHit() bool { return s != nil && s.try != nil && s.try.outcome.kind == hit }

// isSlip reports a shortcut that the model got wrong, though it got each of its questions right.
func (s *attempt) isSlip() bool {
	return s.try != nil && !s.hasHit() && !slices.ContainsFunc(s.members, func(a *asking) bool { return !a.hasHit() })
}

// canShorten reports whether a question's shortcut is yet to be tried, and has a chance.
func (r *run) canShorten(a *asking) bool {
	if a.together == nil || a.together.try != nil || !a.control.hasHit() {
		return false
	}
	return !slices.ContainsFunc(a.together.members, func(member *asking) bool { return len(member.tries) > 0 || !r.isOpen(member) })
}
