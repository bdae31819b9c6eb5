package judge

import (
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// Aliases says which of the upstream's tools is which declared tool.
type Aliases struct {
	declared *client.Registry
	of       map[*client.Entry][]*wire.Tool
	// owners has a key for every offered name. An injected tool has no owner.
	owners       map[wire.ToolID][]*client.Entry
	unclaimed    []*wire.Tool
	unidentified map[*client.Entry]bool // not found, yet possibly among the unclaimed
}

// Identify finds the declared tools among those that the upstream was offered.
func Identify(declared *client.Registry, offered []wire.Tool) *Aliases {
	a := &Aliases{declared: declared, of: map[*client.Entry][]*wire.Tool{}, owners: map[wire.ToolID][]*client.Entry{}}
	marked := map[string]*client.Entry{}
	for _, entry := range declared.Entries {
		if mark := marker.Tool.First(entry.Latest().Description()); mark != "" {
			marked[mark] = entry
		}
	}
	// A tool that quotes several descriptions is a catalogue. It is one of them
	// only if that one is offered nowhere else and the rest are.
	catalogues := map[*wire.Tool][]*client.Entry{}
	for i := range offered {
		tool := &offered[i]
		if !tool.Kind.Callable() {
			continue
		}
		if key := tool.ID.Canonical(); a.owners[key] == nil {
			a.owners[key] = []*client.Entry{}
		}
		if entries := markedIn(tool.Raw, marked); len(entries) == 1 {
			a.claim(entries[0], tool)
		} else {
			catalogues[tool] = entries
			a.unclaimed = append(a.unclaimed, tool)
		}
	}
	a.unclaimed = slices.DeleteFunc(a.unclaimed, func(tool *wire.Tool) bool {
		missing := slices.DeleteFunc(catalogues[tool], func(entry *client.Entry) bool { return a.of[entry] != nil })
		if len(missing) == 1 {
			a.claim(missing[0], tool)
		}
		return len(missing) == 1
	})
	a.matchUnmarked()
	return a
}

func markedIn(text string, marked map[string]*client.Entry) []*client.Entry {
	var entries []*client.Entry
	for mark := range marker.Tool.All(text) {
		if entry := marked[mark]; entry != nil && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (a *Aliases) claim(entry *client.Entry, tool *wire.Tool) {
	a.of[entry] = append(a.of[entry], tool)
	if key := tool.ID.Canonical(); !slices.Contains(a.owners[key], entry) {
		a.owners[key] = append(a.owners[key], entry)
	}
}

// Of returns a declared tool as the upstream was offered it, or nil.
func (a *Aliases) Of(id wire.ToolID) *wire.Tool {
	if offered := a.of[a.declared.Exact(id)]; offered != nil {
		return offered[0]
	}
	return nil
}

// owner returns a declared tool that the upstream knows by that name, or nil.
func (a *Aliases) owner(name wire.ToolID) *client.Entry {
	if owners := a.owners[name.Canonical()]; len(owners) > 0 {
		return owners[0]
	}
	return nil
}

func (a *Aliases) owns(entry *client.Entry, name wire.ToolID) bool {
	return slices.Contains(a.owners[name.Canonical()], entry)
}

func (a *Aliases) isOffered(name wire.ToolID) bool { return a.owners[name.Canonical()] != nil }

// IsAdded reports whether the upstream was offered a name that no declared tool has.
func (a *Aliases) IsAdded(name wire.ToolID) bool { return a.isOffered(name) && a.owner(name) == nil }
