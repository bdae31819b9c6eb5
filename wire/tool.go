package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

// DefaultNamespace holds Codex's built-in tools in lite requests. The client
// treats it as no namespace at all.
const DefaultNamespace = "functions"

// ToolID is a tool's identity. A flat tool has no namespace.
type ToolID struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// SearchID is the identity given to the nameless tool_search tool and its calls.
var SearchID = ToolID{Name: "tool_search"}

// Canonical folds the default namespace into the flat one, as the client does.
func (id ToolID) Canonical() ToolID {
	if id.Namespace == DefaultNamespace {
		id.Namespace = ""
	}
	return id
}

// Joined is the conventional one-word spelling, namespace__name. Older clients
// end the namespace with the separator themselves.
func (id ToolID) Joined() string {
	if id.Namespace == "" || strings.HasSuffix(id.Namespace, "__") {
		return id.Namespace + id.Name
	}
	return id.Namespace + "__" + id.Name
}

func (id ToolID) String() string {
	if id.Namespace == "" {
		return "(flat) " + id.Name
	}
	return id.Namespace + " / " + id.Name
}

// Kind is a tool's type. Hosted tools, such as web_search, keep their own word.
type Kind string

// The kinds that a client runs itself, and the namespace that groups them.
const (
	KindFunction  Kind = "function"
	KindCustom    Kind = "custom"
	KindSearch    Kind = "tool_search"
	KindNamespace Kind = "namespace"
)

// Callable reports whether calls to this kind of tool come back to the client.
func (k Kind) Callable() bool { return k == KindFunction || k == KindCustom || k == KindSearch }

// Named reports whether tools of this kind have a name of their own.
func (k Kind) Named() bool { return k == KindFunction || k == KindCustom }

// None marks a part of a Place that does not apply.
const None = -1

// Place is where a tool, a namespace or a call stands.
type Place struct {
	Item  int `json:"item"`  // the item that holds the list, or None for top-level tools
	Index int `json:"index"` // the entry in that list
	Child int `json:"child"` // the entry in a namespace's own list, or None
}

// Tool is one declaration: a flat entry or the child of a namespace.
type Tool struct {
	ID             ToolID
	Kind           Kind
	RawDescription string // see Description
	Schema         string // raw parameters
	Format         string // raw format of a custom tool
	Strict         string // raw strict flag
	Deferred       bool
	// Malformed says what keeps a function or custom tool from being one in its API, or is empty.
	Malformed string
	At        Place
	Raw       string
	Offset    int // of Raw in the request
}

// Description is decoded on demand: it is most of a request, and is mostly just passed on.
func (t *Tool) Description() string { return Unquote(t.RawDescription) }

// Ref is the tool's place.
func (t *Tool) Ref() Ref { return Ref{Part: PartTool, Place: t.At, Kind: t.Kind} }

// Namespace is one occurrence of a namespace. Its children are Request.Tools[First:End].
type Namespace struct {
	Name        string
	Description gjson.Result
	First, End  int
	// Malformed says what keeps the entry from being a namespace, or is empty.
	Malformed string
	At        Place
	Raw       string
	Offset    int // of Raw in the request
}

// Ref is the namespace's place.
func (n *Namespace) Ref() Ref { return Ref{Part: PartTool, Place: n.At, Kind: KindNamespace} }
