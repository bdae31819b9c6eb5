package responses

import "github.com/toolcert/toolcert/wire"

func (api) WriteReply(request *wire.Request, answer *wire.Answer) string {
	writer := NewWriter(answer.ID, request.Model, answer.Created, answer.Emit)
	items := make(map[*wire.AnswerPart]*OutputItem, len(answer.Parts))
	// An item closes when the next delta is due, so that a pause never falls behind a finished item.
	var finished *OutputItem
	closeFinished := func() {
		if finished != nil {
			writer.Close(finished)
			finished = nil
		}
	}
	for p, delta := range answer.EachDelta(answer.Has(wire.ShapeInterleaved)) {
		closeFinished()
		if delta == 0 {
			items[p] = openItem(writer, p)
		}
		writer.Append(items[p], p.Deltas[delta])
		if delta == len(p.Deltas)-1 && !p.Unfinished {
			finished = items[p]
		}
	}
	closeFinished()
	switch answer.Ending {
	case wire.Failed:
		return writer.Fail("server_error", answer.Failure)
	case wire.Incomplete:
		return writer.Stop("max_output_tokens", answer.Usage)
	case wire.Completed:
		return writer.Complete(answer.Usage)
	}
	return ""
}

func openItem(writer *Writer, p *wire.AnswerPart) *OutputItem {
	switch {
	case p.Reasoning:
		return writer.OpenReasoning()
	case p.Call == nil:
		return writer.OpenMessage()
	}
	return writer.OpenCall(p.Call.Tool, p.Call.Kind, p.Call.CallID)
}
