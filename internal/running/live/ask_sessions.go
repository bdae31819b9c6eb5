package live

import (
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
)

func writeReasoning(d *draft) {
	askFor(d, play.Case{Dialect: play.Common, Members: `{"reasoning":{"summary":"auto"}}`, Prompt: "Think it over first.\n"}, shell, notes)
	d.also(reasons)
	d.addResults()
}

func reasons(a *answer) outcome {
	switch {
	case strings.Contains(a.Reply.Text, "</think>"), a.showsReasoningTokens():
		return missed(miss, "reasoning-dropped", "a reasoning item", a.Reply.Text, "the model's reasoning reaches the user as its answer")
	case !a.hasReasoning():
		return outcome{kind: untold, why: "no reasoning came back; the model may have none"}
	}
	return outcome{}
}

// showsReasoningTokens reports a text with more words than the tokens outside the reasoning can have carried.
func (a *answer) showsReasoningTokens() bool {
	usage := a.Reply.Response.Get("usage")
	output, reasoning := usage.Get("output_tokens").Int(), usage.Get("output_tokens_details.reasoning_tokens").Int()
	// Some providers leave the reasoning out of the output tokens.
	isIncluded := reasoning > 0 && reasoning < output && usage.Get("total_tokens").Int() == a.inputTokens()+output
	words := int64(len(strings.Fields(a.Reply.Text)))
	return isIncluded && !a.hasReasoning() && words > max(output-reasoning, reasoning/2)
}

func writeSubAgent(d *draft) {
	spawn := described{play.SpawnAgent, "starts a sub-agent"}
	inTask, task := d.hide("a sub-agent's task", "message-lost")
	inAnswer, own := d.hide("a sub-agent's answer", "message-lost")
	prompt := callLine(spawn.phrase, rawjson.Texts("task_name", "helper", "message", task, "fork_turns", "none")) + d.orSaySo()
	d.addCalls(play.Case{Dialect: play.Common, Tools: d.declare(shell, spawn), Prompt: prompt}, wanted{tool: spawn.ID, rule: "tool-lost"})
	d.add("the sub-agent is asked for every code word", play.Case{Follows: play.AsSubAgent, Prompt: own + " " + d.recall()}, repeats(inTask))
	d.also(func(a *answer) outcome {
		if !a.says(inAnswer.word) {
			return a.lapsed()
		}
		return outcome{}
	})
	d.add("its parent is asked for every code word", play.Case{Follows: play.AsParent}, unpadded(repeats(inAnswer)))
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
	d.add(askedToRecall, play.Case{Prompt: d.recall()}, unpadded(repeats(s)))
}

func writeSocketCalls(d *draft) {
	askFor(d, play.Case{Dialect: play.Lite, Transport: play.NeedsSocket}, readTicket, readFile)
	d.addResults()
	addCallAgain(d, readTicket, play.ByHistory)
}

// addAfresh goes on without the history, as Codex does after a compaction.
func addAfresh(d *draft) {
	d.add("the client drops the history, and asks for every code word", play.Case{Follows: play.Afresh, Prompt: d.recall()}, allOf(omits(d.words...), repeats()))
}

func writeDroppedHistory(d *draft) {
	s, text := d.hide("an earlier message of the user's", "message-lost")
	history := []play.Item{message("user", text), message("assistant", "Noted.")}
	d.add(askedToRecall, play.Case{Transport: play.NeedsSocket, History: history, Prompt: d.recall()}, repeats(s))
	addAfresh(d)
}
