package reference

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// flatReply gives the calls in a Responses reply their declared identities
// back. It edits members of items, never text: arguments may contain an alias.
type flatReply struct {
	*exchange
	sequence int
	opening  string           // the response object that the stream began with
	bridged  map[string]bool  // by item id and by output index: calls whose kind changes
	minted   map[int64]string // call ids, by output index
	held     []heldEvent
}

// heldEvent is an output_item.done that waits for the stream's ending.
type heldEvent struct {
	data   string
	isCall bool
}

func (x *exchange) fromFlat(request *wire.Request, upstream *http.Response) {
	r := flatReply{exchange: x, bridged: map[string]bool{}, minted: map[int64]string{}}
	if !request.Stream {
		if body, ok := x.readResponse(upstream); ok {
			x.writeJSON(http.StatusOK, r.response(gjson.Parse(body), x.ending == wire.Completed))
		}
		return
	}
	x.startStream(upstream)
	failure := errCut
	for frame := range x.mendedFrames(upstream) {
		event, _ := wire.ParseFrame(frame) // a comment has no data, which is no JSON
		if event.Data == wire.Done {
			break
		}
		if wire.Validate(event.Data) != nil {
			continue // as the client would; a call's done event holds all of it
		}
		if gjson.Get(event.Data, "type").Str == responses.EventError {
			failure = upstreamFailure(event.Data) // Codex ignores this event, so response.failed repeats it
		} else if r.add(event.Data) {
			return
		}
	}
	r.add(failedEvent(x.id, r.opening, r.sequence, failure))
}

// add passes one event on, and reports whether it ends the stream.
func (r *flatReply) add(data string) bool {
	event := gjson.Parse(data)
	switch kind := event.Get("type").Str; kind {
	case "response.created":
		r.opening = event.Get("response").Raw
		r.send(data)
	case responses.EventItemAdded, responses.EventItemDone:
		r.addItem(event, kind == responses.EventItemDone)
	case "response.function_call_arguments.delta", "response.function_call_arguments.done":
		if r.bridged[event.Get("item_id").Raw] || r.bridged[event.Get("output_index").Raw] {
			break
		}
		if name := event.Get("name"); name.Exists() {
			tool, _ := r.tools.client(name.Str, wire.KindFunction)
			data = rawjson.With(data, "name", rawjson.Quote(tool.Name))
		}
		r.send(data)
	case responses.EventCompleted, responses.EventIncomplete, responses.EventFailed:
		r.ending = responses.Endings[kind]
		for _, held := range r.held {
			if !held.isCall || r.ending == wire.Completed {
				r.send(held.data)
			}
		}
		r.send(rawjson.With(data, "response", r.response(event.Get("response"), r.ending == wire.Completed)))
		return true
	default:
		r.send(data)
	}
	return false
}

// addItem holds a call's done event back until the reply has ended well, since
// the client runs a call on that event, even one that a token limit cut in half.
func (r *flatReply) addItem(event gjson.Result, done bool) {
	item, index, data := event.Get("item"), event.Get("output_index"), event.Raw
	call, isCall := responses.ReadCall(item, 0)
	if isCall {
		restored, kind := r.restore(&call, index.Int(), done)
		data = rawjson.With(data, "item", restored)
		if kind != call.Kind {
			r.bridged[item.Get("id").Raw], r.bridged[index.Raw] = true, true
			delete(r.bridged, "")
		}
		if kind != call.Kind && kind == wire.KindCustom && done {
			input := gjson.Get(restored, "input").Raw
			about := rawjson.Object("type", `""`, "sequence_number", "0", "item_id", gjson.Get(restored, "id").Raw, "output_index", index.Raw)
			r.send(rawjson.With(about, "type", `"response.custom_tool_call_input.delta"`, "delta", input))
			r.send(rawjson.With(about, "type", `"response.custom_tool_call_input.done"`, "input", input))
		}
	}
	if done && (isCall || len(r.held) > 0) {
		r.held = append(r.held, heldEvent{data, isCall})
	} else {
		r.send(data)
	}
}

// restore returns a call item as the client must see it, and its kind.
func (r *flatReply) restore(call *wire.Call, index int64, done bool) (string, wire.Kind) {
	var changes rawjson.Members
	if call.CallID == "" {
		if r.minted[index] == "" {
			r.minted[index] = mintCallID()
		}
		changes = append(changes, "call_id", rawjson.Quote(r.minted[index]))
	}
	// Some providers give a flat tool itself as its namespace. No alias has any other.
	if call.Kind == wire.KindSearch || call.Tool.Canonical().Namespace != "" && call.Tool.Namespace != call.Tool.Name {
		return rawjson.With(call.Raw, changes...), call.Kind
	}
	tool, kind := r.tools.client(call.Tool.Name, call.Kind)
	name := rawjson.Members{"name", rawjson.Quote(tool.Name), "namespace", rawjson.OptionalQuote(tool.Namespace)}
	if kind == call.Kind || call.Kind != wire.KindFunction {
		return rawjson.With(call.Raw, append(changes, name...)...), call.Kind
	}
	payload := ""
	if done {
		payload = call.Payload
	}
	payload = clientPayload(kind, payload)
	if id := gjson.Get(call.Raw, "id").Str; id != "" {
		changes = append(changes, "id", rawjson.Quote(responses.ItemIDPrefix(kind.CallType())+strings.TrimPrefix(id, responses.ItemIDPrefix(wire.ItemFunctionCall))))
	}
	changes = append(changes, "type", rawjson.Quote(kind.CallType()))
	if kind == wire.KindSearch {
		changes = append(changes, "name", "", "namespace", "", "execution", `"client"`, "arguments", payload)
	} else {
		changes = append(append(changes, name...), "arguments", "", "input", rawjson.Quote(payload))
	}
	return rawjson.With(call.Raw, changes...), kind
}

// response restores a response object. Unless it completed, its calls are left out.
func (r *flatReply) response(response gjson.Result, completed bool) string {
	output := response.Get("output")
	if !output.IsArray() {
		return response.Raw
	}
	var items []string
	for index, item := range output.ForEach {
		if call, isCall := responses.ReadCall(item, 0); !isCall {
			items = append(items, item.Raw)
		} else if completed {
			restored, _ := r.restore(&call, index.Int(), true)
			items = append(items, restored)
		}
	}
	return rawjson.With(response.Raw, "output", rawjson.Array(items...))
}

// send numbers events afresh, since some are added, dropped or held back.
func (r *flatReply) send(data string) {
	if old, next := gjson.Get(data, "sequence_number"), strconv.Itoa(r.sequence); old.Exists() && old.Raw != next {
		data = rawjson.With(data, "sequence_number", next)
	}
	r.sequence++
	name := gjson.Get(data, "type").Str
	if strings.ContainsAny(name, "\r\n") {
		name = ""
	}
	r.emit(wire.Event{Name: name, Data: data})
}
