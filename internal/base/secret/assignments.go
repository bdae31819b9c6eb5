package secret

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolcert/toolcert/wire"
)

// likeness is how surely a name is that of a key.
type likeness int

const (
	unlike likeness = iota
	// vague names, such as "key", are ordinary words too.
	vague
	sure
)

var (
	nameHints  = strings.Fields("key token secret pass pwd credential auth cookie")
	nameWord   = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	sureWord   = regexp.MustCompile(`^(.*(password|passwd|passphrase|secrets?|(api|access|secret|master|private)keys?|.token)|credentials?|authorization)$`)
	vagueWords = []string{"key", "keys", "token", "pass", "pwd", "auth", "cookie"}
	// With one of these, a name says where a key is or is about something else.
	unlikeWords = strings.Fields(`file path dir env sock url name header type mode method length limit count max no
		cache primary foreign sort public idempotency`)
)

// The longest name that is looked at.
const maxNameLength = 64

func likenessOf(name string) likeness {
	lower := strings.ToLower(name)
	if name == "PWD" || !slices.ContainsFunc(nameHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return unlike
	}
	found, words := unlike, nameWord.FindAllString(name, -1)
	for i, word := range words {
		word = strings.ToLower(word)
		// In CACHE_PASSWORD the first word says whose it is. In PASSWORD_FILE the last says what it is.
		switch {
		case slices.Contains(unlikeWords, word):
			found = unlike
		case sureWord.MatchString(word):
			found = sure
		case !slices.Contains(vagueWords, word), i > 0 && slices.Contains(unlikeWords, strings.ToLower(words[i-1])):
		case i > 0 && word != "auth":
			found = sure
		default:
			found = max(found, vague)
		}
	}
	return found
}

// assignment is a value that a key-like name is given.
type assignment struct {
	name       string
	start, end int
}

// A value is not a reference such as $KEY, a placeholder or a stand-in. Behind a
// quote, punctuation shows that the quote closes a JSON string and opens nothing.
const (
	scheme       = `(?:(?i:Bearer|Basic|Token) )?`
	quotedStart  = `[^\s"'\\,:\]}$\[{\x00]`
	doubleQuoted = `\\?"` + scheme + `(` + quotedStart + `(?:[^"\\\n\x00]|\\[^"n])*)`
	singleQuoted = `'` + scheme + `(` + quotedStart + `[^'"\\\n\x00]*)`
	unquoted     = scheme + `([^\s"'\\,;&<>(){}\[\]$=\x00-][^\s"'\\\x00]*)`
)

var value = regexp.MustCompile(`^(?:` + doubleQuoted + `|` + singleQuoted + `|` + unquoted + `)`)

// A longer value is a certificate or a file, and its start is enough to spoil it.
const maxValueLength = 4096

// assignments yields, in order, each NAME=value, NAME: value, "NAME": "value" and
// --NAME value whose name is key-like.
func assignments(text string) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		for at := 0; at < len(text); at++ {
			if text[at] != '=' && text[at] != ':' && text[at] != '-' {
				continue
			}
			found, ok := assignmentAt(text, at)
			if !ok {
				continue
			}
			if !yield(found) {
				return
			}
			at = found.end - 1
		}
	}
}

// assignmentAt reads around the sign of an assignment, or on from the dashes of a flag.
func assignmentAt(text string, at int) (assignment, bool) {
	name, nameStart, afterSign := nameAt(text, at)
	like := likenessOf(name)
	if like == unlike {
		return assignment{}, false
	}
	rest := strings.TrimLeft(text[afterSign:], " \t")
	from := len(text) - len(rest)
	span := value.FindStringSubmatchIndex(rest[:min(len(rest), maxValueLength)])
	if span == nil {
		return assignment{}, false
	}
	found := assignment{name: name, start: from + slices.Max([]int{span[2], span[4], span[6]}), end: from + span[1]}
	if nameStart > 0 && (text[nameStart-1] == '?' || text[nameStart-1] == '&') {
		inQuery, _, _ := strings.Cut(text[found.start:found.end], "&")
		found.end = found.start + len(inQuery)
	}
	assigned := text[found.start:found.end]
	isMember := text[at] == ':' && text[at-1] == '"'
	isBare := span[6] >= 0
	// NAME=value is how files and commands set keys. With a space or a colon it may be prose.
	tight := text[at] == '=' && from == afterSign
	switch {
	case isMember && isBare: // a JSON number or literal
	case slices.Contains([]string{"bearer", "basic", "true", "false", "none", "null"}, strings.ToLower(assigned)):
	case like == sure || tight || !CouldBeWord(assigned):
		return found, true
	}
	return assignment{}, false
}

// nameAt returns the name before a sign or behind two dashes, where it starts, and where its value may.
func nameAt(text string, at int) (name string, start, afterSign int) {
	isNameByte := func(b byte) bool { return b < utf8.RuneSelf && IsWordByte(b) || b == '-' }
	if text[at] == '-' {
		if !strings.HasPrefix(text[at:], "--") || at > 0 && isNameByte(text[at-1]) {
			return "", at, at
		}
		end := at
		for end < len(text) && end-at < maxNameLength && isNameByte(text[end]) {
			end++
		}
		if !strings.HasPrefix(text[end:], " ") {
			return "", at, at
		}
		return text[at:end], at, end
	}
	end := len(strings.TrimRight(text[:at], ` "'\`))
	start = end
	for start > 0 && end-start < maxNameLength && isNameByte(text[start-1]) {
		start--
	}
	if start > 0 && start < end && text[start-1] == '\\' { // the n of an escaped line break
		start++
	}
	return text[start:end], start, at + 1
}

func replaceAssigned(text string, with func(Key) string) string {
	var edits []wire.Edit
	for found := range assignments(text) {
		key := Key{Text: text[found.start:found.end], Variable: variableFor(found.name)}
		edits = append(edits, wire.Edit{Offset: found.start, Old: key.Text, New: with(key)})
	}
	return wire.Splice(text, edits)
}

// IsKeyName reports whether a member of that name surely holds a key.
func IsKeyName(name string) bool { return likenessOf(name) == sure }
