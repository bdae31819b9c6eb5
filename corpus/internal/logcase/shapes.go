package logcase

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/mockupstream"
	"github.com/toolcert/toolcert/wire"
)

type shapes = []mockupstream.Shape

// shapesOf finds the mock's shapes in the upstream's last reply. Where its
// packets were cut, no log shows.
func shapesOf(exchange wire.Exchange, reply *wire.Reply) shapes {
	if reply == nil {
		return nil
	}
	last := exchange.LastAttempt()
	if last.Request == nil || last.Response == nil { // a log without the request has its own record of the reply
		return nil
	}
	body := last.Response.Body
	s := &stream{has: map[mockupstream.Shape]bool{}, pieces: map[*wire.ChatCall]int{}}
	chunks := []wire.Event{{Data: body}}
	if reply.Streamed {
		chunks = wire.Events(body)
		s.has[mockupstream.ShapeCRLF] = strings.Contains(body, "\r\n\r\n")
		s.has[mockupstream.ShapeComments] = strings.HasPrefix(body, ":") || strings.Contains(body, "\n:")
	}
	usage := reply.Response.Get("usage").IsObject()
	if last.Request.API() == wire.Chat {
		s.read(chunks, reply)
		usage = s.Usage.IsObject() || reply.Streamed && !gjson.Get(last.Request.Body, "stream_options.include_usage").Bool()
	}
	s.has[mockupstream.ShapeNoUsage] = !usage && reply.Ending == wire.Completed
	return slices.DeleteFunc(mockupstream.Shapes(), func(shape mockupstream.Shape) bool { return !s.has[shape] })
}

// stream is a Chat reply being read.
type stream struct {
	wire.ChatAssembler
	has    map[mockupstream.Shape]bool
	pieces map[*wire.ChatCall]int
	latest *wire.ChatCall
}

func (s *stream) read(chunks []wire.Event, reply *wire.Reply) {
	for i, chunk := range chunks {
		if wire.Validate(chunk.Data) != nil {
			continue
		}
		s.note(mockupstream.ShapeEmptyChoices, i == 0 && gjson.Get(chunk.Data, "choices.#").Raw == "0")
		grown := s.Add(chunk.Data).Calls
		if len(grown) == 0 {
			continue
		}
		for j, piece := range gjson.Get(chunk.Data, "choices.0.delta.tool_calls").Array() {
			if j < len(grown) {
				s.piece(piece, grown[j])
			}
		}
	}
	for _, call := range s.Calls {
		s.note(mockupstream.ShapeNoID, call.CallID == "")
		s.note(mockupstream.ShapeWholeCall, s.pieces[call] == 1 && reply.Ending == wire.Completed)
	}
	s.note(mockupstream.ShapeFinishStop, len(s.Calls) > 0 && s.FinishReason == "stop")
	s.note(mockupstream.ShapeNoFinish, s.FinishReason == "" && reply.Ending == wire.Completed)
}

func (s *stream) note(shape mockupstream.Shape, seen bool) { s.has[shape] = s.has[shape] || seen }

func (s *stream) piece(piece gjson.Result, call *wire.ChatCall) {
	s.note(mockupstream.ShapeNoIndex, !piece.Get("index").Exists())
	if s.pieces[call]++; s.pieces[call] > 1 {
		id, name := piece.Get("id"), piece.Get(string(call.Kind)+".name")
		s.note(mockupstream.ShapeInterleaved, call != s.latest)
		s.note(mockupstream.ShapeEmptyRepeats, id.Raw == `""` || name.Raw == `""`)
		s.note(mockupstream.ShapeRepeatedHeader, id.Str != "" || name.Str != "" && name.Str == call.Name)
		s.note(mockupstream.ShapeSplitName, name.Str != "" && name.Str != call.Name)
	}
	s.latest = call
}
