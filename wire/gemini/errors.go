package gemini

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

var errorStatuses = map[int]string{
	http.StatusUnauthorized: "UNAUTHENTICATED", http.StatusForbidden: "PERMISSION_DENIED", http.StatusNotFound: "NOT_FOUND",
	http.StatusTooManyRequests: "RESOURCE_EXHAUSTED", http.StatusInternalServerError: "INTERNAL",
	http.StatusServiceUnavailable: "UNAVAILABLE", http.StatusGatewayTimeout: "DEADLINE_EXCEEDED",
}

// The API has no code for an overflow, so clients know one by its words.
// https://github.com/google-gemini/gemini-cli/issues/6678
const tooManyTokens = "exceeds the maximum number of tokens allowed"

func (api) WriteError(status int, e wire.Error) (int, string) {
	switch e.Code {
	case wire.CodeOverflow:
		e.Message = "The input token count (1200293) " + tooManyTokens + " (1048576)."
	case wire.CodeQuota, wire.CodeRateLimit: // the API has one error for both
		e.Message = "Resource has been exhausted (e.g. check quota)."
	}
	word := cmp.Or(errorStatuses[status], "INVALID_ARGUMENT")
	return status, rawjson.Object("error", rawjson.Object("code", strconv.Itoa(status), "message", rawjson.Quote(e.Message), "status", rawjson.Quote(word)))
}

// ReadError also takes the error in a list, as it comes where a stream was asked for without events.
func (api) ReadError(body string) wire.Error {
	failure := gjson.Get(body, "[error,0.error].0")
	e := wire.Error{Message: wire.ErrorMessage(body), Type: strings.ToLower(failure.Get("status").Str)}
	switch status := failure.Get("code").Int(); {
	case strings.Contains(e.Message, tooManyTokens):
		e.Code = wire.CodeOverflow
	case status == http.StatusTooManyRequests:
		e.Code = wire.CodeRateLimit
	case status >= http.StatusInternalServerError:
		e.Code = wire.CodeOutage
	}
	return e
}
