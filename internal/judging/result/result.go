// Package result is the one model of a run's outcome. The runner makes it, and
// every report, baseline and certificate is drawn from it. Its JSON form is the
// json report.
package result

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/wire"
)

// Format is the version of the JSON form.
const Format = 1

// Result is a finished run.
type Result struct {
	Format     int          `json:"format"`
	Toolcert   string       `json:"toolcert"` // the version that ran
	Translator Translator   `json:"translator"`
	Profile    string       `json:"profile"`
	Client     client.Model `json:"client"`
	// Codex is the version of the real client, if it played.
	Codex string      `json:"codex,omitempty"`
	Level judge.Level `json:"level"`
	// Model is the one that answered in a live run.
	Model string `json:"model,omitempty"`
	// Suite is a digest of the scenarios that were loaded, selected or not.
	Suite string `json:"suite"`
	Scope Scope  `json:"scope"`
	// Incomplete says why the run did not judge all that it selected.
	Incomplete string `json:"incomplete,omitempty"`
	// Notes are about the translator as a whole.
	Notes   []string  `json:"notes,omitempty"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Summary Summary   `json:"summary"`
	// Capabilities and Causes follow from the scenarios. Tally sets them.
	Capabilities []Standing `json:"capabilities"`
	Causes       []*Cause   `json:"causes"`
	// Scenarios are the selected ones, in the order of their files.
	Scenarios []*Scenario `json:"scenarios"`
	// Unselected holds the ids of the scenarios that were loaded and filtered out.
	Unselected []string `json:"unselected,omitempty"`
	// Unchecked holds the capabilities of those that are everyday.
	Unchecked []Capability `json:"unchecked,omitempty"`
	// SavedAs is the file that holds this result, if one does.
	SavedAs string `json:"-"`
	// Stale holds the lines that must be removed from the baseline. Any of them fails the run.
	Stale []StaleLine `json:"stale,omitempty"`
}

// Scope is how much of the built-in suite a run selected.
type Scope string

// The scopes.
const (
	Whole   Scope = "whole"   // every scenario up to the run's level
	Partial Scope = "partial" // a filter or the real client left some out
	Custom  Scope = "custom"  // the user's own scenarios
	Live    Scope = "live"    // questions to an endpoint's own model, seen from the client's side alone
)

// StaleLine is a line of a baseline that lists a failure which did not happen.
type StaleLine struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Entry string `json:"entry"`
	Why   string `json:"why"`
	// Unknown says that no scenario has its id. Only the user may remove such a line.
	Unknown bool `json:"unknown,omitzero"`
}

// Translator says what was judged.
type Translator struct {
	Name    string       `json:"name"`
	Version string       `json:"version,omitempty"`
	Styles  []wire.Style `json:"styles"`
	// Sockets says that it takes a WebSocket, so that scenarios were played over one.
	Sockets bool `json:"websocket,omitzero"`
	// BuiltIn is set on a certificate that gives its own Name to one of toolcert's translators.
	BuiltIn string `json:"built_in,omitempty"`
}

// String is the name and version.
func (t Translator) String() string {
	text := strings.TrimSpace(t.Name + " " + t.Version)
	if t.BuiltIn != "" && t.BuiltIn != t.Name {
		text += " (toolcert's built-in " + t.BuiltIn + ")"
	}
	return text
}

// Verdict is the outcome of a scenario.
type Verdict string

// The verdicts.
const (
	Passed        Verdict = "passed"
	Failed        Verdict = "failed"
	Blocked       Verdict = "blocked" // could not reach its question; counts against conformance
	Known         Verdict = "known"   // failed or was blocked, as the baseline says
	NotApplicable Verdict = "not-applicable"
)

// NotRun is the reason of a scenario that a run did not get to.
const NotRun = "it was not run"

// Summary counts the verdicts.
type Summary struct {
	Passed        int `json:"passed"`
	Failed        int `json:"failed"`
	Blocked       int `json:"blocked"`
	Known         int `json:"known"`
	NotApplicable int `json:"not-applicable"`
}

// Scenario is the outcome of one scenario, over every play of it.
type Scenario struct {
	ID      string      `json:"id"` // such as hazard-3/flat-tool-named-like-an-alias
	Name    string      `json:"name"`
	Feature string      `json:"feature"`
	File    string      `json:"file"`
	Line    int         `json:"line"`
	Steps   []Step      `json:"steps,omitempty"`
	Level   judge.Level `json:"level"`
	Reach   Reach       `json:"reach,omitempty"`
	// Capability is what it is about. With the reach other-clients, it does not count against that.
	Capability Capability `json:"capability,omitempty"`
	// Tags are the requirement tags, without their @. The first is the one in the id.
	Tags    []string `json:"tags"`
	Verdict Verdict  `json:"verdict"`
	// Reason says why the scenario was blocked or not applicable.
	Reason string `json:"reason,omitempty"`
	// LeftOut says of a scenario that is not applicable that only this run could not check it.
	LeftOut bool `json:"left_out,omitzero"`
	// BeyondProvider says that the provider cannot do what it asks, so its pass does not show that Codex works.
	BeyondProvider bool `json:"beyond_provider,omitzero"`
	// Hidden says that a fault kept it from its question.
	Hidden   bool      `json:"hidden,omitzero"`
	Findings []Finding `json:"findings"`
	Notes    []string  `json:"notes,omitempty"`
	// Again is a shell command that repeats the scenario. It holds no key.
	Again   string  `json:"again,omitempty"`
	Seconds float64 `json:"seconds"`
	// Plays are the evidence, with credentials masked.
	Plays []Play `json:"plays,omitempty"`
}

// Step is a line of Gherkin.
type Step struct {
	Keyword string `json:"keyword"`
	Text    string `json:"text"`
	Line    int    `json:"line"`
	// Table and DocString are what stands below it.
	Table     [][]string `json:"table,omitempty"`
	DocString string     `json:"doc_string,omitempty"`
}

// Play is a scenario played once, against one style, streamed or not.
type Play struct {
	Style    wire.Style `json:"style"`
	Streamed bool       `json:"streamed"`
	// Socket says that the client asked for a WebSocket.
	Socket bool `json:"websocket,omitzero"`
	// Dialect is the one that the real client spoke, if it played.
	Dialect string       `json:"dialect,omitempty"`
	Turns   []judge.Turn `json:"turns"`
	// Blocked says why the play stopped short of its last turn.
	Blocked string `json:"blocked,omitempty"`
	// BlockedStep is the number of the step that it did not get past.
	BlockedStep int `json:"blocked_step,omitzero"`
}

// Mode says in words how the play's requests travelled.
func (p Play) Mode() string {
	switch {
	case p.Socket:
		return "over WebSocket"
	case p.Streamed:
		return "streamed"
	}
	return "not streamed"
}

// Finding is a finding that one or more plays gave.
type Finding struct {
	judge.Finding
	// Play indexes the first of them. Its turn number Turn is the exchange to show.
	Play int `json:"play"`
	// When names them for a reader, such as "streamed". It is empty if every play gave it.
	When string `json:"when,omitempty"`
	// Tries is set by live, which asks again before a finding counts.
	Tries Tries `json:"tries,omitzero"`
	// Known says that the baseline lists this rule for this scenario.
	Known bool `json:"known,omitzero"`
	// Traits say what is particular about where it strikes. Hides says that the scenario's own question then has no answer.
	Traits []string `json:"traits,omitempty"`
	Hides  bool     `json:"hides,omitzero"`
	// Cause is the number of its cause.
	Cause int `json:"cause,omitzero"`
}

// Tally sets the summary, the causes and the capabilities from the scenarios.
func (r *Result) Tally() {
	r.Summary = Summary{}
	counts := map[Verdict]*int{
		Passed: &r.Summary.Passed, Failed: &r.Summary.Failed, Blocked: &r.Summary.Blocked,
		Known: &r.Summary.Known, NotApplicable: &r.Summary.NotApplicable,
	}
	for _, scenario := range r.Scenarios {
		if count := counts[scenario.Verdict]; count != nil {
			*count++
		}
	}
	r.findCauses()
	r.Capabilities = lists.Map(Capabilities(), r.standing)
}

// Conforms reports whether nothing failed and nothing was blocked.
func (s Summary) Conforms() bool { return s.Failed == 0 && s.Blocked == 0 }

// Passes reports whether the run exits with 0: it has a verdict, it conforms, and its baseline is not stale.
func (r *Result) Passes() bool { return r.NoVerdict() == "" && !r.Fails() }

// Fails reports whether the run found something to mend, in the translator or in the baseline.
func (r *Result) Fails() bool { return !r.Summary.Conforms() || len(r.Stale) > 0 }

// NoVerdict says why the run cannot pass, whatever it found, or is empty.
func (r *Result) NoVerdict() string {
	switch {
	case r.Incomplete != "":
		return r.Incomplete
	case r.JudgedAny():
		return ""
	case r.Summary.NotApplicable < len(r.Scenarios) || len(r.Scenarios) == 0:
		return "every scenario was blocked before its Then steps"
	}
	return "no selected scenario applies; of the first, " + r.Scenarios[0].Reason
}

// JudgedAny reports whether some scenario passed or failed.
func (r *Result) JudgedAny() bool {
	return slices.ContainsFunc(r.Scenarios, func(s *Scenario) bool {
		return s.Verdict != NotApplicable && !slices.Contains(s.Faults(), string(Blocked))
	})
}

// LeftOut lists the scenarios up to a level that apply, and that the run could not check.
func (r *Result) LeftOut(level judge.Level) []string {
	left := lists.Only(r.Scenarios, func(s *Scenario) bool { return s.LeftOut && level.Includes(s.Level) })
	return lists.Map(left, func(s *Scenario) string { return s.ID })
}

// Faults lists the rules that the scenario breaks, once each, and the word blocked
// if it was. They are what a baseline lists.
func (s *Scenario) Faults() []string {
	if s.Verdict == Passed || s.Verdict == NotApplicable {
		return nil
	}
	rules := lists.Map(s.Findings, func(f Finding) string { return f.Rule })
	// Of the known scenarios, only those that were blocked have a reason.
	if s.Verdict == Blocked || s.Verdict == Known && s.Reason != "" || len(rules) == 0 {
		rules = append(rules, string(Blocked))
	}
	return lists.Distinct(rules)
}

// FaultsUpTo returns the findings of the steps up to that number, and why one of them was blocked.
func (s *Scenario) FaultsUpTo(step int) (findings []Finding, blocked string) {
	findings = lists.Only(s.Findings, func(f Finding) bool { return f.Step <= step })
	for _, play := range s.Plays {
		if play.BlockedStep <= step {
			blocked = cmp.Or(blocked, play.Blocked)
		}
	}
	return findings, blocked
}

// Turn returns a turn of a play, or nil if the result does not hold it.
func (s *Scenario) Turn(play, turn int) *judge.Turn {
	if play < 0 || play >= len(s.Plays) || turn < 0 || turn >= len(s.Plays[play].Turns) {
		return nil
	}
	return &s.Plays[play].Turns[turn]
}

// WithPlaysOf returns a copy of r in which only the chosen scenarios have their plays.
func (r *Result) WithPlaysOf(chosen func(*Scenario) bool) *Result {
	slim := *r
	slim.Scenarios = make([]*Scenario, len(r.Scenarios))
	for i, s := range r.Scenarios {
		slim.Scenarios[i] = new(*s)
		if !chosen(s) {
			slim.Scenarios[i].Plays = nil
		}
	}
	return &slim
}

// ByID indexes the selected scenarios.
func (r *Result) ByID() map[string]*Scenario {
	byID := make(map[string]*Scenario, len(r.Scenarios))
	for _, s := range r.Scenarios {
		byID[s.ID] = s
	}
	return byID
}
