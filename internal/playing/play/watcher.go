package play

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/internal/judging/marker"
)

const (
	// A process writes its log line after it has answered.
	logDelay = 150 * time.Millisecond
	// This many lines show what a translator prints.
	maxPrintedLines = 8
	// A line is quoted this far on each side of what it gives away.
	printedContext = 200
	// A longer line is searched in pieces, which overlap by more than any key is long.
	maxLineBytes, lineOverlap = 64 << 10, 4 << 10
)

// watcher searches a translator's output as it arrives, for the client's key and
// for the texts of the turns that ask for it. It keeps only what it finds.
type watcher struct {
	key string
	// written counts the bytes of output so far.
	written atomic.Int64

	mu      sync.Mutex
	partial []byte              // a line that has not ended yet
	turns   map[string]string   // the token of a watched turn, by each of its markers
	lines   map[string][]string // by that token, and by "" those with the key
	latest  time.Time           // when a turn was last added
}

func newWatcher(key string) *watcher {
	return &watcher{key: key, turns: map[string]string{}, lines: map[string][]string{}}
}

// watch adds the marked texts in a message of the turn with that token.
func (w *watcher) watch(token, body string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.turns[token], w.latest = token, time.Now()
	for mark := range marker.Text.All(body) {
		w.turns[mark] = token
	}
}

func (w *watcher) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written.Add(int64(len(p)))
	w.partial = append(w.partial, p...)
	searched, kept := bytes.LastIndexByte(w.partial, '\n')+1, 0
	if len(w.partial)-searched > maxLineBytes {
		searched, kept = len(w.partial), lineOverlap
	}
	w.search(string(w.partial[:searched]))
	w.partial = slices.Delete(w.partial, 0, searched-kept)
	return len(p), nil
}

func (w *watcher) search(output string) {
	for line := range strings.Lines(output) {
		if secret.Shows(line, w.key) {
			w.keep("", line, w.key)
		}
		for _, kind := range []marker.Kind{marker.Turn, marker.Text} {
			for mark := range kind.All(line) {
				if token := w.turns[mark]; token != "" {
					w.keep(token, line, mark)
				}
			}
		}
	}
}

func (w *watcher) keep(token, line, found string) {
	before, after, _ := strings.Cut(strings.TrimSpace(line), found)
	quoted := display.ClipStart(before, printedContext) + found + display.Clip(after, printedContext)
	if kept := w.lines[token]; len(kept) < maxPrintedLines && !slices.Contains(kept, quoted) {
		w.lines[token] = append(kept, quoted)
	}
}

// awaitLogs gives the translator time to log the latest watched turn.
func (w *watcher) awaitLogs() {
	w.mu.Lock()
	latest := w.latest
	w.mu.Unlock()
	time.Sleep(logDelay - time.Since(latest))
}

// printed returns the lines that quote a turn or the key, and none for a turn that was not watched.
func (w *watcher) printed(token string) []string {
	w.mu.Lock()
	watched := w.turns[token] != ""
	w.mu.Unlock()
	if !watched {
		return nil
	}
	w.awaitLogs()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.search(string(w.partial))
	return slices.Concat(w.lines[token], w.lines[""])
}

// AddPrinted gives each watched turn what the translator printed of it. That is
// complete only once the harness is closed, since a process may hold its output back until it ends.
func (c *Conversation) AddPrinted() {
	for i := range c.Turns {
		turn := &c.Turns[i]
		lines := c.harness.watcher.printed(marker.Turn.First(turn.Client.Request.Body))
		// That a line is here is the finding, so it can be masked at once.
		turn.Printed = lists.Map(lines, func(line string) string { return maskProse(c.harness.Secrets, line) })
	}
}
