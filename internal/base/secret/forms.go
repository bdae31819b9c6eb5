package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolcert/toolcert/internal/base/lists"
	"github.com/toolcert/toolcert/wire"
)

// keyForms are the well-known forms of keys. Each pattern starts with fixed text,
// which makes it quick, and group 1, if there is one, is the key.
var keyForms = compile(
	`sk-[\w*.-]{6,}[\w*]`, `sk_(?:live|test)_\w{10,}`, `rk_live_\w{10,}`, `xai-\w{20,}`, `gsk_\w{20,}`, `hf_\w{20,}`, `r8_\w{20,}`,
	`nvapi-[\w-]{20,}`, `pplx-\w{20,}`, `csk-\w{20,}`, `fw_\w{20,}`, `AIza[\w-]{30,}`, `ya29\.[\w.-]{20,}`, `AKIA[A-Z\d]{16}`, `ASIA[A-Z\d]{16}`,
	`gh[pousr]_\w{30,}`, `github_pat_\w{30,}`, `glpat-[\w-]{20,}`, `npm_\w{30,}`, `xox[abprs]-[\w-]{10,}`, `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
	`Bearer ([\w.~+/=-]{16,})`, urlPassword, `-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\w\s+/=]|\\[nr/])*(?:-----END [A-Z ]*PRIVATE KEY-----)?`,
)

const urlPassword = `://[^\s/:@"]*:([^\s/"$\[\x00][^\s/"]*)@`

var urlPasswordForm = regexp.MustCompile(urlPassword)

func compile(patterns ...string) []*regexp.Regexp {
	return lists.Map(patterns, regexp.MustCompile)
}

func replaceForm(text string, form *regexp.Regexp, with func(Key) string) string {
	if prefix, _ := form.LiteralPrefix(); !strings.Contains(text, prefix) {
		return text
	}
	var edits []wire.Edit
	for _, span := range form.FindAllStringSubmatchIndex(text, -1) {
		if !startsWord(text, span[0]) { // the end of "task-" or "disk-"
			continue
		}
		start, end := span[len(span)-2], span[len(span)-1]
		edits = append(edits, wire.Edit{Offset: start, Old: text[start:end], New: with(Key{Text: text[start:end]})})
	}
	return wire.Splice(text, edits)
}

// Many providers' keys are just a long random string.
var (
	longToken = regexp.MustCompile(`[\w+/-]{20,}(?:\.[\w+/-]{8,})*=*`)
	separator = regexp.MustCompile(`[_./+=-]`)
)

// UUID matches the usual id of an account or a session.
var UUID = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

// No word or name has this many letters and digits mixed without a break.
const minRandomRun = 12

// MaskRandom is Mask that also takes any long random string for a key, unless
// harmless says otherwise. It is for prose from outside, such as an error.
func (m *Masker) MaskRandom(text string, harmless func(token string) bool) string {
	return longToken.ReplaceAllStringFunc(m.Mask(text), func(token string) string {
		random := UUID.MatchString(token) || slices.ContainsFunc(separator.Split(token, -1), isRandomRun)
		if random && !harmless(token) {
			return StandIn
		}
		return token
	})
}

// isRandomRun counts how often a run changes between digits, capitals and small letters.
func isRandomRun(run string) bool {
	class := func(b byte) byte { return b >> 5 } // in ASCII, each has a block of 32
	changes := 0
	for i := 1; i < len(run); i++ {
		if class(run[i]) != class(run[i-1]) {
			changes++
		}
	}
	mixed := strings.ContainsAny(run, "0123456789") && changes >= 3
	return len(run) >= minRandomRun && (mixed || 2*changes > len(run))
}
