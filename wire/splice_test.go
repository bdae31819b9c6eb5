package wire_test

import (
	"testing"

	"github.com/toolcert/toolcert/wire"
)

func TestSplice(t *testing.T) {
	edits := []wire.Edit{{Offset: 8, Old: "three", New: "3"}, {Offset: 0, New: ">"}, {Offset: 3, Old: " two"}}
	if got := wire.Splice("one two three.", edits); got != ">one 3." {
		t.Errorf("got %q", got)
	}
}
