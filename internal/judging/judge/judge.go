// Package judge turns exchanges into findings. It is a pure function, and live
// runs, inspect, verify and fuzz all call the same one.
//
// Goals: judge identity and never spelling. The judge knows no naming scheme: it
// finds each declared tool upstream by its marker, takes whatever name it has
// there as its alias, and holds history, choice and the returned call to that.
// What may be refused or left unresolved follows from the request itself, so a
// generated case needs no expectations.
//
// Non-goals: sending anything, and knowing any translator.
package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

const (
	// One fault can strike every tool of a large request. This many places show it.
	maxFindingsPerRule = 20
	// A quoted payload or error is cut here; the exchange has the rest.
	maxQuote = 600
)

// Judge applies every rule of the setting's level, and the turns' own
// expectations, to the turns of one conversation.
func Judge(setting Setting, turns []Turn) Ruling {
	var ruling Ruling
	trials := make([]*trial, len(turns))
	for i := range turns {
		trials[i] = newTrial(setting, &turns[i], i, &ruling)
	}
	for _, t := range trials {
		if t.request != nil {
			t.run(trials)
		}
	}
	slices.SortStableFunc(ruling.Findings, func(a, b Finding) int { return a.Harm.Rank() - b.Harm.Rank() })
	return ruling
}

// trial is one turn, read. Whatever the exchange lacks is nil.
type trial struct {
	Setting
	turn   *Turn
	index  int
	ruling *Ruling
	counts map[string]int // findings by rule

	request  *wire.Request // the client's
	declared *client.Registry
	got      *client.Outcome
	repeats  map[string]repeat // by namespace, made on first use
	returns  []returned
	unasked  []wire.ToolID // what a real client ran though no returned call accounts for it

	hop     *wire.Hop     // the attempt that counts
	seen    *wire.Request // its request
	aliases *Aliases
	replays []*wire.Call // for each of the client's calls, the upstream's
	sent    *wire.Reply  // its reply, if that is a 2xx
	text    string       // made on first use

	violations []provider.Violation
	// beyondHelp says why no translator could have made the provider take this request.
	beyondHelp string
}

func newTrial(setting Setting, turn *Turn, index int, ruling *Ruling) *trial {
	t := &trial{Setting: setting, turn: turn, index: index, ruling: ruling, counts: map[string]int{}}
	if turn.Client.Request == nil {
		t.note("the client's request is missing, so nothing can be told")
		return t
	}
	request, err := wire.ParseRequest(wire.Responses, turn.Client.Request.Body)
	if err != nil {
		t.excuse(ByClient, unreadableRequest, Finding{Side: ClientSide, Message: "the client's request cannot be read: " + err.Error()})
		return t
	}
	t.request, t.declared = request, client.NewRegistry(request)
	t.readUpstream()
	if response := turn.Client.Response; response != nil {
		t.got = new(client.Read(response, request.Stream))
		t.readReturns()
		t.overrule()
	}
	return t
}

// readUpstream picks the last attempt among those that offer the most tools and, after
// that, hold the most marked texts. That passes over retries, and side requests such as one for a title.
func (t *trial) readUpstream() {
	for i := range t.turn.Upstream {
		hop := &t.turn.Upstream[i]
		if hop.Request == nil {
			continue
		}
		seen, err := wire.ParseRequest(hop.Request.API(), hop.Request.Body)
		if err != nil {
			t.upstream(unreadableRequest, Finding{Message: "the upstream cannot read the request: " + err.Error()})
			continue
		}
		aliases := Identify(t.declared, t.Profile.Offered(seen))
		if t.seen == nil || cmp.Or(len(aliases.of)-len(t.aliases.of), markedTexts(seen)-markedTexts(t.seen)) >= 0 {
			t.hop, t.seen, t.aliases = hop, seen, aliases
		}
	}
	if t.seen == nil {
		return
	}
	t.Style = cmp.Or(t.Style, t.seen.Style())
	t.violations = t.Profile.Check(t.seen)
	t.replays = matchCalls(t.request.Calls, t.seen.Calls)
	if response := t.hop.Response; response != nil && response.Status/100 == 2 {
		t.sent = wire.ReadReply(t.seen.API, response.Body)
	}
}

func markedTexts(request *wire.Request) int {
	return len(slices.Compact(slices.Sorted(marker.Text.All(request.Raw))))
}

func (t *trial) run(all []*trial) {
	if t.turn.Retried != "" {
		t.note("%s", t.turn.Retried.Note())
	}
	if t.seen != nil {
		t.checkViolations()
		t.checkOffered()
		t.checkRepeats()
		t.checkHistory()
		t.checkResults()
		t.checkMessages()
		t.checkChoice()
		t.checkLeaks()
		t.checkConversation(all[:t.index])
	}
	if t.got != nil {
		t.checkEnding()
		t.checkReturns(all)
		t.checkUnasked()
		t.checkEvents()
	}
	t.checkPrinted()
	t.checkExpectations(all[0])
}

// upstream reports a fault in what the upstream saw.
func (t *trial) upstream(r *Rule, f Finding) {
	f.Side = UpstreamSide
	t.report(r, f)
}

// client reports a fault in what the client got.
func (t *trial) client(r *Rule, f Finding) {
	f.Side = ClientSide
	t.report(r, f)
}

func (t *trial) report(r *Rule, f Finding) {
	if t.applies(r) && !t.full(r) {
		t.counts[r.ID]++
		t.ruling.Findings = append(t.ruling.Findings, t.complete(ByTranslator, r, f))
	}
}

// full reports whether further findings of the rule would be dropped, so that
// costly checks can stop.
func (t *trial) full(r *Rule) bool { return t.counts[r.ID] >= maxFindingsPerRule }

func (t *trial) excuse(fault Party, r *Rule, f Finding) {
	t.ruling.Excused = append(t.ruling.Excused, t.complete(fault, r, f))
}

func (t *trial) complete(fault Party, r *Rule, f Finding) Finding {
	f.Rule, f.Harm, f.Fault, f.Turn = r.ID, r.Harm, fault, t.index
	f.Message = display.Clip(f.Message, maxQuote)
	if f.Tool != (wire.ToolID{}) {
		f.Journey = t.journey(f.Tool)
	}
	return f
}

func (t *trial) note(format string, args ...any) {
	if note := display.Clip(fmt.Sprintf(format, args...), maxQuote); !slices.Contains(t.ruling.Notes, note) {
		t.ruling.Notes = append(t.ruling.Notes, note)
	}
}
