package wire_test

import (
	"testing"

	"github.com/toolcert/toolcert/wire"
)

func TestSameValueHasExactNumbers(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`{"a": [1.50, "\u00e9"], "b": null}`, `{"b":null,"a":[1.5,"é"]}`, true},
		{`[1e21, -0, 100, 0.010]`, `[1000000000000000000000, 0, 1E+2, 1e-2]`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`0.1234567890123456789`, `0.12345678901234568`, false},
		{`1e999999999999`, `1e999999999998`, false},
		{`-1`, `1`, false},
		{`"1"`, `1`, false},
		{`true`, `false`, false},
		{`{}`, `[]`, false},
		{`{"a":null}`, `{}`, false},
		{`{"a":`, `{"a": `, false},
	} {
		if wire.SameValue(c.a, c.b) != c.same {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.same)
		}
	}
}

func TestUnquoteTakesAStringThatWasCutAtItsQuote(t *testing.T) {
	if text := wire.Unquote(`"`); text != "" {
		t.Errorf("got %q", text)
	}
}
