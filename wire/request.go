package wire

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// MaxTools is the most tools that a request may declare. The most generous
// provider takes 350, and a long session with tool search repeats a few thousand.
const MaxTools = 20_000

// MaxEntries is the most items, calls, chosen tools or top-level members in a
// request. No model's context holds so many, and each costs memory to read.
const MaxEntries = 200_000

// Request is a request of any API. Its strings share memory with Raw.
type Request struct {
	API    API
	Raw    string
	Fields []Field // every top-level member, in order
	Model  string
	Stream bool
	// Header is nil unless the API has a rule on it, and the request was read with it.
	Header http.Header
	// Instructions is the prompt that stands apart from the items, if the API has one.
	Instructions string
	// Continues says that the provider holds earlier items of the conversation.
	Continues bool
	// SkipsUsage says that the reply will have no token counts, since the request does not ask for them.
	SkipsUsage bool

	Tools      []Tool      // every declaration: top-level tools first, then those in items
	Namespaces []Namespace // every occurrence, in the same order
	Items      []Item
	Calls      []Call   // the calls among Items
	Results    []Result // the results among Items
	Choice     Choice
	// Problems are the items and chosen tools that do not have the API's shape.
	Problems []Problem

	// Signatures are those of the model's earlier reasoning.
	Signatures []Signature
	// WantsSignatures says that the model will need the signatures of its reply back.
	WantsSignatures bool
	// Settings is set by an API whose members are unlike the client's. It has a key for each of the
	// client's settings that the API has a place for, such as text.format.schema.
	Settings map[string]Setting
	// Layout is set by an API that nests its items and tools, so that the numbers of a Ref are not those in the body.
	Layout Layout
}

// Layout knows where the parts of one request stand.
type Layout interface{ Path(Ref) Path }

// Setting is what a request has for one of the client's settings.
type Setting struct {
	At Path
	// Value is raw JSON, as the client would write it. It is empty if the request lacks the setting.
	Value string
	// Lacks lists values of the client's for which the API has none.
	Lacks []string
	// Waived says that the value cannot be held to the client's: another setting rules it out, or it has a scale of its own.
	Waived bool
}

// Signature is a token for the model's reasoning, which only the provider can read.
type Signature struct {
	Token string
	// Text is the reasoning that must stay with it, if any.
	Text string
	// Late says that text or a call stands before it in its message.
	Late bool
	// At is its place in a request.
	At Ref
}

// Problem is a place that does not have the shape that its API defines.
type Problem struct {
	At               Ref
	Tool             ToolID
	Expected, Actual string
}

// Misfit is a place that does not fit the API's schema, or breaks one of its own checks.
type Misfit struct {
	At Ref
	// Member is the path of that place without its indexes.
	Member Path
	// Foreign says that the member belongs to another API.
	Foreign          bool
	Expected, Actual string

	// Check is one of Traits.OwnChecks. It is empty for the schema.
	Check string
	Tool  ToolID
	// Message, if set, is the provider's wording in place of the profile's.
	Message string
	// OnlyAtMock says that it holds only if the mock got the request. A log may lack headers, and has a real provider's signatures.
	OnlyAtMock bool
}

// Field is a top-level member of a request. Value.Index is its offset in Request.Raw.
type Field struct {
	Key   string
	Value gjson.Result
}

// Field returns a top-level member, which does not exist if the request lacks it.
func (r *Request) Field(key string) gjson.Result {
	for _, field := range slices.Backward(r.Fields) {
		if field.Key == key {
			return field.Value
		}
	}
	return gjson.Result{}
}

// Children returns the tools of one occurrence of a namespace.
func (r *Request) Children(ns *Namespace) []Tool { return r.Tools[ns.First:ns.End] }

// Spell words a place in the request for a reader.
func (r *Request) Spell(ref Ref) string { return Spell(r, ref) }

// Path says where a place is in the request.
func (r *Request) Path(ref Ref) Path {
	if r.Layout != nil {
		return r.Layout.Path(ref)
	}
	return r.API.Path(ref)
}

// At returns the value at a place.
func (r *Request) At(ref Ref) gjson.Result { return gjson.Get(r.Raw, string(r.Path(ref))) }

// AsksCompaction reports whether the model is to sum the conversation up in one compaction item.
func (r *Request) AsksCompaction() bool {
	return len(r.Items) > 0 && r.Items[len(r.Items)-1].Type == ItemTrigger
}

// Holds reports whether the conversation has an item of that type.
func (r *Request) Holds(itemType string) bool {
	return slices.ContainsFunc(r.Items, func(item Item) bool { return item.Type == itemType })
}

const madeUpPrefix = "(call "

// MadeUpID pairs a request's nth call with its result, where the API lets both go without an id.
func MadeUpID(n int) string { return madeUpPrefix + strconv.Itoa(n) + ")" }

// IsMadeUp reports whether a call id is not in the request.
func IsMadeUp(id string) bool { return strings.HasPrefix(id, madeUpPrefix) }
