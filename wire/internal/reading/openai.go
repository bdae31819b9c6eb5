package reading

import (
	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/wire"
)

// OpenAI has the methods of wire.API that are the same in OpenAI's two APIs.
type OpenAI struct{}

// ReadError takes the error as it is.
func (OpenAI) ReadError(body string) wire.Error {
	failure := gjson.Get(body, "error")
	return wire.Error{Message: wire.ErrorMessage(body), Type: failure.Get("type").Str, Param: failure.Get("param").Str, Code: failure.Get("code").Str}
}

// WriteError changes nothing.
func (OpenAI) WriteError(status int, e wire.Error) (int, string) { return status, e.Body() }

// RoleOf knows no member. Redaction has these itself, since the client's messages have them too.
func (OpenAI) RoleOf(gjson.Result, string) wire.Role { return wire.RoleUnknown }
