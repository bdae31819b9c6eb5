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
	tool                    ToolID
	callID, output, payload string // the last two are raw
	tools                   toolList
}

// toolList is the tools member of an item.
type toolList struct {
	raw          string
	offset, item int
}

// read hands a Chat message's tool_calls to readCalls, unless that is nil.
func (f *itemFields) read(in *cursor, readCalls func()) {
	for key := range in.members {
		switch key {
		case "type":
			f.Type = in.string()
		case "role":
			f.Role = in.string()
		case "id":
			f.ID = in.string()
		case "content":
			f.Content = Content(in.rawUnlessNull())
		case "name":
			f.tool.Name = in.string()
		case "namespace":
			f.tool.Namespace = in.string()
		case "call_id", "tool_call_id":
			f.callID = in.string()
		case "arguments", "input":
			f.payload = in.raw()
		case "output":
			f.output = in.rawUnlessNull()
		case "tools":
			f.tools.raw = in.raw()
			f.tools.offset = in.consumed() - len(f.tools.raw)
		case "tool_calls":
			if readCalls != nil {
				readCalls()
			}
		}
	}
}

func readItem(in *cursor, readCalls func()) itemFields {
	var f itemFields
	mark := in.consumed()
	f.read(in, readCalls)
	if f.Raw, f.Offset = in.since(mark); f.Type == "" && f.Role != "" {
		f.Type = ItemMessage
	}
	return f
}

func (f *itemFields) call(item int) (Call, bool) {
	kind, ok := callKinds[f.Type]
	call := Call{Tool: f.tool, Kind: kind, CallID: f.callID, Payload: gjson.Parse(f.payload).String(), Item: item, Index: None, Raw: f.Raw}
	if kind == KindSearch {
		call.Tool = SearchID
	}
	return call, ok
}

// ReadCall reads a Responses item as a call, if it is one.
func ReadCall(item gjson.Result, index int) (Call, bool) {
	f := readItem(newCursor(item.Raw, 0), nil)
	return f.call(index)
}

// readChatCall reads an entry of tool_calls, or a streamed piece of one.
func readChatCall(in *cursor) Call {
	call, mark := Call{Kind: KindFunction}, in.consumed()
	for key := range in.members {
		switch key {
		case "id":
			call.CallID = in.string()
		case "function", "custom":
			if in.peek() == '{' {
				var f itemFields
				f.read(in, nil)
				call.Kind, call.Tool.Name, call.Payload = Kind(key), f.tool.Name, gjson.Parse(f.payload).String()
			}
		}
	}
	call.Raw, _ = in.since(mark)
	return call
}

// readItems reads the conversation, and returns the lists of tools in it.
func (r *Request) readItems(in *cursor) (lists []toolList) {
	r.Items, r.Calls, r.Results = nil, nil, nil // the last of a repeated key counts
	if in.peek() == '"' {
		raw := in.raw()
		r.Items = []Item{{Type: ItemMessage, Role: "user", Content: Content(raw), Raw: raw, Offset: in.consumed() - len(raw)}}
		return nil
	}
	for item := range in.elements {
		if r.API == Chat {
			r.readMessage(in, item)
		} else if list := r.readInputItem(in, item); list.raw != "" {
			lists = append(lists, list)
		}
		in.stop(r.pastLimit())
	}
	return lists
}

func (r *Request) readMessage(in *cursor, item int) {
	first := len(r.Calls)
	f := readItem(in, func() {
		r.Calls = r.Calls[:first]
		for index := range in.elements {
			call := readChatCall(in)
			call.Item, call.Index = item, index
			r.Calls = append(r.Calls, call)
			in.stop(r.pastLimit())
		}
	})
	if r.Items = append(r.Items, f.Item); f.Role == "tool" {
		r.Results = append(r.Results, Result{Kind: KindFunction, CallID: f.callID, Output: f.Content, Item: item})
	}
}

func (r *Request) readInputItem(in *cursor, item int) toolList {
	f := readItem(in, nil)
	r.Items = append(r.Items, f.Item)
	if call, ok := f.call(item); ok {
		r.Calls = append(r.Calls, call)
	}
	if kind, ok := resultKinds[f.Type]; ok {
		r.Results = append(r.Results, Result{Kind: kind, CallID: f.callID, Output: Content(f.output), Item: item})
	}
	if f.Type != ItemAdditionalTools && f.Type != ItemSearchOutput {
		return toolList{}
	}
	f.tools.item = item
	return f.tools
}
