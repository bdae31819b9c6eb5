package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/corpus/logs"
	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/wire"
)

// text redacts free text. Space at its ends stays, as translators trim it.
func (r *Redactor) text(text string) string {
	return around(text, func(core string) string {
		r.next = append(r.next, core)
		if whole := r.completes(core); whole != "" {
			return r.once('t', whole, func() string { return r.opaque(whole) })
		}
		return r.once('t', core, func() string {
			// Translators take a thought out of the text by these tags.
			if thought, rest, ok := strings.Cut(core, "</think>"); ok && strings.HasPrefix(core, "<think>") {
				return "<think>" + around(strings.TrimPrefix(thought, "<think>"), r.plainText) + "</think>" + around(rest, r.plainText)
			}
			prefix := logs.UnsupportedPrefix(core)
			if prefix != "" {
				return prefix + r.opaque(core[len(prefix):])
			}
			if (core[0] == '{' || core[0] == '[') && isJSON(core) {
				return r.jsonText(core)
			}
			return r.quoting(core, r.opaque)
		})
	})
}

// isJSON is quick to say no to a short text, for which wire.Validate would word an error.
func isJSON(text string) bool {
	const short = 1000 // too few bytes for gjson to overflow its stack
	return (len(text) > short || gjson.Valid(text)) && wire.Validate(text) == nil
}

// plainText redacts a text without looking for tags or JSON in it.
func (r *Redactor) plainText(core string) string {
	r.next = append(r.next, core)
	return r.once('t', core, func() string { return r.quoting(core, r.opaque) })
}

// completes returns the earlier text of which this is the last piece, if a translator has split one. That piece
// then stands for the whole, so that a text which was split is still found, and one which was cut is not.
func (p *placeholders) completes(piece string) string {
	if rest, continues := strings.CutPrefix(p.unsent, piece); continues {
		p.unsent = strings.TrimSpace(rest)
		if p.unsent == "" {
			return p.split
		}
		return ""
	}
	if i, whole := slices.BinarySearch(p.earlier, piece); !whole && i < len(p.earlier) && strings.HasPrefix(p.earlier[i], piece) {
		p.split, p.unsent = p.earlier[i], strings.TrimSpace(p.earlier[i][len(piece):])
	}
	return ""
}

func around(text string, replace func(core string) string) string {
	start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	core := strings.TrimRightFunc(text[start:], unicode.IsSpace)
	if core == "" {
		return text
	}
	return text[:start] + replace(core) + text[start+len(core):]
}

// A JSON text with more values than this is a tool's output, whose shape is of no use.
const maxValues = 32

// jsonText keeps JSON valid, and a text inside it, such as a custom tool's
// wrapped input, the same as it is outside.
func (r *Redactor) jsonText(text string) string {
	var out string
	if budget := maxValues; fits(gjson.Parse(text), &budget) {
		out = r.rewrite(text, data)
	} else {
		out = `{"text":"` + r.opaque(wire.Canonical(text)) + `"}`
		if text[0] == '[' {
			out = "[" + out + "]"
		}
	}
	// Texts that differ in spacing or escapes alone still differ.
	r.variants[out]++
	return out[:1] + strings.Repeat(" ", r.variants[out]-1) + out[1:]
}

func fits(value gjson.Result, budget *int) bool {
	*budget--
	if *budget >= 0 && value.Type == gjson.JSON {
		value.ForEach(func(_, child gjson.Result) bool { return fits(child, budget) })
	}
	return *budget >= 0
}

// Looking for earlier texts may compare this many bytes for each byte of a
// text. Only text that repeats itself without end gets there.
const searchEffort = 64

// quoting redacts a text that may have texts of earlier messages in it, as when
// a translator joins parts or adds to a description. What stands between them goes through redact.
func (r *Redactor) quoting(text string, redact func(string) string) string {
	var out strings.Builder
	copied, effort := 0, searchEffort*len(text)
	for at := 0; at < len(text) && len(r.earlier) > 0 && effort > 0; at++ {
		if !isBoundary(text, at) || text[at] == ' ' {
			continue
		}
		if quoted := r.longestAt(text[at:], &effort); quoted != "" {
			out.WriteString(around(text[copied:at], redact))
			out.WriteString(r.once('t', quoted, func() string { return r.opaque(quoted) }))
			copied = at + len(quoted)
			at = copied - 1
		}
	}
	return out.String() + around(text[copied:], redact)
}

// A text of this length is not found inside a word by chance.
const distinctLength = 16

// longestAt returns the longest earlier text that text starts with.
func (p *placeholders) longestAt(text string, effort *int) string {
	for start := text; start != ""; {
		i, found := slices.BinarySearch(p.earlier, start)
		if !found {
			i--
			if i < 0 {
				break
			}
		}
		candidate := p.earlier[i]
		shared := display.SharedLength(candidate, start)
		*effort -= shared
		if shared == len(candidate) {
			if shared >= distinctLength || isBoundary(text, shared) {
				return candidate
			}
			shared--
		}
		start = start[:shared]
	}
	return ""
}

func isBoundary(text string, at int) bool {
	return at == 0 || at == len(text) || !secret.IsWordByte(text[at-1]) || !secret.IsWordByte(text[at])
}
