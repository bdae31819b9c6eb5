package live

import (
	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/wire"
)

var (
	openTicket  = tool(readTicket.ID.Namespace, "open", "starts a ticket")
	closeTicket = tool(readTicket.ID.Namespace, "close", "shuts a ticket")
)

func (d *draft) found(targets ...described) play.Item {
	return play.Item{Kind: play.Search, Tools: d.declare(targets...)}
}

// askToSearch has the model search, and call what it finds.
func askToSearch(d *draft, history ...play.Item) {
	line, want := callFor(readTicket)
	orSearch := "If you have no such tool, c" + callLine(search.phrase, rawjson.Texts("query", readTicket.phrase))[1:]
	c := play.Case{Dialect: play.Searching, Tools: d.declare(shell, search), History: history, Prompt: line + orSearch + "If you have neither, say \"I have " + noTool + "\"."}
	d.addCalls(c, wanted{tool: wire.SearchID, rule: "search-lost"})
	d.addCalls(play.Case{History: []play.Item{d.found(readTicket)}}, want)
}

func writeTwoSearches(d *draft) {
	firstLine, first := callFor(readTicket)
	secondLine, second := callFor(closeTicket)
	history := []play.Item{d.found(readTicket, openTicket), d.found(openTicket, closeTicket)}
	d.addCalls(play.Case{Tools: d.declare(search), History: history, Prompt: firstLine + d.orSaySo()}, first)
	d.addCalls(play.Case{Follows: play.ByResuming, Prompt: secondLine + d.orSaySo()}, second)
}

// twoQueries is a history of two searches whose finds overlap, with a code word in the query of each.
func twoQueries(d *draft) (history []play.Item, inFirst, inSecond secret) {
	inFirst, first := d.hide("the query of the first search", "history-lost")
	inSecond, second := d.hide("the query of a second search in one namespace", "search-record-changed")
	history = []play.Item{d.found(openTicket, closeTicket), d.found(closeTicket), message("assistant", "Done.")}
	history[0].Text = rawjson.Texts("query", first)
	history[1].Text = rawjson.Texts("query", second)
	return history, inFirst, inSecond
}

func writeSearchRecords(d *draft) {
	history, inFirst, inSecond := twoQueries(d)
	showsSearches := func(a *answer) outcome {
		if a.says(a.control) && !a.says(inFirst.word) {
			return outcome{kind: untold, why: "the model names the query of no earlier search"}
		}
		return outcome{}
	}
	d.add(askedToRecall, play.Case{Tools: d.declare(search), History: history, Prompt: d.recall()}, allOf(showsSearches, repeats(inSecond)))
}

func writeThirdSearch(d *draft) {
	history, inFirst, inSecond := twoQueries(d)
	askToSearch(d, history...)
	prompt := callLine(openTicket.phrase, "every code word that stands anywhere in this conversation as its text.") + d.orSaySo()
	d.addCalls(play.Case{Follows: play.ByResuming, Prompt: prompt}, wanted{tool: openTicket.ID, rule: "tool-lost"})
	d.also(callHolds(inFirst, inSecond))
}
