// Package judge turns exchanges into findings. It is a pure function, and live
// runs, inspect, verify and fuzz all call the same one.
//
// Goals: judge identity and never spelling. The judge knows no naming scheme: it
// finds each declared tool upstream by its marker, takes whatever name it has
// there as its alias, and holds history, choice and the returned call to that.
// What may be refused or left unresolved follows from the request itself, so a
// generated case needs no expectations.
//
// Everything else that the client sends or gets is accounted for by the table in package account.
//
// A turn is first read into facts (facts.go). Each concern is then a type whose name
// ends in Check, in a file of its own, and is listed in turnFacts.check.
//
// Non-goals: sending anything, and knowing any translator or which API it calls.
package judge

import "slices"

// Judge applies every rule of the setting's level, and the turns' own
// expectations, to the turns of one conversation.
func Judge(setting Setting, turns []Turn) Judgement {
	var judgement Judgement
	all := make([]*turnFacts, len(turns))
	for i := range turns {
		all[i] = readTurn(setting, &turns[i], i, &judgement)
	}
	for _, t := range all {
		if t.clientRequest != nil {
			t.check(all)
		}
	}
	slices.SortStableFunc(judgement.Findings, func(a, b Finding) int { return a.Harm.Rank() - b.Harm.Rank() })
	return judgement
}

func (t *turnFacts) check(all []*turnFacts) {
	if t.turn.Retried != "" {
		t.note("%s", t.turn.Retried.Note())
	}
	if (socketCheck{t}).run() || (compactionCheck{t}).checkStandalone() {
		return
	}
	if t.upstreamRequest != nil {
		t.checkRequest(all[:t.index])
	}
	if t.clientReply != nil && !t.wasStopped() {
		t.checkReply(all)
	}
	leakCheck{t.requestPair, t.turn}.checkPrinted()
	stepCheck{t}.run(all[0])
}

func (t *turnFacts) checkRequest(earlier []*turnFacts) {
	violationCheck{t}.run()
	if !t.summarises() {
		offerCheck{t.requestPair}.run()
		mergeCheck{t.requestPair}.run()
		historyCheck{t.requestPair, t.Client}.run()
		descriptionCheck{t.requestPair}.run()
		newContentCheck(t.requestPair, t.Profile).run()
		memberCheck{turnFacts: t}.run()
		switch {
		case t.wasLeftToModel():
			t.note("the model takes no forced choice, so the choice was left to it, as allowed")
		case !t.mayHaveEnforcedChoice():
			choiceCheck{t.requestPair}.run()
		}
		conversationCheck{t}.run(earlier)
	}
	leakCheck{t.requestPair, t.turn}.run()
	compactionCheck{t}.checkRequest(earlier)
}

func (t *turnFacts) checkReply(all []*turnFacts) {
	if !(compactionCheck{t}).checkReply() {
		endingCheck{t}.run()
	}
	if !t.summarises() {
		returnCheck{t}.run(all)
		answerCheck{t}.run()
	}
	shapeCheck{t}.run()
	eventCheck{t.findingLog, t.clientReply.Reply, t.upstreamReply, t.turn.HeldBack, t.turn.Client.Response.Body}.run()
}

// mayHaveEnforcedChoice reports a translator that may have held the model to the choice itself, by failing the turn.
func (t *turnFacts) mayHaveEnforcedChoice() bool {
	return t.clientReply != nil && t.clientReply.Refused() && len(t.clientReply.Reply.Calls) == 0 && !t.upstreamFailed()
}

// wasLeftToModel reports a forced choice that became a free one, since the model takes no other.
func (t *turnFacts) wasLeftToModel() bool {
	return t.upstreamRequest != nil && t.modelCannotBeForced() && !t.upstreamRequest.Choice.Forces()
}
