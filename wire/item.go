package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Types of items. They are named as in the API that the client speaks.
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
	ItemAgentMessage    = "agent_message"
	ItemReference       = "item_reference"
	ItemCompaction      = "compaction"
	ItemTrigger         = "compaction_trigger"
	ItemSettings        = "configuration_update"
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

// Item is an entry of the conversation. A message that is a tool's result has that type, and no Content.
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

// ContentPart is a text or an attachment.
type ContentPart struct {
	Type string // in the API's word; empty if the content is a string
	Text string
	// Attachment is the address or the data of an image or a file, and Detail an image's resolution.
	Attachment, Detail string
}

// Call is a call to a tool, in a history or in a reply.
type Call struct {
	Tool   ToolID
	Kind   Kind
	CallID string
	// Payload is a function's arguments, a custom tool's input, or the raw JSON
	// of a search's arguments.
	Payload string
	// RawPayload is the payload's member as it stands, or is empty if there is none.
	RawPayload string
	Item       int // index among the request's or the reply's items
	Index      int // index among the calls of its message, or None if it is an item itself
	Raw        string
	Offset     int // of Raw in the request
}

// Ref is the call's place in a request.
func (c *Call) Ref() Ref {
	return Ref{Part: PartCall, Place: Place{c.Item, c.Index, None}, Kind: c.Kind}
}

// Result is the outcome of a call, as the client reports it.
type Result struct {
	Kind   Kind
	CallID string
	Output Content // empty for a search, whose tools are in Request.Tools
	// Value is the raw JSON that Output was read from, in an API whose results are objects.
	Value string
	Item  int
}

// Ref is the result's place.
func (r *Result) Ref() Ref { return Ref{Part: PartResult, Place: Place{r.Item, None, None}} }
