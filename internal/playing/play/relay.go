package play

import (
	"cmp"
	"context"
	"net/http"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// Next readies a case whose request a real client will write. Its error is for Stop.
func (c *Conversation) Next(ctx context.Context, unresolved *Case) (*Case, error) {
	if err := c.harness.ready(ctx); err != nil {
		return nil, err
	}
	return c.resolveAliases(unresolved)
}

// Relay plays a case from Next with a real client's request, whose text must hold
// a turn marker, and adds the turn. The key and the user's headers are added here.
func (c *Conversation) Relay(ctx context.Context, resolved *Case, request *wire.Request, header http.Header) error {
	out := &outgoing{Request: request, header: header, token: marker.Turn.First(request.Raw)}
	return c.play(ctx, []*sending{{harness: c.harness, c: resolved, out: out, group: newGroup(1)}})
}

// Made returns a call of the history as a model once made it.
func (c Call) Made() wire.Call {
	kind := cmp.Or(c.Kind, wire.KindFunction)
	return wire.Call{Tool: c.To, Kind: kind, CallID: c.newID(), Payload: c.payload(kind)}
}
