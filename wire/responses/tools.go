package responses

import (
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// entry is a tool's fields plus those that only a namespace has.
type entry struct {
	wire.Tool
	listed bool // its tools are a list
}

// readEntry hands a list of tools to readChildren, unless that is nil.
func readEntry(in *rawjson.Cursor, at wire.Place, readChildren func()) entry {
	e, mark := entry{Tool: wire.Tool{At: at}}, in.Consumed()
	for key := range in.Members {
		switch key {
		case "type":
			e.Kind = wire.Kind(in.Text())
		case "defer_loading":
			e.Deferred = in.Raw() == "true"
		case "tools":
			e.listed = in.Peek() == '['
			if readChildren != nil {
				readChildren()
			}
		default:
			reading.Declaration(&e.Tool, key, in)
		}
	}
	e.Raw, e.Offset = in.Since(mark)
	switch {
	case e.Kind == wire.KindSearch:
		e.ID = wire.SearchID
	case e.Kind.Named() && e.ID.Name == "":
		e.Malformed = "a tool without a name"
	}
	return e
}

func readTools(r *wire.Request, in *rawjson.Cursor, item int) {
	for index := range in.Elements {
		if r.Tools == nil {
			r.Tools = reading.NewTools(r)
		}
		// An entry's type and name may follow its children, which are taken back if it is no namespace.
		first := len(r.Tools)
		e := readEntry(in, wire.Place{Item: item, Index: index, Child: wire.None}, func() {
			r.Tools = r.Tools[:first]
			for child := range in.Elements {
				r.Tools = append(r.Tools, readEntry(in, wire.Place{Item: item, Index: index, Child: child}, nil).Tool)
				in.Stop(reading.PastLimit(r))
			}
		})
		if e.Kind == wire.KindNamespace {
			addNamespace(r, &e, first)
		} else {
			r.Tools = append(r.Tools[:first], e.Tool)
		}
		in.Stop(reading.PastLimit(r))
	}
}

func addNamespace(r *wire.Request, e *entry, first int) {
	ns := wire.Namespace{Name: e.ID.Name, Description: gjson.Parse(e.RawDescription), First: first, End: len(r.Tools), At: e.At, Raw: e.Raw, Offset: e.Offset}
	for i := ns.First; i < ns.End; i++ {
		child := &r.Tools[i]
		child.ID.Namespace = ns.Name
		if child.Kind == "" && child.ID.Name != "" {
			child.Kind = wire.KindFunction // some clients leave a child's type out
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

func childProblem(child *wire.Tool) string {
	switch {
	case !child.Kind.Named():
		return "is not a function or custom tool"
	case child.ID.Name == "":
		return "has no name"
	}
	return ""
}
