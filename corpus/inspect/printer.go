package inspect

import (
	"io"
	"strings"

	"github.com/toolcert/toolcert/corpus/cassette"
	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/storage"
)

// jsonOpening starts the JSON output, with the number of its format.
const jsonOpening = "{\n  \"format\": 1,\n  \"turns\": ["

// Summary counts turns, and what was not read.
type Summary struct {
	Turns      int `json:"turns"`
	Broken     int `json:"broken"` // turns with a finding
	Unreadable int `json:"unreadable"`
	// PassedOver is each file that is no log, or holds other text too.
	PassedOver []*logs.PassedOver `json:"passed_over,omitempty"`
}

// Printer writes diagnoses: as JSON, each as it is made, or as text, grouped by cause at the end.
type Printer struct {
	Out          io.Writer
	JSON, Colour bool
	// KeepText lets it quote prompts, arguments, outputs and descriptions.
	KeepText bool
	Summary

	groups groups
}

// Print takes one turn's diagnosis.
func (p *Printer) Print(turn logs.Record, d Diagnosis) (err error) {
	conceal := func() Diagnosis {
		d.conceal(turn.Exchange, p.KeepText)
		return d
	}
	if p.JSON {
		_, err = io.WriteString(p.Out, p.json(turn, conceal()))
	} else {
		p.groups.add(turn, d, conceal)
	}
	p.Turns++
	if len(d.Findings) > 0 {
		p.Broken++
	}
	return err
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

// Close writes what is left, and the summary.
func (p *Printer) Close() error {
	var text string
	switch {
	case p.JSON:
		if p.Turns == 0 {
			text = jsonOpening
		}
		text += "\n  ],\n  \"summary\": " + indented(p.Summary, "  ") + "\n}\n"
	default:
		text = p.groups.text(p.Summary, p.Colour)
	}
	_, err := io.WriteString(p.Out, text)
	return err
}
