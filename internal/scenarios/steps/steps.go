// Package steps is the Gherkin vocabulary. It compiles a scenario's steps into a
// play.Script, so that every mistake in a file is found before anything runs.
//
// Given steps build up a request. A When step says what the model answers, and
// makes a turn of it. Then steps add expectations to the latest turn.
//
// A step's form is both its documentation and its pattern:
//
//	[words]  may be left out      {a|b}  one of these
//	TOOL     a handle, "name", or "name" in "namespace"
//	TOOLS    TOOL, TOOL and TOOL  HANDLE, STRING, JSON, N, SHAPE  one such value
//
// A name, payload or text in a cell or doc string stands as it is, or as a JSON
// string if it begins with a quote. {contents of FILE} there stands for a side file.
package steps

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/wire"
)

// Keyword is a step's part in a scenario.
type Keyword string

// The keywords.
const (
	Given Keyword = "Given"
	When  Keyword = "When"
	Then  Keyword = "Then"
)

// Attachment is what stands below a step.
type Attachment string

// The attachments.
const (
	Table     Attachment = "a table"
	DocString Attachment = "a doc string"
)

// Definition is a step that scenarios can use.
type Definition struct {
	Keyword    Keyword
	Form       string
	Attachment Attachment
	Help       string

	apply func(*Builder, arguments) error
	// Pattern matches the step's text.
	Pattern func() *regexp.Regexp
	// slots are the start and the end of each slot in Form.
	slots func() [][]int
}

// vocabulary is the one table of steps. Each file adds its own.
var vocabulary []*Definition

func define(keyword Keyword, form string, apply func(*Builder, arguments) error, help string) *Definition {
	d := &Definition{Keyword: keyword, Form: form, Help: help, apply: apply}
	d.Pattern = sync.OnceValue(func() *regexp.Regexp {
		pattern := strings.TrimSuffix(strings.TrimSpace(formSyntax.Replace(" "+form)), ":")
		return regexp.MustCompile(`(?i)^` + strings.ReplaceAll(pattern, " ", `\s+`) + `:?$`)
	})
	d.slots = sync.OnceValue(func() [][]int { return slot.FindAllStringIndex(form, -1) })
	vocabulary = append(vocabulary, d)
	return d
}

func (d *Definition) takes(attachment Attachment) *Definition {
	d.Attachment = attachment
	return d
}

var slot = regexp.MustCompile(` \[[^\]]*\]|\{[^}]*\}|\b[A-Z]+\b`)

// Spell writes the step with a value for each slot of its form: a bool for optional words;
// for alternatives one of them, or true for the first and false for the second; and text for the rest.
func (d *Definition) Spell(values ...any) string {
	var edits []wire.Edit
	for i, at := range d.slots() {
		slot := d.Form[at[0]:at[1]]
		edits = append(edits, wire.Edit{Offset: at[0], Old: slot, New: fill(slot, values[i])})
	}
	return wire.Splice(d.Form, edits)
}

func fill(slot string, value any) string {
	chosen, isBool := value.(bool)
	words := strings.Split(strings.Trim(slot, " []{}"), "|")
	switch {
	case !isBool:
		return fmt.Sprint(value)
	case slot[0] == '{' && chosen:
		return words[0]
	case slot[0] == '{':
		return words[1]
	case chosen:
		return " " + words[0]
	}
	return ""
}

// Step is a step as it stands in a file.
type Step struct {
	Text      string
	Table     [][]string
	DocString *string
}

// arguments are a step's captures, in the order of its form, and its attachment.
type arguments struct {
	Step
	words []string
}

const (
	stringPattern = `"(?:[^"\\]|\\.)*"`
	handlePattern = `[A-Za-z][\w-]*`
	toolPattern   = stringPattern + `(?: in ` + stringPattern + `)?|` + handlePattern
)

var formSyntax = strings.NewReplacer(
	"TOOLS", `((?:`+toolPattern+`)(?:(?:, |,? and )(?:`+toolPattern+`))*)`,
	"TOOL", "("+toolPattern+")", "HANDLE", "("+handlePattern+")", "STRING", "("+stringPattern+")",
	"JSON", "(.+)", "SHAPE", "(.+)", " N ", ` (\d{1,9}) `,
	" [", "( ", "]", ")?", "{", "(", "}", ")", "'", "['’]",
)

// Vocabulary lists every step: Given, then When, then Then.
func Vocabulary() []*Definition {
	order := []Keyword{Given, When, Then}
	return slices.SortedStableFunc(slices.Values(vocabulary), func(a, b *Definition) int {
		return slices.Index(order, a.Keyword) - slices.Index(order, b.Keyword)
	})
}

func find(text string) (*Definition, []string) {
	for _, definition := range vocabulary {
		if words := definition.Pattern().FindStringSubmatch(text); words != nil {
			return definition, words[1:]
		}
	}
	return nil, nil
}

// Known reports whether text is a step.
func Known(text string) bool {
	definition, _ := find(text)
	return definition != nil
}

var (
	optionalWords = regexp.MustCompile(` \[[^\]]*\]`)
	alternatives  = regexp.MustCompile(`\{([^}]*)\}`)
	values        = regexp.MustCompile(stringPattern + `|\b[A-Z]+\b|\d+`)
)

// Unknown is the error for a text that is no step. It names the nearest one.
func Unknown(text string) error {
	const maxCompared = 200 // longer than any form
	text = display.Clip(text, maxCompared)
	typed := strings.ToLower(values.ReplaceAllString(text, "*"))
	best, nearest := len(typed)+maxCompared, ""
	for _, definition := range vocabulary {
		for _, spelling := range spellings(definition.Form) {
			if distance := levenshtein.ComputeDistance(typed, values.ReplaceAllString(spelling, "*")); distance < best {
				best, nearest = distance, definition.Form
			}
		}
	}
	return fmt.Errorf("unknown step %q\n  the nearest known step is: %s\n  'toolcert list steps' shows them all", text, nearest)
}

// spellings expands a form's optional words and its first alternatives.
func spellings(form string) []string {
	var all []string
	for _, variant := range []string{optionalWords.ReplaceAllString(form, ""), strings.NewReplacer("[", "", "]", "").Replace(form)} {
		match := alternatives.FindStringSubmatch(variant)
		if match == nil {
			all = append(all, variant)
			continue
		}
		for word := range strings.SplitSeq(match[1], "|") {
			all = append(all, strings.Replace(variant, match[0], word, 1))
		}
	}
	return all
}
