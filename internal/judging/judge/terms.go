package judge

import (
	"cmp"
	"slices"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// Terms is what the requirements demand of one request, whatever the translator.
// Whoever writes Then steps from it raises no false alarm.
type Terms struct {
	// Malformed says that the turn must end in an error.
	Malformed bool
	// Refusable says why the request may be refused, or is empty.
	Refusable string
	// Declared is the request's tools.
	Declared *client.Registry

	trial *trial
}

// TermsOf reads a client's request.
func TermsOf(request *wire.Request) Terms {
	t := &trial{turn: &Turn{}, request: request, declared: client.NewRegistry(request), got: &client.Outcome{}}
	return Terms{Malformed: t.malformed() != nil, Refusable: t.groundsForRefusal(), Declared: t.declared, trial: t}
}

// Reachable reports whether every right translator offers the tool as itself.
func (terms Terms) Reachable(id wire.ToolID) bool {
	entry := terms.Declared.Exact(id)
	return entry != nil && !terms.trial.mayBeDropped(entry) &&
		!slices.ContainsFunc(entry.Declarations, func(tool *wire.Tool) bool { return tool.Kind != entry.Latest().Kind })
}

// Meant returns the one declared tool that a name is, or is another spelling of, or nil.
func (terms Terms) Meant(name wire.ToolID) *client.Entry {
	backed := terms.trial.backing(name)
	return cmp.Or(backed.exact, backed.likely)
}
