package wire

import (
	"strconv"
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

// None marks a part of a Place that does not apply.
const None = -1

// Place is where a tool or namespace is declared.
type Place struct {
	Item  int // the input item that holds the list, or None for top-level tools
	Index int // the entry in that list
	Child int // the entry in a namespace's own list, or None
}

// Path spells the place as providers do: input[2].tools[0].tools[1].
func (p Place) Path() string {
	path := "tools[" + strconv.Itoa(p.Index) + "]"
	if p.Item != None {
		path = "input[" + strconv.Itoa(p.Item) + "]." + path
	}
	if p.Child != None {
		path += ".tools[" + strconv.Itoa(p.Child) + "]"
	}
	return path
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
	// Wrapped says that the fields sit under a "function" or "custom" key, as
	// Chat Completions has them.
	Wrapped bool
	At      Place
	Raw     string
	Offset  int // of Raw in the request
}

// Description is decoded on demand: it is most of a request, and is mostly just passed on.
func (t *Tool) Description() string { return unquote(t.RawDescription) }

// NamePath is the JSON path of the tool's name.
func (t *Tool) NamePath() string {
	if t.Wrapped {
		return t.At.Path() + "." + string(t.Kind) + ".name"
	}
	return t.At.Path() + ".name"
}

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

// entry is a tool's fields plus those that only a namespace has.
type entry struct {
	Tool
	listed bool // its tools are a list
}

// read hands a list of tools to readChildren, unless that is nil.
func (e *entry) read(in *cursor, readChildren func()) {
	for key := range in.members {
		switch key {
		case "type":
			e.Kind = Kind(in.string())
		case "name":
			e.ID.Name = in.string()
		case "description":
			e.RawDescription = in.raw()
		case "parameters":
			e.Schema = in.rawUnlessNull()
		case "format":
			e.Format = in.rawUnlessNull()
		case "strict":
			e.Strict = in.rawUnlessNull()
		case "defer_loading":
			e.Deferred = in.value().Bool()
		case "tools":
			if e.listed = in.peek() == '['; readChildren != nil {
				readChildren()
			}
		case "function", "custom":
			if in.peek() == '{' && !e.Wrapped {
				e.Wrapped = true
				kind := e.Kind
				e.read(in, readChildren)
				e.Kind = kind
			}
		}
	}
}

func readEntry(in *cursor, at Place, readChildren func()) entry {
	e, mark := entry{Tool: Tool{At: at}}, in.consumed()
	e.read(in, readChildren)
	if e.Raw, e.Offset = in.since(mark); e.Kind == KindSearch {
		e.ID = SearchID
	}
	return e
}

// Real declarations are seldom shorter than this, and a request seldom has more of them.
const usualToolBytes, usualTools = 512, 64

func (r *Request) readTools(in *cursor, item int) {
	for index := range in.elements {
		if r.Tools == nil {
			r.Tools = make([]Tool, 0, min(len(r.Raw)/usualToolBytes, usualTools))
		}
		// An entry's type and name may follow its children, which are taken back if it is no namespace.
		first := len(r.Tools)
		e := readEntry(in, Place{Item: item, Index: index, Child: None}, func() {
			r.Tools = r.Tools[:first]
			for child := range in.elements {
				r.Tools = append(r.Tools, readEntry(in, Place{Item: item, Index: index, Child: child}, nil).Tool)
				in.stop(r.pastLimit())
			}
		})
		if e.Kind == KindNamespace {
			r.addNamespace(&e, first)
		} else {
			r.Tools = append(r.Tools[:first], e.Tool)
		}
		in.stop(r.pastLimit())
	}
}

func (r *Request) addNamespace(e *entry, first int) {
	ns := Namespace{Name: e.ID.Name, Description: gjson.Parse(e.RawDescription), First: first, End: len(r.Tools), At: e.At, Raw: e.Raw, Offset: e.Offset}
	for i := ns.First; i < ns.End; i++ {
		child := &r.Tools[i]
		child.ID.Namespace = ns.Name
		if child.Kind == "" && child.ID.Name != "" {
			child.Kind = KindFunction // some clients leave a child's type out
		}
		if problem := childProblem(child); problem != "" && ns.Malformed == "" {
			ns.Malformed = "tools[" + strconv.Itoa(child.At.Child) + "] " + problem
		}
	}
	switch {
	case ns.Name == "":
		ns.Malformed = "it has no name"
	case !e.listed:
		ns.Malformed = "its tools are not a list"
	case ns.First == ns.End:
		ns.Malformed = "it has no tools"
	}
	r.Namespaces = append(r.Namespaces, ns)
}

func childProblem(child *Tool) string {
	switch {
	case child.Kind != KindFunction && child.Kind != KindCustom:
		return "is not a function or custom tool"
	case child.ID.Name == "":
		return "has no name"
	}
	return ""
}
