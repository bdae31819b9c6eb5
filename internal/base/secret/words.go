package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Below this length, any text can turn up by chance.
const minTellingLength = 8

var wordsOrNumber = regexp.MustCompile(`^(?:(?:(?:\p{Lu}?\p{Ll}{1,15}|\p{Lu}{1,15})(?:[_. ]+|$))+|[\d.]+)$`)

// CouldBeWord reports whether a key might also stand in traffic as an ordinary word or number.
func CouldBeWord(key string) bool {
	return len(key) < minTellingLength || wordsOrNumber.MatchString(key)
}

// Shows reports whether text gives a key away. One that could be a word counts
// only as a bearer token, or as the value of a key-like name.
func Shows(text, key string) bool {
	const bearer = "Bearer "
	if key == "" || !strings.Contains(text, key) {
		return false
	}
	if !CouldBeWord(key) {
		return true
	}
	var places []int
	for at := range indexes(text, bearer) {
		places = append(places, at+len(bearer))
	}
	for found := range assignments(text) {
		places = append(places, found.start)
	}
	return slices.ContainsFunc(places, func(at int) bool {
		rest, holds := strings.CutPrefix(text[at:], key)
		return holds && (rest == "" || !IsWordByte(rest[0]) && rest[0] != '-')
	})
}

// startsWord is true after a line break in escaped text too.
func startsWord(text string, at int) bool {
	return at == 0 || !IsWordByte(text[at-1]) || !IsWordByte(text[at]) || at >= 2 && text[at-2] == '\\'
}

func endsWord(text string, at int) bool {
	return at == len(text) || !IsWordByte(text[at]) || !IsWordByte(text[at-1])
}

// IsWordByte reports a letter, a digit, an underscore, or any byte of a character beyond ASCII.
func IsWordByte(b byte) bool {
	return b >= utf8.RuneSelf || b == '_' || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}
