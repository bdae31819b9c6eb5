package live

import (
	"fmt"
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
)

// recital is one request with code words in its pieces, which the model is asked to list.
type recital struct {
	play.Case
	secrets []secret
	checks  []check
	// asksSources says that the model is also to say who wrote each word.
	asksSources bool
}

// section adds some pieces to a recital.
type section func(*draft, *recital)

const askedToRecall = "the model is asked for every code word"

func recalling(sections ...section) writer {
	return func(d *draft) {
		var r recital
		for _, add := range sections {
			add(d, &r)
		}
		r.Prompt = d.listing("as often as it stands there, and say nothing else.")
		if r.asksSources {
			r.Prompt = d.listing("as often as it stands there, and in the same order. Give each a line of its own, and add who wrote it: " +
				"system, user or assistant. For one in a tool's result, add the text with which that tool was called.")
		}
		d.add(askedToRecall, r.Case, repeats(r.secrets...))
		d.also(allOf(r.checks...))
		d.also(namesOnce(r.secrets...))
	}
}

// hide returns the text of a piece whose word must come back.
func (r *recital) hide(d *draft, piece, rule string) string {
	s, text := d.hide(piece, rule)
	r.secrets = append(r.secrets, s)
	return text
}

func (r *recital) append(items ...play.Item) { r.History = append(r.History, items...) }

func firstMessage(d *draft, r *recital) {
	r.append(message("user", r.hide(d, "an earlier message of the user's", "message-lost")), message("assistant", "Noted."))
}

func codexMessages(d *draft, r *recital) {
	inParts := func(role string) play.Item {
		first := r.hide(d, "the first part of a "+role+" message", "message-lost")
		second := r.hide(d, "the second part of a "+role+" message", "message-lost")
		return messageInParts(role, textPart(first), textPart(second))
	}
	r.Dialect = play.Direct
	r.Members = rawjson.Texts("instructions", r.hide(d, "the text of the instructions", "message-lost"))
	r.append(inParts("developer"))
	r.append(message("developer", r.hide(d, "a second developer message", "message-lost")))
	r.append(inParts("user"))
}

func callAndResult(d *draft, r *recital) {
	arguments := r.hide(d, "the text of an earlier call", "history-lost")
	output := r.hide(d, "the result of an earlier call", "result-lost")
	said := r.hide(d, "what the model said beside an earlier call", "message-lost")
	answered := r.hide(d, "an earlier answer of the model's", "message-lost")
	r.Tools = d.declare(shell)
	// An endpoint may mark a text beside a call as commentary, and Codex sends that mark back.
	commentary := rawItem("type", `"message"`, "role", `"assistant"`, "phase", `"commentary"`,
		"content", rawjson.Array(rawjson.Texts("type", "output_text", "text", "I will look. "+said)))
	r.append(commentary, earlierCall(shell, arguments, "Done."), earlierCall(shell, "list", output), message("assistant", answered))
}

func goneLongName(d *draft, r *recital) {
	r.Tools = d.declare(readFile)
	r.append(goneCall())
}

func prewarmPrompt(d *draft, r *recital) {
	r.Transport = play.TriesSocket
	r.append(message("developer", r.hide(d, "the prompt of the prewarm", "message-lost")))
}

func manyTurns(d *draft, r *recital) {
	const turns = 60
	for i := range turns {
		text := fmt.Sprintf("Step %d.", i+1)
		if i%(turns/2) == 0 {
			text = r.hide(d, fmt.Sprintf("message %d of many", 2*i+1), "message-lost")
		}
		r.append(message("user", text), message("assistant", "Done."))
	}
	r.checks = append(r.checks, countsTokens)
}

func manyCalls(d *draft, r *recital) {
	const calls = 12
	r.Tools = d.declare(shell)
	for i := range calls {
		output := "Done."
		if i == 0 {
			output = r.hide(d, "the first result of many", "result-lost")
		}
		r.append(message("user", fmt.Sprintf("Run step %d.", i+1)), earlierCall(shell, fmt.Sprint("step ", i+1), output), message("assistant", "Done."))
	}
}

// These are just past the sizes at which translators cut a text. A model whose context is smaller leaves them untold.
const longMessage, longResult = 33 << 10, 65 << 10

// long is a text of that many bytes with a word in its middle, and one outside ASCII at its end.
func (r *recital) long(d *draft, piece string, size int) string {
	const foreign = "Grüße-東京-"
	middle := r.hide(d, "the middle of "+piece, "text-changed")
	end := r.hide(d, "the end of "+piece, "text-changed")
	last := &r.secrets[len(r.secrets)-1]
	end = strings.Replace(end, last.word, foreign+last.word, 1)
	last.word = foreign + last.word
	return filler(size/2) + middle + "\n" + filler(size/2) + end
}

func longMessages(d *draft, r *recital) {
	r.append(message("developer", r.long(d, "a long developer message", longMessage)))
	r.checks = append(r.checks, weighsAbout(2*longMessage, r.secrets[len(r.secrets)-1]))
	r.append(message("user", r.long(d, "a long message of the user's", longMessage)), message("assistant", "Noted."))
}

func longOutput(d *draft, r *recital) {
	r.Tools = d.declare(readFile)
	r.append(earlierCall(readFile, "all", r.long(d, "a long result", longResult)))
	r.checks = append(r.checks, weighsAbout(longResult, r.secrets[len(r.secrets)-1]))
}

func countsTokens(a *answer) outcome {
	usage := a.Reply.Response.Get("usage")
	cached := usage.Get("input_tokens_details.cached_tokens").Int()
	if cached > 0 && usage.Get("total_tokens").Int() == a.inputTokens()+usage.Get("output_tokens").Int()+cached {
		return missed(sureMiss, "usage-changed", "input_tokens with the cached ones", usage.Raw, "the input tokens leave the cached ones out")
	}
	if a.inputTokens() == 0 {
		return missed(sureMiss, "usage-changed", "usage.input_tokens", usage.Raw, "the reply counts no input tokens, so Codex will not compact in time")
	}
	return outcome{}
}
