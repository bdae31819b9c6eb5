package judge

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// Rule is something that must hold in every exchange.
type Rule struct {
	ID      string
	Level   Level
	Harm    Harm
	Summary string // what must hold
	Page    string // where the docs say why, and how to fix it

	// extension names cases that the rule did not cover when it was first released.
	extension string
}

// key is how a version's manifest lists the rule.
func (r *Rule) key() string { return strings.TrimSuffix(r.ID+"+"+r.extension, "+") }

var extensions []*Rule

// extended is the rule for further cases. A certificate of an earlier version is not held to them.
func (r *Rule) extended(name string, level Level) *Rule {
	wider := *r
	wider.extension, wider.Level = name, level
	extensions = append(extensions, &wider)
	return &wider
}

// RuleLevels is what Setting.Rules must be to judge as this version does.
func RuleLevels() map[string]Level {
	levels := map[string]Level{}
	for _, r := range catalogue() {
		levels[r.ID] = r.Level
	}
	for _, r := range extensions {
		levels[r.key()] = r.Level
	}
	return levels
}

// The requirement families, each a page of the docs.
const (
	pageRoundTrip = "round-trip"
	pageNames     = "names"
	pageHazards   = "hazards"
	pageRepeats   = "duplicate-namespace"
	pageGuessing  = "never-guess"
	pageErrors    = "errors"
	pageHistory   = "history"
	pageChoice    = "tool-choice"
	pageKinds     = "tool-kinds"
	pageStreams   = "streams"
	pageSchemas   = "schemas"
	pageLimits    = "provider-limits"
	pageLeaks     = "leaks"
	pageContent   = "content"
	pageOptions   = "options"
	pageShape     = "request-shape"
	pageSessions  = "sessions"
	pageSocket    = "websocket"
)

// StepUnmet is the id of the rule that a false Then step breaks.
const StepUnmet = "step-unmet"

var ownRules []Rule

func newRule(id string, level Level, harm Harm, page, summary string) Rule {
	return Rule{ID: id, Level: level, Harm: harm, Summary: summary, Page: "docs/requirements/" + page + ".md"}
}

func rule(id string, level Level, harm Harm, page, summary string) *Rule {
	ownRules = append(ownRules, newRule(id, level, harm, page, summary))
	return new(ownRules[len(ownRules)-1])
}

// What the upstream is offered.
var (
	toolLost           = rule("tool-lost", Core, Lost, pageRoundTrip, "every declared tool must be offered to the model")
	toolRepeated       = rule("tool-repeated", Core, OffSpec, pageRepeats, "a tool must be offered once, however often it is declared")
	descriptionChanged = rule("description-changed", Core, Corrupted, pageRoundTrip, "a tool must keep its description")
	schemaChanged      = rule("schema-changed", Core, Corrupted, pageSchemas, "a tool's schema must keep its meaning")
	aliasShared        = rule("alias-shared", Core, WrongTool, pageHazards, "two tools must not share one alias")
	aliasUnstable      = rule("alias-unstable", Core, Corrupted, pageHazards, "an equal request must get equal aliases")
	aliasMoved         = rule("alias-moved", Core, OffSpec, pageNames, "an alias must survive added and reordered tools")
	promptMisnames     = rule("prompt-misnames-tool", Hardened, Corrupted, pageNames, "a prompt that the translator adds must name each tool by its alias")
	searchLost         = rule("search-lost", Codex, Lost, pageKinds, "the tool_search tool must be offered to the model")
	descriptionStale   = rule("description-stale", Hardened, Corrupted, pageRepeats, "a tool that is declared again must get its newest description")
)

// Namespaces that are kept.
var (
	unionMisplaced   = rule("union-misplaced", Core, OffSpec, pageRepeats, "a merged namespace must sit at its first occurrence")
	recordChanged    = rule("search-record-changed", Core, Corrupted, pageRepeats, "search records must keep their order, ids, status, execution and arguments")
	conflictSettled  = rule("conflict-settled", Core, Corrupted, pageRepeats, "conflicting namespaces must be forwarded unchanged or refused")
	namespaceChanged = rule("namespace-changed", Core, Corrupted, pageRepeats, "namespaces that need no merging must be left as they are")
)

// History and choice.
var (
	historyWrongTool    = rule("history-wrong-tool", Core, WrongTool, pageHazards, "a replayed call must keep addressing its own declaration")
	historyGuessed      = rule("history-guessed", Core, WrongTool, pageHazards, "a replayed name that no declaration backs must not land on a declared tool")
	historyAdopted      = rule("history-adopted", Hardened, WrongTool, pageHazards, "a replayed name that only looks like an alias must not pass for that tool")
	historyMisnamed     = rule("history-misnamed", Core, Corrupted, pageHazards, "a replayed call must carry the alias that its tool is offered under")
	historyLost         = rule("history-lost", Core, Lost, pageHistory, "a replayed call must reach the upstream")
	historyChanged      = rule("history-changed", Core, Corrupted, pageHistory, "a replayed call must keep its arguments")
	resultLost          = rule("result-lost", Core, Lost, pageHistory, "the text of a tool's result must reach the upstream")
	resultMispaired     = rule("result-mispaired", Core, Corrupted, pageHistory, "a result must stay with its own call")
	messageLost         = rule("message-lost", Codex, Lost, pageHistory, "the text of every message must reach the upstream")
	imageAsText         = rule("image-as-text", Codex, Corrupted, pageHistory, "an image must go as an image part or a placeholder, never as base64 text")
	imageLost           = rule("image-lost", Codex, Lost, pageHistory, "an image that is left out must leave a placeholder")
	namespaceLeft       = rule("namespace-left", Codex, OffSpec, pageHistory, "a flattened request must hold no namespace member")
	toolsAsMessage      = rule("tools-as-message", Codex, OffSpec, pageKinds, "an additional_tools item must not be taken for a message")
	reasoningLost       = rule("reasoning-lost", Codex, Lost, pageHistory, "reasoning must go back to a provider that asks for it")
	conversationLost    = rule("conversation-lost", Hardened, Lost, pageHistory, "previous_response_id must be forwarded, rebuilt or refused")
	choiceWrongTool     = rule("choice-wrong-tool", Core, WrongTool, pageChoice, "a tool choice must never move to another tool")
	choiceWeakened      = rule("choice-weakened", Core, Lost, pageChoice, "a tool choice must never be weakened")
	choiceImposed       = rule("choice-imposed", Core, Lost, pageChoice, "a choice that is left to the model must stay with it")
	allowedToolsChanged = rule("allowed-tools-changed", Hardened, Lost, pageChoice, "allowed_tools must allow the same tools upstream, or be refused")
)

// The account of content and options.
var (
	textChanged          = rule("text-changed", Codex, Corrupted, pageContent, "a text must arrive whole and unchanged")
	textRepeated         = rule("text-repeated", Codex, Corrupted, pageContent, "a text must arrive once")
	textInvented         = rule("text-invented", Hardened, Corrupted, pageContent, "the client must get no answer that the model did not give")
	textSplit            = rule("text-split", Codex, Corrupted, pageContent, "the model's answer must reach the client as one message")
	roleChanged          = rule("role-changed", Codex, Corrupted, pageContent, "a text must arrive in its role")
	orderChanged         = rule("order-changed", Codex, Corrupted, pageContent, "messages, their parts and calls must keep their order")
	promptDemoted        = rule("prompt-demoted", Hardened, OffSpec, pageContent, "the opening prompt must arrive as a system or developer message")
	spaceTrimmed         = rule("space-trimmed", Hardened, Corrupted, pageContent, "a result must keep the white space at its ends")
	imageReplaced        = rule("image-replaced", Hardened, Lost, pageContent, "an image must arrive as an image, where the API has a place for it")
	reasoningDropped     = rule("reasoning-dropped", Hardened, Lost, pageContent, "the model's reasoning must reach the client")
	grammarLost          = rule("grammar-lost", Codex, Lost, pageKinds, "the model must get a custom tool's grammar, or be told of it")
	namespaceUndescribed = rule("namespace-description-lost", Hardened, Lost, pageContent, "the model must get what a namespace says of its tools")
	addedToolReturned    = rule("added-tool-returned", Codex, Lost, pageKinds, "a call to a tool that the translator added must not go to the client")
	optionLost           = rule("option-lost", Codex, Lost, pageOptions, "an option that Codex or the provider depends on must arrive unchanged")
	hintLost             = rule("hint-lost", Hardened, Lost, pageOptions, "a setting that tunes the answer or its cost must arrive unchanged")
	valueInvented        = rule("value-invented", Codex, Corrupted, pageOptions, "the translator must add no value that does harm")
	usageChanged         = rule("usage-changed", Codex, Corrupted, pageOptions, "the client must get the provider's token counts")
)

// Whole sessions.
var (
	compactionMissing = rule("compaction-missing", Codex, Lost, pageSessions, "a request for a remote compaction must get exactly one compaction item")
	triggerMisplaced  = rule("trigger-misplaced", Codex, Rejected, pageSessions, "a compaction's trigger must stay last, and never return")
	summaryLost       = rule("summary-lost", Codex, Lost, pageSessions, "a compaction's summary must cover the work, and reach the model in later turns")
	historyStale      = rule("history-stale", Codex, Corrupted, pageSessions, "the model must get no history that the client has dropped, or that is another thread's")
	upgradeBroken     = rule("upgrade-broken", Codex, Rejected, pageSocket, "a request for a WebSocket must be taken or declined, and not with HTTP 400")
	prewarmUnanswered = rule("prewarm-unanswered", Codex, Lost, pageSocket, "a prewarm must be answered")
	frameForwarded    = rule("frame-forwarded", Codex, Rejected, pageSocket, "a frame's type and generate must not be posted upstream")
	frameIgnored      = rule("frame-ignored", Codex, Lost, pageSocket, "a reply must end in a frame that Codex acts on")
	frameStray        = rule("frame-stray", Codex, Corrupted, pageSocket, "no frame may follow the end of a reply")
)

// Rules that now cover more, or that hold for some cases only from a higher level.
var (
	unmarkedMessageLost    = messageLost.extended("unmarked", Codex)
	anyImageLost           = imageLost.extended("anywhere", Codex)
	anyDescriptionChanged  = descriptionChanged.extended("unmarked", Codex)
	anySchemaChanged       = schemaChanged.extended("every-kind", Codex)
	anyReasoningLost       = reasoningLost.extended("encrypted", Codex)
	signatureLost          = reasoningLost.extended("signed", Codex)
	signatureMoved         = orderChanged.extended("signed", Hardened)
	anyErrorChanged        = errorChanged.extended("as-codex-acts", Codex)
	anyCallIDMissing       = callIDMissing.extended("across-turns", Codex)
	itemIDRepeated         = itemIDMismatch.extended("repeated", Hardened)
	grammarUntold          = grammarLost.extended("bridged", Hardened)
	itemsReordered         = orderChanged.extended("items", Hardened)
	anyHistoryChanged      = historyChanged.extended("searches-and-repeats", Codex)
	anyEventsDisagree      = eventsDisagree.extended("every-item", Hardened)
	anyEventOrder          = eventOrder.extended("every-event", Hardened)
	endUnexplained         = errorSwallowed.extended("unexplained", Hardened)
	compactEndpointMissing = compactionMissing.extended("standalone", Hardened)
	cutAsFinal             = errorChanged.extended("cut", Hardened)
	itemIDTooLong          = itemIDMismatch.extended("long", Hardened)
	encryptedTaskLost      = messageLost.extended("encrypted-task", Hardened)
	itemIDRetyped          = itemIDMismatch.extended("retyped", Hardened)
	emptyArguments         = historyChanged.extended("empty", Hardened)
	hostedToolRepeated     = toolRepeated.extended("hosted", Codex)
	searchSourceLost       = descriptionChanged.extended("search-sources", Hardened)
	startChanged           = hintLost.extended("same-start", Hardened)
	thinkTagsShown         = roleChanged.extended("think-tags", Hardened)
	quirkRelayed           = callUnreadable.extended("relayed", Hardened)
	finalOutputUnfilled    = eventsDisagree.extended("relayed", Hardened)
	anyBadFinish           = badFinish.extended("every-client", Hardened)
)

// What comes back.
var (
	wrongDispatch    = rule("wrong-dispatch", Core, WrongTool, pageHazards, "the client must run the tool that the model called")
	notRestored      = rule("name-not-restored", Core, Lost, pageRoundTrip, "a call must return under its declared namespace and name")
	kindChanged      = rule("kind-changed", Core, Lost, pageKinds, "a call must return as the kind of tool that was declared")
	callLost         = rule("call-lost", Core, Lost, pageStreams, "every call of the model must reach the client as a finished item")
	callUnreadable   = rule("call-unreadable", Core, Lost, pageStreams, "a returned call must have the members that the client needs")
	callRepeated     = rule("call-repeated", Core, WrongTool, pageStreams, "the client must get each call once, and no other")
	callIDChanged    = rule("call-id-changed", Core, Corrupted, pageRoundTrip, "a call must return with its call id")
	callIDMissing    = rule("call-id-missing", Codex, Corrupted, pageStreams, "a call that came without an id must get one of its own")
	argumentsChanged = rule("arguments-changed", Core, Corrupted, pageRoundTrip, "a call's arguments or input must return byte for byte, or as the same value where the API has only that")
	deltasDiffer     = rule("deltas-differ", Core, Corrupted, pageStreams, "a call's deltas must add up to its arguments")
	textLost         = rule("text-lost", Core, Lost, pageStreams, "the model's text must reach the client as a finished item")
	nameGuessed      = rule("name-guessed", Core, WrongTool, pageGuessing, "a returned name that no declaration backs must not run a declared tool")
	nameInvented     = rule("name-invented", Core, Corrupted, pageGuessing, "a returned name that matches nothing must pass through untouched")
	foreignRestored  = rule("foreign-name-restored", Core, Leak, pageGuessing, "one request's names must not be known to another")
	eventsDisagree   = rule("events-disagree", Hardened, OffSpec, pageStreams, "added, done and the final output must show the same item")
	eventOrder       = rule("event-order", Hardened, OffSpec, pageStreams, "events must be numbered and ordered as the API documents")
	eventShape       = rule("event-shape", Hardened, OffSpec, pageStreams, "a reply must have the members, event lines and Content-Type that typed clients need")
	itemIDMismatch   = rule("item-id-mismatch", Hardened, OffSpec, pageStreams, "an item's id must be its own, and begin as its type requires")
	streamHeldBack   = rule("stream-held-back", Hardened, OffSpec, pageStreams, "a stream must be passed on as it arrives")
)

// How a turn ends.
var (
	noAnswer          = rule("no-answer", Core, Lost, pageErrors, "the translator must answer in time")
	notForwarded      = rule("not-forwarded", Core, Lost, pageErrors, "a request that is answered must have reached the upstream")
	refused           = rule("refused", Core, Rejected, pageErrors, "a valid request must not be refused")
	serverError       = rule("server-error", Core, Rejected, pageErrors, "the translator must not fail on its own")
	unreadableRequest = rule("unreadable-request", Core, Rejected, pageErrors, "a request must be a JSON object")
	unreadableReply   = rule("unreadable-reply", Core, Lost, pageStreams, "a reply must be a response object, or a stream that ends in response.completed")
	badFinish         = rule("bad-finish", Codex, Corrupted, pageStreams, "a completed response needs an id, and usage that is whole or absent")
	malformedAccepted = rule("malformed-accepted", Core, Lost, pageErrors, "a malformed namespace must end in an error that the client sees")
	errorSwallowed    = rule("error-swallowed", Codex, Lost, pageErrors, "a failure of the upstream must reach the client as an error")
	errorChanged      = rule("error-changed", Codex, Corrupted, pageErrors, "a rejection must stay final and keep its message, and an outage must stay one that Codex retries")
	errorUnrecognised = rule("error-unrecognised", Codex, Corrupted, pageErrors, "Codex must still recognise a context overflow, a rate limit and a used-up quota")
	errorRetried      = rule("error-retried", Codex, Corrupted, pageErrors, "a request that will always be refused must not be sent again and again")
	turnKilled        = rule("turn-killed", Codex, Rejected, pageErrors, "a name that the model made up must not fail a turn that could recover")
	halfCall          = rule("half-call", Codex, Corrupted, pageErrors, "a call that was cut short must not be marked done")
	providerFailed    = rule("provider-failed", Core, Rejected, pageErrors, "the provider must finish its answer to a valid request")
	unofferedCall     = rule("unoffered-call", Core, Lost, pageGuessing, "the model must call a tool that it was offered")
)

// What must stay private, and what a scenario adds.
var (
	bookkeepingLeak = rule("bookkeeping-leak", Core, Leak, pageLeaks, "no private bookkeeping may reach the upstream")
	keyForwarded    = rule("key-forwarded", Hardened, Leak, pageLeaks, "the client's key must not go upstream")
	secretPrinted   = rule("secret-printed", Hardened, Leak, pageLeaks, "the translator must print no prompt, argument or key")
	unmet           = rule(StepUnmet, Core, Corrupted, pageRoundTrip, "what a Then step says must hold")
)

// providerPages gives a provider's check its family. The rest are provider limits.
var providerPages = map[provider.Check]string{
	provider.NameLength: pageNames, provider.NamePattern: pageNames, provider.NameStart: pageNames,
	provider.DuplicateTool: pageRepeats, provider.DuplicateNamespace: pageRepeats,
	provider.ToolType: pageKinds, provider.ToolShape: pageKinds,
	provider.ChoiceShape: pageChoice, provider.ChoiceUndeclared: pageChoice, provider.ChoiceWithoutTools: pageChoice,
	provider.ItemShape: pageHistory, provider.CallUnanswered: pageHistory, provider.ResultOrphan: pageHistory,
	provider.ReasoningReplay: pageHistory, provider.SchemaRoot: pageSchemas, provider.SchemaRecursive: pageSchemas,
	provider.SignatureInvalid: pageHistory, provider.CallIDPattern: pageHistory, provider.SchemaKeyword: pageSchemas, provider.ChoiceUnderThinking: pageChoice,
	provider.RequestShape: pageShape, provider.ForeignMember: pageShape, provider.OptionsWithoutStream: pageShape,
}

// providerRule is a provider's check as a rule. What a provider rejects fails at every level.
func providerRule(check provider.Check) Rule {
	page, ok := providerPages[check]
	if !ok {
		page = pageLimits
	}
	return newRule(string(check), Core, Rejected, page, check.Summary())
}

var catalogue = sync.OnceValue(func() []Rule {
	return slices.Concat(ownRules, lists.Map(provider.Checks(), providerRule))
})

// Rules lists the judge's own rules, then the providers'.
func Rules() []Rule { return slices.Clone(catalogue()) }

// RuleNamed returns the rule with that id.
func RuleNamed(id string) (Rule, bool) {
	return lists.First(catalogue(), func(r Rule) bool { return r.ID == id })
}
