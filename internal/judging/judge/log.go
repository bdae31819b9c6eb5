package judge

import (
	"fmt"
	"slices"

	"github.com/toolcert/toolcert/internal/base/display"
)

const (
	// One fault can strike every tool of a large request. This many places show it.
	maxFindingsPerRule = 20
	// A quoted payload or error is cut here; the exchange has the rest.
	maxQuote = 600
)

// findingLog adds the findings and notes of one turn to a judgement.
type findingLog struct {
	judgement *Judgement
	index     int            // of the turn
	counts    map[string]int // findings by rule
	applies   func(*Rule) bool
	locate    func(*Finding)
}

// reportUpstream reports a fault in the upstream request.
func (l *findingLog) reportUpstream(r *Rule, f Finding) {
	f.Side = UpstreamSide
	l.report(r, f)
}

// reportClient reports a fault in the client reply.
func (l *findingLog) reportClient(r *Rule, f Finding) {
	f.Side = ClientSide
	l.report(r, f)
}

func (l *findingLog) report(r *Rule, f Finding) {
	if l.applies(r) && !l.full(r) {
		l.counts[r.ID]++
		l.judgement.Findings = append(l.judgement.Findings, l.complete(ByTranslator, r, f))
	}
}

// full reports whether further findings of the rule would be dropped, so that
// costly checks can stop.
func (l *findingLog) full(r *Rule) bool { return l.counts[r.ID] >= maxFindingsPerRule }

// blameOther records a rule that the client or the provider broke.
func (l *findingLog) blameOther(fault Party, r *Rule, f Finding) {
	l.judgement.OfOthers = append(l.judgement.OfOthers, l.complete(fault, r, f))
}

func (l *findingLog) complete(fault Party, r *Rule, f Finding) Finding {
	f.Rule, f.Harm, f.Fault, f.Turn = r.ID, r.Harm, fault, l.index
	f.Level = r.Level
	f.Message = display.Clip(f.Message, maxQuote)
	l.locate(&f)
	return f
}

// noteBeyondProvider is a note on something that passes, and that still does not work for the user.
func (l *findingLog) noteBeyondProvider(format string, args ...any) {
	l.judgement.BeyondProvider = true
	l.note(format, args...)
}

func (l *findingLog) note(format string, args ...any) {
	note := display.Clip(fmt.Sprintf(format, args...), maxQuote)
	if !slices.Contains(l.judgement.Notes, note) {
		l.judgement.Notes = append(l.judgement.Notes, note)
	}
}
