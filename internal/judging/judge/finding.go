package judge

import (
	"slices"

	"github.com/toolcert/toolcert/wire"
)

// Harm is what a fault does to the user.
type Harm string

// The harms.
const (
	WrongTool Harm = "wrong-tool"
	Leak      Harm = "leak"
	Lost      Harm = "lost"
	Corrupted Harm = "corrupted"
	Rejected  Harm = "rejected"
	OffSpec   Harm = "off-spec"
)

// Harms lists the harms, worst first.
func Harms() []Harm { return []Harm{WrongTool, Leak, Lost, Corrupted, Rejected, OffSpec} }

// Rank is the harm's place in Harms.
func (h Harm) Rank() int { return slices.Index(Harms(), h) }

// Party is who is at fault.
type Party string

// The parties.
const (
	ByClient     Party = "client"
	ByTranslator Party = "translator"
	ByProvider   Party = "provider"
)

// Side is the message that a finding's path points into.
type Side string

// The sides.
const (
	UpstreamSide Side = "upstream" // the request that the upstream saw
	ClientSide   Side = "client"   // the reply that the client got
)

// Finding is one broken rule at one place.
type Finding struct {
	Rule    string `json:"rule"`
	Harm    Harm   `json:"harm"`
	Message string `json:"message"`
	Fault   Party  `json:"fault"`
	Turn    int    `json:"turn"` // index of the turn, from 0
	Side    Side   `json:"side"`
	Path    string `json:"path,omitempty"`
	// Tool is the declared tool concerned, if there is one.
	Tool wire.ToolID `json:"tool,omitzero"`
	// Expected and Actual are plain text in one form, a line for each thing, to be diffed.
	Expected string   `json:"expected,omitempty"`
	Actual   string   `json:"actual,omitempty"`
	Journey  *Journey `json:"journey,omitempty"`
}

// Journey follows the tool of a finding. A stop that it never reached is empty.
type Journey struct {
	Declared   string `json:"declared,omitempty"`
	Offered    string `json:"offered,omitempty"` // as the upstream saw it
	Called     string `json:"called,omitempty"`  // as the model called it
	Dispatched string `json:"dispatched,omitempty"`
}

// Ruling is all that the judge has to say about some turns.
type Ruling struct {
	// Findings are the translator's faults, worst first.
	Findings []Finding
	// Excused are rules that the client or the provider broke. They do not count
	// against the translator.
	Excused []Finding
	// Notes tell of allowed refusals, and of what could not be told.
	Notes []string
}

// Broken lists the rules of the findings, once each and sorted.
func (r *Ruling) Broken() []string {
	rules := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		rules[i] = f.Rule
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// Rewrite passes every text that may quote an exchange through change.
func (r *Ruling) Rewrite(change func(string) string) {
	for _, findings := range [][]Finding{r.Findings, r.Excused} {
		for i := range findings {
			findings[i].Rewrite(change)
		}
	}
	for i, note := range r.Notes {
		r.Notes[i] = change(note)
	}
}

// Rewrite passes every text that may quote an exchange through change.
func (f *Finding) Rewrite(change func(string) string) {
	texts := []*string{&f.Message, &f.Path, &f.Expected, &f.Actual}
	if j := f.Journey; j != nil {
		texts = append(texts, &j.Offered, &j.Called)
	}
	for _, text := range texts {
		*text = change(*text)
	}
}
