// Package gemini is Google's Gemini API: generateContent, and its stream.
//
// Its JSON stands for protocol buffers, so each key may be in camel case or in snake case, and a list of one may be written without brackets.
package gemini

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

// API is Gemini's.
var API wire.API = api{}

// Style is that of a translator which calls it.
const Style wire.Style = "gemini"

// StandIn is the signature that the API takes for a call which the model did not make.
const StandIn = "skip_thought_signature_validator"

// The shapes that only this API has.
const (
	ShapeMalformedCall wire.Shape = "a malformed call in place of the token limit"
	ShapeRecitation    wire.Shape = "a recitation in place of the token limit"
	ShapeOtherReason   wire.Shape = "an unnamed reason in place of the token limit"
	ShapeBlockedPrompt wire.Shape = "a blocked prompt in place of the token limit"
)

const (
	generate       = "generateContent"
	streamGenerate = "streamGenerateContent"
)

type api struct{}

func (api) Name() string       { return string(Style) }
func (a api) Endpoint() string { return a.Address("MODEL", false) }

func (api) Address(model string, streamed bool) string {
	if streamed {
		return "/models/" + model + ":" + streamGenerate
	}
	return "/models/" + model + ":" + generate
}

func (api) Routes() []wire.Route {
	routes := []wire.Route{{Method: http.MethodGet, Pattern: "/v1beta/models", Answer: modelList}}
	// Its clients add the version themselves, also to a base URL that has one.
	for _, version := range []string{"", "/v1", "/v1beta", "/v1alpha"} {
		model := version + "/models/{model:.+}:"
		routes = append(routes,
			wire.Route{Method: http.MethodGet, Pattern: version + "/models", Header: "X-Goog-Api-Key", Answer: modelList},
			wire.Route{Method: http.MethodPost, Pattern: model + generate},
			wire.Route{Method: http.MethodPost, Pattern: model + streamGenerate},
			wire.Route{Method: http.MethodPost, Pattern: model + "countTokens", Answer: tokenCount})
	}
	return routes
}

func tokenCount(asked wire.Asked) string { return fmt.Sprintf(`{"totalTokens":%d}`, asked.Tokens) }

func modelList(asked wire.Asked) string {
	return fmt.Sprintf(`{"models":[{"name":%q,"supportedGenerationMethods":[%q,"countTokens"]}]}`, "models/"+asked.Model, generate)
}

var address = regexp.MustCompile(`/models/(.+):(` + generate + `|` + streamGenerate + `)$`)

func (api) Match(method, path string) bool {
	return strings.EqualFold(method, http.MethodPost) && address.MatchString(reading.WithoutQuery(path))
}

var (
	// Models before Gemini 3 give calls no ids, and do without their signatures.
	earlyModel = regexp.MustCompile(`gemini-[12]\b`)
	laterModel = regexp.MustCompile(`gemini-[3-9]\b`)
)

var traits = wire.Traits{
	CallsInMessage: true, OptionalCallID: true, LooseCallIDs: true, ObjectArguments: true, TextResults: true,
	NoDeveloperRole: true, NoImageDetail: true, ReducedSchemas: true, ReducedOutputSchema: true, ClosedSchema: true, LimitsBeforeStream: true,
	ToolForm:  `{"functionDeclarations":[{"name":...}]}%.0s`,
	Questions: questions,
	OwnChecks: []string{
		choiceShape, choiceWithoutTools, emptyContent, schemaKeyword, schemaItems, callUnanswered, resultOrphan, messageOrder, signatureInvalid, reasoningReplay,
	},
	OwnShapes: []wire.Shape{ShapeMalformedCall, ShapeRecitation, ShapeOtherReason, ShapeBlockedPrompt},
	// Google's own SDK fails on a comment.
	UnsentShapes: []wire.Shape{wire.ShapeComments, wire.ShapeNoUsage, wire.ShapeNoStream},
}

func (api) Traits() wire.Traits { return traits }

var (
	partPaths = map[wire.Part]wire.Path{
		wire.PartPrompt: "systemInstruction", wire.PartTools: "tools", wire.PartItems: "contents", wire.PartChoice: "toolConfig", wire.PartChosen: "toolConfig",
	}
	detailPaths = map[wire.Detail]wire.Path{
		wire.DetailName: "name", wire.DetailDescription: "description", wire.DetailSchema: "parameters",
		wire.DetailCallID: "id", wire.DetailPayload: "args", wire.DetailCalls: "parts",
	}
)

func (api) Path(ref wire.Ref) wire.Path {
	return partPaths[ref.Part].Join(detailPaths[ref.Detail]).Join(ref.Below)
}

var roles = byKey(map[wire.Role]string{
	wire.RoleStructure: `contents parts candidates systemInstruction functionDeclarations functionCall functionResponse thought thoughtSignature
		inlineData toolConfig functionCallingConfig generationConfig thinkingConfig usageMetadata promptFeedback`,
	wire.RoleCount: `topP topK maxOutputTokens candidateCount thinkingBudget promptTokenCount candidatesTokenCount thoughtsTokenCount
		cachedContentTokenCount toolUsePromptTokenCount totalTokenCount minItems maxItems minLength maxLength minProperties maxProperties`,
	wire.RoleWord:     `finishReason blockReason mimeType responseMimeType thinkingLevel`,
	wire.RoleToolName: `allowedFunctionNames propertyOrdering`,
	wire.RolePayload:  `args`,
	wire.RoleSchema:   `parametersJsonSchema responseSchema responseJsonSchema anyOf`,
})

func (api) RoleOf(object gjson.Result, key string) wire.Role {
	switch key = schema.CamelCase(key); {
	case key == "response" && object.Get("name").Exists():
		return wire.RolePayload
	case key == "fileData" && (node{Result: object}).get(key).IsObject(): // OpenAI's is a string
		return wire.RoleStructure
	}
	return roles[key]
}

func byKey(keys map[wire.Role]string) map[string]wire.Role {
	all := map[string]wire.Role{}
	for role, list := range keys {
		for key := range strings.FieldsSeq(list) {
			all[key] = role
		}
	}
	return all
}
