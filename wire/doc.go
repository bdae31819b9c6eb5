// Package wire reads and writes the two OpenAI dialects that a translator
// stands between: Responses and Chat Completions, streamed and not.
//
// Goals: one reading of a request for the mock, the translators and the judge;
// every value keeps its raw JSON and its path, so that it can be forwarded
// unchanged or pointed at.
//
// Non-goals: policy. Nothing here says that a name is too long or a shape is
// wrong. Odd input is described, and the caller decides.
package wire

// API is a provider endpoint.
type API string

// The endpoints.
const (
	Chat      API = "chat"
	Responses API = "responses"
)

// Path is the endpoint's path below the base URL.
func (a API) Path() string {
	if a == Chat {
		return "/chat/completions"
	}
	return "/responses"
}

// Style is what a translator turns a Codex request into.
type Style string

// The styles.
const (
	StyleChat          Style = "chat"           // flattens to Chat Completions
	StyleResponses     Style = "responses"      // stays on Responses and keeps namespaces
	StyleResponsesFlat Style = "responses-flat" // stays on Responses and flattens
)

// Styles lists every style.
func Styles() []Style { return []Style{StyleChat, StyleResponses, StyleResponsesFlat} }

// API is the endpoint that the style calls upstream.
func (s Style) API() API {
	if s == StyleChat {
		return Chat
	}
	return Responses
}
