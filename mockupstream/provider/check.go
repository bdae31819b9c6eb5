package provider

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

// Check is a kind of rule. Its value is the rule id of the findings it causes.
type Check string

// The checks. Summary says what each demands.
const (
	NameLength         Check = "name-length"
	NamePattern        Check = "name-pattern"
	NameStart          Check = "name-start"
	DuplicateTool      Check = "duplicate-tool"
	DuplicateNamespace Check = "duplicate-namespace"
	ToolType           Check = "tool-type"
	ToolShape          Check = "tool-shape"
	ToolCount          Check = "tool-count"
	ItemShape          Check = "item-shape"
	ChoiceShape        Check = "choice-shape"
	ChoiceUndeclared   Check = "choice-undeclared"
	ChoiceWithoutTools Check = "choice-without-tools"
	ChoiceUnsupported  Check = "choice-unsupported"
	CallUnanswered     Check = "call-unanswered"
	ResultOrphan       Check = "result-orphan"
	CallID             Check = "call-id"
	SchemaRoot         Check = "schema-root"
	SchemaRecursive    Check = "schema-recursive"
	ReasoningReplay    Check = "reasoning-replay"

	ReservedNamespace     Check = "reserved-namespace"
	HostedConflict        Check = "hosted-conflict"
	NamespaceDescription  Check = "namespace-description"
	CustomUnsupported     Check = "custom-unsupported"
	ToolField             Check = "tool-field"
	EmptyTools            Check = "empty-tools"
	ParallelWithoutTools  Check = "parallel-without-tools"
	DeferredWithoutSearch Check = "deferred-without-search"
	ChoiceNull            Check = "choice-null"
	CallShape             Check = "call-shape"
	CallCount             Check = "call-count"
	CallNamespace         Check = "call-namespace"
	DuplicateCallID       Check = "duplicate-call-id"
	DuplicateResult       Check = "duplicate-result"
	ResultWithoutID       Check = "result-without-id"
	ItemIDPrefix          Check = "item-id-prefix"
	SchemaRefType         Check = "schema-ref-type"
	SchemaItems           Check = "schema-items"

	RequestShape  Check = "request-shape"
	ForeignMember Check = "foreign-member"
	MemberRefused Check = "member-refused"
	ValueRefused  Check = "value-refused"
	MessageOrder  Check = "message-order"

	PartRefused          Check = "part-refused"
	OptionsWithoutStream Check = "options-without-stream"
	LiteRequest          Check = "lite-request"

	CallIDPattern       Check = "call-id-pattern"
	SchemaKeyword       Check = "schema-keyword"
	EmptyContent        Check = "empty-content"
	SignatureInvalid    Check = "signature-invalid"
	ChoiceUnderThinking Check = "choice-under-thinking"
	ThinkingBudget      Check = "thinking-budget"
	CacheMarks          Check = "cache-marks"

	ItemType         Check = "item-type"
	InputList        Check = "input-list"
	ResultText       Check = "result-text"
	ValueRequired    Check = "value-required"
	CallArguments    Check = "call-arguments"
	EncryptedContent Check = "encrypted-content"
)

type definition struct {
	check   Check
	run     func(*checker) // nil for a check that only an API's own reader can make
	summary string
}

// definitions is in the order in which violations are reported: shapes first,
// as a provider has to read a request before it can weigh it.
var definitions = []definition{
	{ToolType, (*checker).toolType, "every tool has a type that the endpoint knows"},
	{ToolShape, (*checker).toolShape, "every tool and namespace has the shape that the endpoint defines"},
	{ToolField, (*checker).toolField, "a tool has no member that the provider refuses on its type"},
	{ChoiceShape, (*checker).choiceShape, "the tool choice has a shape that the endpoint defines"},
	{ChoiceNull, (*checker).choiceNull, "an unset tool choice is left out, not null"},
	{InputList, (*checker).inputList, "the input is a list of items, and no string"},
	{ItemType, (*checker).itemType, "every item of the history has a type that the provider knows"},
	{ItemShape, (*checker).itemShape, "a message has a known role and content or calls, and its calls have no namespace"},
	{CallShape, (*checker).callShape, "a replayed call has an id, a name and arguments of the right type"},
	{CallArguments, (*checker).callArguments, "the arguments of a replayed call are a JSON object"},
	{ResultText, (*checker).resultText, "a result is a string, and no list of parts"},
	{ForeignMember, (*checker).foreignMember, "a request has no member of another API"},
	{RequestShape, (*checker).requestShape, "a request fits the schema of its API"},
	{MemberRefused, (*checker).memberRefused, "a request has no member that the provider refuses"},
	{ValueRefused, (*checker).valueRefused, "no member has a value that the provider refuses"},
	{ValueRequired, (*checker).valueRequired, "a member that the provider needs is there, with a value that it takes"},
	{PartRefused, (*checker).partRefused, "no message has a part of a type that the provider refuses"},
	{OptionsWithoutStream, (*checker).optionsWithoutStream, "stream_options is sent only with a stream"},
	{LiteRequest, (*checker).liteRequest, "a lite request has its header, and parallel_tool_calls false"},
	{EmptyContent, nil, "no message or part is empty"},
	{ThinkingBudget, nil, "a budget for thinking is large enough, and below the limit on output"},
	{CacheMarks, nil, "a request has no more marks for the prompt cache than the provider takes"},
	{NameLength, (*checker).nameLength, "every tool name fits the provider's length limit"},
	{NamePattern, (*checker).namePattern, "every tool name has only characters that the provider allows"},
	{NameStart, (*checker).nameStart, "every flat tool name starts with a character that the provider allows there"},
	{DuplicateNamespace, (*checker).duplicateNamespace, "a namespace is declared once in the whole request"},
	{DuplicateTool, (*checker).duplicateTool, "no two tools have the same namespace and name"},
	{ReservedNamespace, (*checker).reservedNamespace, "no namespace has a name that the provider keeps for itself"},
	{HostedConflict, (*checker).hostedConflict, "the hosted tool image_generation does not stand beside Codex's namespace image_gen"},
	{NamespaceDescription, (*checker).namespaceDescription, "every namespace has a description that is not empty"},
	{CustomUnsupported, (*checker).customUnsupported, "only custom tools that the provider supports are declared"},
	{ToolCount, (*checker).toolCount, "a request has no more tools than the provider takes"},
	{EmptyTools, (*checker).emptyTools, "an empty tool list is left out"},
	{ParallelWithoutTools, (*checker).parallelWithoutTools, "parallel_tool_calls is sent only with tools"},
	{DeferredWithoutSearch, (*checker).deferredWithoutSearch, "deferred tools come with the tool_search tool"},
	{SchemaRoot, (*checker).schemaRoot, "the root of a function's schema is an object type"},
	{SchemaRecursive, (*checker).schemaRecursive, "no schema refers back to itself"},
	{SchemaRefType, (*checker).schemaRefType, "no schema has a type beside a $ref"},
	{SchemaItems, (*checker).schemaItems, "the schema of an array says what its items are"},
	{SchemaKeyword, nil, "a schema has only keywords that the provider takes in that place"},
	{ChoiceWithoutTools, (*checker).choiceWithoutTools, "a tool choice is sent only with tools"},
	{ChoiceUndeclared, (*checker).choiceUndeclared, "a tool choice names only tools that the request offers"},
	{ChoiceUnsupported, (*checker).choiceUnsupported, "the tool choice is of a mode that the provider supports"},
	{ChoiceUnderThinking, nil, "a model that thinks is not forced to make a call"},
	{ItemIDPrefix, (*checker).itemIDPrefix, "the id of a replayed item starts with the prefix of its type"},
	{CallID, (*checker).callID, "every call id has a length and characters that the provider allows"},
	{CallIDPattern, (*checker).callIDPattern, "every call id has only characters that the provider allows"},
	{CallCount, (*checker).callCount, "a message has no more calls than the provider takes"},
	{CallNamespace, (*checker).callNamespace, "a replayed call to a namespaced tool keeps its namespace"},
	{DuplicateCallID, (*checker).duplicateCallID, "no two calls have the same id"},
	{DuplicateResult, (*checker).duplicateResult, "no call has two results"},
	{ResultWithoutID, (*checker).resultWithoutID, "every result has a call id"},
	{CallUnanswered, (*checker).callUnanswered, "every replayed call has its result where the provider expects it"},
	{ResultOrphan, (*checker).resultOrphan, "every result answers a call"},
	{MessageOrder, (*checker).messageOrder, "messages stand in an order of roles that the provider takes"},
	{EncryptedContent, (*checker).encryptedContent, "replayed reasoning and compactions have encrypted content of the provider's own"},
	{SignatureInvalid, nil, "every signature is one that the provider gave"},
	{ReasoningReplay, (*checker).reasoningReplay, "replayed calls come back with the reasoning that the provider sent"},
}

// Checks lists every check, in the order in which violations are reported.
func Checks() []Check {
	return lists.Map(definitions, func(d definition) Check { return d.check })
}

// Known reports whether there is such a check.
func (c Check) Known() bool { return c.Summary() != "" }

// Summary says what must hold. It is empty for an unknown check.
func (c Check) Summary() string {
	found, _ := lists.First(definitions, func(d definition) bool { return d.check == c })
	return found.summary
}

// Violation is one place where a request breaks one rule.
type Violation struct {
	Check Check
	At    wire.Ref
	Path  string      // At for a reader, such as tools[3].function.name
	Name  wire.ToolID // the tool or namespace concerned, as the request spells it
	// Member is the member concerned, if the rule is about one: its key, or its path without indexes.
	Member string
	// Expected and Actual are one short line each, such as "at most 64 bytes"
	// and "69 bytes: mcp__...".
	Expected, Actual string
	Status           int
	Error            wire.Error // in the provider's words
}

// Check returns every violation in the request, ordered by check and then by
// place. A provider that rejects the request reports the first.
func (p *Profile) Check(req *wire.Request) []Violation { return p.check(req, false) }

// CheckAtMock is Check for a request that the mock got. Only then are all of its headers known,
// and the signatures that the provider has given.
func (p *Profile) CheckAtMock(req *wire.Request) []Violation { return p.check(req, true) }

func (p *Profile) check(req *wire.Request, atMock bool) []Violation {
	c := p.checker(req)
	c.traits = req.API.Traits()
	c.atMock = atMock
	c.misfits = sync.OnceValue(func() []wire.Misfit {
		return lists.Without(req.API.CheckRequest(req), func(misfit wire.Misfit) bool { return misfit.OnlyAtMock && !atMock })
	})
	for _, placed := range p.orderedRules(req.API) {
		c.rule = &p.Rules[placed.rule]
		switch d := definitions[placed.definition]; {
		case slices.Contains(c.traits.OwnChecks, string(d.check)):
			c.ownCheck()
		case d.run != nil:
			d.run(c)
		}
	}
	return c.found
}

// placedRule is the index of a rule in its profile, and that of its check among the definitions.
type placedRule struct{ rule, definition int }

var definitionIndex = sync.OnceValue(func() map[Check]int {
	index := map[Check]int{}
	for i, d := range definitions {
		index[d.check] = i
	}
	return index
})

// orderedRules lists the rules for an API in the order of the definitions.
func (p *Profile) orderedRules(api wire.API) []placedRule {
	ordered, index := make([]placedRule, 0, len(p.Rules)), definitionIndex()
	for i := range p.Rules {
		rule := &p.Rules[i]
		if !rule.isFor(api) {
			continue
		}
		if definition, known := index[rule.Check]; known {
			ordered = append(ordered, placedRule{i, definition})
		}
	}
	slices.SortStableFunc(ordered, func(a, b placedRule) int { return a.definition - b.definition })
	return ordered
}

// checker applies one rule after another to a request.
type checker struct {
	profile    *Profile
	req        *wire.Request
	traits     wire.Traits
	atMock     bool
	tools      []*wire.Tool      // those that the model gets
	namespaces []*wire.Namespace // those that the provider reads
	typeRules  []*Rule           // those that say which types of tool it has
	misfits    func() []wire.Misfit
	rule       *Rule
	scratch    set
	found      []Violation
}

// set holds names or ids, each within a scope such as a namespace or a turn.
type set map[member]bool

type member struct {
	scope int
	text  string
}

// add reports whether the member is new.
func (s set) add(scope int, text string) bool {
	size := len(s)
	s[member{scope, text}] = true
	return len(s) > size
}

func (s set) has(scope int, text string) bool { return s[member{scope, text}] }

// emptySet returns the one set that all checks share, so that a request costs one allocation.
func (c *checker) emptySet() set {
	if c.scratch == nil {
		c.scratch = make(set, max(len(c.tools), len(c.req.Calls), len(c.req.Results)))
	}
	clear(c.scratch)
	return c.scratch
}

// problem is a violation before it is put in the provider's words.
type problem struct {
	at               wire.Ref
	tool             wire.ToolID
	expected, actual string
	member           string
	// unworded says that the rule's message is for another kind of problem.
	unworded bool
	// message, if set, is the API's own wording.
	message string
	// The rest fills the placeholders of the rule's message.
	value              string
	count, limit, item int
}

// Texts from a request are cut here: well past any name limit, yet short enough for a line.
const maxQuoted = 200

// reportProblems reports what the API's reader found wrong in some kinds of part.
func (c *checker) reportProblems(parts ...wire.Part) {
	for _, p := range c.req.Problems {
		if slices.Contains(parts, p.At.Part) {
			c.report(problem{at: p.At, tool: p.Tool, expected: p.Expected, actual: p.Actual})
		}
	}
}

func (c *checker) report(b problem) {
	rule, path := c.rule, c.req.Spell(b.at)
	b.actual = display.Line(display.Clip(b.actual, maxQuoted))
	if b.unworded {
		rule = &Rule{Check: rule.Check, Status: rule.Status, Type: rule.Type, Param: rule.Param}
	}
	place := string(c.req.Path(b.at.Owner()))
	entry := strings.Join(lists.Head(strings.Split(place, "."), 2), ".")
	fill := func(template string) string {
		return expand(template,
			"{path}", path, "{place}", place, "{entry}", entry, "{name}", display.Clip(b.tool.Name, maxQuoted), "{namespace}", display.Clip(b.tool.Namespace, maxQuoted),
			"{value}", display.Clip(b.value, maxQuoted), "{expected}", b.expected, "{actual}", b.actual,
			"{count}", strconv.Itoa(b.count), "{limit}", strconv.Itoa(b.limit), "{item}", strconv.Itoa(b.item))
	}
	c.found = append(c.found, Violation{
		Check: rule.Check, At: b.at, Path: path, Name: b.tool, Member: b.member, Expected: b.expected, Actual: b.actual,
		Status: cmp.Or(rule.Status, 400),
		Error: wire.Error{
			Message: cmp.Or(b.message, fill(cmp.Or(rule.Message, "Invalid '{path}': expected {expected}, but got {actual}."))),
			Type:    cmp.Or(rule.Type, wire.InvalidRequest),
			Param:   fill(rule.Param),
			Code:    rule.Code,
		},
	})
}

// expand replaces placeholders in one pass, so that a value is never read as one.
func expand(template string, pairs ...string) string {
	if !strings.Contains(template, "{") {
		return template
	}
	return strings.NewReplacer(pairs...).Replace(template)
}
