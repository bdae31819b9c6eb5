package loopback_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/toolcert/toolcert/internal/base/loopback"
)

func TestAnAddressWithoutAHostIsLoopback(t *testing.T) {
	for _, address := range []string{"", "0", ":0"} {
		listener, err := loopback.Listen(address)
		if err != nil {
			t.Fatal(err)
		}
		if url := loopback.BaseURL(listener); !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Errorf("%q listens at %s", address, url)
		}
		_ = listener.Close()
	}
}

func TestBadAddress(t *testing.T) {
	for _, address := range []string{"localhost", "http://127.0.0.1:80", ":99999"} {
		if _, err := loopback.Listen(address); !errors.Is(err, loopback.ErrAddress) {
			t.Errorf("%q: got %v", address, err)
		}
	}
}
