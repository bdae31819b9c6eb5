package judge

import (
	"cmp"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// Requirements is what the rules demand of one request, whatever the translator.
// Whoever writes Then steps from it raises no false alarm.
type Requirements struct {
	// Malformed says that the turn must end in an error.
	Malformed bool
	// Declared is the request's tools.
	Declared *client.Registry

	declarations *declarations
}

// RequirementsOf reads a client's request.
func RequirementsOf(request *wire.Request) Requirements {
	d := readDeclarations(request)
	return Requirements{Malformed: d.malformed() != nil, Declared: d.declared, declarations: d}
}

// IsRefusable reports whether the request may be refused.
func (r Requirements) IsRefusable() bool { return r.declarations.reasonToRefuseRequest() != "" }

// Reachable reports whether every right translator offers the tool as itself.
func (r Requirements) Reachable(id wire.ToolID) bool {
	entry := r.Declared.Exact(id)
	return entry != nil && !r.declarations.mayBeDropped(entry) &&
		!slices.ContainsFunc(entry.Declarations, func(tool *wire.Tool) bool { return tool.Kind != entry.Latest().Kind })
}

// Meant returns the one declared tool that a name is, or is another spelling of, or nil.
func (r Requirements) Meant(name wire.ToolID) *client.Entry {
	resolved := r.declarations.resolve(name)
	return cmp.Or(resolved.exact, resolved.likely)
}
