package wire

// API is one upstream API. It alone knows its keys and its paths. Other code asks it
// for what it needs, and never which API it is.
type API interface {
	// Name is how styles and profiles call it.
	Name() string
	// Endpoint is its path below the base URL.
	Endpoint() string
	// Match reports whether a request is for this API.
	Match(method, path string) bool
	Traits() Traits

	// ReadRequest reads its own keys only. It fails if the body is not a JSON object or is past a limit.
	ReadRequest(*Message) (*Request, error)
	// CheckRequest lists the places where a request does not fit the API's schema.
	CheckRequest(*Request) []Misfit
	// Keys lists every key that the schema names.
	Keys() []string
	// ReadContent reads the content of a message or a result.
	ReadContent(Content) []ContentPart
	// ReadReply reads a 2xx reply.
	ReadReply(*Message) *Reply
	// Path says where a place is in a request.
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
	// ToolForm shows how a tool or a named choice is written. %[1]q is its kind.
	ToolForm string
}

// Style is what a translator turns a Codex request into: the name of an API, with
// "-flat" if the API has namespaces and the translator does not keep them.
type Style string

// The styles of the two OpenAI APIs. Package apis lists all styles.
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
