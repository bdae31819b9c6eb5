package wire

import "github.com/tidwall/gjson"

// API is one upstream API. It alone knows its keys and its paths. Other code asks it
// for what it needs, and never which API it is.
type API interface {
	// Name is how styles and profiles call it.
	Name() string
	// Endpoint is its path below the base URL.
	Endpoint() string
	// Address is the path below the base URL for one request, since an API may have its model in there.
	Address(model string, streamed bool) string
	// Routes lists the addresses at which the mock serves it.
	Routes() []Route
	// Match reports whether a request is for this API.
	Match(method, path string) bool
	Traits() Traits

	// ReadRequest reads its own keys only. It fails if the body is not a JSON object or is past a limit.
	ReadRequest(*Message) (*Request, error)
	// CheckRequest lists the places where a request does not fit the API's schema, or breaks one of its own checks.
	CheckRequest(*Request) []Misfit
	// Keys lists every key that the schema names.
	Keys() []string
	// Members lists those of them that stand at the top level, also the ones that it refuses there.
	Members() []string
	// RoleOf says what a member is, for redaction, if only this API has it.
	RoleOf(object gjson.Result, key string) Role
	// ReadContent reads the content of a message or a result.
	ReadContent(Content) []ContentPart
	// ReadReply reads a 2xx reply.
	ReadReply(*Message) *Reply
	// ReadError reads the body of an error reply. Its code is the one that OpenAI has for such an error.
	ReadError(body string) Error
	// WriteError gives an error in OpenAI's terms the status and the body that the API has for it.
	WriteError(status int, e Error) (int, string)
	// Path says where a place is, as far as that is the same in every request. Request.Path knows the rest.
	Path(Ref) Path

	// WriteReply writes the mock's answer. It returns the body, unless the answer is streamed.
	WriteReply(*Request, *Answer) string
	// Shapes finds in a logged reply the shapes that WriteReply can write.
	Shapes(Hop) []Shape
	// StreamedTexts finds the texts that a stream sends in pieces, for redaction.
	StreamedTexts([]Event) []*StreamedText
}

// Traits are the ways in which APIs differ that rules depend on.
type Traits struct {
	// Namespaces says that it has namespaces of tools.
	Namespaces bool
	// CallsInMessage says that the calls of one reply stand in one message. Their
	// results must follow it directly, and their ids need be unique only there.
	CallsInMessage bool
	// OptionalResultID says that a function's result may lack its call id.
	OptionalResultID bool
	// OptionalCallID says that some providers send a call without an id.
	OptionalCallID bool
	// MarksCallsDone says that a reply tells which of its calls are whole.
	MarksCallsDone bool
	// StoresResponses says that a request may name an earlier response in place of its history.
	StoresResponses bool
	// ReasoningKey, if set, is the member in which the model's message takes its reasoning back.
	ReasoningKey string
	// ToolForm shows how a tool or a named choice is written. %[1]q is its kind.
	ToolForm string

	// ObjectArguments says that arguments are a JSON object and not its text, so only their value lasts.
	ObjectArguments bool
	// LooseCallIDs says that calls need no ids, so a translator may give the client ids of its own.
	LooseCallIDs bool
	// TextResults says that a result holds only text, for some models or for all.
	TextResults bool
	// NoDeveloperRole says that a developer's message can only join the instructions or be the user's text.
	NoDeveloperRole bool
	// NoImageDetail says that an image has no setting for its resolution.
	NoImageDetail bool
	// ReducedSchemas says that a tool's schema may have to do without bounds, and without fixed values other than strings.
	ReducedSchemas bool
	// ReducedOutputSchema says the same of the schema of an answer.
	ReducedOutputSchema bool
	// ClosedSchema says that its schema refuses every member that it does not name.
	ClosedSchema bool
	// LimitsBeforeStream says that an overflow or a limit is an HTTP error, and never comes inside a stream.
	LimitsBeforeStream bool
	// CannotBeForced, if set, reports a model that takes no forced choice.
	CannotBeForced func(model string) bool

	// OwnChecks are the provider's checks that CheckRequest makes, in place of the general ones.
	OwnChecks []string
	// OwnShapes are shapes that no other API has. UnsentShapes are shapes of bytes or of usage that it never sends.
	OwnShapes, UnsentShapes []Shape
	// Signs are paths that only its requests have. They tell the API of a logged request without an address.
	Signs []string
	// Questions is the YAML of the minimal requests with which a survey finds a provider's rules.
	Questions string
}

// Route is an address of the mock's.
type Route struct {
	// Pattern is a path with variables in gorilla/mux's notation.
	Method, Pattern string
	// Header, if set, is one that the request must have.
	Header string
	// Answer returns the body of the reply. If it is nil, the request is for the model.
	Answer func(Asked) string
}

// Asked is what the answer to a Route may tell.
type Asked struct {
	// Model is the one that the mock lists, and Tokens what it counts in the request.
	Model  string
	Tokens int64
}

// Role is what the value of a member is, which decides what redaction keeps of it.
type Role int

// The roles.
const (
	RoleUnknown   Role = iota
	RoleStructure      // more of the protocol, or a text
	RoleCount          // a number of the protocol's
	RoleWord           // a word of the protocol's
	RoleToolName
	RoleID
	RolePayload // the user's JSON
	RoleSchema
)

// Style is what a translator turns a Codex request into: the name of an API, with
// "-flat" if the API has namespaces and the translator does not keep them.
type Style string

// The styles of the two OpenAI APIs. Any other API has one style, which is its name. Package apis lists them all.
const (
	StyleChat          Style = "chat"
	StyleResponses     Style = "responses"
	StyleResponsesFlat Style = "responses-flat"
)

// StreamedText is a text that a stream sends in pieces.
type StreamedText struct {
	Pieces      []Piece
	IsArguments bool
}

// Piece is one event's part of a StreamedText.
type Piece struct {
	Event int
	Path  Path // in the event's data
	Text  string
}
