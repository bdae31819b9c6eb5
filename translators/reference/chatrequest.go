package reference

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/chat"
	"github.com/toolcert/toolcert/wire/responses"
)

// toChat turns a Responses request into a Chat Completions request.
func (x *exchange) toChat(request *wire.Request) (string, error) {
	if err := x.flattenToFunctions(request, "Chat Completions"); err != nil {
		return "", err
	}
	tools := make([]string, len(x.tools.offers))
	for i, o := range x.tools.offers {
		tools[i] = rawjson.Object("type", `"function"`, "function", rawjson.Object(o.function()...))
	}
	x.toolsOut = len(tools)
	toolMembers, err := x.tools.toolMembers(request, chat.API, tools)
	if err != nil {
		return "", err
	}
	body := rawjson.Members{
		"model", rawjson.Present(request.Field("model")),
		"temperature", rawjson.Present(request.Field("temperature")),
		"top_p", rawjson.Present(request.Field("top_p")),
		"max_tokens", rawjson.Present(request.Field("max_output_tokens")),
		"reasoning_effort", rawjson.Present(request.Field("reasoning").Get("effort")),
		"response_format", responseFormat(request.Field("text").Get("format")),
	}
	if request.Stream {
		body = append(body, "stream", "true", "stream_options", `{"include_usage":true}`)
	}
	return rawjson.AddArray(rawjson.Object(append(body, toolMembers...)...), "messages", x.chatMessages(request)), nil
}

// flattenToFunctions makes the toolset for an API that has only functions, and stores no history.
func (x *exchange) flattenToFunctions(request *wire.Request, api string) error {
	if key := storedHistory(request); key != "" {
		return refuse(key, "%s stores no history. Send the whole conversation as input, without %s", api, key)
	}
	x.tools = newToolset(request, x.Namer, func(string) bool { return false })
	for _, tool := range x.tools.hosted {
		x.unsupported("tool", string(tool.Kind))
	}
	return nil
}

// storedHistory names what refers to history that the provider holds, if anything does.
func storedHistory(request *wire.Request) string {
	for _, key := range []string{"previous_response_id", "conversation"} {
		if request.Field(key).String() != "" {
			return key
		}
	}
	for i := range request.Items {
		if request.Items[i].Type == wire.ItemReference {
			return request.Spell(wire.ItemRef(i))
		}
	}
	return ""
}

func responseFormat(format gjson.Result) string {
	switch format.Get("type").Str {
	case "json_schema":
		return rawjson.Object("type", `"json_schema"`, "json_schema", rawjson.With(format.Raw, "type", ""))
	case "json_object":
		return format.Raw
	}
	return ""
}

// transcript gathers Chat messages. Responses spreads one turn of the model
// over several items, where Chat wants one assistant message.
type transcript struct {
	*exchange
	messages   []string
	prompt     chatContent // the instructions and the messages of developers that open the conversation
	said       chatContent // by the model, in the turn under way
	reasoning  []string
	signatures map[string]string // by call id
}

func (x *exchange) chatMessages(request *wire.Request) []string {
	t := transcript{exchange: x, signatures: map[string]string{}}
	if instructions := request.Field("instructions"); instructions.Str != "" {
		t.addPrompt(wire.Content(instructions.Raw))
	}
	for _, step := range arrange(request) {
		switch {
		case step.calls != nil:
			t.addCalls(step.calls)
		case step.orphan != nil:
			t.addUserMessage(orphanContent(x.tools.output(step.orphan)))
		default:
			t.addItem(step.item)
		}
	}
	t.endTurn(nil)
	if len(t.prompt.texts) == 0 {
		return t.messages
	}
	return slices.Insert(t.messages, 0, rawjson.Object("role", `"system"`, "content", t.prompt.text()))
}

// addPrompt makes one system message, at the start, since local servers refuse any other. A later prompt is the user's text.
func (t *transcript) addPrompt(content wire.Content) {
	converted := t.chatContent(content)
	if len(t.messages)+len(t.said.texts)+len(converted.files) > 0 {
		t.addUserMessage(content)
		return
	}
	t.prompt.texts = append(t.prompt.texts, converted.texts...)
}

func (t *transcript) addItem(item *wire.Item) {
	switch {
	case item.Type == wire.ItemAdditionalTools: // it has a role, but is no message
	case item.Type == wire.ItemReasoning:
		parsed := gjson.Parse(item.Raw)
		if text := responses.ReasoningText(parsed); text != "" {
			t.reasoning = append(t.reasoning, text)
		}
		if callID, signature := openSignature(parsed.Get("encrypted_content").Str); signature != "" {
			t.signatures[callID] = signature
		}
	case item.Type != wire.ItemMessage:
		t.unsupported("item", item.Type)
		if item.Content != "" {
			t.addUserMessage(item.Content)
		}
	case item.Role == "assistant":
		t.said.texts = append(t.said.texts, t.chatContent(item.Content).texts...)
	case item.Role == "developer" || item.Role == "system":
		t.addPrompt(item.Content)
	default:
		t.addUserMessage(item.Content)
	}
}

func (t *transcript) addUserMessage(content wire.Content) {
	t.endTurn(nil)
	converted := t.chatContent(content)
	t.messages = append(t.messages, rawjson.Object("role", `"user"`, "content", converted.whole()))
}

// endTurn writes the assistant message, if the model said or called anything.
func (t *transcript) endTurn(calls []string) {
	content := "null"
	if len(t.said.texts) > 0 {
		content = t.said.text()
	}
	if len(t.said.texts)+len(calls) > 0 {
		t.messages = append(t.messages, rawjson.Object("role", `"assistant"`, "content", content,
			"reasoning_content", rawjson.OptionalQuote(strings.Join(t.reasoning, "\n")), "tool_calls", rawjson.OptionalArray(calls)))
	}
	t.said, t.reasoning = chatContent{}, nil
}

func (t *transcript) addCalls(calls []*answered) {
	entries := make([]string, len(calls))
	for i, call := range calls {
		alias, _ := t.tools.upstream(call.Tool, call.Kind)
		entries[i] = rawjson.Object("id", rawjson.Quote(call.id()), "type", `"function"`,
			"function", rawjson.Object("name", rawjson.Quote(alias), "arguments", functionArguments(call.Call)),
			"extra_content", t.signatures[call.CallID])
	}
	t.endTurn(entries)
	var files []string // a tool message holds only text, so these follow in a user message
	for _, call := range calls {
		output := noResult
		if call.result != nil {
			output = t.tools.output(call.result)
		}
		content := t.chatContent(output)
		if len(content.files) > 0 {
			files = append(append(files, chatTextPart(rawjson.Quote("Attached to the result of "+call.id()+":"))), content.files...)
			content.addText(`"[The attachments follow in the next user message.]"`)
		}
		t.messages = append(t.messages, rawjson.Object("role", `"tool"`, "tool_call_id", rawjson.Quote(call.id()), "content", content.text()))
	}
	if len(files) > 0 {
		t.messages = append(t.messages, rawjson.Object("role", `"user"`, "content", rawjson.Array(files...)))
	}
}
