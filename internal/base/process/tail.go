package process

import (
	"io"
	"strings"
	"sync"

	"github.com/toolcert/toolcert/internal/base/display"
)

// OutputLimit is how many bytes of output are kept: room for a long stack trace,
// however much a program logs.
const OutputLimit = 64 << 10

// Tail is a writer that remembers the last OutputLimit bytes.
type Tail struct {
	// Observer, if set, gets every byte as it arrives.
	Observer io.Writer

	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Observer != nil {
		_, _ = t.Observer.Write(p) // the program must be able to go on printing
	}
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-OutputLimit):]
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// Enough of a process's last output to hold its error.
const maxQuotedOutput = 400

// OutputTail is a clause that quotes the end of the output, or is empty if there is none.
func OutputTail(output string) string {
	output = strings.TrimSpace(output)
	if output == "" {
		return ""
	}
	return "; its last output: " + display.Line(display.ClipStart(output, maxQuotedOutput))
}
