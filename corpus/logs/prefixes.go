package logs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/tidwall/gjson"
)

// What tools that collect a program's output put before each of its lines.
const (
	colours    = `(?:\x1b\[[\d;]*m)*`
	isoTime    = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?`
	container  = colours + `[\w.-]+ +\|` + colours + ` ?` + colours + `|\[pod/[^\]]+\] ` // docker compose, kubectl
	dockerTime = isoTime + `Z(?: std(?:out|err) [FP])?(?: |$)`
	journal    = `(?:\w{3} [ \d]\d \d\d:\d\d:\d\d(?:\.\d+)?|` + isoTime + `[+-][\d:]+) \S+ [^\s:]+: ?`
	quoteMark  = `> ?`
)

var linePrefix = regexp.MustCompile(`^(?:(?:` + container + `)(?:` + dockerTime + `)?|` + dockerTime + `|` + journal + `|` + quoteMark + `)`)

const (
	maxPrefix = 256
	// journald's default LineMax, at which it begins a new line.
	journalLine = 48 << 10
)

// unwrapped returns the program's own part of a line, and whether the collector had added anything.
func unwrapped(line []byte) (own []byte, wrapped bool) {
	switch {
	case bytes.HasPrefix(line, []byte(`{"log":"`)): // Docker's file, which keeps the line ends
		return []byte(gjson.GetBytes(line, "log").Str), true
	case line[0] == '{' && bytes.Contains(line[:min(len(line), 2*maxPrefix)], []byte(`"__CURSOR"`)):
		return []byte(gjson.GetBytes(line, "MESSAGE").Str + "\n"), true
	}
	text := bytes.TrimRight(line, "\r\n")
	prefix := linePrefix.Find(text[:min(len(text), maxPrefix)])
	if len(prefix) > 0 && (bytes.HasSuffix(prefix, []byte(" P ")) || len(text)-len(prefix) == journalLine) { // a part of a line
		return text[len(prefix):], true
	}
	return line[len(prefix):], len(prefix) > 0
}

// hasPrefixes looks at the first lines only, since the pattern is slow beside reading JSON.
func hasPrefixes(head []byte) bool {
	looked := 0
	for line := range bytes.Lines(head) {
		const enough = 200
		if _, wrapped := unwrapped(line); wrapped || looked == enough {
			return wrapped
		}
		looked++
	}
	return false
}

func withoutPrefixes(stream io.Reader) io.Reader {
	lines := bufio.NewReaderSize(stream, chunkSize)
	var ready []byte
	var err error
	return readerFunc(func(p []byte) (int, error) {
		for len(ready) == 0 && (err == nil || errors.Is(err, bufio.ErrBufferFull)) {
			startsLine := err == nil
			ready, err = lines.ReadSlice('\n')
			if startsLine && len(ready) > 0 {
				ready, _ = unwrapped(ready)
			}
		}
		if len(ready) == 0 {
			return 0, err
		}
		n := copy(p, ready)
		ready = ready[n:]
		return n, nil
	})
}
