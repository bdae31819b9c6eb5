package featurefile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/playing/play"
	"github.com/toolcert/toolcert/internal/scenarios/suite"
	"github.com/toolcert/toolcert/wire"
)

const (
	// Prose and JSON are wrapped to fit a code review's window.
	width = 100
	// A title or a paragraph is cut here; more would be a pasted log.
	maxProse = 2000
	// JSON is laid out to this depth. Below it, indentation would outgrow the text.
	maxDepth = 16
)

// inert spells in another way, which is the same JSON, what Gherkin or a step would act on.
func inert(json string) string {
	json = strings.ReplaceAll(json, `{alias of`, `\u007balias of`)
	return strings.ReplaceAll(json, `\"\"\"`, `\"\"\u0022`)
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// visible spells out, in compact JSON, what cannot be seen.
func visible(json string) string {
	if isPrintableASCII(json) {
		return json
	}
	var out strings.Builder
	for _, r := range json {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

func compact(json string) string {
	if json == "" {
		return ""
	}
	return visible(inert(string(pretty.UglyInPlace([]byte(json)))))
}

// quoted is text as a JSON string.
func (w *writer) quoted(text string) string {
	return visible(play.ReplaceAliases(inert(wire.Encode(text)), w.aliasOf))
}

// awkwardParts are what Gherkin would trim, or what it or a step would act on.
var awkwardParts = []string{" \n", "{alias of", "{contents of", `"""`, `\"\"`}

func isAwkward(text string) bool {
	hasOddEnd := strings.HasPrefix(text, `"`) || strings.Trim(text, " \n") != text
	return hasOddEnd || slices.ContainsFunc(awkwardParts, func(part string) bool { return strings.Contains(text, part) })
}

// literal is text as it stands if a cell or doc string would keep it so, and quoted if not.
func (w *writer) literal(text string, lines bool) string {
	if text == "" {
		return ""
	}
	bare := play.ReplaceAliases(text, func(string) string { return "alias" })
	hidden := strings.ContainsFunc(bare, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && (r != '\n' || !lines) })
	if hidden || isAwkward(bare) {
		return w.quoted(text)
	}
	return play.ReplaceAliases(text, w.aliasOf)
}

// layOut appends compact JSON broken into lines, and keeps on one line whatever fits.
func layOut(out []byte, value gjson.Result, depth int) []byte {
	if value.Type != gjson.JSON || len(value.Raw) <= width-2*depth || depth == maxDepth {
		return append(out, value.Raw...)
	}
	before := value.Raw[0] // the opening bracket, and then a comma
	for key, member := range value.ForEach {
		out = newLine(append(out, before), depth+1)
		before = ','
		if key.Type == gjson.String {
			out = append(out, key.Raw...)
			out = append(out, ": "...)
		}
		out = layOut(out, member, depth+1)
	}
	return append(newLine(out, depth), value.Raw[len(value.Raw)-1])
}

func newLine(out []byte, depth int) []byte {
	out = append(out, '\n')
	return append(out, strings.Repeat(" ", 2*depth)...)
}

func oneLine(text string) string {
	return display.Clip(display.Line(strings.Join(strings.Fields(text), " ")), maxProse)
}

var syntax = regexp.MustCompile(`(?i)^([^\pL\pN]|(given|when|then|and|but)\s|[a-z ]+:)`)

// prose wraps each line of text. A line that could pass for Gherkin is set off by a word that is like no keyword.
func prose(text string) string {
	var out strings.Builder
	for paragraph := range strings.Lines(text) {
		for words := strings.Fields(oneLine(paragraph)); len(words) > 0; {
			line := words[0]
			for words = words[1:]; len(words) > 0 && len(line)+len(words[0]) < width; words = words[1:] {
				line += " " + words[0]
			}
			if syntax.MatchString(line) || suite.LooksLikeGherkin(line) {
				line = "(text) " + line
			}
			out.WriteString("  " + line + "\n")
		}
	}
	return out.String()
}

func either(first bool, one, other string) string {
	if first {
		return one
	}
	return other
}
