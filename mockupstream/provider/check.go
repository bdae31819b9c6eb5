package provider

import "github.com/toolcert/toolcert/wire"

// Check is a kind of rule. Its value is the rule id of the findings it causes.
type Check string

// The checks that other packages refer to.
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
)

// Violation is one place where a request breaks one rule.
type Violation struct {
	Check Check
	Path  string      // such as tools[3].function.name
	Name  wire.ToolID // the tool or namespace concerned, as the request spells it
	// Expected and Actual are one short line each, such as "at most 64 bytes"
	// and "69 bytes: mcp__...".
	Expected, Actual string
	Status           int
	Error            wire.Error // in the provider's words
}
