package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/secret"
)

// secrets masks all that a command writes. It starts from toolcert's own command line
// and environment, and learns more from a translator's traffic.
var secrets = sync.OnceValue(func() *secret.Masker {
	masker := new(secret.Masker)
	masker.LearnLaunch(os.Args)
	return masker
})

func printError(out io.Writer, err error) {
	fmt.Fprintln(out, "toolcert:", display.Text(secrets().Mask(err.Error())))
}
