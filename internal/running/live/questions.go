package live

import (
	"github.com/toolcert/toolcert/internal/playing/play"
)

// The questions that others name as their control.
const (
	plainAnswer    = "prompt/answer"
	earlierMessage = "prompt/earlier-message"
	codexPrompt    = "prompt/as-codex"
	quotedRoles    = "prompt/quoted-roles"
	exactText      = "prompt/exact-text"
	plainCall      = "shell/call"
	earlierWork    = "shell/history"
	exactResult    = "shell/exact-result"
	patchCall      = "apply-patch/patch"
	exactPatch     = "apply-patch/exact"
	namespacedCall = "mcp/call"
	liteCall       = "code-mode/script"
	searchedCall   = "tool-search/found-tool"
	parallelCalls  = "parallel-calls/two"
	userImage      = "images/from-the-user"
	socketAnswer   = "websocket/prewarm"
)

// questions follow the suite's everyday scenarios. Each stands behind its control.
var questions = []*question{
	{id: plainAnswer, title: "The model answers the user", isPlainControl: true, write: func(d *draft) {
		d.add("the model is asked for the code word in its prompt", play.Case{Prompt: d.recall()}, repeats())
	}},
	{id: earlierMessage, title: "An earlier message of the user's arrives", control: plainAnswer, isPlainControl: true, write: recalling(firstMessage)},
	{id: codexPrompt, title: "The instructions and messages of a Codex request arrive, each once", control: earlierMessage, write: recalling(codexMessages)},
	{id: "prompt/roles-and-order", title: "Messages keep their roles and their order", control: earlierMessage, skillShownBy: []string{quotedRoles}, isOptional: true, write: recalling(twoSpeakers)},
	{id: quotedRoles, title: "The model tells who said what in a quoted conversation; asked only after a miss", control: earlierMessage, isOptional: true, isOnDemand: true, write: recalling(quotedSources)},
	{id: "prompt/long", title: "Long messages arrive whole, in any script", control: earlierMessage, isOptional: true, write: recalling(longMessages)},
	{id: "prompt/long-answer", title: "An answer of 4,000 tokens is not cut short", control: plainAnswer, isOptional: true, write: writeLongAnswer},

	{id: plainCall, title: "The model calls a plain tool", control: plainAnswer, isPlainControl: true, write: func(d *draft) { askFor(d, play.Case{}, shell, notes) }},
	{id: earlierWork, title: "An earlier call and its result arrive", control: earlierMessage, write: recalling(callAndResult)},
	{id: "shell/beside-text", title: "A call returns beside a text", control: plainCall, isOptional: true, write: writeCallBesideText},
	{id: "resume/call-again", title: "A session goes on in a new process", control: plainCall, write: writeResume},
	{id: patchCall, title: "A patch returns as the plain input of a custom call", control: plainCall, write: writePatch},

	{id: exactPatch, title: "A patch keeps its white space", control: patchCall, skillShownBy: []string{exactText}, isOptional: true, write: writeExactPatch},
	{id: exactText, title: "A text goes to the model and back unchanged", control: earlierMessage, skillShownBy: []string{exactPatch, exactResult}, isOptional: true, write: writeExactText},
	{id: exactResult, title: "A result arrives unchanged", control: earlierWork, skillShownBy: []string{exactText}, isOptional: true, write: writeExactResult},

	{id: namespacedCall, title: "A call returns to its own namespace, and its result arrives", control: plainCall, write: writeNamespacedCall},
	{id: "mcp/long-result", title: "A long result arrives whole, in any script", control: earlierWork, isOptional: true, write: recalling(longOutput)},
	{id: "mcp/schema", title: "A tool's schema arrives", control: namespacedCall, write: writeSchema},
	{id: "mcp/replayed", title: "An earlier call is known by its tool's name, and one without arguments returns", control: namespacedCall, write: writeReplayed},
	{id: "long-names/call", title: "A tool with a joined name of 69 bytes is called, and called again", control: namespacedCall, write: func(d *draft) { askForLongName(d) }},
	{id: "long-names/in-history", title: "The history calls such a tool, which is no longer declared", control: namespacedCall, write: recalling(goneLongName)},
	{id: searchedCall, title: "The model searches, and calls what it finds", control: namespacedCall, write: func(d *draft) { askToSearch(d) }},
	{id: "tool-search/twice", title: "A namespace that two searches found is offered", control: searchedCall, write: writeTwoSearches},
	{id: "tool-search/records", title: "Both of those searches stay in the history", control: "tool-search/twice", isOptional: true, write: writeSearchRecords},
	{id: liteCall, title: "A script for exec returns, with the tools in additional_tools", control: plainCall, write: writeScript},
	{id: "code-mode/nested-name", title: "A script calls a nested tool by the name that Codex gave it", control: liteCall, isOptional: true, write: writeNestedScript},
	{id: "code-mode/call-again", title: "A call in the default namespace is known again", control: liteCall, write: writeLiteCalls},
	{id: parallelCalls, title: "Two calls return in one reply, and both results arrive", control: plainCall, write: inTurn(askingAtOnce(shell, notes), (*draft).addResults)},
	{id: "parallel-calls/namespaced", title: "Both return to their namespaces", control: namespacedCall, isOptional: true, write: askingAtOnce(readFile, readTicket)},
	{id: "parallel-calls/same-tool", title: "Both return if they are to one tool", control: parallelCalls, isOptional: true, write: inTurn(askingAtOnce(shell, shell), (*draft).addResults)},
	{id: "parallel-calls/results", title: "Each result stays with its own call", control: earlierWork, skillShownBy: []string{quotedRoles}, isOptional: true, write: recalling(twoResults)},

	{id: userImage, title: "The user's image arrives", control: plainAnswer, write: showing(fromTheUser)},
	{id: "images/from-a-tool", title: "An image in a tool's result arrives", control: userImage, write: showing(fromATool)},
	{id: "reasoning/goes-back", title: "Reasoning comes apart from the answer, and is taken back", control: plainCall, write: writeReasoning},
	{id: "structured-output/schema", title: "The answer follows the output schema", control: plainAnswer, write: writeOutputSchema},

	{id: "long-sessions/many-turns", title: "A long history arrives, and its tokens are counted", control: earlierMessage, write: recalling(manyTurns)},
	{id: "long-sessions/many-calls", title: "A history of many calls arrives", control: earlierWork, isOptional: true, write: recalling(manyCalls)},
	{id: "long-sessions/remote-compaction", title: "A compaction item is made, and stands for the work", control: earlierMessage, write: func(d *draft) { askAfterCompaction(d, play.Remote) }},
	{id: "long-sessions/local-compaction", title: "A summary in words stands for the work", control: earlierMessage, write: func(d *draft) { askAfterCompaction(d, play.Local) }},
	{id: "sub-agents/task", title: "A sub-agent gets its task, and its parent the answer", control: namespacedCall, write: writeSubAgent},

	{id: "errors/refusal", title: "A refusal reaches Codex as a final error, with its reason", control: plainAnswer, write: tooHot("")},
	{id: "errors/overflow", title: "Codex recognises a context overflow", control: plainAnswer, isOptional: true, write: writeOverflow},

	{id: socketAnswer, title: "The upgrade is taken or declined, and the prewarm's prompt arrives", control: codexPrompt, write: recalling(prewarmPrompt)},
	{id: "websocket/lite-tools-stay", title: "Tools and history stay for a frame that leaves them out", control: socketAnswer, needsSocket: true, write: writeSocketCalls},
	{id: "websocket/dropped-history", title: "A history that the client drops is gone", control: socketAnswer, needsSocket: true, write: writeDroppedHistory},
	{id: "websocket/refusal", title: "A refusal comes in a frame that Codex acts on", control: socketAnswer, needsSocket: true, isOptional: true, write: tooHot(play.NeedsSocket)},
}
