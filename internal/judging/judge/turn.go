package judge

import (
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

// Setting is what the turns are judged against.
type Setting struct {
	Profile *provider.Profile
	Client  client.Model
	Level   Level // rules of higher levels are not applied
	// Style is the translator's style. If it is empty, each exchange tells its own.
	Style wire.Style
	// Rules, if set, are the only rules that apply, each with its level. They are
	// those of an earlier version, whose certificate is being checked.
	Rules map[string]Level
}

func (s *Setting) applies(r *Rule) bool {
	if s.Rules == nil {
		return s.Level.Includes(r.Level)
	}
	level, known := s.Rules[r.key()]
	return known && s.Level.Includes(level)
}

// Turn is an exchange and whatever else was seen or asked of it. A turn from a
// log has the exchange alone, and may lack any message but the client's request.
type Turn struct {
	wire.Exchange
	// Live says that all of the traffic was seen, so a missing message was never sent.
	Live bool `json:"live,omitzero"`
	// OwnError says of a logged turn that nothing went upstream, so its error is the translator's.
	OwnError bool `json:"-"`
	// Key is the client's API key. In a turn that has been masked it is empty, and KeyMask stands for it.
	Key string `json:"-"`
	// Retried says why a first try of the request did not count.
	Retried Retry `json:"retried,omitempty"`
	// Handles are the scenario's names for its tools.
	Handles []Handle      `json:"handles,omitempty"`
	Expect  []Expectation `json:"expect,omitempty"`
	// Step is the number of the step that sent the request, from 1.
	Step int `json:"step,omitzero"`
	// HeldBack says that the upstream paused its stream and the client got none of it meanwhile.
	HeldBack bool `json:"held_back,omitzero"`
	// Printed holds the lines of the translator's output that quote this turn or the key.
	Printed []string `json:"printed,omitempty"`
	// Output is the end of what the translator printed while it failed on its own.
	Output string `json:"output,omitempty"`
	// Ran, if set, lists the tools that a real client ran. It counts in place of what the modelled client would run.
	Ran *[]wire.ToolID `json:"ran,omitzero"`
	// Failure goes with Ran: it is why the real client failed the turn, if it did.
	Failure string `json:"failure,omitempty"`
}

// Retry is a reason to send a request again.
type Retry string

// The reasons.
const (
	Queued    Retry = "queued"    // it timed out among others, and was answered alone
	Restarted Retry = "restarted" // the translator was away for a moment
	Cooling   Retry = "cooling"   // the translator turned every request away for a moment
	Repairing Retry = "repairing" // the mock took a request that the translator repairs once it is refused
)

// Note tells a reader of the retry.
func (r Retry) Note() string {
	if r == Cooling {
		return "after some reply of the provider it turned every request away for a moment, and those were sent again"
	}
	if r == Repairing {
		return "it repairs some requests once the provider has refused them, so the mock refused those"
	}
	if r == Queued {
		return "it queues requests: one that timed out among others was answered when it was sent again alone"
	}
	return "it stopped listening for a moment, as in a restart, so a request was sent again"
}

// KeyMask stands for the client's API key wherever it appeared in a turn.
const KeyMask = "[client-key]"

// Handle is a scenario's name for a tool.
type Handle struct {
	Name string      `json:"name"`
	Tool wire.ToolID `json:"tool"`
}

// Expectation is what a Then step asks beyond the general checks.
type Expectation struct {
	Claim Claim `json:"claim"`
	// Step is the number of its step, from 1.
	Step  int           `json:"step,omitzero"`
	Tools []wire.ToolID `json:"tools,omitempty"`
	// OrNone also lets a name stay unresolved, or nothing be dispatched.
	OrNone bool `json:"or_none,omitzero"`

	// For the claims about a gjson path.
	Side  Side   `json:"side,omitempty"`
	Path  string `json:"path,omitempty"`
	Value string `json:"value,omitempty"`
}

// Claim is a kind of expectation.
type Claim string

// The claims. What stands after a semicolon is meant if Tools is empty.
const (
	ClaimRules      Claim = "rules"      // nothing beyond the general checks
	ClaimRefusable  Claim = "refusable"  // the translator may refuse the turn, and then no other claim applies
	ClaimUnmerged   Claim = "unmerged"   // the upstream sees the namespaces as the client sent them
	ClaimTaken      Claim = "taken"      // the provider has no objection, not even one that the client brought about
	ClaimOffered    Claim = "offered"    // Tools are offered; every declared tool is
	ClaimReplayed   Claim = "replayed"   // the last call in the history reaches the upstream as Tools[0]; unresolved
	ClaimChosen     Claim = "chosen"     // the choice reaches the upstream as Tools[0]; unresolved
	ClaimDispatched Claim = "dispatched" // the client runs Tools; nothing
	ClaimSameAlias  Claim = "same-alias" // Tools have the aliases that they had in the first turn
	ClaimSameStart  Claim = "same-start" // the tools and opening prompts are worded as in the first turn
	ClaimError      Claim = "error"      // the client sees an error
	ClaimEquals     Claim = "equals"     // Path holds the JSON Value
	ClaimContains   Claim = "contains"   // Path holds text that contains Value
	ClaimPresent    Claim = "present"    // Path holds something
	ClaimAbsent     Claim = "absent"     // Path holds nothing
)
