package reference

import (
	"net/http"

	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/anthropic"
	"github.com/toolcert/toolcert/wire/blocks"
	"github.com/toolcert/toolcert/wire/gemini"
)

// style is how one style translates.
type style struct {
	convert func(*exchange, *wire.Request) (string, error)
	answer  func(*exchange, *wire.Request, *http.Response)
	// native is set for an API that is not OpenAI's. Its writer meets the API's limits by itself.
	native *nativeAPI
}

// nativeAPI is what such an API needs beside its request's body.
type nativeAPI struct {
	assembler func() blocks.Assembler
	// seal returns the JSON object that the client is to carry for a block with a signature.
	seal func(*blocks.Block) string
	// keyHeader holds the key, and header is on every request.
	keyHeader string
	header    http.Header
	// streamQuery asks for server-sent events.
	streamQuery string
	// letterFirst says that a name may not begin with a digit.
	letterFirst bool
}

func styleNamed(name wire.Style) style {
	switch name {
	case wire.StyleResponses:
		return style{convert: (*exchange).merge, answer: (*exchange).relay}
	case wire.StyleResponsesFlat:
		return style{convert: (*exchange).toFlat, answer: (*exchange).fromFlat}
	case anthropic.Style:
		return style{(*exchange).toAnthropic, (*exchange).fromBlocks, &anthropicAPI}
	case gemini.Style:
		return style{(*exchange).toGemini, (*exchange).fromBlocks, &geminiAPI}
	}
	return style{convert: (*exchange).toChat, answer: (*exchange).fromChat}
}
