package translators_test

import (
	"strings"
	"testing"

	"github.com/toolcert/toolcert/translators"
)

func TestURLFindsTheBase(t *testing.T) {
	for given, want := range map[string]string{
		"http://127.0.0.1:8317/v1":             "http://127.0.0.1:8317/v1",
		"HTTP://127.0.0.1:8317/v1/\r\n":        "http://127.0.0.1:8317/v1",
		"http://localhost:8317/v1/responses/":  "http://localhost:8317/v1",
		"http://[::1]:8317/responses":          "http://[::1]:8317",
		"https://me:secret@localhost/a%2Fb#it": "https://localhost/a%2Fb",
		"http://responses":                     "http://responses",
	} {
		target, err := translators.URL(given, "127.0.0.1:9")
		if err != nil {
			t.Errorf("%q: %v", given, err)
			continue
		}
		if running := start(t, target); running.URL != want || target.Name != want || target.Listen != "127.0.0.1:9" {
			t.Errorf("%q: URL %q, Name %q, Listen %q; want %q", given, running.URL, target.Name, target.Listen, want)
		}
	}
}

func TestURLRefusesWithoutRepeatingSecrets(t *testing.T) {
	for _, c := range []struct{ url, listen, want string }{
		{"", ":9", "http://"},
		{"localhost:8317/v1", ":9", "http://"},
		{"ftp://me:secret@localhost", ":9", "http://"},
		{"http://me:secret@localhost:x/v1", ":9", "http://"},
		{"http:///v1", ":9", "a host"},
		{"http://localhost:70000/v1", ":9", "65535"},
		{"http://localhost/v1?key=secret", ":9", "query"},
		{"http://localhost/v1", "", "--listen"},
	} {
		_, err := translators.URL(c.url, c.listen)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want an error with %q and no secret", c.url, err, c.want)
		}
	}
}
