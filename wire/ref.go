package wire

import (
	"regexp"
	"strconv"

	"github.com/tidwall/gjson"
)

// Ref is a place in a message, in terms that every API shares.
type Ref struct {
	Part Part `json:"part"`
	// Place says which tool, item or call, for the parts of which there are many.
	Place Place `json:"place,omitzero"`
	// Kind is that of the tool or call, on which some APIs' keys depend.
	Kind   Kind   `json:"kind,omitempty"`
	Detail Detail `json:"detail,omitempty"`
	// Below goes on from there, in the keys of the API or of a schema.
	Below Path `json:"below,omitempty"`
}

// Part is a kind of thing in a message.
type Part string

// The parts. Output is the items of a reply. The body's Below is the whole path.
const (
	PartBody   Part = "body"
	PartHeader Part = "header"
	PartPrompt Part = "prompt" // Request.Instructions
	PartTools  Part = "tools"
	PartTool   Part = "tool" // or a namespace
	PartItems  Part = "items"
	PartItem   Part = "item"
	PartCall   Part = "call"
	PartResult Part = "result"
	PartChoice Part = "choice"
	PartChosen Part = "chosen"
	PartOutput Part = "output"
)

// Detail is a member of a part that APIs spell or nest in their own ways.
type Detail string

// The details.
const (
	DetailName        Detail = "name"
	DetailDescription Detail = "description"
	DetailSchema      Detail = "schema"
	DetailCallID      Detail = "call-id"
	DetailPayload     Detail = "payload"
	DetailCalls       Detail = "calls" // of a message
)

// With narrows the place to a detail.
func (r Ref) With(detail Detail) Ref {
	r.Detail = detail
	return r
}

// Member narrows the place to a member.
func (r Ref) Member(key string) Ref {
	r.Below = r.Below.Member(key)
	return r
}

// Owner is the tool, item, call or result that the place is in.
func (r Ref) Owner() Ref {
	r.Detail, r.Below = "", ""
	return r
}

// MemberRef is a top-level member.
func MemberRef(key string) Ref { return Ref{Part: PartBody}.Member(key) }

// ItemRef is an item of the conversation.
func ItemRef(item int) Ref { return Ref{Part: PartItem, Place: Place{item, None, None}} }

// OutputRef is an item of a reply, or with None all of them.
func OutputRef(item int) Ref { return Ref{Part: PartOutput, Place: Place{item, None, None}} }

// Path is a gjson path.
type Path string

// Member goes into an object.
func (p Path) Member(key string) Path { return p.Join(Path(gjson.Escape(key))) }

// Index goes into a list. None goes nowhere.
func (p Path) Index(i int) Path {
	if i == None {
		return p
	}
	return p.Join(Path(strconv.Itoa(i)))
}

// Join goes on by another path.
func (p Path) Join(rest Path) Path {
	if p == "" || rest == "" {
		return p + rest
	}
	return p + "." + rest
}

var (
	pathIndex  = regexp.MustCompile(`\.(\d+)\b`)
	pathEscape = regexp.MustCompile(`\\(.)`)
)

// String spells the path as providers do in their errors: input[2].tools[0].name.
func (p Path) String() string {
	return pathEscape.ReplaceAllString(pathIndex.ReplaceAllString(string(p), "[$1]"), "$1")
}

// Spell words a place in a message for a reader. An API is a layout too.
func Spell(layout Layout, ref Ref) string {
	if ref.Part == PartHeader {
		return "header " + ref.Below.String()
	}
	return layout.Path(ref).String()
}
