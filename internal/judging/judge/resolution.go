package judge

import (
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// resolution is what the declarations say about a name in a history, a choice or a reply.
type resolution struct {
	// exact is the tool with that very identity. The name must go to it.
	exact *client.Entry
	// likely is a tool that the name may go to. It may also stay unresolved.
	likely *client.Entry
	// rival is a second such tool, where the requirements rank neither higher.
	rival *client.Entry
	// claimed says that some declaration has the name as its joined or local name.
	claimed bool
}

func (r resolution) allows(entry *client.Entry) bool {
	return entry != nil && (entry == r.exact || entry == r.likely || entry == r.rival)
}

// unresolved reports that the name has no owner, or several.
func (r resolution) unresolved() bool { return r.exact == nil && r.likely == nil }

func (t *declarations) resolve(id wire.ToolID) resolution {
	if entry := t.declared.Exact(id); entry != nil {
		return resolution{exact: entry, likely: t.mergeTarget(entry), claimed: true}
	}
	id = id.Canonical()
	if id.Namespace != "" {
		if id.Namespace == id.Name { // some providers give a flat tool itself as its namespace
			return resolution{likely: t.declared.Exact(wire.ToolID{Name: id.Name})}
		}
		// Another client's spelling of the same tool: flat, or with the separator in the namespace.
		for _, entry := range t.declared.Joined(id.Joined()) {
			if entry.ID.Name == id.Name || isFlat(entry) {
				return resolution{likely: entry}
			}
		}
		return resolution{}
	}
	// A joined name outranks a local one (hazard 6), and a shared one has no owner (hazard 5).
	owners := t.declared.Joined(id.Name)
	if len(owners) == 0 {
		owners = t.declared.Local(id.Name)
	}
	if len(owners) == 1 {
		resolved := resolution{likely: owners[0], claimed: true}
		// Where a tool can be joined in two ways, a translator may know only the other one.
		if local := t.declared.Local(id.Name); len(local) == 1 && len(client.JoinedNames(owners[0].ID)) > 1 {
			resolved.rival = local[0]
		}
		return resolved
	}
	return resolution{claimed: len(owners) > 0}
}

// isSharedLocalName reports a bare name that a tool in the default namespace shares with
// others. Codex gives it to that tool; by hazard 5 it may also stay unresolved, or be refused.
func (t *declarations) isSharedLocalName(id wire.ToolID) bool {
	entry := t.declared.Exact(id)
	return id.Namespace == "" && entry != nil && entry.ID.Namespace != "" && len(t.declared.Local(id.Name)) > 1
}

// mergeTarget returns the earlier tool that this one may be merged into: a flat tool
// and a namespace child that join to one name may be taken for one tool.
func (t *declarations) mergeTarget(entry *client.Entry) *client.Entry {
	for _, name := range client.JoinedNames(entry.ID) {
		for _, other := range t.declared.Joined(name) {
			if other == entry {
				break
			}
			sameChild := other.ID.Name == entry.ID.Name
			if isFlat(other) || isFlat(entry) || sameChild {
				return other
			}
		}
	}
	return nil
}

// joinClash reports whether two namespaced tools join to one name.
func (t *declarations) joinClash() bool {
	return slices.ContainsFunc(t.declared.Entries, func(entry *client.Entry) bool {
		return !isFlat(entry) && slices.ContainsFunc(client.JoinedNames(entry.ID), func(name string) bool {
			return slices.ContainsFunc(t.declared.Joined(name), func(other *client.Entry) bool {
				return other != entry && other.ID.Namespace != ""
			})
		})
	})
}

func isFlat(entry *client.Entry) bool { return entry.ID.Canonical().Namespace == "" }

// upstreamName is a name as the provider reads it: one without namespaces ignores that member.
func (t *attempt) upstreamName(id wire.ToolID) wire.ToolID {
	if !t.keepsNamespaces {
		id.Namespace = ""
	}
	return id
}
