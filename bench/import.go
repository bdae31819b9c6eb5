package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolcert/toolcert/bench/load"
)

// importing times the slowest kind of log: each request has tools and a history of its own, and becomes a scenario.
func (b *bench) importing() error {
	const requests, file = 2000, "requests.jsonl"
	var log strings.Builder
	for session := range requests {
		l := load.Usual
		l.Session = session
		log.WriteString(l.Responses(true) + "\n")
	}
	err := os.WriteFile(filepath.Join(b.dir, file), []byte(log.String()), 0o600)
	if err != nil {
		return err
	}
	took, err := b.timed("import", file, "--out", scratchFolder)
	if err != nil {
		return err
	}
	written, err := filepath.Glob(filepath.Join(b.dir, scratchFolder, "*.feature"))
	if err != nil {
		return err
	}
	if len(written) != requests {
		return fmt.Errorf("%d requests gave %d scenarios", requests, len(written))
	}
	row("`import`: a log in which every request is new", megabytes(int(float64(log.Len())/took.Seconds()))+"/s", "", "")
	return nil
}
