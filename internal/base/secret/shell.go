package secret

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/internal/base/display"
)

// No argument of a command can hold this byte, so it can enclose a variable's name.
const variableMark = "\x00"

// Shell joins words into a POSIX shell command in which a variable stands for each key.
func (m *Masker) Shell(words ...string) string {
	owners := map[string]string{} // the key that each variable stands for
	name := func(key Key) string {
		base := cmp.Or(key.Variable, "SECRET")
		variable := base
		for n := 2; owners[variable] != "" && owners[variable] != key.Text; n++ {
			variable = base + "_" + strconv.Itoa(n)
		}
		owners[variable] = key.Text
		return variableMark + variable + variableMark
	}
	quoted := make([]string, len(words))
	for i := range words {
		quoted[i] = quoteAroundVariables(m.replaceInWord(words, i, name))
	}
	return strings.Join(quoted, " ")
}

func quoteAroundVariables(word string) string {
	var out strings.Builder
	for i, part := range strings.Split(word, variableMark) {
		if i%2 == 1 {
			out.WriteString(`"$` + part + `"`)
		} else if part != "" || word == "" {
			out.WriteString(display.Shell(part))
		}
	}
	return out.String()
}

// setting matches a word that is a flag or a variable with its value.
var setting = regexp.MustCompile(`(?s)^([\w-]+)=(.*)$`)

// replaceInWord replaces the keys in one word of a command. A key that has the rest of
// the word to itself may hold anything, spaces too.
func (m *Masker) replaceInWord(words []string, i int, with func(Key) string) string {
	word, before := words[i], ""
	if i > 0 {
		before = words[i-1]
	}
	whole := func(name, value string) string {
		for _, known := range m.KnownIn(value) {
			if known.Text == value && known.Variable != "" {
				return with(known)
			}
		}
		return with(Key{Text: value, Variable: variableFor(name)})
	}
	if strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && isKey(before, word) {
		return whole(before, word)
	}
	isScript := strings.HasPrefix(before, "-") && strings.HasSuffix(before, "c") // as in sh -c
	if match := setting.FindStringSubmatch(word); match != nil && !isScript && isKey(match[1], match[2]) {
		return match[1] + "=" + whole(match[1], match[2])
	}
	return m.replace(word, with)
}

var notInVariable = regexp.MustCompile(`[^A-Za-z\d]+`)

// variableFor makes the name of a flag or a member that of a shell variable.
func variableFor(name string) string {
	if !strings.HasPrefix(name, "-") && strings.Contains(name, "_") {
		return notInVariable.ReplaceAllString(name, "_")
	}
	return strings.ToUpper(strings.Trim(notInVariable.ReplaceAllString(name, "_"), "_"))
}
