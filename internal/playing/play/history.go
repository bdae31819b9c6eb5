package play

import (
	"cmp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

func additionalTools(entries []string) string {
	return rawjson.With(rawjson.Texts("type", wire.ItemAdditionalTools, "role", "developer"), "tools", rawjson.Array(entries...))
}

func searchOutput(callID string, found []Tool) string {
	item := rawjson.Texts("type", wire.ItemSearchOutput, "id", "tso_"+marker.Random(), "call_id", callID, "status", "completed", "execution", "client")
	return rawjson.With(item, "tools", rawjson.Array(renderTools(found, true)...))
}

// newID returns an id that no other call has. Long ones differ only in the
// middle, so that cutting either end off makes them equal, and are not in OpenAI's form.
func (c Call) newID() string {
	head, unique := "call_Tx", marker.Random() // real ids have both letter cases
	if c.IDLength > 0 {
		head = "Tool-"
	}
	padding := max(c.IDLength-len(head)-len(unique), 0)
	return head + strings.Repeat("h", padding/2) + unique + strings.Repeat("t", padding-padding/2)
}

func (c Call) payload(kind wire.Kind) string {
	if c.Payload != nil {
		return *c.Payload
	}
	if c.Program != "" {
		return c.Program.payload()
	}
	text := marker.Text.New()
	if padding := c.Size - len(text); padding > 0 {
		const filler = " and so on"
		text += strings.Repeat(filler, padding/len(filler)+1)[:padding] + "."
	}
	switch kind {
	case wire.KindCustom:
		return "note(\"" + text + "\");\ndone();"
	case wire.KindSearch:
		return rawjson.Texts("query", text)
	}
	return rawjson.Texts("text", text)
}

// historyWriter writes the items of one history.
type historyWriter struct {
	items  []string
	lastID string   // of the latest call
	late   []string // results that follow those of the next calls
}

// RenderItems returns a history as raw items.
func RenderItems(history []Item) []string {
	var w historyWriter
	for _, item := range history {
		w.add(item)
	}
	return append(w.items, w.late...)
}

func (w *historyWriter) add(item Item) {
	switch item.Kind {
	case Message:
		w.items = append(w.items, item.renderMessage())
	case Calls:
		w.addCalls(item)
	case Search:
		id := Call{}.newID()
		call := rawjson.Texts("type", wire.ItemSearchCall, "id", "tsc_"+marker.Random(), "call_id", id, "status", "completed", "execution", "client")
		w.items = append(w.items, rawjson.With(call, "arguments", cmp.Or(item.Text, Call{}.payload(wire.KindSearch))), searchOutput(id, item.Tools))
	case Additional:
		w.items = append(w.items, additionalTools(renderTools(item.Tools, false)))
	case Orphan:
		result := Call{}.result(wire.KindFunction, Call{}.newID())
		if item.NoID {
			result = rawjson.With(result, "call_id", "")
		}
		w.items = append(w.items, result)
	default:
		w.items = append(w.items, item.Text)
	}
}

func (w *historyWriter) addCalls(item Item) {
	var results, late []string
	for _, call := range item.Calls {
		if !call.ReusesID || w.lastID == "" {
			w.lastID = call.newID()
		}
		kind, key := cmp.Or(call.Kind, wire.KindFunction), "arguments"
		if kind == wire.KindCustom {
			key = "input"
		}
		w.items = append(w.items, named(rawjson.Texts("type", kind.CallType(), "id", responses.ItemIDPrefix(kind.CallType())+marker.Random(), "call_id", w.lastID, key, call.payload(kind)), call.To))
		if call.Result != Missing {
			results = append(results, call.result(kind, w.lastID))
		}
		switch again := (wire.Call{Tool: call.To, Kind: kind, CallID: w.lastID}); call.Result {
		case Twice:
			results = append(results, notice(again))
		case Late:
			late = append(late, notice(again))
		}
	}
	if item.Between {
		w.items = append(w.items, message("developer", "The user approved the call. "+marker.Text.New()))
	}
	w.items = append(append(w.items, results...), w.late...)
	w.late = late
}

func (item Item) renderMessage() string {
	var parts []string
	for i := range max(item.Parts, 1) {
		parts = append(parts, textPart(item.Role, withMarker(padded(cmp.Or(item.Text, "Keep this in mind."), item.Size))))
		if i == 0 && item.ImageSize > 0 {
			parts = append(parts, imagePart(imageOfSize(item.ImageSize)))
		}
	}
	return messageOf(item.Role, parts...)
}

func message(role, text string) string { return messageOf(role, textPart(role, text)) }

func messageOf(role string, parts ...string) string {
	return rawjson.With(rawjson.Texts("type", wire.ItemMessage, "id", "msg_"+marker.Random(), "role", role), "content", rawjson.Array(parts...))
}

func textPart(role, text string) string {
	if role == "assistant" {
		return rawjson.Texts("type", "output_text", "text", text)
	}
	return rawjson.Texts("type", "input_text", "text", text)
}

func imagePart(url string) string {
	return rawjson.Object("type", `"input_image"`, "image_url", `"`+url+`"`, "detail", `"high"`)
}

// resultImage differs from every other, so that the judge can tell which of two was lost.
func resultImage() string { return imagePart(imageWithComment(marker.Random())) }

func (c Call) result(kind wire.Kind, callID string) string {
	part := func(text string) string { return textPart("", withMarker(text)) }
	said := padded(cmp.Or(c.Output, "Done."), c.OutputSize)
	var output string
	switch c.Result {
	case InParts:
		output = rawjson.Array(part("Took a second."), part(said))
	case WithImage:
		output = rawjson.Array(part("Taken."), resultImage(), part(said))
	case OnlyImage:
		output = rawjson.Array(resultImage())
	case Empty:
		output = `""`
	default:
		output = rawjson.Quote(withMarker(said))
	}
	id := strings.TrimSuffix(responses.ItemIDPrefix(kind.CallType()), "_") + "o_" + marker.Random() // as Codex makes it
	return rawjson.With(rawjson.Texts("type", kind.OutputType(), "id", id, "call_id", callID), "output", output)
}
