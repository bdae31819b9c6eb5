package wire

import (
	"errors"
	"io"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
)

// Error is an OpenAI error object. An empty Param or Code is written as null.
type Error struct {
	Message, Type, Param, Code string
}

// InvalidRequest is the Type of an error that is the caller's fault.
const InvalidRequest = "invalid_request_error"

// The codes of the errors that a client acts on.
const (
	CodeOverflow  = "context_length_exceeded"
	CodeRateLimit = "rate_limit_exceeded"
	CodeQuota     = "insufficient_quota"
	CodeOutage    = "server_error"
)

// Body is the error in OpenAI's envelope.
func (e Error) Body() string {
	param, code := rawjson.QuoteOrNull(e.Param), rawjson.QuoteOrNull(e.Code)
	return rawjson.Object("error", rawjson.Object("message", rawjson.Quote(e.Message), "type", rawjson.Quote(e.Type), "param", param, "code", code))
}

// ErrorMessage finds the message in any provider's error envelope or error
// event. It is empty if there is none.
func ErrorMessage(body string) string {
	for _, path := range []string{"error.metadata.raw", "error.message", "response.error.message", "0.error.message", "error", "message", "detail"} {
		if value := gjson.Get(body, path); value.Str != "" {
			return value.Str
		}
	}
	return ""
}

// WriteJSON sends a whole JSON reply.
func WriteJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // a peer that has gone needs no answer
}

// ReadRequest reads and parses the body of r. If it cannot, it sends the error
// reply itself and returns nil.
func ReadRequest(w http.ResponseWriter, r *http.Request, api API) *Request {
	request, status, refusal := DecodeRequest(r, api)
	if request == nil {
		WriteJSON(w, status, refusal.Body())
	}
	return request
}

// DecodeRequest reads and parses the body of r. If it cannot, it returns nil
// with the status and the error to answer with.
func DecodeRequest(r *http.Request, api API) (*Request, int, Error) {
	body, err := ReadBody(r.Body, r.Header.Get("Content-Encoding"), r.ContentLength)
	var request *Request
	if err == nil {
		request, err = api.ReadRequest(&Message{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Header: r.Header, Body: body})
	}
	if err == nil {
		return request, http.StatusOK, Error{}
	}
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, ErrBodyTooLarge):
		status = http.StatusRequestEntityTooLarge
	case errors.Is(err, ErrUnknownEncoding):
		status = http.StatusUnsupportedMediaType
	}
	return nil, status, Error{Message: "Cannot read the request: " + err.Error() + ".", Type: InvalidRequest}
}
