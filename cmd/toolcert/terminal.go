package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// wantsColour follows no-color.org.
func wantsColour(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// statusLine is one line of progress on a terminal. In a pipe it prints nothing.
type statusLine struct {
	out io.Writer

	mu    sync.Mutex
	shown string
}

// show replaces the line. The cursor waits at its start, so that an error overwrites it.
func (s *statusLine) show(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text+s.shown != "" && isTerminal(s.out) {
		fmt.Fprintf(s.out, "%-*s\r", len(s.shown), text)
	}
	s.shown = text
}

// progress counts the scenarios of a run on a status line.
func progress(cmd *cobra.Command) func(done, total int) {
	status := statusLine{out: cmd.ErrOrStderr()}
	return func(done, total int) {
		if done < total {
			status.show(fmt.Sprintf("  %d of %d", done, total))
		} else {
			status.show("")
		}
	}
}
