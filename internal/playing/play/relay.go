package play

import (
	"cmp"
	"context"
	"net/http"

	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// Relay plays a case from Next with a real client's request, whose text must hold a marker, and adds
// the turn. If send is nil, the request is posted, with the key and the user's headers added.
func (c *Conversation) Relay(ctx context.Context, resolved *Case, request *wire.Request, header http.Header, send Sender) error {
	out := &outgoing{Request: request, header: header, token: marker.Turn.First(request.Raw)}
	return c.play(ctx, []*Sending{{harness: c.harness, c: resolved, out: out, group: newGroup(1), conversation: c, send: send}})
}

// Made returns a call of the history as a model once made it.
func (c Call) Made() wire.Call {
	kind := cmp.Or(c.Kind, wire.KindFunction)
	return wire.Call{Tool: c.To, Kind: kind, CallID: c.newID(), Payload: c.payload(kind)}
}
