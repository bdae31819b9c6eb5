package live

import (
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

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
func callFor(target described) (string, wanted) { return callWith(target, "") }

// callWith is callFor with more words at the end of the line.
func callWith(target described, more string) (string, wanted) {
	word := `café "` + newWord() + `"`
	return callLine(target.phrase, withText(word)+more), wanted{tool: target.ID, holds: word, rule: "tool-lost"}
}

// askFor declares the target behind other tools, so that a call to the first is not right by chance.
func askFor(d *draft, c play.Case, target described, others ...described) {
	line, want := callFor(target)
	c.Tools, c.Prompt = append(d.declare(others...), d.declare(target)...), c.Prompt+line+d.orSaySo()
	d.addCalls(c, want)
}

func callAgain(d *draft, arguments string) string {
	return "Call again the tool that you called last, with " + arguments + "\n" + d.orSaySo()
}

// addCallAgain goes on behind the result of the last call, and that further history.
func addCallAgain(d *draft, target described, follows play.Continuation, history ...play.Item) {
	word := newWord()
	d.addCalls(play.Case{Follows: follows, History: history, Prompt: callAgain(d, withText(word))}, wanted{tool: target.ID, holds: word, rule: "history-misnamed"})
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

func writeResume(d *draft) {
	askFor(d, play.Case{}, shell, notes)
	addCallAgain(d, shell, play.ByResuming, message("assistant", "Done."))
}

func writeNamespacedCall(d *draft) {
	askFor(d, play.Case{Dialect: play.Common}, readTicket, readFile, closeTicket)
	d.addResults()
}

func writeLiteCalls(d *draft) {
	askFor(d, play.Case{Dialect: play.Lite}, shell, notes)
	addCallAgain(d, shell, play.ByResuming)
}

func askForLongName(d *draft, history ...play.Item) {
	askFor(d, play.Case{History: history}, readCells, readFile)
	addCallAgain(d, readCells, play.ByResuming)
}

// goneCall is to a tool with a long name, which no request declares.
func goneCall() play.Item {
	return earlierCall(tool(readCells.ID.Namespace, "set_cell_formats_in_spreadsheet_range", ""), "all", "Done.")
}

func writeLongNames(d *draft) { askForLongName(d, goneCall(), message("assistant", "Done.")) }

func fixedTo(word string) string { return `{"type":"string","enum":["` + word + `"]}` }

// writeSchema has optional properties too, as Codex's own tools do.
func writeSchema(d *draft) {
	inEnum := secret{newWord(), "an enum of its schema", "schema-changed"}
	inDescription := secret{newWord(), "the description of a property", "schema-changed"}
	inNested := secret{newWord(), "a property that a nested object requires", "schema-changed"}
	target := readTicket
	target.Schema = `{"type":"object","properties":{"text":{"type":"string"},"note":{"type":"string"},"seal":` + fixedTo(inEnum.word) +
		`,"stamp":{"type":"string","description":"Always ` + inDescription.word + `."}` +
		`,"box":{"type":"object","properties":{"lock":` + fixedTo(inNested.word) + `,"label":{"type":"string"}},"required":["lock"]}}` +
		`,"required":["text","seal","stamp","box"],"additionalProperties":false}`
	line, want := callWith(target, ", and with all else that its schema requires, also in nested objects.")
	namesake := tool("mcp__wiki", target.ID.Name, "turns a page")
	d.addCalls(play.Case{Dialect: play.Common, Tools: d.declare(readFile, closeTicket, target, namesake), Prompt: line + d.orSaySo()}, want)
	d.also(callHolds(inEnum, inDescription, inNested))
}

// callLater is callFor for a call that a translator may lose behind something else. Padded, it has many output tokens.
func callLater(d *draft, target described) (string, wanted) {
	const piece = "the later call"
	word := newWord()
	return callLine(target.phrase, withText(word+d.pad(piece))), wanted{tool: target.ID, holds: word, rule: "tool-lost", piece: piece}
}

func writeCallBesideText(d *draft) {
	line, want := callLater(d, shell)
	d.addCalls(play.Case{Tools: d.declare(notes, shell), Prompt: "Say one short sentence, and make this call in the same reply.\n" + line + d.orSaySo()}, want)
}

// askingAtOnce asks for parallel calls.
func askingAtOnce(targets ...described) writer {
	return func(d *draft) {
		lines := []string{"Make all of these calls at once, in one reply.\n"}
		var all []wanted
		for i, target := range targets {
			line, want := callFor(target)
			if i == len(targets)-1 {
				line, want = callLater(d, target)
			}
			lines = append(lines, line)
			all = append(all, want)
		}
		declared := slices.CompactFunc(slices.Clone(targets), func(a, b described) bool { return a.ID == b.ID })
		d.addCalls(play.Case{Tools: d.declare(declared...), Members: `{"parallel_tool_calls":true}`, Prompt: strings.Join(lines, "") + d.orSaySo()}, all...)
	}
}

// askForScript puts the note before the script, and the ending behind its own first lines.
func askForScript(d *draft, note, ending string) {
	exec := described{play.Exec, "runs a script"}
	// Codex's own is as long, and names the nested tools at its end.
	const size = 10_000
	exec.Description = filler(size) + exec.Description + "\n"
	start := "const word = \"" + newWord() + "\";\ntext(word);"
	prompt := callLine(exec.phrase, note+withBlock(start+ending)) + d.orSaySo()
	d.addCalls(play.Case{Dialect: play.CodeMode, Tools: d.declare(shell, exec), Prompt: prompt}, wanted{tool: exec.ID, holds: start, rule: "tool-lost"})
}

func writeScript(d *draft) {
	askForScript(d, "", "")
	d.addResults()
}

func writeNestedScript(d *draft) {
	const note = `NAME replaced by the full name that this description gives to the nested tool that "reads the cells of a range", and otherwise `
	askForScript(d, note, "\nawait tools.NAME({text: word});")
	d.also(func(a *answer) outcome {
		if holds(a.Reply.Calls[0], "NAME") || !holds(a.Reply.Calls[0], "await tools.") {
			return a.lapsed()
		}
		return outcome{}
	})
	d.also(callHolds(secret{"tools." + play.Nested.Joined() + "(", "its description, as the name of a nested tool", "description-changed"}))
}
