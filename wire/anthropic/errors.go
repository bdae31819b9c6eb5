package anthropic

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/rawjson"
	"github.com/toolcert/toolcert/wire"
)

const statusOverloaded = 529

// https://platform.claude.com/docs/en/api/errors
var errorTypes = map[int]string{
	http.StatusUnauthorized: "authentication_error", http.StatusForbidden: "permission_error", http.StatusNotFound: "not_found_error",
	http.StatusRequestEntityTooLarge: "request_too_large", http.StatusTooManyRequests: "rate_limit_error",
	http.StatusInternalServerError: "api_error", statusOverloaded: "overloaded_error",
}

// The API has no codes, so clients know an overflow by its words.
// https://github.com/anthropics/claude-code/issues/12186, https://github.com/docker/docker-agent/issues/569
const (
	promptTooLong = "prompt is too long"
	pastContext   = "exceed context limit"
)

func (api) WriteError(status int, e wire.Error) (int, string) {
	switch {
	case e.Code == wire.CodeOverflow:
		e.Message = promptTooLong + ": 208310 tokens > 200000 maximum"
	case e.Code == wire.CodeQuota:
		status, e.Message = http.StatusBadRequest, "Your credit balance is too low to access the Anthropic API."
	case status == http.StatusServiceUnavailable:
		status = statusOverloaded
	case status > http.StatusInternalServerError && status != statusOverloaded:
		status = http.StatusInternalServerError
	}
	failure := rawjson.Texts("type", cmp.Or(errorTypes[status], wire.InvalidRequest), "message", e.Message)
	return status, rawjson.Object("type", `"error"`, "error", failure, "request_id", `"req_mock"`)
}

func (api) ReadError(body string) wire.Error {
	e := wire.Error{Message: wire.ErrorMessage(body), Type: gjson.Get(body, "error.type").Str}
	switch {
	case strings.Contains(e.Message, promptTooLong), strings.Contains(e.Message, pastContext):
		e.Code = wire.CodeOverflow
	case e.Type == errorTypes[http.StatusTooManyRequests]:
		e.Code = wire.CodeRateLimit
	case e.Type == errorTypes[http.StatusInternalServerError], e.Type == errorTypes[statusOverloaded]:
		e.Code = wire.CodeOutage
	}
	return e
}
