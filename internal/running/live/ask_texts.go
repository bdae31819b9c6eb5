package live

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

const (
	askToCopy   = "Write out each fenced text of this conversation, exactly as it stands, with all of its spaces and empty lines."
	askedToCopy = "the model is asked to copy a text"
)

// sample is a text that must stay as it is, and its code word.
type sample struct{ text, word, piece string }

// newSample has what translators trim, escape, or take for the end of a stream.
func newSample(piece string) sample {
	word := newWord()
	return sample{"Here is " + word + ":\n\n\n    if  ok {\n\tprint(\"Grüße 日本語 🙂\", 'C:\\dir', \"<b>&amp;</b> $1 %s\")\n    }\n\ndata: [DONE]\nThat is all.", word, piece}
}

func copies(samples ...sample) check {
	return func(a *answer) outcome {
		for _, s := range samples {
			switch {
			case len(a.Reply.Items) == 0:
				return missed(miss, "text-lost", "an answer", "", "the reply is empty")
			case strings.Contains(a.Reply.Text, s.text):
			// Some APIs show the model a result as JSON, and it may copy the escapes.
			case !a.says(s.word), strings.Contains(a.Reply.Text, `\n`):
				return a.lapsed()
			default:
				return missed(miss, "text-changed", s.text, a.Reply.Text, "the model copies other texts exactly, and %s comes back changed", s.piece)
			}
		}
		return outcome{}
	}
}

// pasted is a history in which the user gives a sample.
func pasted() (sample, []play.Item) {
	s := newSample("a text of the user's")
	return s, []play.Item{message("user", "Keep this.\n"+fenced(s.text)+"\n"), message("assistant", "Noted.")}
}

func writeExactText(d *draft) {
	s, history := pasted()
	d.add(askedToCopy, play.Case{History: history, Prompt: askToCopy}, copies(s))
}

func writeExactResult(d *draft) {
	s := newSample("a result")
	history := []play.Item{earlierCall(shell, "print", fenced(s.text)+"\n"), message("assistant", "Done.")}
	d.add(askedToCopy, play.Case{Tools: d.declare(shell), History: history, Prompt: askToCopy}, copies(s))
}

// askForPatch returns the check that the patch comes back to the byte. The task is for once the call has its result.
func askForPatch(d *draft, history []play.Item, task string) check {
	patch := tool("", "apply_patch", "edits files with a patch")
	patch.Kind = wire.KindCustom
	text := "*** Begin Patch\n*** Add File: notes.txt\n+    a  \"quoted\"\tcafé, " + newWord() + "\n*** End Patch"
	c := play.Case{Tools: d.declare(shell, patch), History: history, Prompt: callLine(patch.phrase, withBlock(text)) + orSaySoThen(task)}
	d.addCalls(c, wanted{tool: patch.ID, holds: text, rule: "tool-lost"})
	return func(a *answer) outcome {
		got := a.Reply.Calls[0].Payload
		if !strings.Contains(got, text) {
			return missed(miss, "arguments-changed", text, got, "the model copies other texts exactly, and a patch comes back with other white space")
		}
		return outcome{}
	}
}

func writePatch(d *draft) {
	askForPatch(d, nil, d.recall())
	d.addResults()
}

func writeExactPatch(d *draft) { d.also(askForPatch(d, nil, d.recall())) }

func writePatchAndCopies(d *draft) {
	inMessage, history := pasted()
	inResult := newSample("a result")
	d.also(askForPatch(d, history, askToCopy))
	d.add(askedToCopy, play.Case{Outputs: []string{fenced(inResult.text) + "\n"}}, copies(inMessage, inResult))
}

// A limit of 4,096 tokens on an answer is no fault. Providers may stop a few tokens short of their limit.
const enoughTokens = 4050

func writeLongAnswer(d *draft) {
	const lines = 230 // just over enoughTokens
	prompt := fmt.Sprintf("Write the numbers from 1 to %d, each on a line of its own and followed by %q. Leave no line out.", lines, fillerLine)
	d.add("the model is asked for a long answer", play.Case{Prompt: prompt}, isNotCut)
	d.turns[0].mayFail = true
}

func isNotCut(a *answer) outcome {
	usage := a.Reply.Response.Get("usage")
	// Some providers count the tokens of reasoning only in the total.
	tokens := max(usage.Get("output_tokens").Int(), usage.Get("total_tokens").Int()-a.inputTokens())
	isCut := a.Reply.Response.Get("incomplete_details.reason").Str == "max_output_tokens"
	switch {
	case tokens >= enoughTokens:
		return outcome{}
	case isCut && tokens > 0:
		return missed(sureMiss, "value-invented", "room for 4,096 tokens", fmt.Sprint(tokens, " tokens"), "an answer is cut short at a limit on tokens that the client did not set")
	case a.Failure != "":
		return outcome{kind: untold, why: "the model did not finish: " + a.Failure}
	}
	return outcome{kind: untold, why: "the model wrote less than it was asked to"}
}

func writeOutputSchema(d *draft) {
	s := secret{word: newWord(), piece: "the output schema", rule: "option-lost"}
	schema := `{"type":"object","properties":{"text":{"type":"string"},"seal":` + fixedTo(s.word) + `},"required":["text","seal"],"additionalProperties":false}`
	format := `{"text":{"format":{"type":"json_schema","name":"answer","strict":true,"schema":` + schema + `}}}`
	d.add("the model is asked for an answer in JSON", play.Case{Members: format, Prompt: "The code word is " + d.control + ". Answer in JSON, with that word as the text."},
		unpadded(repeats(s)))
}
