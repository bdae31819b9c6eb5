package judge

import (
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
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
	UpstreamSide Side = "upstream" // the upstream request
	ClientSide   Side = "client"   // the client reply
)

// Finding is one broken rule at one place.
type Finding struct {
	Rule    string `json:"rule"`
	Harm    Harm   `json:"harm"`
	Level   Level  `json:"-"` // the lowest at which it is found
	Message string `json:"message"`
	Fault   Party  `json:"fault"`
	Turn    int    `json:"turn"` // index of the turn, from 0
	Side    Side   `json:"side"`
	// Attempt is the index of the upstream attempt that was judged.
	Attempt int `json:"attempt"`
	// Step is the number of the step that it belongs to, from 1: the Then step that is
	// false, or else the step that sent the request.
	Step int `json:"step,omitzero"`
	// At is its place in the message of that side, and Path the same for a reader.
	At   wire.Ref `json:"at,omitzero"`
	Path string   `json:"path,omitempty"`
	// Tool is the declared tool concerned, if there is one.
	Tool wire.ToolID `json:"tool,omitzero"`
	// Setting is the member of the client's request that was lost or changed, such as reasoning.effort.
	Setting string `json:"setting,omitempty"`
	// Expected and Actual are plain text in one form, a line for each thing, to be diffed.
	Expected string   `json:"expected,omitempty"`
	Actual   string   `json:"actual,omitempty"`
	Journey  *Journey `json:"journey,omitempty"`
}

// Journey follows the tool of a finding. A stop that it never reached is empty.
type Journey struct {
	Declared   string `json:"declared,omitempty"`
	Offered    string `json:"offered,omitempty"` // as the upstream saw it
	Sent       string `json:"sent,omitempty"`    // as the replayed call or the choice at fault names it
	Called     string `json:"called,omitempty"`  // as the model called it
	Dispatched string `json:"dispatched,omitempty"`
}

// Judgement is all that the judge has to say about some turns.
type Judgement struct {
	// Findings are the translator's faults, worst first.
	Findings []Finding
	// OfOthers are rules that the client or the provider broke. They do not count
	// against the translator.
	OfOthers []Finding
	// UnownedError is a logged error that may be the translator's or the provider's.
	UnownedError string
	// BeyondProvider says that the provider cannot do what a turn asked, which is no fault of the translator's.
	BeyondProvider bool
	// Notes tell of allowed refusals, and of what could not be told.
	Notes []string
}

// Broken lists the rules of the findings, once each and sorted.
func (r *Judgement) Broken() []string {
	return lists.Distinct(lists.Map(r.Findings, func(f Finding) string { return f.Rule }))
}

// Rewrite passes every text that may quote an exchange through change.
func (r *Judgement) Rewrite(change func(string) string) {
	for _, findings := range [][]Finding{r.Findings, r.OfOthers} {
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
	texts := []*string{&f.Message, &f.Path, (*string)(&f.At.Below), &f.Expected, &f.Actual}
	if j := f.Journey; j != nil {
		texts = append(texts, &j.Offered, &j.Sent, &j.Called)
	}
	for _, text := range texts {
		*text = change(*text)
	}
}
