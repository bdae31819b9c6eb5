package live

import (
	"fmt"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

// The controls that most questions have.
const (
	plainAnswer    = "prompt/answer"
	earlierMessage = "prompt/earlier-message"
	plainCall      = "shell/call"
	namespacedCall = "mcp/call"
	liteCall       = "code-mode/script"
	searchedCall   = "tool-search/found-tool"
	socketAnswer   = "websocket/prewarm"
)

// questions follow the suite's everyday scenarios. Each stands behind its control.
var questions = []*question{
	{id: plainAnswer, title: "The model answers the user", isPlainControl: true, write: func(d *draft) {
		d.add("the model is asked for the code word in its prompt", play.Case{Prompt: d.recall()}, repeats())
	}},
	{id: earlierMessage, title: "An earlier message of the user's arrives", control: plainAnswer, isPlainControl: true, write: writeEarlierMessage},
	{id: "prompt/as-codex", title: "The instructions and developer messages of a Codex request arrive", control: earlierMessage, write: writePrompts},
	{id: "prompt/long", title: "A long prompt arrives to its end, in any script", control: earlierMessage, isOptional: true, write: func(d *draft) {
		s, text := d.hideAtEnd("the end of a long developer message", longPrompt)
		askToRecall(d, play.Case{History: []play.Item{message("developer", text)}}, s)
	}},

	{id: plainCall, title: "The model calls a plain tool", control: plainAnswer, isPlainControl: true, write: func(d *draft) { askFor(d, play.Case{}, shell, notes) }},
	{id: "shell/history", title: "An earlier call and its result arrive", control: earlierMessage, write: writeHistory},
	{id: "shell/beside-text", title: "A call returns beside a text", control: plainCall, isOptional: true, write: func(d *draft) {
		line, want := callLater(d, shell)
		d.addCalls(play.Case{Tools: d.declare(notes, shell), Prompt: "Say one short sentence, and make this call in the same reply.\n" + line + d.orSaySo()}, want)
	}},
	{id: "resume/call-again", title: "A session goes on in a new process", control: plainCall, write: writeResume},
	{id: "apply-patch/patch", title: "A patch returns as the plain input of a custom call", control: plainCall, write: writePatch},

	{id: namespacedCall, title: "A call returns to its own namespace, and its result arrives", control: plainCall, write: func(d *draft) {
		askFor(d, play.Case{Dialect: play.Common}, readTicket, readFile)
		d.addResults()
	}},
	{id: "mcp/long-result", title: "A long result arrives to its end, in any script", control: "shell/history", isOptional: true, write: func(d *draft) {
		s, text := d.hideAtEnd("the end of a long result", longResult)
		askToRecall(d, play.Case{Tools: d.declare(readFile), History: []play.Item{earlierCall(readFile, "all", text)}}, s)
	}},
	{id: "mcp/schema", title: "A tool's schema arrives", control: namespacedCall, write: writeSchema},
	{id: "mcp/replayed", title: "An earlier call is known by its tool's name, and one without arguments returns", control: namespacedCall, write: writeReplayed},
	{id: "long-names/call", title: "A tool with a joined name of 69 bytes is called, and called again", control: namespacedCall, write: func(d *draft) {
		askFor(d, play.Case{}, readCells, readFile)
		addCallAgain(d, readCells, play.ByResuming)
	}},
	{id: "long-names/in-history", title: "The history calls such a tool, which is no longer declared", control: namespacedCall, write: func(d *draft) {
		askToRecall(d, play.Case{Tools: d.declare(readFile), History: []play.Item{earlierCall(readCells, "all", "Done.")}})
	}},
	{id: searchedCall, title: "The model searches, and calls what it finds", control: namespacedCall, write: writeSearch},
	{id: "tool-search/twice", title: "A namespace that two searches found is offered", control: searchedCall, write: writeTwoSearches},
	{id: liteCall, title: "A script for exec returns, with the tools in additional_tools", control: plainCall, write: writeScript},
	{id: "code-mode/call-again", title: "A call in the default namespace is known again", control: liteCall, write: func(d *draft) {
		askFor(d, play.Case{Dialect: play.Lite}, shell, notes)
		addCallAgain(d, shell, play.ByResuming)
	}},
	{id: "parallel-calls/two", title: "Two calls return in one reply, and both results arrive", control: plainCall, write: func(d *draft) {
		askForBoth(d, shell, notes)
		d.addResults()
	}},
	{id: "parallel-calls/namespaced", title: "Both return to their namespaces", control: namespacedCall, isOptional: true, write: func(d *draft) { askForBoth(d, readFile, readTicket) }},

	{id: "images/from-the-user", title: "The user's image arrives", control: plainAnswer, write: writeUserImage},
	{id: "images/from-a-tool", title: "An image in a tool's result arrives", control: "images/from-the-user", write: writeToolImage},
	{id: "reasoning/goes-back", title: "Reasoning comes apart from the answer, and is taken back", control: plainCall, write: func(d *draft) {
		askFor(d, play.Case{Dialect: play.Common, Members: `{"reasoning":{"summary":"auto"}}`, Prompt: "Think it over first.\n"}, shell, notes)
		d.also(reasons)
		d.addResults()
	}},
	{id: "structured-output/schema", title: "The answer follows the output schema", control: plainAnswer, write: writeOutputSchema},

	{id: "long-sessions/many-turns", title: "A long history arrives, and its tokens are counted", control: earlierMessage, write: writeManyTurns},
	{id: "long-sessions/remote-compaction", title: "A compaction item is made, and stands for the work", control: earlierMessage, write: func(d *draft) { askAfterCompaction(d, play.Remote) }},
	{id: "long-sessions/local-compaction", title: "A summary in words stands for the work", control: earlierMessage, write: func(d *draft) { askAfterCompaction(d, play.Local) }},
	{id: "sub-agents/task", title: "A sub-agent gets its task, and its parent the answer", control: liteCall, write: writeSubAgent},

	{id: "errors/refusal", title: "A refusal reaches Codex as a final error", control: plainAnswer, write: func(d *draft) { askForError(d, tooHot, "") }},
	{id: "errors/overflow", title: "Codex recognises a context overflow", control: plainAnswer, isOptional: true, write: func(d *draft) {
		askForError(d, `{"max_output_tokens":1000000000}`, "")
	}},

	{id: socketAnswer, title: "The upgrade is taken or declined, and the prewarm's prompt arrives", control: "prompt/as-codex", write: writePrewarm},
	{id: "websocket/lite-tools-stay", title: "Tools and history stay for a frame that leaves them out", control: socketAnswer, needsSocket: true, write: func(d *draft) {
		askFor(d, play.Case{Dialect: play.Lite, Transport: play.NeedsSocket}, readTicket, readFile)
		d.addResults()
		addCallAgain(d, readTicket, play.ByHistory)
	}},
	{id: "websocket/refusal", title: "A refusal comes in a frame that Codex acts on", control: socketAnswer, needsSocket: true, isOptional: true, write: func(d *draft) {
		askForError(d, tooHot, play.NeedsSocket)
	}},
}

// These are just past the sizes at which translators cut a text. A model whose context is smaller leaves them untold.
const longPrompt, longResult = 33 << 10, 65 << 10

// tooHot is a setting that providers refuse, and translators pass on.
const tooHot = `{"temperature":99}`

// described is a tool, and the words by which the model is to find it.
type described struct {
	play.Tool
	phrase string
}

func tool(namespace, name, phrase string) described {
	return described{play.Tool{ID: wire.ToolID{Namespace: namespace, Name: name}}, phrase}
}

var (
	shell      = tool("", "exec_command", "writes to the harbour log")
	notes      = tool("", "update_plan", "pins a note to the board")
	readFile   = tool("mcp__files", "read", "opens the grey folder")
	readTicket = tool("mcp__tracker", "read", "looks up the blue ledger")
	readCells  = tool(play.Nested.Namespace, play.Nested.Name, "adds up the orchard sheet")
	search     = described{play.Tool{ID: wire.SearchID, Kind: wire.KindSearch}, "finds further tools"}
)

func (d *draft) declare(all ...described) (tools []play.Tool) {
	for _, each := range all {
		tools = append(tools, d.describe(each.Tool, each.phrase))
	}
	return tools
}

// callFor returns the line that asks for a call, and what must then come back.
func callFor(target described) (string, wanted) {
	word := `café "` + newWord() + `"`
	return callLine(target.phrase, withText(word)), wanted{tool: target.ID, holds: word, rule: "tool-lost"}
}

// askFor declares the target behind another tool, so that a call to the first is not right by chance.
func askFor(d *draft, c play.Case, target, other described) {
	line, want := callFor(target)
	c.Tools, c.Prompt = d.declare(other, target), c.Prompt+line+d.orSaySo()
	d.addCalls(c, want)
}

func callAgain(d *draft, arguments string) string {
	return "Call again the tool that you called last, with " + arguments + "\n" + d.orSaySo()
}

func addCallAgain(d *draft, target described, follows play.Continuation) {
	word := newWord()
	d.addCalls(play.Case{Follows: follows, Prompt: callAgain(d, withText(word))}, wanted{tool: target.ID, holds: word, rule: "history-misnamed"})
}

func earlierCall(target described, arguments, output string) play.Item {
	return play.Item{Kind: play.Calls, Calls: []play.Call{{To: target.ID, Payload: new(withText(arguments)), Output: output}}}
}

func writeReplayed(d *draft) {
	target := readTicket
	target.Schema = `{"type":"object","properties":{}}`
	history := []play.Item{{Kind: play.Calls, Calls: []play.Call{{To: target.ID, Payload: new("{}")}}}}
	d.addCalls(play.Case{Tools: d.declare(readFile, target), History: history, Prompt: callAgain(d, "{}")}, wanted{tool: target.ID, rule: "history-misnamed"})
}

func askToRecall(d *draft, c play.Case, secrets ...secret) {
	c.Prompt = d.recall()
	d.add("the model is asked for every code word", c, repeats(secrets...))
}

func writeEarlierMessage(d *draft) {
	s, text := d.hide("an earlier message of the user's", "message-lost")
	askToRecall(d, play.Case{History: []play.Item{message("user", text), message("assistant", "Noted.")}}, s)
}

func writePrompts(d *draft) {
	inInstructions, instructions := d.hide("the instructions", "message-lost")
	inFirst, first := d.hide("the first part of a developer message", "message-lost")
	inSecond, second := d.hide("the second part of a developer message", "message-lost")
	inLater, later := d.hide("a second developer message", "message-lost")
	parts := rawItem("type", `"message"`, "role", `"developer"`, "content", rawjson.Array(textPart(first), textPart(second)))
	c := play.Case{Dialect: play.Direct, Members: rawjson.Texts("instructions", instructions), History: []play.Item{parts, message("developer", later)}}
	askToRecall(d, c, inInstructions, inFirst, inSecond, inLater)
}

func writeHistory(d *draft) {
	inArguments, arguments := d.hide("the arguments of an earlier call", "history-lost")
	inResult, output := d.hide("the result of an earlier call", "result-lost")
	beside, said := d.hide("what the model said beside an earlier call", "message-lost")
	inAnswer, answered := d.hide("an earlier answer of the model's", "message-lost")
	history := []play.Item{message("assistant", said), earlierCall(shell, arguments, output), message("assistant", answered)}
	askToRecall(d, play.Case{Tools: d.declare(shell), History: history}, inArguments, inResult, beside, inAnswer)
}

func writeResume(d *draft) {
	askFor(d, play.Case{}, shell, notes)
	addCallAgain(d, shell, play.ByResuming)
}

func askForText(d *draft, c play.Case, target described, text string) {
	c.Tools, c.Prompt = d.declare(shell, target), callLine(target.phrase, withBlock(text))+d.orSaySo()
	d.addCalls(c, wanted{tool: target.ID, holds: text, rule: "tool-lost"})
	d.addResults()
}

func writePatch(d *draft) {
	patch := tool("", "apply_patch", "edits files with a patch")
	patch.Kind = wire.KindCustom
	askForText(d, play.Case{}, patch, "*** Begin Patch\n*** Add File: notes.txt\n+a \"quoted\"\tcafé, "+newWord()+"\n*** End Patch")
}

func writeScript(d *draft) {
	exec := described{play.Exec, "runs a script"}
	exec.Description += "\n"
	askForText(d, play.Case{Dialect: play.CodeMode}, exec, "const word = \""+newWord()+"\";\ntext(word);")
}

func schemaWith(word string) string {
	return `{"type":"object","properties":{"text":{"type":"string"},"seal":{"type":"string","enum":["` + word + `"]}},"required":["text","seal"],"additionalProperties":false}`
}

func writeSchema(d *draft) {
	word, target := newWord(), readTicket
	target.Schema = schemaWith(word)
	d.addCalls(play.Case{Tools: d.declare(readFile, target, tool("mcp__wiki", target.ID.Name, "turns a page")), Prompt: callLine(target.phrase, "the seal that its schema allows.") + d.orSaySo()},
		wanted{tool: target.ID, holds: word, rule: "tool-lost", changed: "schema-changed"})
}

func writeOutputSchema(d *draft) {
	s := secret{word: newWord(), piece: "the output schema", rule: "option-lost"}
	format := `{"text":{"format":{"type":"json_schema","name":"answer","strict":true,"schema":` + schemaWith(s.word) + `}}}`
	d.add("the model is asked for an answer in JSON", play.Case{Members: format, Prompt: "The code word is " + d.control + ". Answer in JSON, with that word as the text."},
		unpadded(repeats(s)))
}

func writeSearch(d *draft) {
	line, want := callFor(readTicket)
	orSearch := "If you have no such tool, c" + callLine(search.phrase, rawjson.Texts("query", readTicket.phrase))[1:]
	c := play.Case{Dialect: play.Searching, Tools: d.declare(shell, search), Prompt: line + orSearch + "If you have neither, say \"I have " + noTool + "\"."}
	d.addCalls(c, wanted{tool: wire.SearchID, rule: "search-lost"})
	d.addCalls(play.Case{History: []play.Item{{Kind: play.Search, Tools: d.declare(readTicket)}}}, want)
}

func writeTwoSearches(d *draft) {
	other := tool(readTicket.ID.Namespace, "close", "shuts a ticket")
	firstLine, first := callFor(readTicket)
	secondLine, second := callFor(other)
	history := []play.Item{{Kind: play.Search, Tools: d.declare(readTicket)}, {Kind: play.Search, Tools: d.declare(other)}}
	d.addCalls(play.Case{Tools: d.declare(search), History: history, Prompt: firstLine + d.orSaySo()}, first)
	d.addCalls(play.Case{Follows: play.ByResuming, Prompt: secondLine + d.orSaySo()}, second)
}

func writeUserImage(d *draft) {
	part, seen := picture()
	shown := rawItem("type", `"message"`, "role", `"user"`, "content", rawjson.Array(textPart("Here is my image."), part))
	d.add("the model is asked for the colours of an image", play.Case{History: []play.Item{shown}, Prompt: askColours}, seen)
}

func writeToolImage(d *draft) {
	part, seen := picture()
	call := func(id string) play.Item {
		return rawItem("type", `"function_call"`, "call_id", id, "name", `"view_image"`, "arguments", rawjson.Quote(withText("a.png")))
	}
	result := func(id, output string) play.Item {
		return rawItem("type", `"function_call_output"`, "call_id", id, "output", output)
	}
	const first, second = `"call12345"`, `"call67890"` // in a form that every provider takes
	history := []play.Item{call(first), call(second), result(first, rawjson.Array(part)), result(second, `"It is the same file."`)}
	c := play.Case{Tools: d.declare(tool("", "view_image", "shows an image")), History: history, Prompt: askColours}
	d.add("the model is asked for the colours of an image", c, seen)
}

func writeManyTurns(d *draft) {
	const turns = 60
	inFirst, first := d.hide("the first of many messages", "message-lost")
	inMiddle, middle := d.hide("one in the middle of many messages", "message-lost")
	var history []play.Item
	for i := range turns {
		history = append(history, message("user", fmt.Sprintf("Step %d.", i+1)), message("assistant", "Done."))
	}
	history[0].Text, history[turns].Text = first, middle
	askToRecall(d, play.Case{History: history}, inFirst, inMiddle)
	d.also(countsTokens)
}

func writeSubAgent(d *draft) {
	spawn := described{play.SpawnAgent, "starts a sub-agent"}
	inTask, task := d.hide("a sub-agent's task", "message-lost")
	inAnswer, own := d.hide("a sub-agent's answer", "message-lost")
	prompt := callLine(spawn.phrase, rawjson.Texts("task_name", "helper", "message", task, "fork_turns", "none")) + d.orSaySo()
	d.addCalls(play.Case{Dialect: play.Lite, Tools: d.declare(shell, spawn), Prompt: prompt}, wanted{tool: spawn.ID, rule: "tool-lost"})
	d.add("the sub-agent is asked for every code word", play.Case{Follows: play.AsSubAgent, Prompt: own + " " + d.recall()}, repeats(inTask))
	d.also(func(a *answer) outcome {
		if !a.says(inAnswer.word) {
			return a.lapsed()
		}
		return outcome{}
	})
	d.add("its parent is asked for every code word", play.Case{Follows: play.AsParent}, unpadded(repeats(inAnswer)))
}

func askForError(d *draft, members string, transport play.Transport) {
	d.add("the request has "+members, play.Case{Members: members, Transport: transport, Prompt: "Say yes."}, isRefused)
	d.turns[0].wantsError = true
}

func writePrewarm(d *draft) {
	s, text := d.hide("the prompt of the prewarm", "message-lost")
	askToRecall(d, play.Case{Transport: play.TriesSocket, History: []play.Item{message("developer", text)}}, s)
}

// callLater is callFor for a call that a translator may lose behind something else. Padded, it has many output tokens.
func callLater(d *draft, target described) (string, wanted) {
	const piece = "the later call"
	word := newWord()
	return callLine(target.phrase, withText(word+d.pad(piece))), wanted{tool: target.ID, holds: word, rule: "tool-lost", piece: piece}
}

func askForBoth(d *draft, one, other described) {
	firstLine, first := callFor(one)
	secondLine, second := callLater(d, other)
	prompt := "Make both of these calls at once, in one reply.\n" + firstLine + secondLine + d.orSaySo()
	d.addCalls(play.Case{Tools: d.declare(one, other), Members: `{"parallel_tool_calls":true}`, Prompt: prompt}, first, second)
}

func askAfterCompaction(d *draft, way play.Compaction) {
	s, text := d.hide("the summary of a compaction", "summary-lost")
	c := play.Case{Dialect: play.Common, Tools: d.declare(shell), Prompt: "Keep it.", Events: play.Events{Compacts: way}}
	if way == play.Local {
		c.Dialect = play.Lite
	}
	c.History = []play.Item{message("user", "Find the code word, which is the one fact that we need later."), earlierCall(shell, "find", text)}
	d.add("the client asks for a "+string(way)+" compaction", c, func(a *answer) outcome {
		if way == play.Local && !a.says(s.word) {
			return a.lapsed()
		}
		return outcome{}
	})
	d.add("the model is asked for every code word", play.Case{Prompt: d.recall()}, unpadded(repeats(s)))
}
