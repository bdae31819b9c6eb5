package socket

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
	"github.com/toolcert/toolcert/wire/responses"
)

// The types of a client's frames.
const (
	Create    = "response.create"
	Interrupt = "response.interrupt"
)

// LiteHeader says that a request's tools are in its input. A frame carries it as a member of client_metadata.
const (
	LiteHeader = "X-Openai-Internal-Codex-Responses-Lite"
	liteMember = "client_metadata.ws_request_header_x_openai_internal_codex_responses_lite"
)

// FrameOf is the frame that stands for a POST.
func FrameOf(body string, header http.Header) string {
	frame := rawjson.With(body, "type", rawjson.Quote(Create))
	if lite := header.Get(LiteHeader); lite != "" {
		frame, _ = sjson.Set(frame, liteMember, lite) // the path is valid
	}
	return frame
}

// Request is a response.create frame.
type Request struct {
	// Request is the body of the POST that it stands for, and Header that POST's headers.
	*wire.Request
	Header http.Header
	// Prewarm says that it asks for no answer, and only for an id to go on from.
	Prewarm bool
	// Previous is the response that it names, and Omitted how many items were put in for that.
	Previous string
	Omitted  int
}

// ReadRequest reads a response.create frame, given the headers of its socket's upgrade.
// If the frame names the history's response, that history is put in.
func ReadRequest(frame string, upgrade http.Header, history responses.History) (*Request, error) {
	request, err := responses.ReadRequest(frame)
	if err != nil {
		return nil, err
	}
	read := &Request{Header: WithoutHandshake(upgrade), Prewarm: request.Field("generate").Type == gjson.False, Previous: request.Field(responses.PreviousID).Str}
	if lite := gjson.Get(frame, liteMember).Str; lite != "" {
		read.Header.Set(LiteHeader, lite)
	}
	body := frame
	if read.Previous != "" && read.Previous == history.ID {
		body, read.Omitted = history.Whole(request), len(history.Items)
	}
	read.Request, err = responses.ReadRequest(rawjson.With(body, "type", "", "generate", "", "stream", "true"))
	return read, err
}

// ErrorFrame stands for an HTTP error. Without the status, Codex would ignore it and wait.
func ErrorFrame(status int, body string) string {
	failure := gjson.Get(body, "error")
	if !failure.IsObject() {
		failure = gjson.Get(wire.Error{Message: cmp.Or(wire.ErrorMessage(body), body), Type: "upstream_error"}.Body(), "error")
	}
	// The Open Responses specification wants a code in every error.
	code := cmp.Or(failure.Get("code").Str, failure.Get("type").Str, "error")
	return rawjson.Object("type", rawjson.Quote(responses.EventError), "status", strconv.Itoa(status), "error", rawjson.With(failure.Raw, "code", rawjson.Quote(code)))
}
