package redact

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/toolcert/toolcert/mockupstream/provider/providererror"
	"github.com/toolcert/toolcert/wire"
)

// complaint redacts an error message. The words that errors are made of stay, and its cause is restated if they do not tell it.
func (r *Redactor) complaint(message string) string {
	return around(message, func(core string) string {
		r.next = append(r.next, core)
		return r.once('t', core, func() string {
			if strings.HasPrefix(core, "{") && wire.Validate(core) == nil {
				return r.rewrite(core, protocol) // a gateway quotes the provider's whole body
			}
			out, said := r.quoting(core, r.errorWords), providererror.Read(core)
			if !isPath(said.Path) {
				said.Path = ""
			}
			if !r.names[said.Name] {
				said.Name = ""
			}
			if status := providererror.Status(core); status != providererror.Status(out) && status != 0 {
				out = fmt.Sprintf("HTTP %d: %s", status, out)
			}
			if again := providererror.Read(out); said.ID == "" || again.ID == said.ID && again.Path == said.Path && (said.Name == "" || again.Name == said.Name) {
				return out
			}
			return said.String() + " " + out
		})
	})
}

// token is whatever stands between spaces and the punctuation of ASCII.
var token = regexp.MustCompile(`(?:\w|[^\x00-\x7f])+`)

// An error says what it is about at its start. The rest is an echo of the request.
const maxErrorTokens = 80

// errorWords keeps the words on a list, and puts one placeholder for each run of others.
func (r *Redactor) errorWords(text string) string {
	spans := token.FindAllStringIndex(text, maxErrorTokens+1)
	word := func(i int) string { return text[spans[i][0]:spans[i][1]] }
	isListed := func(i int) bool {
		return i >= 0 && i < min(len(spans), maxErrorTokens) &&
			(providererror.IsErrorWord(word(i)) || isAPIKey()[word(i)] || r.names[word(i)] && r.masker.MaskKnown(word(i)) == word(i))
	}
	stays := func(i int) bool {
		if isListed(i) { // alone among others it is likely part of an echo
			return isListed(i-1) || isListed(i+1) || len(spans) == 1
		}
		isCount := i < maxErrorTokens && len(word(i)) <= len("999") && strings.Trim(word(i), "0123456789") == ""
		return isCount && isListed(i-1) && isListed(i+1)
	}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(spans); i++ {
		if stays(i) {
			continue
		}
		start := spans[i][0]
		for i+1 < len(spans) && !stays(i+1) {
			i++
		}
		if i == maxErrorTokens {
			spans[i][1] = len(text)
		}
		out.WriteString(text[copied:start] + r.opaque(text[start:spans[i][1]]))
		copied = spans[i][1]
	}
	return out.String() + text[copied:]
}
