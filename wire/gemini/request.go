package gemini

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

// reader reads one request, and stays as its layout.
type reader struct {
	*reading.Nested
	// asList says that a stream was asked for without server-sent events, so the reply is a JSON list.
	asList bool
}

func (api) ReadRequest(m *wire.Message) (*wire.Request, error) {
	nested, err := reading.NewNested(API, m.Body)
	if err != nil {
		return nil, err
	}
	r, request := &reader{Nested: nested}, nested.Request
	request.Layout = r
	if match := address.FindStringSubmatch(reading.WithoutQuery(m.Path)); match != nil {
		request.Model, request.Stream = match[1], match[2] == streamGenerate
	}
	if request.Stream && m.Query != nil && m.Query.Get("alt") != "sse" {
		request.Stream, r.asList = false, true
	}
	request.WantsSignatures = !earlyModel.MatchString(request.Model)
	r.readPrompt(r.field("systemInstruction"))
	for tool := range r.elements(r.field("tools")) {
		r.readTool(tool)
	}
	r.readContents(r.field("contents"))
	r.readChoice(r.field("toolConfig").get("functionCallingConfig"))
	r.readSettings(r.field("generationConfig"))
	if err := reading.PastLimit(request); err != nil {
		return nil, err
	}
	return request, nil
}

func (r *reader) readPrompt(prompt node) {
	var texts []string
	for part := range r.elements(prompt.get("parts")) {
		r.checkPart(part)
		texts = append(texts, part.get("text").Str)
	}
	r.Request.Instructions = strings.Join(texts, "\n")
	r.Place(wire.Ref{Part: wire.PartPrompt}, prompt.at)
}

// readTool reads an entry of tools. Each of its members but the functions is a hosted tool.
func (r *reader) readTool(entry node) {
	for key, value := range entry.members {
		if kind := schema.CamelCase(key); kind != "functionDeclarations" {
			r.AddTool(wire.Tool{Kind: wire.Kind("google " + kind)}, value.Result, value.at)
			continue
		}
		for function := range r.elements(value) {
			r.readFunction(function)
		}
	}
}

func (r *reader) readFunction(function node) {
	tool := wire.Tool{ID: wire.ToolID{Name: function.get("name").Str}, Kind: wire.KindFunction, RawDescription: function.get("description").Raw}
	parameters, asJSONSchema := function.get("parameters"), function.get("parametersJsonSchema")
	switch {
	case tool.ID.Name == "":
		tool.Malformed = "a function without a name"
	case parameters.Exists() && asJSONSchema.Exists():
		tool.Malformed = "a function with both parameters and parametersJsonSchema"
	}
	var at wire.Path
	tool.Schema, at = r.readSchema(parameters, asJSONSchema, tool.ID)
	r.Place(r.AddTool(tool, function.Result, function.at).With(wire.DetailSchema), at)
}

var choiceModes = map[string]wire.ChoiceMode{
	"": wire.ChoiceAuto, "MODE_UNSPECIFIED": wire.ChoiceAuto, "AUTO": wire.ChoiceAuto, "VALIDATED": wire.ChoiceAuto,
	"ANY": wire.ChoiceRequired, "NONE": wire.ChoiceNone,
}

func (r *reader) readChoice(config node) {
	r.Place(wire.Ref{Part: wire.PartChoice}, config.at)
	if !config.Exists() {
		return
	}
	mode, names := strings.ToUpper(config.get("mode").String()), config.get("allowedFunctionNames")
	choice := &r.Request.Choice
	*choice = wire.Choice{Raw: config.Raw, Mode: cmp.Or(choiceModes[mode], wire.ChoiceInvalid)}
	// Under any other mode the names limit nothing.
	if mode == "ANY" || mode == "VALIDATED" {
		for name := range r.elements(names) {
			choice.Tools = append(choice.Tools, wire.Chosen{ID: wire.ToolID{Name: name.Str}, Kind: wire.KindFunction, Raw: name.Raw})
		}
	}
	switch {
	case len(choice.Tools) == 1 && choice.Mode == wire.ChoiceRequired:
		choice.Mode = wire.ChoiceNamed
	case len(choice.Tools) > 0:
		choice.Mode, choice.Inner = wire.ChoiceAllowed, choice.Mode
	}
	for i := range choice.Tools {
		r.Place(choice.Ref(i).With(wire.DetailName), names.at.Index(i))
	}
	r.checkChoice(mode)
}

func (r *reader) readSettings(config node) {
	member := func(key string) wire.Setting { return wire.Setting{At: config.get(key).at, Value: config.get(key).Raw} }
	output := wire.Setting{}
	output.Value, output.At = r.readSchema(config.get("responseSchema"), config.get("responseJsonSchema"), wire.ToolID{})
	kind := wire.Setting{At: config.get("responseMimeType").at}
	switch isJSON := config.get("responseMimeType").Str == "application/json"; {
	case isJSON && output.Value != "":
		kind.Value = `"json_schema"`
	case isJSON:
		kind.Value = `"json_object"`
	default:
		output.Waived = true // its loss is that of the kind
	}
	// Each model has its own levels, or a budget.
	thinking := config.get("thinkingConfig")
	effort := wire.Setting{At: thinking.at, Waived: thinking.get("thinkingLevel").Exists() || thinking.get("thinkingBudget").Exists()}
	r.Request.Settings = map[string]wire.Setting{
		"text.format.type": kind, "text.format.schema": output, "reasoning.effort": effort,
		"temperature": member("temperature"), "top_p": member("topP"), "max_output_tokens": member("maxOutputTokens"),
		"stop": member("stopSequences"), "n": member("candidateCount"),
	}
}

func textPart(text string) string { return rawjson.Texts("text", text) }

func (api) ReadContent(content wire.Content) []wire.ContentPart {
	var parts []wire.ContentPart
	for _, value := range gjson.Parse(string(content)).Array() {
		part := node{Result: value}
		read := wire.ContentPart{Type: "text", Text: part.get("text").Str}
		if inline := part.get("inlineData"); inline.Exists() {
			read.Type, read.Attachment = "inlineData", reading.DataURL(inline.get("mimeType").Str, inline.get("data").Str)
		}
		if file := part.get("fileData"); file.Exists() {
			read.Type, read.Attachment = "fileData", file.get("fileUri").Str
		}
		parts = append(parts, read)
	}
	return parts
}
