package wire

import (
	"iter"
	"slices"
	"unicode/utf8"
)

// Answer is a reply that the mock is about to send, for an API to write.
type Answer struct {
	ID      string
	Created int64
	// Parts are in the order reasoning, text, calls.
	Parts  []*AnswerPart
	Shapes []Shape
	// Ending is Cut for a reply that lacks its end, and Failure the error of one that failed.
	Ending  Ending
	Failure Error
	Usage   *Usage
	// PlainReasoning says that reasoning is sent as it is, and not as a summary beside an encrypted form.
	PlainReasoning bool
	// Compaction, if set, is the summary that the reply holds in place of any part.
	Compaction string
	// Signed says that the first call carries a signature of the model's reasoning.
	Signed bool

	// Emit takes each event. It is nil unless the answer is streamed.
	Emit func(Event)
	// Sent is told when a delta has been written.
	Sent func(*AnswerPart)
}

// AnswerPart is the reasoning, the text or one call of an answer.
type AnswerPart struct {
	Call      *Call // nil for reasoning and text
	Index     int   // among the calls
	Reasoning bool
	Content   string
	// Deltas are the pieces in which Content is sent.
	Deltas []string
	// Unfinished says that the reply ends inside it.
	Unfinished bool
}

// Has reports whether the answer has that shape.
func (a *Answer) Has(shape Shape) bool { return slices.Contains(a.Shapes, shape) }

// EachDelta yields each part with the number of each of its deltas, in the order of
// sending. If interleaved, the calls take turns.
func (a *Answer) EachDelta(interleaved bool) iter.Seq2[*AnswerPart, int] {
	type delta struct {
		part   *AnswerPart
		number int
	}
	var deltas []delta
	for _, part := range a.Parts {
		for number := range part.Deltas {
			deltas = append(deltas, delta{part, number})
		}
	}
	if first := slices.IndexFunc(deltas, func(d delta) bool { return d.part.Call != nil }); interleaved && first >= 0 {
		slices.SortStableFunc(deltas[first:], func(x, y delta) int { return x.number - y.number })
	}
	return func(yield func(*AnswerPart, int) bool) {
		for _, d := range deltas {
			if !yield(d.part, d.number) {
				return
			}
			a.Sent(d.part)
		}
	}
}

// Shape is an awkward but real way to send a reply. A shape that an API does not
// have is ignored there. Shapes combine, short of leaving calls that nobody could
// tell apart: without an index of their own they do not interleave, and without an
// id as well each comes whole.
type Shape string

// The shapes.
const (
	ShapeEmptyRepeats   Shape = "empty ids and names in later chunks"
	ShapeRepeatedHeader Shape = "the id and name in every chunk"
	ShapeNoID           Shape = "no call id"
	ShapeNoIndex        Shape = "no index"
	ShapeWholeCall      Shape = "each call whole in one chunk"
	ShapeInterleaved    Shape = "interleaved calls"
	ShapeFinishStop     Shape = "the finish reason stop"
	ShapeNoFinish       Shape = "no finish reason"
	ShapeEmptyChoices   Shape = "a first chunk without choices"
	ShapeNoUsage        Shape = "no usage"
	ShapeSplitName      Shape = "the name split over chunks"
	ShapeCRLF           Shape = "CRLF line ends"
	ShapeComments       Shape = "comments and keep-alives"
	ShapeSplitBytes     Shape = "cuts inside characters and escapes"
	ShapeEmptyMembers   Shape = "empty members in every chunk"
	ShapeNullMembers    Shape = "null members in every chunk"
	ShapeFewMembers     Shape = "no optional members"
	ShapeEarlyFinish    Shape = "the finish reason and usage on the last piece"
	ShapeRunningUsage   Shape = "usage in every chunk"
	ShapeNoDone         Shape = "no closing DONE"
	ShapeReasoningKey   Shape = "reasoning under the key reasoning"
	ShapeRefusal        Shape = "its text as a refusal"
	ShapeEmptyOutput    Shape = "no output in the final event"
	ShapeSearchAsString Shape = "the arguments of a search as a string"
	ShapeOwnNamespace   Shape = "each flat name as its own namespace"
	ShapeBareDetails    Shape = "token details without their counts"
	ShapeNoTotal        Shape = "usage without its total"
	ShapeFinishTwice    Shape = "the finish reason twice"
	ShapeOneIndex       Shape = "every call at index 0"
	ShapeIndexFromOne   Shape = "indexes from 1"
	ShapeLateName       Shape = "the call id before the name"
	ShapeOneChunk       Shape = "everything in one chunk"
	ShapeSharedChunks   Shape = "two parts sharing a chunk"
	ShapeLateText       Shape = "more text after the calls"
	ShapeBothReasonings Shape = "reasoning under both keys"
	ShapeContentParts   Shape = "text as a list of parts"
	ShapeNoStream       Shape = "one JSON body in place of a stream"
	ShapeNoSpace        Shape = "no space after each field name"
	ShapeNoEventNames   Shape = "no event lines"
	ShapeClosingDone    Shape = "DONE after the final event"
	ShapeOtherEvents    Shape = "events of an unknown type"
	ShapeNoDeltas       Shape = "items without deltas"
	ShapeTinyDeltas     Shape = "one character in each delta"
	ShapeFiltered       Shape = "a content filter in place of the token limit"
	ShapeSealedContent  Shape = "reasoning as content beside its encrypted form"
	ShapeChangingID     Shape = "another response id in the opening events"
	ShapeErrorEvent     Shape = "an error event before the failed response"
	ShapeOnlyErrorEvent Shape = "an error event in place of the failed response"
	ShapeGzip           Shape = "gzip where the request accepts it"
	ShapeErrorPage      Shape = "an HTML page for an outage"
	ShapeEmptyBody      Shape = "nothing at all before it stops"
	ShapeBareItems      Shape = "items that open without their lists"
	ShapeOnlyFinal      Shape = "items only in the final event"
	ShapeThinkTags      Shape = "its reasoning in think tags"
	ShapeNoName         Shape = "calls without a name"
	ShapeNoContentType  Shape = "no Content-Type"
	ShapeHalfEvent      Shape = "half an event where it stops"
)

// Prefix is the whole characters within the first n bytes of text.
func Prefix(text string, n int) string {
	for n > 0 && n < len(text) && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// Shapes lists those that are no defects. Package apis adds the defects, and the ones that belong to a single API.
func Shapes() []Shape {
	return []Shape{
		ShapeEmptyRepeats, ShapeRepeatedHeader, ShapeNoID, ShapeNoIndex, ShapeWholeCall, ShapeInterleaved, ShapeFinishStop,
		ShapeNoFinish, ShapeEmptyChoices, ShapeNoUsage, ShapeSplitName, ShapeCRLF, ShapeComments, ShapeSplitBytes,
		ShapeEmptyMembers, ShapeNullMembers, ShapeFewMembers, ShapeEarlyFinish, ShapeRunningUsage, ShapeNoDone, ShapeReasoningKey,
		ShapeRefusal, ShapeEmptyOutput, ShapeSearchAsString, ShapeOwnNamespace, ShapeBareDetails, ShapeFinishTwice, ShapeOneIndex,
		ShapeIndexFromOne, ShapeLateName, ShapeOneChunk, ShapeLateText, ShapeBothReasonings, ShapeContentParts, ShapeNoStream,
		ShapeNoSpace, ShapeNoEventNames, ShapeClosingDone, ShapeOtherEvents, ShapeNoDeltas, ShapeErrorEvent, ShapeTinyDeltas, ShapeFiltered,
		ShapeSealedContent, ShapeChangingID, ShapeNoTotal, ShapeGzip, ShapeErrorPage, ShapeEmptyBody, ShapeSharedChunks,
	}
}

// Defects lists the shapes that are a provider's mistakes. A translator that only passes them on is right below level hardened.
func Defects() []Shape {
	return []Shape{ShapeOnlyFinal, ShapeThinkTags, ShapeNoName, ShapeNoContentType, ShapeHalfEvent, ShapeOnlyErrorEvent, ShapeBareItems}
}
