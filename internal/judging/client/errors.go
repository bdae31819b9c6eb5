package client

import (
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// ErrorKind is what Codex takes an error for, which decides what it does next.
type ErrorKind string

// The kinds. Each is worded to follow "Codex takes it for".
const (
	// Overflow ends the turn, and the next one begins with a compaction.
	Overflow ErrorKind = "a context overflow"
	// RateLimit and Quota tell the user of the limit.
	RateLimit ErrorKind = "a rate limit"
	Quota     ErrorKind = "a used-up quota"
	// Final ends the turn at once.
	Final ErrorKind = "a final error"
	// Passing has the request sent again, by default 5 times, or 29 times after an HTTP 5xx.
	Passing ErrorKind = "a passing error"
)

// The codes that Codex acts on.
const (
	CodeOverflow  = wire.CodeOverflow
	CodeRateLimit = wire.CodeRateLimit
	CodeQuota     = wire.CodeQuota
)

// streamErrorKinds gives the kind of a failed response by its code. Any other is Passing.
var streamErrorKinds = map[string]ErrorKind{
	CodeOverflow: Overflow, CodeQuota: Quota, CodeRateLimit: RateLimit, "slow_down": RateLimit,
	"invalid_prompt": Final, "usage_not_included": Final, "server_is_overloaded": Final,
	"cyber_policy": Final, "bio_policy": Final, "misalignment_policy_violation": Final,
}

// KindOfStreamError is the kind of an error that comes after an HTTP 200.
func KindOfStreamError(code string) ErrorKind {
	if kind, known := streamErrorKinds[code]; known {
		return kind
	}
	return Passing
}

// KindOfHTTPError is the kind of a reply whose status is not 2xx.
func KindOfHTTPError(reply *wire.Message) ErrorKind {
	code := gjson.Get(reply.Body, "error.code").Str
	switch {
	case reply.Status == http.StatusBadRequest && code == CodeOverflow:
		return Overflow
	case reply.Status == http.StatusBadRequest:
		return Final
	case reply.Status == http.StatusTooManyRequests && (code == CodeQuota || gjson.Get(reply.Body, "error.type").Str == CodeQuota):
		return Quota
	case reply.Status == http.StatusTooManyRequests:
		return RateLimit
	}
	return Passing
}

// incomplete is the failure that a response amounts to which was stopped for that reason, if it is one.
func incomplete(reason string) (string, ErrorKind) {
	switch reason {
	case "interrupted": // by the user, so the turn goes on
		return "", ""
	case "content_filter":
		return "response.incomplete: " + reason, Passing
	}
	return "response.incomplete: " + reason, Final
}
