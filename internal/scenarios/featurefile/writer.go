package featurefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/judging/judge"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/steps"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/mockupstream/provider"
	"github.com/toolcert/toolcert/wire"
)

const (
	// A table has at most ten columns, and escaping can double a cell.
	maxCell = suite.MaxLine / 20
	// One long cell does not widen its whole column beyond this.
	maxColumn = 80
	indent    = "      "
)

// writer is the steps of one scenario, being written.
type writer struct {
	c *play.Case
	// sent is the case's request, and requirements what the rules demand of it.
	sent         *wire.Request
	requirements judge.Requirements

	out     strings.Builder
	keyword steps.Keyword
	files   map[string]string
	err     error

	owners  map[string]wire.ToolID // by the case's own handles
	handles map[wire.ToolID]string
	// What the steps so far have declared.
	named map[wire.ToolID]bool
	kinds map[wire.ToolID]wire.Kind
}

func newWriter(c *play.Case) (w *writer, err error) {
	w = &writer{
		c: c, files: map[string]string{}, owners: map[string]wire.ToolID{}, handles: map[wire.ToolID]string{},
		named: map[wire.ToolID]bool{}, kinds: map[wire.ToolID]wire.Kind{},
	}
	for _, tool := range c.Declared() {
		w.owners[tool.Handle] = tool.ID
	}
	if w.sent, err = c.Preview(w.likelyAlias); err != nil {
		return nil, fmt.Errorf("the request cannot be built: %w", err)
	}
	w.requirements = judge.RequirementsOf(w.sent)
	return w, nil
}

// likelyAlias is the joined name, which allows a translator the most, unless that cannot be the alias.
func (w *writer) likelyAlias(handle string) string {
	if joined := w.owners[handle].Canonical().Joined(); len(joined) <= provider.UsualNameLimit {
		return joined
	}
	return "alias_of_" + handle
}

func (w *writer) fail(format string, args ...any) { w.err = cmp.Or(w.err, fmt.Errorf(format, args...)) }

func (w *writer) step(definition *steps.Definition, values ...any) {
	keyword := definition.Keyword
	word := string(keyword)
	if keyword == w.keyword {
		word = "And"
	}
	line := "    " + word + " " + definition.Spell(values...)
	if len(line) > suite.MaxLine {
		w.fail("a step's names are over the limit of %d bytes", suite.MaxLine)
	}
	w.keyword = keyword
	w.out.WriteString(line + "\n")
}

// sideFile is named for its text, so that features can share it.
func (w *writer) sideFile(word, extension, text string) string {
	name := word + "_" + digest(text) + extension
	w.files[name] = text + "\n"
	return name
}

func (w *writer) contents(text string) string {
	return "{contents of " + w.sideFile("value", ".txt", text) + "}"
}

func (w *writer) docString(media, text string) {
	lines := strings.Split(text, "\n")
	if slices.ContainsFunc(lines, func(line string) bool { return len(indent+line) > suite.MaxLine }) {
		lines = []string{w.contents(text)}
	}
	for _, line := range slices.Concat([]string{`"""` + media}, lines, []string{`"""`}) {
		w.out.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
}

func (w *writer) text(text string) { w.docString("", w.literal(text, true)) }

func (w *writer) json(raw string) { w.docString("json", layOut(gjson.Parse(compact(raw)), 0)) }

var cellEscapes = strings.NewReplacer(`\`, `\\`, `|`, `\|`)

// table writes the columns that hold something. Its first row is the header.
func (w *writer) table(rows [][]string) {
	lines := make([]string, len(rows))
	for column := range rows[0] {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		cells, widest := make([]string, len(rows)), 0
		for i, row := range rows {
			cells[i] = cellEscapes.Replace(row[column])
			if len(row[column]) > maxCell {
				cells[i] = w.contents(row[column])
			}
			widest = max(widest, min(utf8.RuneCountInString(cells[i]), maxColumn))
		}
		for i, cell := range cells {
			lines[i] += fmt.Sprintf(" %-*s |", widest, cell)
		}
	}
	for _, line := range lines {
		w.out.WriteString(indent + "|" + line + "\n")
	}
}
