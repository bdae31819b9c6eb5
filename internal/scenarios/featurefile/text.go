package featurefile

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/playing/play"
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

// What Gherkin or a step would act on, as other spellings of the same JSON.
var inert = strings.NewReplacer(`{alias of`, `\u007balias of`, `\"\"\"`, `\"\"\u0022`)

// visible spells out, in compact JSON, what cannot be seen.
func visible(json string) string {
	if !strings.ContainsFunc(json, func(r rune) bool { return r < ' ' || r > '~' }) {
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

func compact(json string) string { return visible(inert.Replace(gjson.Get(json, "@ugly").Raw)) }

// quoted is text as a JSON string.
func (w *writer) quoted(text string) string {
	return visible(play.ReplaceAliases(inert.Replace(wire.Encode(text)), w.aliasOf))
}

var awkward = regexp.MustCompile(`^["\s]|\s$| \n|\{(alias|contents) of|"""|\\"\\"`)

// literal is text as it stands if a cell or doc string would keep it so, and quoted if not.
func (w *writer) literal(text string, lines bool) string {
	bare := play.ReplaceAliases(text, func(string) string { return "alias" })
	hidden := strings.ContainsFunc(bare, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && (r != '\n' || !lines) })
	if hidden || awkward.MatchString(bare) {
		return w.quoted(text)
	}
	return play.ReplaceAliases(text, w.aliasOf)
}

// layOut breaks compact JSON into lines, and keeps on one line whatever fits.
func layOut(value gjson.Result, depth int) string {
	if value.Type != gjson.JSON || len(value.Raw) <= width-2*depth || depth == maxDepth {
		return value.Raw
	}
	var parts []string
	indent := "\n" + strings.Repeat("  ", depth)
	for key, member := range value.ForEach {
		label := ""
		if value.IsObject() {
			label = key.Raw + ": "
		}
		parts = append(parts, indent+"  "+label+layOut(member, depth+1))
	}
	return value.Raw[:1] + strings.Join(parts, ",") + indent + value.Raw[len(value.Raw)-1:]
}

func oneLine(text string) string {
	return display.Clip(display.Line(strings.Join(strings.Fields(text), " ")), maxProse)
}

var syntax = regexp.MustCompile(`(?i)^([^\pL\pN]|(given|when|then|and|but)\s|[a-z ]+:)`)

// prose wraps each line of text. A line that could pass for Gherkin is set off as a quotation.
func prose(text string) string {
	var out strings.Builder
	for paragraph := range strings.Lines(text) {
		for words := strings.Fields(oneLine(paragraph)); len(words) > 0; {
			line := words[0]
			for words = words[1:]; len(words) > 0 && len(line)+len(words[0]) < width; words = words[1:] {
				line += " " + words[0]
			}
			if syntax.MatchString(line) {
				line = "> " + line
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
