package secret

import (
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Cookies and queries also hold settings, such as theme=system.
const minSettingLength = 10

var (
	keyHeader     = regexp.MustCompile(`(?i)auth|key|token|secret|passw|credential|signature|account|organi[sz]ation|project|user-?id`)
	settingHeader = regexp.MustCompile(`(?i)cookie|session|query`)
)

// IsPrivateHeader reports whether a header of that name carries a key or an identity.
func IsPrivateHeader(name string) bool {
	return keyHeader.MatchString(name) || settingHeader.MatchString(name)
}

// LearnHeader learns the keys, cookies and account ids in a request's or a reply's header.
func (m *Masker) LearnHeader(header http.Header) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(` ,;&"`, r) }
	for name, values := range header {
		if !IsPrivateHeader(name) {
			continue
		}
		holdsKey := keyHeader.MatchString(name)
		for field := range strings.FieldsFuncSeq(strings.Join(values, " "), isSeparator) {
			setting, value, isSetting := strings.Cut(field, "=")
			switch {
			case holdsKey:
				m.see(field, minKeyLength)
			case !isSetting:
				m.see(field, minSettingLength)
			case keyHeader.MatchString(setting) || !wordsOrNumber.MatchString(value):
				m.see(value, minKeyLength)
			default:
				m.see(value, minSettingLength)
			}
		}
	}
}

// LearnValue learns a value that its place shows to be a key, less any word such as Bearer before it.
func (m *Masker) LearnValue(value string) { m.see(LastWord(value), minSettingLength) }

// LastWord is the key in a header's value.
func LastWord(value string) string { return value[strings.LastIndexByte(value, ' ')+1:] }

// LearnText learns the values of key-like names in text, so that they are masked where they stand alone.
func (m *Masker) LearnText(text string) {
	for found := range assignments(text) {
		m.see(text[found.start:found.end], minSettingLength)
	}
}

// LearnLaunch learns the keys in a command, and in the environment that it inherits.
// A key that is in both is named by its variable.
func (m *Masker) LearnLaunch(command []string) {
	for _, key := range slices.Concat(inCommand(command), inEnvironment(os.Environ())) {
		m.Add(key)
	}
}

func inCommand(words []string) []Key {
	var keys []Key
	collect := func(key Key) string {
		keys = append(keys, key)
		return StandIn
	}
	for i := range words {
		new(Masker).replaceInWord(words, i, collect)
	}
	return keys
}

// inEnvironment lists the values of key-like variables, and the passwords in any URL among the rest.
func inEnvironment(environment []string) []Key {
	var keys []Key
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		if isKey(name, value) {
			keys = append(keys, Key{Text: value, Variable: variableFor(name)})
		}
		for _, match := range urlPasswordForm.FindAllStringSubmatch(value, -1) {
			keys = append(keys, Key{Text: match[1]})
		}
	}
	return keys
}

// isKey reports whether the whole value of a flag or a variable is a key.
func isKey(name, value string) bool {
	if value == "" || strings.HasPrefix(value, "-") || strings.HasPrefix(value, "{") {
		return false
	}
	like := likenessOf(name)
	return like == sure || like == vague && (!CouldBeWord(value) || !strings.Contains(strings.ToLower(name), "auth"))
}
