package responses

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

func (api) ReadRequest(m *wire.Message) (*wire.Request, error) {
	r, err := ReadRequest(m.Body)
	if err == nil {
		r.Header = m.Header
	}
	return r, err
}

// ReadRequest reads a request body. It fails only if the body is not a JSON object or is past a limit.
func ReadRequest(body string) (*wire.Request, error) {
	r := &wire.Request{API: API, Raw: body}
	var inItems []toolList
	// The last of a repeated key counts.
	err := reading.Request(r, func(key string, in *rawjson.Cursor) {
		switch key {
		case "tools":
			r.Tools, r.Namespaces = nil, nil
			readTools(r, in, wire.None)
		case "input":
			r.Items, r.Calls, r.Results = nil, nil, nil
			inItems = readItems(r, in)
		}
	})
	// These come after the top-level tools, wherever those stand.
	for _, list := range inItems {
		if err == nil {
			in := rawjson.NewCursor(list.raw, list.offset)
			readTools(r, in, list.item)
			err = in.Err()
		}
	}
	if err := cmp.Or(err, reading.Choice(r, "@this", readChosen)); err != nil {
		return nil, err
	}
	r.Model, r.Stream, r.Instructions = r.Field("model").Str, r.Field("stream").Bool(), r.Field("instructions").Str
	r.Continues = r.Field("previous_response_id").Str != "" || r.Field("conversation").Type != gjson.Null ||
		r.Holds(wire.ItemReference)
	for i, chosen := range r.Choice.Tools {
		if gjson.Get(chosen.Raw, "namespace").Type != gjson.Null {
			r.Problems = append(r.Problems, wire.Problem{At: r.Choice.Ref(i).Member("namespace"), Tool: chosen.ID, Expected: "no namespace in a tool choice", Actual: chosen.Raw})
		}
	}
	return r, nil
}

func readChosen(entry gjson.Result) wire.Chosen {
	chosen := wire.Chosen{ID: wire.ToolID{Namespace: entry.Get("namespace").Str, Name: entry.Get("name").Str}, Kind: wire.Kind(entry.Get("type").Str), Raw: entry.Raw}
	if chosen.Kind == wire.KindSearch {
		chosen.ID = wire.SearchID
	}
	return chosen
}

var (
	callKinds   = map[string]wire.Kind{wire.ItemFunctionCall: wire.KindFunction, wire.ItemCustomCall: wire.KindCustom, wire.ItemSearchCall: wire.KindSearch}
	resultKinds = map[string]wire.Kind{wire.ItemFunctionOutput: wire.KindFunction, wire.ItemCustomOutput: wire.KindCustom, wire.ItemSearchOutput: wire.KindSearch}
)

// itemFields is every member that an item of any type may have, read in one pass.
type itemFields struct {
	wire.Item
	tool   wire.ToolID
	callID string
	// These are raw.
	arguments, input, output string
	tools                    toolList
}

// toolList is the tools member of an item.
type toolList struct {
	raw          string
	offset, item int
}

func readItem(in *rawjson.Cursor) itemFields {
	var f itemFields
	mark := in.Consumed()
	for key := range in.Members {
		switch key {
		case "type":
			f.Type = in.Text()
		case "role":
			f.Role = in.Text()
		case "id":
			f.ID = in.Text()
		case "content":
			f.Content = wire.Content(in.RawUnlessNull())
		case "name":
			f.tool.Name = in.Text()
		case "namespace":
			f.tool.Namespace = in.Text()
		case "call_id":
			f.callID = in.Text()
		case "arguments":
			f.arguments = in.Raw()
		case "input":
			f.input = in.Raw()
		case "output":
			f.output = in.RawUnlessNull()
		case "tools":
			f.tools.raw = in.Raw()
			f.tools.offset = in.Consumed() - len(f.tools.raw)
		}
	}
	f.Raw, f.Offset = in.Since(mark)
	switch {
	case f.Type == "compaction_summary": // Codex's other name for it
		f.Type = wire.ItemCompaction
	case f.Type != "":
	case f.Role != "":
		f.Type = wire.ItemMessage
	case f.ID != "" && f.callID == "":
		f.Type = wire.ItemReference
	}
	return f
}

func (f *itemFields) call(item int) (wire.Call, bool) {
	kind, ok := callKinds[f.Type]
	call := wire.Call{Tool: f.tool, Kind: kind, CallID: f.callID, RawPayload: f.arguments, Item: item, Index: wire.None, Raw: f.Raw, Offset: f.Offset}
	switch kind {
	case wire.KindSearch:
		call.Tool = wire.SearchID
	case wire.KindCustom:
		call.RawPayload = f.input
	}
	call.Payload = gjson.Parse(call.RawPayload).String()
	return call, ok
}

// ReadCall reads an item as a call, if it is one.
func ReadCall(item gjson.Result, index int) (wire.Call, bool) {
	f := readItem(rawjson.NewCursor(item.Raw, 0))
	return f.call(index)
}

// readItems reads the conversation, and returns the lists of tools in it.
func readItems(r *wire.Request, in *rawjson.Cursor) (lists []toolList) {
	if in.Peek() == '"' {
		raw := in.Raw()
		r.Items = []wire.Item{{Type: wire.ItemMessage, Role: "user", Content: wire.Content(raw), Raw: raw, Offset: in.Consumed() - len(raw)}}
		return nil
	}
	for index := range in.Elements {
		f := readItem(in)
		r.Items = append(r.Items, f.Item)
		if call, ok := f.call(index); ok {
			r.Calls = append(r.Calls, call)
		}
		if kind, ok := resultKinds[f.Type]; ok {
			r.Results = append(r.Results, wire.Result{Kind: kind, CallID: f.callID, Output: wire.Content(f.output), Item: index})
		}
		if f.tools.raw != "" && (f.Type == wire.ItemAdditionalTools || f.Type == wire.ItemSearchOutput) {
			f.tools.item = index
			lists = append(lists, f.tools)
		}
		in.Stop(reading.PastLimit(r))
	}
	return lists
}

func (api) ReadContent(content wire.Content) []wire.ContentPart {
	parts := reading.Content(content, "detail", "image_url", "file_data", "file_id", "file_url")
	for i := range parts {
		// Codex puts a sub-agent's task there as the model wrote it, which is plain text unless OpenAI encrypted it.
		if parts[i].Type == "encrypted_content" {
			if text := gjson.Get(string(content), strconv.Itoa(i)+".encrypted_content").Str; !IsCiphertext(text) {
				parts[i].Text = text
			}
		}
	}
	return parts
}

const cipherPrefix = "gAAAAA"

// IsCiphertext reports whether a text is encrypted as OpenAI does it, so that no other provider can read it.
func IsCiphertext(text string) bool { return strings.HasPrefix(text, cipherPrefix) }
