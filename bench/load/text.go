package load

import (
	"fmt"
	"strings"
)

var words = strings.Fields(`list read search update create file folder range sheet issue branch message page query result value
	the of to with from when each only returns optional default maximum number path identifier session workspace`)

func (w writer) word() string { return words[w.IntN(len(words))] }

// prose is about n bytes of sentences. A few have a quote, a line end or a dash
// beyond ASCII, each of which takes a JSON reader off its fastest path.
func (w writer) prose(n int) string {
	var text strings.Builder
	for text.Len() < n {
		text.WriteString(w.word())
		switch roll := w.IntN(100); {
		case roll < 3:
			text.WriteString(".\n")
		case roll == 3:
			fmt.Fprintf(&text, " %q ", w.word())
		case roll == 4:
			text.WriteString(" — ")
		default:
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// code is about n bytes of what a tool prints from a source file: short lines, with tabs and quotes.
func (w writer) code(n int) string {
	var text strings.Builder
	for text.Len() < n {
		if w.IntN(4) == 0 {
			fmt.Fprintf(&text, "\t%s, err := %s.Open(%q)\n", w.word(), w.word(), w.word())
		} else {
			fmt.Fprintf(&text, "\t// %s\n", w.prose(50))
		}
	}
	return text.String()
}
