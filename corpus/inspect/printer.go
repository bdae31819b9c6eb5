package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/storage"
	"github.com/toolcert/toolcert/reports"
)

// jsonOpening starts the JSON output, with the number of its format.
const jsonOpening = "{\n  \"format\": 1,\n  \"turns\": ["

// Summary counts turns, and the records that could not be read.
type Summary struct {
	Turns      int `json:"turns"`
	Broken     int `json:"broken"` // turns with a finding
	Unreadable int `json:"unreadable"`
}

// Printer writes each diagnosis as it is made, as text or as part of one JSON document.
type Printer struct {
	Out          io.Writer
	JSON, Colour bool
	// KeepText lets it quote prompts, arguments, outputs and descriptions.
	KeepText bool
	Summary

	last    Diagnosis // a log's next turn mostly has the same notes
	path    string
	partial int // turns without a finding that lack a message
}

// Print writes one turn's diagnosis.
func (p *Printer) Print(turn logs.Record, d Diagnosis) error {
	d.conceal(turn.Exchange, p.KeepText)
	text := p.text
	if p.JSON {
		text = p.json
	}
	_, err := io.WriteString(p.Out, text(turn, d))
	p.last, p.path = d, turn.At.Path
	p.Turns++
	if len(d.Findings) > 0 {
		p.Broken++
	}
	return err
}

func (p *Printer) text(turn logs.Record, d Diagnosis) string {
	var out strings.Builder
	verdict := "ok  "
	if len(d.Findings) > 0 {
		verdict = "FAIL"
	} else if !d.whole {
		verdict = "--  "
		p.partial++
	}
	fmt.Fprintf(&out, "%s %s (%s)\n", verdict, display.Line(turn.At.String()), display.Line(turn.Source.Format))
	for _, f := range d.Findings {
		out.WriteString(reports.FindingText(f, p.Colour))
		if f.Tool.Name != "" {
			fmt.Fprintf(&out, "  tool:  %s\n", display.Line(f.Tool.String()))
		}
		fmt.Fprintf(&out, "  fault: the %s\n\n", f.Fault)
	}
	list := func(label string, lines, before []string) {
		if len(lines) > 1 && turn.At.Path == p.path && slices.Equal(lines, before) {
			lines = []string{"as above"}
		}
		for _, line := range lines {
			fmt.Fprintf(&out, "  %s %s\n", label, display.Line(line))
		}
	}
	if d.Withheld {
		out.WriteString("  note: the texts that differ are not quoted; --keep-text shows them\n")
	}
	list("to handle:", d.Demands, p.last.Demands)
	list("note:", d.Notes, p.last.Notes)
	return out.String()
}

func indented(v any, by string) string {
	return strings.ReplaceAll(strings.TrimSpace(storage.Indented(v)), "\n", "\n"+by)
}

func (p *Printer) json(turn logs.Record, d Diagnosis) string {
	before := ","
	if p.Turns == 0 {
		before = jsonOpening
	}
	return before + "\n    " + indented(struct {
		Path   string          `json:"path"`
		Line   int             `json:"line,omitzero"`
		Source cassette.Source `json:"source"`
		Whole  bool            `json:"whole"`
		Diagnosis
	}{turn.At.Path, turn.At.Line, turn.Source, d.whole, d}, "    ")
}

// Close writes the summary.
func (p *Printer) Close() error {
	var text string
	switch {
	case p.JSON:
		if p.Turns == 0 {
			text = jsonOpening
		}
		text += "\n  ],\n  \"summary\": " + indented(p.Summary, "  ") + "\n}\n"
	case p.Turns > 0:
		text = fmt.Sprintf("\nTurns: %d. With a broken rule: %d.", p.Turns, p.Broken)
		if p.partial > 0 {
			text += fmt.Sprintf(" With none in the part that was logged (--): %d.", p.partial)
		}
		text += "\n"
	}
	_, err := io.WriteString(p.Out, text)
	return err
}
