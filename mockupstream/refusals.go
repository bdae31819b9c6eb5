package mockupstream

import (
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/jsonschema"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// These are refusals of OpenAI's that no profile has. The mock makes them only when no Director gives the reply.

func badRequest(code, message string) *Failure {
	return &Failure{Mode: FailBefore, Status: http.StatusBadRequest, Type: wire.InvalidRequest, Code: code, Message: message}
}

// numericSettings yields each setting, at the top level or wherever the API keeps its settings. One that is no number is 0.
func numericSettings(req *wire.Request) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for _, field := range req.Fields {
			if !yield(field.Key, field.Value.Num) {
				return
			}
		}
		for member, setting := range req.Settings {
			if !yield(member, gjson.Parse(setting.Value).Num) {
				return
			}
		}
	}
}

func isTokenLimit(member string) bool { return strings.HasSuffix(member, "_tokens") }

// outOfRange refuses a temperature over 2, and more tokens than any model has.
func outOfRange(req *wire.Request) *Failure {
	const maxTemperature, maxTokens = 2, 10_000_000
	for member, value := range numericSettings(req) {
		switch {
		case member == "temperature" && value > maxTemperature:
			return badRequest("", "Invalid 'temperature': it is above the maximum of 2.")
		case isTokenLimit(member) && value > maxTokens:
			return badRequest(wire.CodeOverflow, "This model's maximum context length is 10000000 tokens.")
		}
	}
	return nil
}

// looseStrictTool refuses a strict function whose schema has an optional property, or allows further ones.
func looseStrictTool(req *wire.Request) *Failure {
	for _, tool := range req.Tools {
		if tool.Strict == "true" && !jsonschema.Parse(tool.Schema).IsStrict() {
			return badRequest("invalid_function_parameters",
				"Invalid schema for function '"+tool.ID.Name+"': 'required' is required to be supplied and to be an array including every key in properties.")
		}
	}
	return nil
}

// inputFromTheModel refuses a message of the model's with a part of the type that only others' messages have.
func inputFromTheModel(req *wire.Request) *Failure {
	isInput := func(part wire.ContentPart) bool { return part.Type == "input_text" }
	for _, item := range req.Items {
		if item.Role == "assistant" && slices.ContainsFunc(req.API.ReadContent(item.Content), isInput) {
			return badRequest("invalid_value", "Invalid value: 'input_text'. Supported values are: 'output_text' and 'refusal'.")
		}
	}
	return nil
}

// renamedCompaction refuses a compaction item that comes back under another id: https://github.com/Soju06/codex-lb/pull/1316
func renamedCompaction(req *wire.Request) *Failure {
	for _, item := range compactions(req) {
		if id, _ := responses.OpenCompaction(item); id != "" && item.ID != "" && item.ID != id {
			return badRequest("invalid_encrypted_content", "The encrypted content for item "+item.ID+" could not be verified.")
		}
	}
	return nil
}
