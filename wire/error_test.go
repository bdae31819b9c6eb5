package wire_test

import (
	"testing"

	"github.com/toolcert/toolcert/wire"
)

func TestErrorMessage(t *testing.T) {
	for _, body := range []string{
		wire.Error{Message: "boom"}.Body(), `[{"error":{"message":"boom"}}]`, `{"code":"x","error":"boom"}`, `{"object":"error","message":"boom"}`,
		`{"error":{"message":"Provider returned error","metadata":{"raw":"boom"}}}`, `{"response":{"error":{"message":"boom"}}}`,
	} {
		if got := wire.ErrorMessage(body); got != "boom" {
			t.Errorf("%s: %q", body, got)
		}
	}
}
