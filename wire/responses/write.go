package responses

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

// The shapes that only this API has.
const (
	ShapeNoSummary  wire.Shape = "reasoning without a summary"
	ShapeCommentary wire.Shape = "commentary before the answer"
)

var ownShapes = []wire.Shape{ShapeNoSummary, ShapeCommentary}

func (api) WriteReply(request *wire.Request, answer *wire.Answer) string {
	writer := NewWriter(answer.ID, request, answer.Created, shapedEvents(answer))
	writer.emptyOutput = answer.Emit != nil && answer.Has(wire.ShapeEmptyOutput) && !answer.Has(wire.ShapeOnlyFinal)
	writer.searchAsString = answer.Has(wire.ShapeSearchAsString)
	if answer.Compaction != "" {
		writer.AddCompaction(seal(writer.nextID(itemForms[wire.ItemCompaction]) + "\n" + answer.Compaction))
	}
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
			items[p] = openItem(writer, answer, p)
		}
		if !p.Reasoning || !answer.Has(ShapeNoSummary) {
			writer.Append(items[p], p.Deltas[delta])
		}
		if delta == len(p.Deltas)-1 && !p.Unfinished {
			finished = items[p]
		}
	}
	closeFinished()
	switch answer.Ending {
	case wire.Failed:
		return writer.Fail(cmp.Or(answer.Failure.Code, answer.Failure.Type), answer.Failure.Message)
	case wire.Incomplete:
		if answer.Has(wire.ShapeFiltered) {
			return writer.Stop("content_filter", answer.Usage)
		}
		return writer.Stop("max_output_tokens", answer.Usage)
	case wire.Completed:
		return writer.Complete(answer.Usage)
	}
	return ""
}

// seal makes a text look as OpenAI's encrypted content does.
func seal(text string) string { return cipherPrefix + base64.URLEncoding.EncodeToString([]byte(text)) }

// OpenCompaction returns the summary in a compaction item that the mock wrote, and the id that the item had then.
// Like OpenAI's, the encryption covers both. Of any other item it returns nothing.
func OpenCompaction(item wire.Item) (id, summary string) {
	sealed := gjson.Get(item.Raw, "encrypted_content").Str
	text, _ := base64.URLEncoding.DecodeString(strings.TrimPrefix(sealed, cipherPrefix))
	if !strings.HasPrefix(string(text), ItemIDPrefix(wire.ItemCompaction)) {
		return "", ""
	}
	id, summary, _ = strings.Cut(string(text), "\n")
	return id, summary
}

// shapedEvents adds and leaves out events as the answer's shapes ask, and numbers them afresh.
func shapedEvents(answer *wire.Answer) func(wire.Event) {
	shapes := []wire.Shape{
		wire.ShapeOtherEvents, wire.ShapeNoDeltas, wire.ShapeErrorEvent, wire.ShapeClosingDone, wire.ShapeChangingID,
		wire.ShapeNoTotal, wire.ShapeOnlyFinal, wire.ShapeOnlyErrorEvent, wire.ShapeBareItems,
	}
	if answer.Emit == nil || !slices.ContainsFunc(shapes, answer.Has) {
		return answer.Emit
	}
	sequence := 0
	send := func(e wire.Event) {
		e.Data, _ = sjson.Set(e.Data, "sequence_number", sequence) // the path is valid
		sequence++
		answer.Emit(e)
	}
	return func(e wire.Event) {
		switch {
		case strings.HasSuffix(e.Name, ".delta") && answer.Has(wire.ShapeNoDeltas),
			answer.Has(wire.ShapeOnlyFinal) && gjson.Get(e.Data, "output_index").Exists():
			return
		case e.Name == EventItemAdded && answer.Has(wire.ShapeOtherEvents):
			send(wire.Event{Name: "keepalive", Data: `{"type":"keepalive"}`})
		case e.Name == EventItemAdded && answer.Has(wire.ShapeBareItems):
			e.Data = rawjson.With(e.Data, "item", rawjson.With(gjson.Get(e.Data, "item").Raw, "content", "", "summary", ""))
		case sequence < 2 && answer.Has(wire.ShapeChangingID):
			e.Data, _ = sjson.Set(e.Data, "response.id", "resp_opening"+answer.ID)
		case e.Name == EventCompleted && answer.Has(wire.ShapeNoTotal):
			e.Data, _ = sjson.Delete(e.Data, "response.usage.total_tokens")
		case e.Name == EventFailed && answer.Has(wire.ShapeErrorEvent):
			send(errorEvent(answer.Failure))
		case e.Name == EventFailed && answer.Has(wire.ShapeOnlyErrorEvent):
			e = errorEvent(answer.Failure)
		}
		send(e)
		if Endings[e.Name] != "" && answer.Has(wire.ShapeClosingDone) {
			answer.Emit(wire.Event{Data: wire.Done})
		}
	}
}

func errorEvent(failure wire.Error) wire.Event {
	return wire.Event{Name: EventError, Data: `{"type":"error",` + failure.Body()[1:]}
}

func openItem(writer *Writer, answer *wire.Answer, p *wire.AnswerPart) *OutputItem {
	switch {
	case p.Reasoning && answer.PlainReasoning:
		return writer.open(wire.ItemReasoning, plainReasoning, wire.Call{})
	case p.Reasoning:
		form := itemForms[wire.ItemReasoning]
		if answer.Has(wire.ShapeSealedContent) {
			form = plainReasoning
		}
		if answer.Has(ShapeNoSummary) {
			form = itemForm{idPrefix: form.idPrefix}
		}
		item := writer.open(wire.ItemReasoning, form, wire.Call{})
		item.EncryptedContent = seal(p.Content)
		return item
	case p.Call == nil:
		if answer.Has(ShapeCommentary) {
			addCommentary(writer)
		}
		item := writer.OpenMessage()
		item.phase = "final_answer"
		if answer.Parts[len(answer.Parts)-1] != p {
			item.phase = "commentary"
		}
		return item
	}
	tool := p.Call.Tool
	if tool.Namespace == "" && answer.Has(wire.ShapeOwnNamespace) {
		tool.Namespace = tool.Name
	}
	return writer.OpenCall(tool, p.Call.Kind, p.Call.CallID)
}

func addCommentary(writer *Writer) {
	item := writer.OpenMessage()
	item.phase = "commentary"
	writer.Append(item, "I will look into that first.")
	writer.Close(item)
}
