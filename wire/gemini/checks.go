package gemini

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

//go:embed schema.yaml
var schemaText string

//go:embed questions.yaml
var questions string

var requestSchema = sync.OnceValue(func() *schema.Schema { return schema.Parse(schemaText) })

func (api) Keys() []string { return inBothCases(requestSchema().Keys()) }

func (api) Members() []string { return inBothCases(requestSchema().Members()) }

func inBothCases(keys []string) []string {
	return lists.Distinct(append(keys, lists.Map(keys, snakeCase)...))
}

func (api) CheckRequest(r *wire.Request) []wire.Misfit {
	misfits := requestSchema().Check(r)
	for i := range misfits {
		misfit := &misfits[i]
		misfit.Message = invalidValue(misfit.At.Below, misfit.Expected)
		if misfit.Expected == "no such member" {
			at := string(misfit.At.Below)
			dot := strings.LastIndexByte(at, '.')
			misfit.Message = unknownName(wire.Path(at[dot+1:]).String(), wire.Path(at[:max(dot, 0)]))
		}
	}
	return append(misfits, reading.MisfitsOf(r)...)
}

func unknownName(key string, holder wire.Path) string {
	if holder == "" {
		return fmt.Sprintf("Invalid JSON payload received. Unknown name %q: Cannot find field.", key)
	}
	return fmt.Sprintf("Invalid JSON payload received. Unknown name %q at '%s': Cannot find field.", key, spelled(holder))
}

func invalidValue(at wire.Path, expected string) string {
	return fmt.Sprintf("Invalid value at '%s': expected %s.", spelled(at), expected)
}

// The provider's checks that the reader makes. The profile has their sources.
const (
	choiceShape        = "choice-shape"
	choiceWithoutTools = "choice-without-tools"
	emptyContent       = "empty-content"
	schemaKeyword      = "schema-keyword"
	schemaItems        = "schema-items"
	callUnanswered     = "call-unanswered"
	resultOrphan       = "result-orphan"
	messageOrder       = "message-order"
	signatureInvalid   = "signature-invalid"
	reasoningReplay    = "reasoning-replay"
)

func (r *reader) checkChoice(mode string) {
	at, choice := wire.Ref{Part: wire.PartChoice}, &r.Request.Choice
	if choice.Mode == wire.ChoiceInvalid {
		r.Object(wire.Misfit{Check: choiceShape, At: at.Member("mode"), Expected: "AUTO, ANY, NONE or VALIDATED", Actual: mode})
	}
	if mode != "" && !slices.ContainsFunc(r.Request.Tools, func(tool wire.Tool) bool { return tool.Kind == wire.KindFunction }) {
		r.Object(wire.Misfit{Check: choiceWithoutTools, At: at, Expected: "no tool choice without functions", Actual: choice.Raw + " and no functions"})
	}
}

// checkPart lets a text be empty beside a signature, since the model sends such parts itself.
func (r *reader) checkPart(part node) {
	for key, value := range part.members {
		if key != "thought" && value.Raw != `""` {
			return
		}
	}
	r.Object(wire.Misfit{
		Check: emptyContent, At: part.ref(), Expected: "a part with a text that is not empty, or with other data", Actual: part.Raw,
		Message: "* GenerateContentRequest." + spelled(part.at) + ".data: required oneof field 'data' must have one initialized field",
	})
}

func (r *reader) objectToEmptyTurn(turn node) {
	r.Object(wire.Misfit{Check: emptyContent, At: turn.get("parts").ref(), Expected: "at least one part", Actual: "none"})
}

func (r *reader) checkAnswered(open []madeCall) {
	for _, call := range open {
		r.Object(wire.Misfit{Check: callUnanswered, At: call.Ref(), Tool: call.Tool, Expected: "a result with its name, and any id, in the next turn", Actual: "none for " + call.Tool.Name})
	}
}

func (r *reader) objectToResult(at wire.Ref, name string) {
	r.Object(wire.Misfit{
		Check: resultOrphan, At: at, Expected: "an open call with its name, and any id, in the turn before", Actual: "none for " + wire.Encode(name),
		Message: "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.",
	})
}

func (r *reader) checkCallTurn(turn, before node) {
	if !before.Exists() || isModels(before) || !isModels(turn) {
		r.Object(wire.Misfit{
			Check: messageOrder, At: turn.ref(), Expected: "calls in a turn of the model's that follows the user or results", Actual: "calls elsewhere",
			Message: "Please ensure that function call turn comes immediately after a user turn or after a function response turn.",
		})
	}
}

func (r *reader) checkLastTurn(turn node) {
	if isModels(turn) {
		r.Object(wire.Misfit{Check: messageOrder, At: turn.get("role").ref(), Expected: "another role at the end", Actual: "model"})
	}
}

// checkSignature is for the first call of a step. A log may not tell the model, and so whether that needs one.
func (r *reader) checkSignature(call madeCall) {
	switch signature := call.part.get("thoughtSignature"); {
	case signature.Str == "" && r.Request.WantsSignatures:
		r.Object(wire.Misfit{
			Check: reasoningReplay, At: call.Ref(), Tool: call.Tool, OnlyAtMock: !laterModel.MatchString(r.Request.Model),
			Expected: "a thoughtSignature beside the call", Actual: "none",
		})
	case signature.Str != "" && !isStandIn(signature.Str) && !signatures.Made(standardBase64(signature.Str)):
		r.Object(wire.Misfit{Check: signatureInvalid, At: signature.ref(), OnlyAtMock: true, Expected: "a signature that the provider gave", Actual: signature.Raw})
	}
}

// checkSignatureBytes is for every signature. Gemini verifies only those of the latest steps, but it decodes them all:
// https://github.com/lidge-jun/opencodex/pull/182. A log may have a placeholder there.
func (r *reader) checkSignatureBytes(signature node) {
	_, err := base64.StdEncoding.Strict().DecodeString(standardBase64(signature.Str))
	if err != nil {
		r.Object(wire.Misfit{
			Check: signatureInvalid, At: signature.ref(), OnlyAtMock: true, Expected: "a signature in base64", Actual: signature.Raw,
			Message: "Invalid value at 'thought_signature' (TYPE_BYTES), Base64 decoding failed for " + signature.Raw,
		})
	}
}

// https://ai.google.dev/gemini-api/docs/thought-signatures has both. SDKs send them in base64, as they do all bytes.
var standIns = []string{StandIn, "context_engineering_is_the_way_to_go"}

func isStandIn(signature string) bool {
	decoded, _ := base64.StdEncoding.DecodeString(standardBase64(signature)) // what is not base64 is no stand-in in it
	return slices.Contains(standIns, signature) || slices.Contains(standIns, string(decoded))
}

// standardBase64 takes bytes in either alphabet, padded or not, as the API does.
func standardBase64(text string) string {
	const group = 4
	text = strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text)
	return text + strings.Repeat("=", (group-len(text)%group)%group)
}
