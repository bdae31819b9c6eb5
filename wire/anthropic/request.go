package anthropic

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// reader reads one request. Neighbouring messages of one role are one item, as they are one turn to the
// API, but each result is an item of its own.
type reader struct {
	*reading.Nested
	// prose holds the texts and attachments of the latest item, and role is empty if no more can join it.
	prose []string
	role  string
	calls bool // the latest item has any
	marks int  // for the cache
}

func (api) ReadRequest(m *wire.Message) (*wire.Request, error) {
	nested, err := reading.NewNested(API, m.Body)
	if err != nil {
		return nil, err
	}
	r, request := &reader{Nested: nested}, nested.Request
	request.Model, request.Stream = request.Field("model").Str, request.Field("stream").Bool()
	request.WantsSignatures = thinks(request)
	r.readSystem(request.Field("system"))
	for index, tool := range r.Elements(request.Field("tools")) {
		r.readTool(tool, wire.Path("tools").Index(index))
	}
	for index, message := range r.Elements(request.Field("messages")) {
		r.readMessage(message, wire.Path("messages").Index(index))
	}
	r.endItem()
	r.readChoice(request.Field("tool_choice"))
	request.Settings = settingsOf(request)
	r.checkSettings(m.Header)
	if err := reading.PastLimit(request); err != nil {
		return nil, err
	}
	return request, nil
}

func (r *reader) readSystem(system gjson.Result) {
	if system.Type == gjson.String || system.IsArray() {
		r.Request.Instructions = wire.Content(system.Raw).Text()
	}
	for index, block := range r.Elements(system) {
		r.checkBlock(block, wire.Path("system").Index(index))
	}
}

// hostedType matches the types of the tools that Anthropic defines, which but for a few end in their date.
var hostedType = regexp.MustCompile(`^([a-z0-9_]+_20\d{6}|tool_search_tool_(regex|bm25)|mcp_toolset)$`)

func (r *reader) readTool(value gjson.Result, at wire.Path) {
	tool := wire.Tool{
		ID: wire.ToolID{Name: value.Get("name").Str}, Kind: wire.KindFunction, RawDescription: value.Get("description").Raw,
		Schema: rawjson.Present(value.Get("input_schema")), Strict: rawjson.Present(value.Get("strict")),
	}
	switch kind := value.Get("type").Str; {
	case hostedType.MatchString(kind):
		tool.Kind = wire.Kind(kind)
	case kind != "" && kind != "custom":
		tool.Malformed = "a tool of the type " + strconv.Quote(kind)
	case tool.ID.Name == "":
		tool.Malformed = "a tool without a name"
	case tool.Schema == "":
		tool.Malformed = "a tool without an input_schema"
	}
	r.countMark(value)
	r.checkSchemaRoot(&tool, r.AddTool(tool, value, at))
}

func (r *reader) readMessage(message gjson.Result, at wire.Path) {
	role, content := message.Get("role").Str, message.Get("content")
	r.checkMessage(message, at)
	if !content.IsArray() || content.Get("#").Int() == 0 {
		r.enter(role, message, at)
		r.prose = append(r.prose, rawjson.Texts("type", blockText, "text", content.Str))
		return
	}
	for index, block := range r.Elements(content) {
		blockAt := at.Member("content").Index(index)
		r.checkBlock(block, blockAt)
		if block.Get("type").Str == blockResult && role == "user" {
			r.readResult(block, blockAt)
			continue
		}
		r.enter(role, message, at)
		r.readBlock(block, blockAt)
	}
}

// enter begins an item, unless the latest one has that role.
func (r *reader) enter(role string, message gjson.Result, at wire.Path) {
	if role == "" || role != r.role {
		r.endItem()
		r.AddItem(wire.Item{Type: wire.ItemMessage, Role: role}, message, at)
		r.role = role
	}
}

func (r *reader) endItem() {
	r.EndItem(r.prose)
	r.prose, r.role, r.calls = nil, "", false
}

func (r *reader) readBlock(block gjson.Result, at wire.Path) {
	switch kind := block.Get("type").Str; {
	case kind == blockCall && r.role == "assistant":
		r.AddCall(block.Get("name").Str, block.Get("id").Str, block.Get("input"), block, at)
		r.calls = true
	case kind == blockThinking || kind == blockRedacted:
		signature := wire.Signature{
			Token: cmp.Or(block.Get("signature").Str, block.Get("data").Str), Text: block.Get("thinking").Str,
			Late: r.calls || len(r.prose) > 0,
		}
		r.AddSignature(signature, at)
		r.checkSignature(signature.Token, kind, at)
	default:
		r.prose = append(r.prose, block.Raw)
	}
}

func (r *reader) readResult(block gjson.Result, at wire.Path) {
	r.endItem()
	content := block.Get("content")
	for index, inner := range r.Elements(content) {
		r.checkBlock(inner, at.Member("content").Index(index))
	}
	result := r.AddResult(wire.Result{CallID: block.Get("tool_use_id").Str, Output: wire.Content(rawjson.Present(content))}, block, at)
	r.Place(result.With(wire.DetailCallID), at.Member("tool_use_id"))
}

var choiceModes = map[string]wire.ChoiceMode{"auto": wire.ChoiceAuto, "any": wire.ChoiceRequired, "none": wire.ChoiceNone, "tool": wire.ChoiceNamed}

func (r *reader) readChoice(value gjson.Result) {
	if value.Type == gjson.Null {
		return
	}
	choice := wire.Choice{Raw: value.Raw, Mode: cmp.Or(choiceModes[value.Get("type").Str], wire.ChoiceInvalid)}
	name := wire.ToolID{Name: value.Get("name").Str}
	isHosted := func(tool wire.Tool) bool { return tool.ID == name && !tool.Kind.Callable() }
	switch {
	case choice.Mode != wire.ChoiceNamed:
	case name.Name == "":
		choice.Mode = wire.ChoiceInvalid
	case slices.ContainsFunc(r.Request.Tools, isHosted):
		choice.Mode = wire.ChoiceHosted
	default:
		choice.Tools = []wire.Chosen{{ID: name, Kind: wire.KindFunction, Raw: value.Raw}}
	}
	r.Request.Choice = choice
}

func (api) ReadContent(content wire.Content) []wire.ContentPart {
	if !strings.HasPrefix(string(content), "[") {
		return []wire.ContentPart{{Text: wire.Unquote(string(content))}}
	}
	var parts []wire.ContentPart
	for _, block := range gjson.Parse(string(content)).ForEach {
		part := wire.ContentPart{Type: block.Get("type").Str, Text: block.Get("text").Str}
		switch source := block.Get("source"); source.Get("type").Str {
		case "base64":
			part.Attachment = reading.DataURL(source.Get("media_type").Str, source.Get("data").Str)
		case "text":
			part.Text = source.Get("data").Str
		default:
			part.Attachment = cmp.Or(source.Get("url").Str, source.Get("file_id").Str)
		}
		parts = append(parts, part)
	}
	return parts
}
