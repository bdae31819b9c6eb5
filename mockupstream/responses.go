package mockupstream

import "github.com/toolcert/toolcert/wire"

// responses renders a Responses reply, streamed or not.
func (r *renderer) responses() {
	var emit func(wire.Event)
	if r.streamed {
		emit = r.event
	}
	writer := wire.NewResponseWriter(r.id, r.req.Model, created, emit)
	items := make(map[*part]*wire.OutputItem, len(r.parts))
	// An item closes when the next delta is due, so that a pause never falls behind a finished item.
	var finished *wire.OutputItem
	closeFinished := func() {
		if finished != nil {
			writer.Close(finished)
			finished = nil
		}
	}
	r.play(func(p *part, delta int) {
		closeFinished()
		if delta == 0 {
			items[p] = openItem(writer, p)
		}
		writer.Append(items[p], p.deltas[delta])
		if delta == len(p.deltas)-1 && !p.struck {
			finished = items[p]
		}
	})
	closeFinished()
	var whole string
	switch {
	case r.failure.Mode == FailInside:
		writer.Fail("server_error", r.failure.Message)
	case r.failure.Mode == FailLength:
		whole = writer.Stop("max_output_tokens", r.usage())
	case !r.streamed || !r.breaksOff():
		whole = writer.Complete(r.usage())
	}
	if !r.streamed {
		r.body.WriteString(whole)
	}
}

func openItem(writer *wire.ResponseWriter, p *part) *wire.OutputItem {
	switch {
	case p.reasoning:
		return writer.OpenReasoning()
	case p.call == nil:
		return writer.OpenMessage()
	}
	return writer.OpenCall(p.call.Tool, p.call.Kind, p.call.CallID)
}
