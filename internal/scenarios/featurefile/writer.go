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
	laidOut []byte // used again for each JSON doc string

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
	w.sent, err = c.Preview(w.likelyAlias)
	if err != nil {
		return nil, fmt.Errorf("the request cannot be built: %w", err)
	}
	w.out.Grow(2 * len(w.sent.Raw)) // JSON takes about that much when it is laid out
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
	name := word + "_" + digest([]byte(text)) + extension
	w.files[name] = text + "\n"
	return name
}

func (w *writer) contents(text string) string {
	return "{contents of " + w.sideFile("value", ".txt", text) + "}"
}

// line writes one line of a doc string or a table.
func (w *writer) line(text string) {
	text = strings.TrimRight(text, " ")
	if text != "" {
		w.out.WriteString(indent)
		w.out.WriteString(text)
	}
	w.out.WriteByte('\n')
}

func (w *writer) docString(media, text string) {
	isTooLong := func(line string) bool { return len(indent)+len(line) > suite.MaxLine }
	if isTooLong(text) && slices.ContainsFunc(strings.Split(text, "\n"), isTooLong) {
		text = w.contents(text)
	}
	w.line(`"""` + media)
	for line := range strings.SplitSeq(text, "\n") {
		w.line(line)
	}
	w.line(`"""`)
}

func (w *writer) text(text string) { w.docString("", w.literal(text, true)) }

func (w *writer) json(raw string) { w.compactJSON(compact(raw)) }

func (w *writer) compactJSON(json string) {
	w.laidOut = layOut(w.laidOut[:0], gjson.Parse(json), 0)
	w.docString("json", string(w.laidOut))
}

var cellEscapes = strings.NewReplacer(`\`, `\\`, `|`, `\|`)

// table writes the columns that hold something. Its first row is the header.
func (w *writer) table(rows [][]string) {
	widths := make([]int, len(rows[0])) // 0 for a column that is left out
	for column := range widths {
		if slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			widths[column] = w.escapeColumn(rows, column)
		}
	}
	for _, row := range rows {
		w.out.WriteString(indent + "|")
		for column, cell := range row {
			if widths[column] == 0 {
				continue
			}
			padding := max(widths[column]-utf8.RuneCountInString(cell), 0)
			w.out.WriteByte(' ')
			w.out.WriteString(cell)
			w.out.WriteString(strings.Repeat(" ", padding))
			w.out.WriteString(" |")
		}
		w.out.WriteByte('\n')
	}
}

// escapeColumn puts the cells of a column as they are written, and returns its width.
func (w *writer) escapeColumn(rows [][]string, column int) (width int) {
	for _, row := range rows {
		if len(row[column]) > maxCell {
			row[column] = w.contents(row[column])
		} else {
			row[column] = cellEscapes.Replace(row[column])
		}
		width = max(width, min(utf8.RuneCountInString(row[column]), maxColumn))
	}
	return width
}
