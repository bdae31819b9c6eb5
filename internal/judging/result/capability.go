package result

import (
	"slices"

	"github.com/toolcert/toolcert/internal/base/lists"
)

// Reach says who sends what a scenario sends.
type Reach string

// The reaches.
const (
	Everyday     Reach = "everyday"
	Occasional   Reach = "occasional"
	OtherClients Reach = "other-clients"
)

// Reaches lists them, the widest first.
func Reaches() []Reach { return []Reach{Everyday, Occasional, OtherClients} }

// Rank is the place in Reaches.
func (r Reach) Rank() int { return slices.Index(Reaches(), r) }

// About says whom a fault of this reach hits.
func (r Reach) About() string {
	return map[Reach]string{
		Everyday:     "Codex meets it in ordinary use",
		Occasional:   "Codex meets it with unusual tools, history or providers",
		OtherClients: "Codex never meets it, or copes; other clients may not",
	}[r]
}

// Capability is something that a user does with Codex.
type Capability string

// The capabilities that rules and tools name. The others are only in scenarios' tags.
const (
	Prompt       Capability = "prompt"
	Shell        Capability = "shell"
	ApplyPatch   Capability = "apply-patch"
	MCP          Capability = "mcp"
	LongNames    Capability = "long-names"
	ToolSearch   Capability = "tool-search"
	CodeMode     Capability = "code-mode"
	Images       Capability = "images"
	Reasoning    Capability = "reasoning"
	LongSessions Capability = "long-sessions"
	WebSocket    Capability = "websocket"
)

// described has each capability before those that build on it.
var described = []struct {
	Capability
	about string
}{
	{Prompt, "prompts and messages reach the model, and its answer the user"},
	{Shell, "the model runs commands and Codex's other plain tools"},
	{ApplyPatch, "the model edits files with the custom tool apply_patch"},
	{MCP, "the tools of MCP servers and apps, which come in namespaces"},
	{LongNames, "MCP tools whose joined name is over 64 bytes"},
	{ToolSearch, "tools that the model finds by searching"},
	{CodeMode, "the default model, with its tools in additional_tools and its scripts for exec"},
	{"parallel-calls", "several calls in one reply"},
	{Images, "images from the user and from tools"},
	{Reasoning, "the model's reasoning is kept apart, and goes back to it"},
	{"structured-output", "codex exec --output-schema"},
	{LongSessions, "token counts, and local and remote compaction"},
	{"sub-agents", "a sub-agent gets its task, and its parent the answer"},
	{"resume", "a session goes on later, after a restart or on another model"},
	{"errors", "a provider's error reaches Codex as one that it can act on"},
	{WebSocket, "the transport that openai_base_url turns on; Codex does without it if it is declined"},
}

// Capabilities lists them all.
func Capabilities() (all []Capability) {
	for _, d := range described {
		all = append(all, d.Capability)
	}
	return all
}

// Rank is the place in Capabilities. A scenario without one comes last.
func (c Capability) Rank() int {
	if i := slices.Index(Capabilities(), c); i >= 0 {
		return i
	}
	return len(described)
}

// About says what it covers.
func (c Capability) About() string {
	if c.Rank() == len(described) {
		return ""
	}
	return described[c.Rank()].about
}

// State is how well a capability works.
type State string

// The states.
const (
	Works   State = "works"
	Mostly  State = "mostly"
	Broken  State = "broken"
	Unknown State = "unknown"
)

// States lists them, those that need a reader first.
func States() []State { return []State{Broken, Mostly, Unknown, Works} }

// About says what the state means.
func (s State) About() string {
	return map[State]string{
		Works: "no fault of its own shows in what Codex can send", Mostly: "only occasional scenarios fail",
		Broken: "an everyday scenario fails", Unknown: "not run, not offered, beyond the provider, or hidden behind another fault",
	}[s]
}

// Standing is the state of one capability in a run.
type Standing struct {
	ID    Capability `json:"id"`
	State State      `json:"state"`
	// Why says why it is unknown.
	Why string `json:"why,omitempty"`
	// Causes are the numbers of those that count against it or, if it is unknown, that hide it.
	Causes []int `json:"causes,omitempty"`
}

// The reasons for Unknown.
const (
	WhyNotRun     = "not run"
	WhyNotOffered = "not offered"
	WhyNotTold    = "could not be told"
	WhyHidden     = "hidden"
	WhyBeyond     = "beyond the provider"
)

func (r *Result) standing(id Capability) Standing {
	against := lists.Only(r.Causes, func(c *Cause) bool { return c.CountsAgainst() == id })
	s := Standing{ID: id, State: Works, Causes: lists.Map(against, func(c *Cause) int { return c.Number })}
	everyday := lists.Only(r.Scenarios, func(s *Scenario) bool { return s.Capability == id && s.Reach == Everyday && s.Verdict != NotApplicable })
	switch hiders, hidden := hiding(everyday); {
	case len(against) > 0 && against[0].Reach == Everyday:
		s.State = Broken
	case r.Scope == Live && slices.Contains(r.Unchecked, id) && slices.ContainsFunc(r.Scenarios, func(s *Scenario) bool { return s.Capability == id }):
		s.State, s.Why = Unknown, WhyNotTold
	case len(everyday) == 0 || slices.Contains(r.Unchecked, id):
		s.State, s.Why = Unknown, WhyNotRun
	case id == WebSocket && !r.Translator.Sockets:
		s.State, s.Why, s.Causes = Unknown, WhyNotOffered, nil
	case hidden && hiders == nil:
		s.State, s.Why = Unknown, WhyNotRun
	case hidden:
		s.State, s.Why, s.Causes = Unknown, WhyHidden, hiders
	case slices.ContainsFunc(everyday, func(s *Scenario) bool { return s.BeyondProvider }):
		s.State, s.Why, s.Causes = Unknown, WhyBeyond, nil
	case len(against) > 0:
		s.State = Mostly
	}
	return s
}

// hiding reports whether one of the scenarios did not get to its question, and lists the causes of that.
func hiding(scenarios []*Scenario) (causes []int, hidden bool) {
	for _, s := range lists.Only(scenarios, func(s *Scenario) bool { return s.Hidden || s.Reason == NotRun }) {
		findings := lists.Only(s.Findings, func(f Finding) bool { return f.Hides })
		if len(findings) == 0 { // it was blocked
			findings = s.Findings
		}
		causes = append(causes, lists.Map(findings, func(f Finding) int { return f.Cause })...)
		hidden = true
	}
	slices.Sort(causes)
	return slices.Compact(causes), hidden
}
