package wire

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Types of Responses items.
const (
	ItemMessage         = "message"
	ItemReasoning       = "reasoning"
	ItemFunctionCall    = "function_call"
	ItemFunctionOutput  = "function_call_output"
	ItemCustomCall      = "custom_tool_call"
	ItemCustomOutput    = "custom_tool_call_output"
	ItemSearchCall      = "tool_search_call"
	ItemSearchOutput    = "tool_search_output"
	ItemAdditionalTools = "additional_tools"
)

// CallType is the type of the Responses item that calls a tool of this kind.
func (k Kind) CallType() string {
	switch k {
	case KindCustom:
		return ItemCustomCall
	case KindSearch:
		return ItemSearchCall
	}
	return ItemFunctionCall
}

// OutputType is the type of the Responses item that answers such a call.
func (k Kind) OutputType() string {
	switch k {
	case KindCustom:
		return ItemCustomOutput
	case KindSearch:
		return ItemSearchOutput
	}
	return ItemFunctionOutput
}

var (
	callKinds   = map[string]Kind{ItemFunctionCall: KindFunction, ItemCustomCall: KindCustom, ItemSearchCall: KindSearch}
	resultKinds = map[string]Kind{ItemFunctionOutput: KindFunction, ItemCustomOutput: KindCustom, ItemSearchOutput: KindSearch}
)

// Item is a Responses item or a Chat message. Whatever has a role and no type is a message.
type Item struct {
	Type    string
	Role    string
	ID      string
	Content Content
	Raw     string
	Offset  int // of Raw in the request
}

// Content is the raw JSON of a message's content or a result's output: a
// string, or a list of parts.
type Content string

// Text joins the text in the content.
func (c Content) Text() string {
	value := gjson.Parse(string(c))
	if !value.IsArray() {
		return value.String()
	}
	var texts []string
	for _, part := range value.ForEach {
		if text := part.Get("text"); text.Exists() {
			texts = append(texts, text.Str)
		}
	}
	return strings.Join(texts, "\n")
}

// Call is a call to a tool, in a history or in a reply.
type Call struct {
	Tool   ToolID
	Kind   Kind
	CallID string
	// Payload is a function's arguments, a custom tool's input, or the raw JSON
	// of a search's arguments.
	Payload string
	Item    int // index among the request's or the reply's items
	Index   int // index in a Chat message's tool_calls, or None
	Raw     string
}

// Result is the outcome of a call, as the client reports it.
type Result struct {
	Kind   Kind
	CallID string
	Output Content // empty for a search, whose tools are in Request.Tools
	Item   int
}

// ItemPath is the JSON path of an item.
func (r *Request) ItemPath(item int) string { return r.ItemsKey() + "[" + strconv.Itoa(item) + "]" }

// CallPath is the JSON path of a call.
func (r *Request) CallPath(c *Call) string {
	if c.Index == None {
		return r.ItemPath(c.Item)
	}
	return r.ItemPath(c.Item) + ".tool_calls[" + strconv.Itoa(c.Index) + "]"
}

// CallNamePath is the JSON path of a call's name.
func (r *Request) CallNamePath(c *Call) string {
	if c.Index == None {
		return r.CallPath(c) + ".name"
	}
	return r.CallPath(c) + "." + string(c.Kind) + ".name"
}

// itemFields is every member that an item of any type may have, read in one pass.
type itemFields struct {
	Item
	tool               ToolID
	callID, output     string
	payload            gjson.Result
	tools, nestedCalls gjson.Result
}

func (f *itemFields) read(object gjson.Result) {
	for key, value := range object.ForEach {
		switch key.Str {
		case "type":
			f.Type = value.Str
		case "role":
			f.Role = value.Str
		case "id":
			f.ID = value.Str
		case "content":
			f.Content = Content(rawUnlessNull(value))
		case "name":
			f.tool.Name = value.Str
		case "namespace":
			f.tool.Namespace = value.Str
		case "call_id", "tool_call_id":
			f.callID = value.Str
		case "arguments", "input":
			f.payload = value
		case "output":
			f.output = rawUnlessNull(value)
		case "tools":
			f.tools = value
		case "tool_calls":
			f.nestedCalls = value
		}
	}
}

func readItem(object gjson.Result) itemFields {
	f := itemFields{Item: Item{Raw: object.Raw, Offset: object.Index}}
	f.read(object)
	if f.Type == "" && f.Role != "" {
		f.Type = ItemMessage
	}
	return f
}

func (f *itemFields) call(item int) (Call, bool) {
	kind, ok := callKinds[f.Type]
	call := Call{Tool: f.tool, Kind: kind, CallID: f.callID, Payload: f.payload.String(), Item: item, Index: None, Raw: f.Raw}
	if kind == KindSearch {
		call.Tool = SearchID
	}
	return call, ok
}

// ReadCall reads a Responses item as a call, if it is one.
func ReadCall(item gjson.Result, index int) (Call, bool) {
	f := readItem(item)
	return f.call(index)
}

// readChatCall reads an entry of tool_calls, or a streamed piece of one.
func readChatCall(object gjson.Result) Call {
	call := Call{Kind: KindFunction, Raw: object.Raw}
	for key, value := range object.ForEach {
		switch key.Str {
		case "id":
			call.CallID = value.Str
		case "function", "custom":
			if value.IsObject() {
				var f itemFields
				f.read(value)
				call.Kind, call.Tool.Name, call.Payload = Kind(key.Str), f.tool.Name, f.payload.String()
			}
		}
	}
	return call
}

func (r *Request) readItems(list gjson.Result) {
	if list.Type == gjson.String {
		r.Items = []Item{{Type: ItemMessage, Role: "user", Content: Content(list.Raw), Raw: list.Raw, Offset: list.Index}}
	}
	if !list.IsArray() {
		return
	}
	for _, object := range list.ForEach {
		if r.pastLimit() != nil {
			return
		}
		f := readItem(object)
		if r.API == Chat {
			r.addMessage(&f)
		} else {
			r.addItem(&f)
		}
		r.Items = append(r.Items, f.Item)
	}
}

func (r *Request) addMessage(f *itemFields) {
	item := len(r.Items)
	if f.Role == "tool" {
		r.Results = append(r.Results, Result{Kind: KindFunction, CallID: f.callID, Output: f.Content, Item: item})
	}
	if f.nestedCalls.IsArray() {
		for index, object := range f.nestedCalls.ForEach {
			if r.pastLimit() != nil {
				return
			}
			call := readChatCall(object)
			call.Item, call.Index = item, int(index.Num)
			r.Calls = append(r.Calls, call)
		}
	}
}

func (r *Request) addItem(f *itemFields) {
	item := len(r.Items)
	if call, ok := f.call(item); ok {
		r.Calls = append(r.Calls, call)
	}
	if kind, ok := resultKinds[f.Type]; ok {
		r.Results = append(r.Results, Result{Kind: kind, CallID: f.callID, Output: Content(f.output), Item: item})
	}
	if f.Type == ItemAdditionalTools || f.Type == ItemSearchOutput {
		r.readTools(f.tools, item)
	}
}
