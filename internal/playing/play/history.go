package play

import (
	"cmp"
	"strings"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/internal/judging/marker"
	"github.com/toolcert/toolcert/wire"
)

// Image is a 2 by 2 PNG.
const Image = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAABX3VL4AAAADElEQVR4nGNg+A+EAAYAAf+T0eSJAAAAAElFTkSuQmCC"

func (item Item) render() []string {
	switch item.Kind {
	case Message:
		return []string{message(item.Role, cmp.Or(item.Text, "Keep this in mind.")+" "+marker.Text.New())}
	case Calls:
		return item.renderCalls()
	case Search:
		id := Call{}.newID()
		call := rawjson.Texts("type", wire.ItemSearchCall, "id", "tsc_"+marker.Random(), "call_id", id, "status", "completed", "execution", "client")
		return []string{rawjson.With(call, "arguments", cmp.Or(item.Text, Call{}.payload(wire.KindSearch))), searchOutput(id, item.Tools)}
	case Additional:
		return []string{additionalTools(renderTools(item.Tools, false))}
	case Orphan:
		result := Call{}.result(wire.KindFunction, Call{}.newID())
		if item.NoID {
			result = rawjson.With(result, "call_id", "")
		}
		return []string{result}
	}
	return []string{item.Text}
}

func (item Item) renderCalls() []string {
	var calls, results []string
	for _, call := range item.Calls {
		kind, id, key := cmp.Or(call.Kind, wire.KindFunction), call.newID(), "arguments"
		if kind == wire.KindCustom {
			key = "input"
		}
		calls = append(calls, named(rawjson.Texts("type", kind.CallType(), "call_id", id, key, call.payload(kind)), call.To))
		results = append(results, call.result(kind, id))
	}
	if item.Between {
		calls = append(calls, message("developer", "The user approved the call. "+marker.Text.New()))
	}
	return append(calls, results...)
}

func message(role, text string) string {
	part := "input_text"
	if role == "assistant" {
		part = "output_text"
	}
	item := rawjson.Texts("type", wire.ItemMessage, "id", "msg_"+marker.Random(), "role", role)
	return rawjson.With(item, "content", rawjson.Array(rawjson.Texts("type", part, "text", text)))
}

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

func (c Call) result(kind wire.Kind, callID string) string {
	text := func(word string) string { return word + " " + marker.Text.New() }
	part := func(word string) string { return rawjson.Texts("type", "input_text", "text", text(word)) }
	said := cmp.Or(c.Output, "Done.")
	output := rawjson.Quote(text(said))
	switch c.Result {
	case InParts:
		output = rawjson.Array(part("Took a second."), part(said))
	case WithImage:
		output = rawjson.Array(part("Taken."), rawjson.Texts("type", "input_image", "image_url", Image), part(said))
	}
	return rawjson.With(rawjson.Texts("type", kind.OutputType(), "call_id", callID), "output", output)
}
