package wire_test

import (
	"testing"

	"github.com/toolcert/toolcert/wire"
)

func TestCompare(t *testing.T) {
	const base = `{"name":"f","parameters":{"a":1,"b":"é"}}`
	for other, want := range map[string]wire.Difference{
		`{"parameters":{"b":"\u00e9", "a":1.0},"name":"f","tools":[1]}`:                    wire.Identical,
		`{"name":"f","parameters":{"a":1,"b":"é"},"description":"d"}`:                      wire.Reworded,
		`{"name":"f","parameters":{"a":1,"b":"é"},"description":"d","defer_loading":true}`: wire.Redeferred,
		`{"name":"f","parameters":{"a":2,"b":"é"}}`:                                        wire.Conflicting,
		`{"name":"f"}`: wire.Conflicting,
	} {
		if got := wire.Compare(base, other); got != want || wire.Compare(other, base) != want {
			t.Errorf("%s: %d, want %d", other, got, want)
		}
	}
}
