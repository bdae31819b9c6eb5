package clienttest

import (
	"fmt"
	"net/http"

	"github.com/toolcert/toolcert/internal/judging/client"
	"github.com/toolcert/toolcert/wire"
)

// ErrorRow is a reply that fails a turn, and what the real Codex takes it for.
type ErrorRow struct {
	Name  string
	Reply *wire.Message
	Want  client.ErrorKind
}

// ErrorRows is the table of errors.
func ErrorRows() []ErrorRow {
	status := func(status int, kind, code string, want client.ErrorKind) ErrorRow {
		body := wire.Error{Message: "no", Type: kind, Code: code}.Body()
		return ErrorRow{fmt.Sprint("HTTP ", status, " type ", kind, " code ", code), &wire.Message{Status: status, Body: body}, want}
	}
	stream := func(name, body string, want client.ErrorKind) ErrorRow {
		return ErrorRow{name, &wire.Message{Status: http.StatusOK, Body: body}, want}
	}
	failed := func(code string, want client.ErrorKind) ErrorRow {
		return stream("failed with "+code, event("response.failed", `"response":{"id":"r","error":{"code":"`+code+`","message":"no"}}`), want)
	}
	incomplete := func(reason string, want client.ErrorKind) ErrorRow {
		return stream("incomplete for "+reason, event("response.incomplete", `"response":{"id":"r","incomplete_details":{"reason":"`+reason+`"}}`), want)
	}
	const invalid = wire.InvalidRequest
	return []ErrorRow{
		status(http.StatusBadRequest, invalid, "", client.Final),
		status(http.StatusBadRequest, invalid, client.CodeOverflow, client.Overflow),
		status(http.StatusBadRequest, client.CodeOverflow, "", client.Final),
		status(http.StatusRequestEntityTooLarge, invalid, client.CodeOverflow, client.Passing),
		status(http.StatusUnauthorized, invalid, "", client.Passing),
		status(http.StatusUnprocessableEntity, invalid, "", client.Passing),
		status(http.StatusTooManyRequests, invalid, "", client.RateLimit),
		status(http.StatusTooManyRequests, invalid, client.CodeQuota, client.Quota),
		status(http.StatusTooManyRequests, client.CodeQuota, "", client.Quota),
		status(http.StatusInternalServerError, "server_error", "", client.Passing),
		status(http.StatusBadGateway, invalid, "invalid_prompt", client.Passing),
		failed("server_error", client.Passing), failed(invalid, client.Passing),
		failed(client.CodeOverflow, client.Overflow), failed(client.CodeQuota, client.Quota),
		failed(client.CodeRateLimit, client.RateLimit), failed("slow_down", client.RateLimit),
		failed("invalid_prompt", client.Final), failed("usage_not_included", client.Final), failed("server_is_overloaded", client.Final),
		failed("cyber_policy", client.Final), failed("bio_policy", client.Final), failed("misalignment_policy_violation", client.Final),
		incomplete("max_output_tokens", client.Final), incomplete("content_filter", client.Passing),
		stream("error event of an overflow", errorEvent(client.CodeOverflow), client.Overflow),
		stream("overflow with a numeric message", event("response.failed", `"response":{"id":"r","error":{"code":"`+client.CodeOverflow+`","message":7}}`), client.Overflow),
		stream("empty stream", "", client.Passing),
	}
}
