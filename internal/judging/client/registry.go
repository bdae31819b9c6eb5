package client

import (
	"sync"

	"github.com/toolcert/toolcert/wire"
)

// Registry is the tools that a request declares and that the client runs itself.
type Registry struct {
	// Entries holds each identity once, in the order of first declaration.
	Entries []*Entry

	exact map[wire.ToolID]*Entry
	// These are made on first use, since most turns call each tool by its exact name.
	joined, local func() map[string][]*Entry
}

// Entry is one identity.
type Entry struct {
	ID           wire.ToolID // as first declared
	Declarations []*wire.Tool
}

// Latest is the newest declaration.
func (e *Entry) Latest() *wire.Tool { return e.Declarations[len(e.Declarations)-1] }

// NewRegistry indexes a request's declarations.
func NewRegistry(request *wire.Request) *Registry {
	r := &Registry{exact: make(map[wire.ToolID]*Entry, len(request.Tools))}
	r.joined = r.index(JoinedNames)
	r.local = r.index(func(id wire.ToolID) []string { return []string{id.Name} })
	for i := range request.Tools {
		tool := &request.Tools[i]
		if !tool.Kind.Callable() || tool.ID.Name == "" {
			continue
		}
		entry := r.Exact(tool.ID)
		if entry == nil {
			entry = &Entry{ID: tool.ID}
			r.Entries = append(r.Entries, entry)
			r.exact[tool.ID.Canonical()] = entry
		}
		entry.Declarations = append(entry.Declarations, tool)
	}
	return r
}

func (r *Registry) index(namesOf func(wire.ToolID) []string) func() map[string][]*Entry {
	return sync.OnceValue(func() map[string][]*Entry {
		byName := make(map[string][]*Entry, len(r.Entries))
		for _, entry := range r.Entries {
			for _, name := range namesOf(entry.ID) {
				byName[name] = append(byName[name], entry)
			}
		}
		return byName
	})
}

// JoinedNames are the one-word spellings of an identity. There are two where
// the namespace ends in the separator, or is the default one.
func JoinedNames(id wire.ToolID) []string {
	names := []string{id.Canonical().Joined()}
	if literal := id.Namespace + "__" + id.Name; id.Namespace != "" && literal != names[0] {
		names = append(names, literal)
	}
	return names
}

// Exact returns the tool with that identity, or nil.
func (r *Registry) Exact(id wire.ToolID) *Entry { return r.exact[id.Canonical()] }

// Joined returns the tools whose joined name is name, a flat tool's being its own.
func (r *Registry) Joined(name string) []*Entry { return r.joined()[name] }

// Local returns the tools whose own name is name, in any namespace.
func (r *Registry) Local(name string) []*Entry { return r.local()[name] }
