// Package secret finds keys in text and masks them. It is the only masker: results,
// errors, commands to repeat, cassettes and imported scenarios all go through it.
//
// A key is found in three ways: it is known, because a command, the environment or
// a header showed it; it has the form of a well-known key; or it is the value of a
// key-like name, as in API_KEY=value.
//
// Non-goal: a secret with none of these signs, such as a password in a sentence.
package secret

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/wire"
)

// StandIn takes the place of a key.
const StandIn = "[credential]"

const (
	// A shorter key, such as "dummy" or "test", guards nothing and is found in ordinary words.
	minKeyLength = 6
	// Every text is searched for each known key, so of those that traffic shows only the latest are kept.
	maxSeen = 128
	// Where a quotation was cut inside a key, this much of it is worth hiding.
	minCutLength = 4
	// cutMark is what ends or begins a quotation that was cut.
	cutMark = "…"
)

// Key is a known secret.
type Key struct {
	Text string
	// Variable is the shell variable that stands for it in a command.
	Variable string
	// StandIn replaces the usual one.
	StandIn string
}

// Masker masks keys. The zero value knows none yet, and finds the rest. It may be
// read from many goroutines while none teaches it.
type Masker struct {
	given []Key // by the user; never forgotten
	seen  []Key // in traffic
	// shortened finds the keys that a log shows by their ends alone.
	shortened map[string]*regexp.Regexp
	learned   int
}

// Clone returns a masker that can learn more without teaching this one.
func (m *Masker) Clone() *Masker {
	return &Masker{given: slices.Clone(m.given), seen: slices.Clone(m.seen), shortened: maps.Clone(m.shortened)}
}

// Add teaches it a key that the user gave. It replaces an earlier one with that text.
func (m *Masker) Add(key Key) {
	for _, spelling := range spellings(key.Text, minKeyLength) {
		m.Forget(spelling)
		m.given = append(m.given, Key{spelling, key.Variable, key.StandIn})
	}
}

// see teaches it a key that traffic showed.
func (m *Masker) see(text string, shortest int) {
	if strings.EqualFold(text, "bearer") || text == StandIn {
		return
	}
	m.seeShortened(text)
	for _, spelling := range spellings(text, shortest) {
		if !m.knows(spelling) {
			m.seen = append(m.seen[max(0, len(m.seen)+1-maxSeen):], Key{Text: spelling})
			m.learned++
		}
	}
}

func (m *Masker) seeShortened(text string) {
	head, tail, _ := strings.Cut(text, "...")
	if head == "" || tail == "" || len(m.shortened) >= maxSeen || m.shortened[text] != nil {
		return
	}
	form, err := regexp.Compile(regexp.QuoteMeta(head) + `[\w.+/=-]{1,200}` + regexp.QuoteMeta(tail))
	if err != nil {
		return // it is not UTF-8
	}
	if m.shortened == nil {
		m.shortened = map[string]*regexp.Regexp{}
	}
	m.shortened[text] = form
}

// spellings lists a key as it is, and as URLs and JSON write it.
func spellings(text string, shortest int) []string {
	if len(text) < shortest {
		return nil
	}
	unescaped, _ := url.QueryUnescape(text)
	quoted := func(literal string) string { return literal[1 : len(literal)-1] }
	forBrowsers, _ := json.Marshal(text) // a string always encodes
	all := []string{
		text, unescaped, url.QueryEscape(text), strings.ReplaceAll(text, "/", `\/`),
		quoted(strconv.Quote(text)), quoted(strconv.QuoteToASCII(text)), quoted(string(forBrowsers)),
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(spelling string) bool { return len(spelling) < shortest })
}

func (m *Masker) knows(text string) bool {
	same := func(key Key) bool { return key.Text == text }
	return slices.ContainsFunc(m.given, same) || slices.ContainsFunc(m.seen, same)
}

// Forget makes a known key an ordinary text again.
func (m *Masker) Forget(text string) {
	same := func(key Key) bool { return key.Text == text }
	m.given = slices.DeleteFunc(m.given, same)
	m.seen = slices.DeleteFunc(m.seen, same)
}

// Learned counts the keys that traffic has ever taught it.
func (m *Masker) Learned() int { return m.learned }

// KnownIn returns the known keys that text holds, the longest first.
func (m *Masker) KnownIn(text string) []Key {
	var found []Key
	for _, keys := range [][]Key{m.given, m.seen} {
		for _, key := range keys {
			if strings.Contains(text, key.Text) {
				found = append(found, key)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Key) int { return len(b.Text) - len(a.Text) })
	return found
}

// Mask masks every key in text. JSON stays JSON.
func (m *Masker) Mask(text string) string { return m.replace(text, Key.standIn) }

// MaskKnown masks the known keys alone. It is for names, which may look like keys.
func (m *Masker) MaskKnown(text string) string { return m.replaceKnown(text, Key.standIn) }

func (k Key) standIn() string { return cmp.Or(k.StandIn, StandIn) }

func (m *Masker) replace(text string, with func(Key) string) string {
	text = m.replaceKnown(text, with)
	text = replaceAssigned(text, with)
	for _, form := range keyForms {
		text = replaceForm(text, form, with)
	}
	for _, form := range m.shortened {
		text = replaceForm(text, form, with)
	}
	return text
}

// replaceKnown goes over the text once, so that no key is looked for in a stand-in.
func (m *Masker) replaceKnown(text string, with func(Key) string) string {
	if len(m.given)+len(m.seen) == 0 {
		return text
	}
	edits := m.cutKeys(text, with)
	for _, key := range m.KnownIn(text) {
		wholeWords := wordsOrNumber.MatchString(key.Text)
		for start := range indexes(text, key.Text) {
			if !wholeWords || startsWord(text, start) && endsWord(text, start+len(key.Text)) {
				edits = append(edits, wire.Edit{Offset: start, Old: key.Text, New: with(key)})
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b wire.Edit) int { return a.Offset - b.Offset })
	return wire.Splice(text, withoutOverlaps(text, edits))
}

// withoutOverlaps lets each edit take in those that begin inside it. They must be in order.
func withoutOverlaps(text string, edits []wire.Edit) []wire.Edit {
	var merged []wire.Edit
	end := 0
	for _, edit := range edits {
		overlaps := edit.Offset < end
		end = max(end, edit.Offset+len(edit.Old))
		if !overlaps {
			merged = append(merged, edit)
			continue
		}
		last := &merged[len(merged)-1]
		last.Old = text[last.Offset:end]
	}
	return merged
}

// cutKeys finds what is left of known keys where a quotation was cut.
func (m *Masker) cutKeys(text string, with func(Key) string) []wire.Edit {
	var edits []wire.Edit
	for cut := range indexes(text, cutMark) {
		resumed := cut + len(cutMark)
		for _, key := range slices.Concat(m.given, m.seen) {
			for size := minCutLength; size <= len(key.Text); size++ {
				if head := key.Text[:size]; strings.HasSuffix(text[:cut], head) {
					edits = append(edits, wire.Edit{Offset: cut - size, Old: head, New: with(key)})
				}
				if tail := key.Text[len(key.Text)-size:]; strings.HasPrefix(text[resumed:], tail) {
					edits = append(edits, wire.Edit{Offset: resumed, Old: tail, New: with(key)})
				}
			}
		}
	}
	return edits
}

// indexes yields each place at which part begins in text.
func indexes(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			found := strings.Index(text[from:], part)
			if found < 0 {
				return
			}
			from += found
			if !yield(from) {
				return
			}
		}
	}
}
