package providererror

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/mockupstream/provider"
)

// wordsOf leaves out case, punctuation and escapes, all of which gateways change.
func wordsOf(text string) []string {
	if strings.Contains(text, `\`) {
		text = escapes.ReplaceAllString(text, " ")
	}
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' })
}

var (
	escapes     = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|[nrt])`)
	placeholder = regexp.MustCompile(`\{[a-z]+\}`)
	sentenceEnd = regexp.MustCompile(`\. | \(`)
	indexes     = regexp.MustCompile(`\[\d+\]`)
)

// phrase is runs of words, between which anything may stand.
type phrase struct {
	runs  [][]string
	words int
}

func phraseOf(template string) (p phrase) {
	for _, literal := range placeholder.Split(template, -1) {
		// A little word between two placeholders is often reworded.
		if run := wordsOf(literal); len(strings.Join(run, "")) > len("of") {
			p.runs, p.words = append(p.runs, run), p.words+len(run)
		}
	}
	return p
}

func (p phrase) isIn(words []string) bool {
	for _, run := range p.runs {
		for len(words) >= len(run) && !slices.Equal(words[:len(run)], run) {
			words = words[1:]
		}
		if len(words) < len(run) {
			return false
		}
		words = words[len(run):]
	}
	return true
}

// wording is one way to say a cause. Any of its phrases tells it.
type wording struct {
	*entry
	phrases []phrase
	// needsPlace says that it tells its cause only by the place that it names.
	needsPlace bool
}

// A message's first sentence says what is wrong. A later one, or the part behind a label, must be longer to tell that.
const minOpening, minLater = 3, 5

func phrasesOf(template string) []phrase {
	phrases := []phrase{phraseOf(template)}
	if opening, _, goesOn := strings.Cut(template, ", "); goesOn && !strings.Contains(opening, ": ") && phraseOf(opening).words > minOpening {
		phrases = append(phrases, phraseOf(opening))
	}
	for i, sentence := range sentenceEnd.Split(template, -1) {
		if p := phraseOf(sentence); p.words >= minLater || i == 0 && p.words >= minOpening {
			phrases = append(phrases, p)
		}
		if p := phraseOf(sentence[strings.LastIndex(sentence, ": ")+1:]); p.words >= minLater {
			phrases = append(phrases, p)
		}
	}
	return lists.Only(phrases, func(p phrase) bool { return p.words > 0 })
}

// index finds wordings by the longest word of each phrase, so that other text costs one look-up a word.
type index map[string][]*wording

func (x index) add(e *entry, template string, isBorrowed, isWhole bool) {
	phrases := phrasesOf(template)
	if isWhole { // causes.yaml has only the telling part of a message
		phrases = phrases[:1]
	}
	w := &wording{e, phrases, isBorrowed || strings.Contains(template, "{path}")}
	for _, p := range w.phrases {
		key := slices.MaxFunc(slices.Concat(p.runs...), func(a, b string) int { return len(a) - len(b) })
		if !slices.Contains(x[key], w) {
			x[key] = append(x[key], w)
		}
	}
}

type match struct {
	*wording
	words int // in its longest phrase that the message has
}

func (x index) find(words []string) (found []match) {
	for i, word := range words {
		if x[word] == nil || slices.Index(words, word) < i {
			continue
		}
		for _, w := range x[word] {
			m := match{wording: w}
			for _, p := range w.phrases {
				if p.words > m.words && p.isIn(words) {
					m.words = p.words
				}
			}
			if m.words > 0 {
				found = append(found, m)
			}
		}
	}
	return found
}

// fits reports whether the place that a message names is one that the cause can have.
func (w *wording) fits(path string, words []string) bool {
	member := "." + indexes.ReplaceAllString(path, "")
	return w.At == nil || path == "" && !w.needsPlace || slices.ContainsFunc(w.At, func(at string) bool {
		return strings.HasSuffix(member, "."+at) || path == "" && slices.Contains(words, at)
	})
}

// best is the cause whose wording the message has most of. The earlier in causes.yaml wins a tie.
func best(found []match, c Complaint, words []string) Cause {
	found = lists.Only(found, func(m match) bool { return m.fits(c.Path, words) })
	if telling := lists.Without(found, func(m match) bool { return m.Vague }); len(telling) > 0 {
		found = telling
	}
	if len(found) == 0 {
		return Cause{}
	}
	cause := slices.MinFunc(found, func(a, b match) int {
		if a.Vague || a.words == b.words {
			return a.place - b.place
		}
		return b.words - a.words
	}).Cause
	if cause.Rule == string(provider.NamePattern) && len(c.Name) > provider.UsualNameLimit { // some have one wording for all that is wrong with a name
		return Named(string(provider.NameLength))
	}
	return cause
}
