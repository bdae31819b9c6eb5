// Package anthropic is Anthropic's Messages API.
package anthropic

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
)

// API is Messages.
var API wire.API = api{}

// Style is that of a translator which calls it.
const Style wire.Style = "anthropic"

// VersionHeader must be on every request.
const VersionHeader = "Anthropic-Version"

// The shapes that only this API has.
const (
	ShapeRedactedThinking wire.Shape = "redacted thinking before its thinking"
	ShapeOmittedThinking  wire.Shape = "thinking that is only a signature"
	ShapeTwoThoughts      wire.Shape = "two blocks of thinking"
	ShapeFullContext      wire.Shape = "a full context window in place of the token limit"
)

type api struct{}

func (api) Name() string                  { return string(Style) }
func (api) Endpoint() string              { return "/messages" }
func (a api) Address(string, bool) string { return a.Endpoint() }

func (api) Routes() []wire.Route {
	var routes []wire.Route
	// Its clients add the version themselves, also to a base URL that has one.
	for _, version := range []string{"", "/v1"} {
		routes = append(routes,
			wire.Route{Method: http.MethodPost, Pattern: version + "/messages"},
			wire.Route{Method: http.MethodPost, Pattern: version + "/messages/count_tokens", Answer: tokenCount},
			wire.Route{Method: http.MethodGet, Pattern: version + "/models", Header: VersionHeader, Answer: modelList})
	}
	return routes
}

func tokenCount(asked wire.Asked) string { return fmt.Sprintf(`{"input_tokens":%d}`, asked.Tokens) }

func modelList(asked wire.Asked) string {
	const model = `{"type":"model","id":%[1]q,"display_name":%[1]q,"created_at":"2026-01-01T00:00:00Z"}`
	return fmt.Sprintf(`{"data":[`+model+`],"has_more":false,"first_id":%[1]q,"last_id":%[1]q}`, asked.Model)
}

// Match asks for the version, since many other services have a path that ends in /messages.
func (a api) Match(method, path string) bool {
	path = reading.WithoutQuery(path)
	return strings.EqualFold(method, http.MethodPost) && (path == a.Endpoint() || strings.HasSuffix(path, "/v1"+a.Endpoint()))
}

// unforceable matches the models that always think, and refuse every forced choice.
// https://platform.claude.com/docs/en/models/opus-5-5/whats-new-opus-5-5
var unforceable = regexp.MustCompile(`opus-5[.-]5|fable-5[.-]1`)

var traits = wire.Traits{
	CallsInMessage: true, ObjectArguments: true, NoDeveloperRole: true, NoImageDetail: true, ClosedSchema: true, LimitsBeforeStream: true,
	ReducedOutputSchema: true,
	Questions:           questions,
	ToolForm:            `{"name":...,"input_schema":...}%.0s`,
	CannotBeForced:      unforceable.MatchString,
	OwnChecks:           []string{choiceShape, emptyContent, thinkingBudget, cacheMarks, schemaKeyword, choiceUnderThinking, signatureInvalid},
	OwnShapes:           []wire.Shape{ShapeRedactedThinking, ShapeOmittedThinking, ShapeTwoThoughts, ShapeFullContext},
	UnsentShapes:        []wire.Shape{wire.ShapeNoEventNames, wire.ShapeNoUsage, wire.ShapeNoStream},
	Signs:               []string{"system", "tools.0.input_schema"},
}

func (api) Traits() wire.Traits { return traits }

var (
	partPaths = map[wire.Part]wire.Path{
		wire.PartPrompt: "system", wire.PartTools: "tools", wire.PartItems: "messages", wire.PartChoice: "tool_choice", wire.PartChosen: "tool_choice",
	}
	detailPaths = map[wire.Detail]wire.Path{
		wire.DetailName: "name", wire.DetailDescription: "description", wire.DetailSchema: "input_schema",
		wire.DetailCallID: "id", wire.DetailPayload: "input", wire.DetailCalls: "content",
	}
)

func (api) Path(ref wire.Ref) wire.Path {
	return partPaths[ref.Part].Join(detailPaths[ref.Detail]).Join(ref.Below)
}

var roles = map[string]wire.Role{
	"system": wire.RoleStructure, "content_block": wire.RoleStructure, "partial_json": wire.RoleStructure, "source": wire.RoleStructure,
	"cache_control": wire.RoleStructure, "output_config": wire.RoleStructure, "disable_parallel_tool_use": wire.RoleStructure,
	"budget_tokens": wire.RoleCount, "top_k": wire.RoleCount, "thinking_tokens": wire.RoleCount,
	"cache_read_input_tokens": wire.RoleCount, "cache_creation_input_tokens": wire.RoleCount,
	"stop_reason": wire.RoleWord, "media_type": wire.RoleWord,
	"tool_use_id": wire.RoleID,
}

func (api) RoleOf(object gjson.Result, key string) wire.Role {
	if key == "input" && strings.HasSuffix(object.Get("type").Str, blockCall) {
		return wire.RolePayload
	}
	return roles[key]
}

// The types of block that the reader and the writer know.
const (
	blockText     = "text"
	blockThinking = "thinking"
	blockRedacted = "redacted_thinking"
	blockCall     = "tool_use"
	blockResult   = "tool_result"
)
