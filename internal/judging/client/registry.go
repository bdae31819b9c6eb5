package client

import "github.com/toolcert/toolcert/wire"

// Registry is the tools that a request declares and that the client runs itself.
type Registry struct {
	// Entries holds each identity once, in the order of first declaration.
	Entries []*Entry

	exact         map[wire.ToolID]*Entry
	joined, local map[string][]*Entry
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
	r := &Registry{exact: map[wire.ToolID]*Entry{}, joined: map[string][]*Entry{}, local: map[string][]*Entry{}}
	for i := range request.Tools {
		tool := &request.Tools[i]
		if !tool.Kind.Callable() || tool.ID.Name == "" {
			continue
		}
		entry := r.Exact(tool.ID)
		if entry == nil {
			entry = &Entry{ID: tool.ID}
			r.add(entry)
		}
		entry.Declarations = append(entry.Declarations, tool)
	}
	return r
}

func (r *Registry) add(entry *Entry) {
	id := entry.ID
	r.Entries = append(r.Entries, entry)
	r.exact[id.Canonical()] = entry
	r.local[id.Name] = append(r.local[id.Name], entry)
	for _, name := range JoinedNames(id) {
		r.joined[name] = append(r.joined[name], entry)
	}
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
func (r *Registry) Joined(name string) []*Entry { return r.joined[name] }

// Local returns the tools whose own name is name, in any namespace.
func (r *Registry) Local(name string) []*Entry { return r.local[name] }
