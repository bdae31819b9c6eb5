package process

import "sync"

// OutputLimit is how many bytes of output are kept: room for a long stack trace,
// however much a program logs.
const OutputLimit = 64 << 10

// Tail is a writer that remembers the last OutputLimit bytes.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-OutputLimit):]
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
