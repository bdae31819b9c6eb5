package anthropic

import (
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/internal/reading"
	"github.com/toolcert/toolcert/wire/internal/schema"
)

//go:embed schema.yaml
var schemaText string

//go:embed questions.yaml
var questions string

var requestSchema = sync.OnceValue(func() *schema.Schema { return schema.Parse(schemaText) })

func (api) Keys() []string { return requestSchema().Keys() }

func (api) Members() []string { return requestSchema().Members() }

func (api) CheckRequest(r *wire.Request) []wire.Misfit {
	misfits := requestSchema().Check(r)
	for i := range misfits {
		misfits[i].Message = wording(&misfits[i])
	}
	return append(misfits, reading.MisfitsOf(r)...)
}

// wording is the API's for a place that does not fit its schema.
func wording(misfit *wire.Misfit) string {
	at := string(misfit.At.Below)
	switch {
	case misfit.Actual == "nothing":
		return at + ": Field required"
	case misfit.Expected == "no such member":
		return at + ": Extra inputs are not permitted"
	case misfit.Member == "messages.content.input":
		return strings.TrimSuffix(at, "input") + "tool_use.input: Input should be a valid dictionary"
	}
	return at + ": Input should be " + misfit.Expected
}

// The provider's checks that the reader makes. The profile has their sources.
const (
	choiceShape         = "choice-shape"
	emptyContent        = "empty-content"
	thinkingBudget      = "thinking-budget"
	cacheMarks          = "cache-marks"
	schemaKeyword       = "schema-keyword"
	choiceUnderThinking = "choice-under-thinking"
	signatureInvalid    = "signature-invalid"
)

const (
	minBudget = 1024
	maxMarks  = 4
)

func (r *reader) checkMessage(message gjson.Result, at wire.Path) {
	// Newer models take a system message later on. The opening prompt has a member of its own.
	if role := message.Get("role"); role.Str == "system" && at == wire.Path("messages").Index(0) {
		r.Object(wire.Misfit{At: reading.BodyRef(at.Member("role")), Member: "messages.role", Expected: `"user", with the prompt in the member system`, Actual: role.Raw})
	}
	content := message.Get("content")
	if content.Raw == `""` || content.IsArray() && !content.Get("0").Exists() {
		r.Object(wire.Misfit{Check: emptyContent, At: reading.BodyRef(at.Member("content")), Expected: "content", Actual: content.Raw})
	}
	// https://github.com/home-assistant/core/issues/175637
	if isBlank(content) {
		r.Object(wire.Misfit{
			Check: emptyContent, At: reading.BodyRef(at.Member("content")), Expected: "more than white space", Actual: content.Raw,
			Message: "messages: text content blocks must contain non-whitespace text",
		})
	}
}

// isBlank reports whether a message's content is one text of white space.
func isBlank(content gjson.Result) bool {
	text := content.Str
	if content.IsArray() && !content.Get("1").Exists() {
		text = content.Get("0.text").Str
	}
	return text != "" && strings.TrimSpace(text) == ""
}

func (r *reader) checkBlock(block gjson.Result, at wire.Path) {
	r.countMark(block)
	if block.Get("type").Str == blockText && block.Get("text").Raw == `""` {
		r.Object(wire.Misfit{Check: emptyContent, At: reading.BodyRef(at.Member("text")), Expected: "a text that is not empty", Actual: `""`})
	}
}

func (r *reader) countMark(holder gjson.Result) {
	if holder.Get("cache_control").IsObject() {
		r.marks++
	}
}

func (r *reader) checkSchemaRoot(tool *wire.Tool, at wire.Ref) {
	for _, union := range []string{"oneOf", "allOf", "anyOf"} {
		if gjson.Get(tool.Schema, union).Exists() {
			r.Object(wire.Misfit{Check: schemaKeyword, At: at.With(wire.DetailSchema).Member(union), Tool: tool.ID, Expected: "no union at the root", Actual: union})
		}
	}
}

func (r *reader) checkSignature(token, kind string, at wire.Path) {
	key := "signature"
	if kind == blockRedacted {
		key = "data"
	}
	if !signatures.Made(token) {
		r.Object(wire.Misfit{
			Check: signatureInvalid, At: reading.BodyRef(at.Member(key)), OnlyAtMock: true, Expected: "a signature that the provider gave", Actual: wire.Encode(token),
			Message: fmt.Sprintf("%s: Invalid `%s` in `%s` block", string(at), key, kind),
		})
	}
}

// checkSettings is about the request as a whole.
func (r *reader) checkSettings(header http.Header) {
	request, choice := r.Request, wire.Ref{Part: wire.PartChoice}
	if header.Get(VersionHeader) == "" {
		r.Object(wire.Misfit{
			At: wire.Ref{Part: wire.PartHeader}.Member(VersionHeader), Member: VersionHeader, OnlyAtMock: true,
			Expected: "a version, such as 2023-06-01", Actual: "nothing", Message: "anthropic-version: header is required",
		})
	}
	if request.Choice.Mode == wire.ChoiceInvalid {
		r.Object(wire.Misfit{Check: choiceShape, At: choice, Expected: `an object of the type "auto", "any", "none", or "tool" with a name`, Actual: request.Choice.Raw})
	}
	if thinks(request) && (request.Choice.Forces() || request.Choice.Mode == wire.ChoiceHosted) {
		r.Object(wire.Misfit{Check: choiceUnderThinking, At: choice, Expected: "a free choice, or no thinking", Actual: request.Choice.Raw})
	}
	if request.Field("cache_control").IsObject() {
		r.marks++
	}
	if r.marks > maxMarks {
		r.Object(wire.Misfit{Check: cacheMarks, At: wire.Ref{Part: wire.PartItems}, Expected: fmt.Sprint("at most ", maxMarks), Actual: fmt.Sprint(r.marks)})
	}
	r.checkBudget(header)
}

func (r *reader) checkBudget(header http.Header) {
	tokens, limit := budget(r.Request), r.Request.Field("max_tokens")
	misfit := wire.Misfit{Check: thinkingBudget, At: reading.BodyRef("thinking.budget_tokens"), Actual: tokens.Raw}
	// With this beta the budget is for all the steps of a turn together.
	interleaved := strings.Contains(strings.Join(header.Values("Anthropic-Beta"), ","), "interleaved-thinking")
	switch {
	case tokens.Type != gjson.Number:
	case tokens.Int() < minBudget:
		misfit.Expected = fmt.Sprint("at least ", minBudget)
		misfit.Message = fmt.Sprint("thinking.enabled.budget_tokens: Input should be greater than or equal to ", minBudget)
		r.Object(misfit)
	case limit.Type == gjson.Number && tokens.Int() >= limit.Int() && !interleaved:
		misfit.Expected, misfit.OnlyAtMock = "less than max_tokens", true
		r.Object(misfit)
	}
}
