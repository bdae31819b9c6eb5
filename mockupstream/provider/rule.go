package provider

import (
	"slices"

	"github.com/toolcert/toolcert/wire"
)

// UsualNameLimit is the most bytes of a tool name that Chat Completions providers agree on.
const UsualNameLimit = 64

// Rule is a check with one provider's limits and wording.
type Rule struct {
	Check Check
	// API names the API that has the rule. Empty is every one.
	API string
	// Source is where the rule was seen, and Date is when: YYYY-MM, YYYY-MM-DD or "undated".
	Source, Date string

	// Limit is the most bytes of a name or id, or the most tools or calls.
	Limit int
	// ChildLimit replaces Limit for a name inside a namespace.
	ChildLimit int `yaml:"child-limit"`
	// Minimum is the fewest bytes of a call id.
	Minimum int
	// Characters are those that a name or id may have, or start with.
	Characters *Charset
	// Allow and Deny list tool types, choice modes, roles, members, values or names. See Permits.
	Allow, Deny []string
	// Field is the gjson path of the member that the rule is about.
	Field string
	// In is the role or the type of the items whose members the rule is about. If it is empty, they are the request's.
	// A rule on names that is in tools leaves the history and the choice alone.
	In string
	// NotAfter gives, for a role, the roles that it may not follow. NotLast are those that may not end a request.
	NotAfter map[string][]string `yaml:"not-after"`
	NotLast  []string            `yaml:"not-last"`
	// AllTurns says that reasoning must come back with the calls of earlier turns too.
	AllTurns bool `yaml:"all-turns"`
	// Joined says that a name inside a namespace is measured as namespace__name.
	Joined bool
	// Adjacent says that, in any API, no message or reasoning may stand
	// between a call and its result.
	Adjacent bool
	// Unions says that a schema's root needs no type unless it is a union with
	// a branch that is not an object.
	Unions bool

	// Status defaults to 400, Type to invalid_request_error, and Message to one
	// made of the path, what was expected and what came. Message and Param may
	// hold {path}, {name}, {namespace}, {value}, {count}, {limit}, {item},
	// {expected} and {actual}. {place} is the tool, item or call with dots, as in messages.1.content.0, and {entry} its first two steps.
	Status                     int
	Message, Type, Param, Code string
}

func (r *Rule) covers(check Check, api wire.API) bool { return r.Check == check && r.isFor(api) }

func (r *Rule) isFor(api wire.API) bool { return r.API == "" || r.API == api.Name() }

// Permits reports whether a word is not in Deny and, if there is an Allow list, in it.
func (r Rule) Permits(word string) bool {
	return !slices.Contains(r.Deny, word) && (r.Allow == nil || slices.Contains(r.Allow, word))
}

// Charset is a set of ASCII characters, written like a class in a regular
// expression without its brackets: a-zA-Z0-9_-
type Charset struct {
	class string
	has   [256]bool
}

// UnmarshalText reads the class.
func (c *Charset) UnmarshalText(class []byte) error {
	c.class = string(class)
	for i := 0; i < len(class); i++ {
		first, last := class[i], class[i]
		if i+2 < len(class) && class[i+1] == '-' {
			last, i = class[i+2], i+2
		}
		for b := int(first); b <= int(last); b++ {
			c.has[b] = true
		}
	}
	return nil
}

// MarshalText writes the class.
func (c *Charset) MarshalText() ([]byte, error) { return []byte(c.class), nil }

func (c *Charset) String() string { return "[" + c.class + "]" }

// Holds reports whether every byte of text is in the set. A nil set holds everything.
func (c *Charset) Holds(text string) bool {
	for i := 0; c != nil && i < len(text); i++ {
		if !c.has[text[i]] {
			return false
		}
	}
	return true
}
