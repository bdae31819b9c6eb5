package chat

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

func (api) Shapes(hop wire.Hop) []wire.Shape {
	s := shapeFinder{pieces: map[*Call]int{}}
	done := false
	for i, chunk := range chunksOf(hop.Response.Body) {
		done = done || chunk.Data == wire.Done
		if wire.Validate(chunk.Data) == nil {
			s.note(wire.ShapeEmptyChoices, i == 0 && gjson.Get(chunk.Data, "choices.#").Raw == "0")
			s.add(chunk.Data)
		}
	}
	completed := s.Ending(done) == wire.Completed
	for _, call := range s.Calls {
		s.note(wire.ShapeNoID, call.CallID == "")
		s.note(wire.ShapeWholeCall, s.pieces[call] == 1 && completed && !slices.Contains(s.found, wire.ShapeOneChunk))
	}
	usageDue := !wire.IsStream(hop.Response.Body) || gjson.Get(hop.Request.Body, "stream_options.include_usage").Bool()
	s.note(wire.ShapeFiltered, s.FinishReason == "content_filter")
	s.note(wire.ShapeNoDone, !done && completed)
	s.note(wire.ShapeFinishStop, len(s.Calls) > 0 && s.FinishReason == "stop")
	s.note(wire.ShapeNoFinish, s.FinishReason == "" && completed)
	s.note(wire.ShapeNoUsage, usageDue && !s.Usage.IsObject() && completed)
	return s.found
}

// shapeFinder is a reply being read.
type shapeFinder struct {
	Assembler
	found  []wire.Shape
	pieces map[*Call]int
	latest *Call
	// hasProse says that an earlier chunk held reasoning or text.
	hasProse bool
}

func (s *shapeFinder) note(shape wire.Shape, seen bool) {
	if seen && !slices.Contains(s.found, shape) {
		s.found = append(s.found, shape)
	}
}

func (s *shapeFinder) add(chunk string) {
	called, finished := len(s.Calls) > 0, s.FinishReason != ""
	added := s.Add(chunk)
	grown := added.Calls
	s.note(wire.ShapeLateText, called && added.Text != "")
	sharesChunk := added.Text != "" && (len(grown) > 0 || added.Reasoning != "") && gjson.Get(chunk, string(deltaPath)).Exists()
	s.note(wire.ShapeOneChunk, sharesChunk && !s.hasProse && len(grown) > 0)
	s.note(wire.ShapeSharedChunks, sharesChunk && s.hasProse)
	s.hasProse = s.hasProse || added.Text+added.Reasoning != ""
	s.note(wire.ShapeFinishTwice, finished && gjson.Get(chunk, "choices.0.finish_reason").Str != "")
	s.note(wire.ShapeNoTotal, gjson.Get(chunk, "usage.prompt_tokens").Exists() && !gjson.Get(chunk, "usage.total_tokens").Exists())
	details := gjson.Get(chunk, "usage.prompt_tokens_details")
	s.note(wire.ShapeBareDetails, details.IsObject() && !details.Get("cached_tokens").Exists())
	calls := gjson.Get(chunk, string(deltaPath.Member("tool_calls")))
	s.note(wire.ShapeEmptyMembers, calls.Raw == "[]")
	s.note(wire.ShapeNullMembers, calls.Raw == "null")
	delta := gjson.Get(chunk, string(deltaPath))
	thinks, reasons := delta.Get("reasoning").Str != "", delta.Get("reasoning_content").Str != ""
	s.note(wire.ShapeReasoningKey, thinks && !reasons)
	s.note(wire.ShapeBothReasonings, thinks && reasons)
	s.note(wire.ShapeContentParts, delta.Get("content").IsArray())
	s.note(wire.ShapeRefusal, delta.Get("refusal").Str != "")
	if says := delta.Get("content").Str != "" || calls.Get("0").Exists(); says && gjson.Get(chunk, "usage").IsObject() {
		finishes := gjson.Get(chunk, "choices.0.finish_reason").Str != ""
		s.note(wire.ShapeEarlyFinish, finishes)
		s.note(wire.ShapeRunningUsage, !finishes)
	}
	pieces := calls.Array()
	for i, piece := range pieces[:min(len(pieces), len(grown))] {
		call := grown[i]
		index := piece.Get("index").Raw
		s.note(wire.ShapeNoIndex, index == "")
		s.note(wire.ShapeOneIndex, index == "0" && call != s.Calls[0])
		s.note(wire.ShapeIndexFromOne, index == "1" && call == s.Calls[0])
		s.note(wire.ShapeLateName, call.Name == "")
		s.pieces[call]++
		if s.pieces[call] > 1 {
			id, name := piece.Get("id"), piece.Get(string(call.Kind)+".name")
			s.note(wire.ShapeInterleaved, call != s.latest)
			s.note(wire.ShapeEmptyRepeats, id.Raw == `""` || name.Raw == `""`)
			s.note(wire.ShapeRepeatedHeader, id.Str != "" || name.Str != "" && name.Str == call.Name && !slices.Contains(s.found, wire.ShapeLateName))
			s.note(wire.ShapeSplitName, name.Str != "" && name.Str != call.Name)
		}
		s.latest = call
	}
}
