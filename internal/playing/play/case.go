// Package play turns a Case into an exchange: it is the client in front of a
// translator and tells the mock behind it what to answer.
//
// Goals: a Case is plain data, whether it comes from Gherkin, a log or the
// generator; any number of cases can be in flight on one Harness; a conversation
// that has been masked holds no key.
//
// Non-goals: verdicts, which are the judge's.
package play

import (
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

// Script is the turns of one scenario.
type Script []Case

// Case is one turn: a request, and what the model will answer. Any name or
// payload in it may hold AliasOf placeholders.
type Case struct {
	Tools   []Tool
	History []Item
	Choice  Choice
	Answer  Answer
	Expect  []judge.Expectation

	// Prompt, if set, is the user's last message. Outputs are the texts of the results of the last reply's calls.
	Prompt  string
	Outputs []string

	// Handles name tools that are declared in raw JSON.
	Handles []judge.Handle
	// Request is a whole raw request to start from. Tools and History are added to it.
	Request string
	// Members is a raw JSON object whose members are set in the request.
	Members string
	Dialect Dialect
	Zstd    bool

	// Follows says how the turn takes up the one before it.
	Follows Continuation
	// Transport says whether the script is about WebSocket. Only that of its first case counts.
	Transport Transport
	Events
	// Together puts the request in flight at the same time as the one before it.
	Together bool
	// Watch reads the translator's output for what it should not print.
	Watch bool
	// Step is the number of the step that sends it, from 1.
	Step int
}

// Continuation is a way to go on with a conversation. History is then only what is new.
type Continuation string

// The continuations.
const (
	ByHistory    Continuation = "history" // replay the translator's own output, and the results
	ByResponseID Continuation = "id"      // send previous_response_id, and the results alone
	ByResuming   Continuation = "resume"  // as ByHistory, from a new process
	AsSubAgent   Continuation = "task"    // a new thread, with the task that the last reply gave it
	AsParent     Continuation = "answer"  // the thread that gave the task, with its sub-agent's answer
	Afresh       Continuation = "afresh"  // the same thread and socket, with all of its history dropped
)

// Transport is how a script needs its requests to travel. The empty one takes any way.
type Transport string

// The transports.
const (
	TriesSocket Transport = "tries" // asks for a WebSocket, and sends a POST if that is declined
	NeedsSocket Transport = "needs" // means nothing unless a WebSocket is taken
)

// Events are what happens in one turn of a session, and not again in the next.
type Events struct {
	Compacts Compaction
	// Restarts has the translator started anew before the request.
	Restarts bool
	// ChangesEffort adds an item that sets another reasoning effort.
	ChangesEffort bool
	// EndsWithModel ends the request with a message of the model's, as when Codex asks again after a reply broke off.
	EndsWithModel bool
	// EndsWithHistory puts the user's message before the history, so that the model is in the middle of its turn.
	EndsWithHistory bool
	// Interrupts asks to stop the reply once it has begun. UnknownID names a response that nobody knows. Both are for a socket.
	Interrupts, UnknownID bool
}

// Compaction is a way to ask for a summary that replaces the history.
type Compaction string

// The ways.
const (
	Remote     Compaction = "remote"     // by a trigger item, for a compaction item
	Local      Compaction = "local"      // by a user's message, for a text
	Standalone Compaction = "standalone" // at an endpoint of its own, for a new history
)

// Tool is a declaration. Neighbours in one list that share a namespace and its
// members go into one occurrence of it.
type Tool struct {
	Handle      string
	ID          wire.ToolID
	Kind        wire.Kind // function if empty
	Description string    // the marker is added
	// DescriptionSize pads the description to this many bytes.
	DescriptionSize int
	Schema          string // raw; one string property if empty
	// Members and NamespaceMembers are raw JSON objects whose members are set in
	// the tool and in its namespace. A null removes a member.
	Members, NamespaceMembers string
	// Raw is a whole entry to send in place of all the above.
	Raw string
}

// ItemKind is a kind of history.
type ItemKind string

// The kinds of history.
const (
	Message    ItemKind = "message"    // Role and Text
	Calls      ItemKind = "calls"      // Calls, then Between, then their results
	Search     ItemKind = "search"     // a search call, and its output with Tools
	Additional ItemKind = "additional" // an additional_tools item with Tools
	Orphan     ItemKind = "orphan"     // a result whose call is gone; NoID leaves its call_id out too
	RawItem    ItemKind = "raw"        // Text is a whole item
)

// Item is a piece of history.
type Item struct {
	Kind       ItemKind
	Role, Text string
	// A message has Parts texts, each padded to Size bytes, and an image of ImageSize bytes behind the first.
	Parts, Size, ImageSize int
	Calls                  []Call
	Between                bool // a message stands between the calls and their results
	Tools                  []Tool
	NoID                   bool
}

// Call is a call in the history or in the model's answer. History holds To as it
// is. The model calls whatever the upstream knows To as.
type Call struct {
	To   wire.ToolID
	Kind wire.Kind // function if empty; the model goes by the declaration
	// Verbatim makes the model, too, use To as it is.
	Verbatim bool
	// Payload is the arguments or the input. If it is nil, there is a marked one.
	Payload *string
	// Size pads the marked payload to this many bytes.
	Size int
	// IDLength pads the call id to this many bytes.
	IDLength int
	Result   ResultForm
	// Output is the text of its result. The marker is added.
	Output string
	// OutputSize pads that to this many bytes.
	OutputSize int
	// ReusesID gives it the id of the call before it.
	ReusesID bool
	// Program makes the payload a script of code mode that does this.
	Program Program
	// Hosted makes the model call the function, if there is one, that the translator offers for a hosted tool of the kind To.Name.
	Hosted bool
}

// ResultForm is the shape of a replayed result.
type ResultForm string

// The forms. The empty one is a string.
const (
	InParts   ResultForm = "parts"
	WithImage ResultForm = "image"
	OnlyImage ResultForm = "only an image"
	Empty     ResultForm = "empty"
	Missing   ResultForm = "none"
	Twice     ResultForm = "twice" // a second result follows, as from notify() in code mode
	Late      ResultForm = "late"  // a second result follows those of the next calls
)

// ResultForms lists the forms that have a name.
func ResultForms() []ResultForm {
	return []ResultForm{InParts, WithImage, OnlyImage, Empty, Missing, Twice, Late}
}

// Choice is a tool_choice. Tools is for the modes named and allowed.
type Choice struct {
	Mode  wire.ChoiceMode
	Tools []wire.Chosen
}

// Answer is what the model does. Without calls it answers in text, or obeys a choice that forces one.
type Answer struct {
	Calls  []Call
	Speaks bool // text comes before the calls
	// Text, if set, is what the model says.
	Text    string
	Silent  bool // the model says nothing
	Reasons bool
	Shapes  []wire.Shape
	// Fails is how the upstream fails, if it does. FailBefore is an HTTP 400,
	// the status that the fewest proxies answer with a cooldown.
	Fails mockupstream.FailureMode
	// Recovers has the upstream fail only the first time that it is asked.
	Recovers bool
	// Error makes that failure one that Codex knows.
	Error client.ErrorKind
	// Pauses stops the stream halfway until the client has some of it.
	Pauses bool
	// Forgets has the upstream keep no history of its response, and close its socket.
	Forgets bool
}

// Declared lists every tool of the case, wherever it is declared.
func (c *Case) Declared() []Tool {
	tools := slices.Clone(c.Tools)
	for _, item := range c.History {
		tools = append(tools, item.Tools...)
	}
	return tools
}

// FailsUpstream reports whether the script makes the upstream fail, which can put a
// translator into a cooldown.
func (s Script) FailsUpstream() bool {
	return slices.ContainsFunc(s, func(c Case) bool { return c.Answer.Fails != "" })
}

// StreamsOnly reports whether the script means nothing unstreamed.
func (s Script) StreamsOnly() bool {
	return slices.ContainsFunc(s, func(c Case) bool { return c.Answer.Pauses || c.Answer.Fails == mockupstream.FailInside })
}

// NeverStreams reports whether the script has a request that cannot be streamed.
func (s Script) NeverStreams() bool {
	return slices.ContainsFunc(s, func(c Case) bool { return c.Compacts == Standalone })
}

// Watches reports whether the script needs the translator's output.
func (s Script) Watches() bool { return slices.ContainsFunc(s, func(c Case) bool { return c.Watch }) }

// GoesOn reports whether a turn of the script follows from the history of another, which a socket would leave out.
func (s Script) GoesOn() bool {
	return slices.ContainsFunc(s, func(c Case) bool { return c.Follows != "" }) &&
		!slices.ContainsFunc(s, func(c Case) bool { return c.Follows == ByResponseID || c.Together || c.Zstd || c.Watch })
}

// Transport is how the script needs its requests to travel.
func (s Script) Transport() Transport {
	if len(s) == 0 {
		return ""
	}
	return s[0].Transport
}

// BeforeRestart is the number of turns before the translator restarts, or -1 if it does not.
func (s Script) BeforeRestart() int {
	return slices.IndexFunc(s, func(c Case) bool { return c.Restarts })
}
