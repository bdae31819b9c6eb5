// Package providererror reads what an error message is about, whether a provider, a gateway or Codex words it.
//
// Goals: each wording stands once, in a profile or else in causes.yaml; it is found inside
// a gateway's own words, also if its end is cut or reworded; a restatement that says
// the same and quotes nothing.
//
// Non-goals: proof. A message tells who usually makes a fault, and only a log who did.
package providererror

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolcert/toolcert/internal/base/display"
	"github.com/toolcert/toolcert/wire"
)

// Complaint is what an error message says, as far as it says it.
type Complaint struct {
	// Cause is empty if the message has no known wording.
	Cause
	// Mentioned says that no wording tells the cause, but only a word that goes with it.
	Mentioned bool
	// Status is the HTTP status that the message names, or 0.
	Status int
	// Path is the place in the upstream request, such as tools[3].function.name.
	Path string
	// Name is the tool or namespace that the message quotes.
	Name string
}

// IsTelling reports a cause that is about Codex's traffic, and not one that any program might print.
func (c Complaint) IsTelling() bool { return c.ID != "" && !c.Vague && !c.Mentioned }

var (
	restated = regexp.MustCompile(`\[broke ([a-z-]+)`)
	path     = regexp.MustCompile(`\b(tools|input|messages)(\.?\[\d{1,5}\]|\.\d{1,5}\b)(\.[a-z_]{1,40}\b|\.?\[\d{1,5}\]|\.\d{1,5}\b)*`)
	dotted   = regexp.MustCompile(`\.\[?(\d+)\]?`)
	name     = regexp.MustCompile(`(?:(?:namespace(?: name)?|[fF]unction|function_call|tool:?|about) '([^']+)'|(?:found:|provided:|name was|call:) ([\w.:/-]*\w))`)
)

// A cause is named at the start. What follows this much is an echo of the request.
const maxMessage = 2000

// Read reads an error message.
func Read(message string) Complaint {
	message = strings.ReplaceAll(display.Clip(message, maxMessage), `\'`, "'")
	words := wordsOf(message)
	c := Complaint{Status: statusIn(message, words)}
	found := known().find(words)
	if len(found) == 0 && !strings.Contains(message, "[broke ") {
		return c
	}
	c.Path = PathIn(message)
	if match := name.FindStringSubmatch(message); match != nil {
		c.Name = match[1] + match[2]
	}
	c.Cause = best(found, c, words)
	if match := restated.FindStringSubmatch(message); match != nil {
		c.Cause = Named(match[1])
	}
	if c.ID == "" {
		return Complaint{Status: c.Status}
	}
	return c
}

// ReadReply reads an error reply: its message, or else all of its body, which may have a code.
func ReadReply(reply *wire.Message) Complaint {
	message := cmp.Or(wire.ErrorMessage(reply.Body), reply.Body)
	c := Read(message)
	if !c.IsTelling() {
		c = Read(reply.Body)
	}
	if mentioned := ReadError(fmt.Sprintf("%s, HTTP %d", message, reply.Status)); !c.IsTelling() && mentioned.ID != "" {
		c = mentioned
	}
	// A gateway's 502 says less than the 400 that it quotes.
	c.Status = cmp.Or(c.Status, reply.Status)
	c.Path = cmp.Or(c.Path, PathIn(gjson.Get(reply.Body, "error.param").Str))
	return c
}

// TellsOverflow reports whether a rejection says in words that the context is full. Many providers have no code for that.
func TellsOverflow(reply *wire.Message) bool {
	return reply.Status == http.StatusBadRequest && Read(wire.ErrorMessage(reply.Body)).ID == Overflow
}

// PathIn is the first place among the tools or items that a message names, or is empty.
func PathIn(message string) string {
	if strings.Contains(message, "function_declarations") { // whose paths are not those of the request
		return ""
	}
	return dotted.ReplaceAllString(path.FindString(message), "[$1]")
}

// Status is the HTTP status of an error that a text names, or 0.
func Status(text string) int { return statusIn(text, wordsOf(display.Clip(text, maxMessage))) }

var beforeStatus = []string{"status", "http", "code", "error", "status_code", "statuscode", "upstream_status", "error_code"}

// statusIn prefers a refusal, since a gateway wraps one in a 5xx of its own.
func statusIn(message string, words []string) (found int) {
	for i, word := range words {
		if len(word) != len("400") || word[0] != '4' && word[0] != '5' {
			continue
		}
		status, _ := strconv.Atoi(word) // 0 has no text
		text, _, _ := strings.Cut(strings.ToLower(http.StatusText(status)), " ")
		isNamed := status > 0 && i > 0 && slices.Contains(beforeStatus, words[i-1]) || text != "" && i+1 < len(words) && words[i+1] == text
		isNamed = isNamed || text != "" && strings.Contains(message, "["+word+"]:") // as 9router writes it
		if isNamed && (found == 0 || status/100 < found/100) {
			found = status
		}
	}
	return found
}

// String restates the complaint in a form that Read reads back.
func (c Complaint) String() string {
	text := "[broke " + c.ID
	if c.Path != "" {
		text += " at " + c.Path
	}
	if c.Name != "" {
		text += " about '" + c.Name + "'"
	}
	return text + "]"
}

// ReadError reads a text that is known to be an error, so that a mere mention of something tells its cause too.
func ReadError(message string) Complaint {
	c := Read(message)
	isAboutAccess := func(cause Cause) bool { return cause.ID == "limit" || cause.ID == "key" }
	if c.IsTelling() || isAboutAccess(c.Cause) || isAboutAccess(OfStatus(c.Status)) || c.ID == ClientLeft {
		return c
	}
	words := wordsOf(display.Clip(message, maxMessage))
	longest := ""
	for _, e := range entries() {
		for _, mention := range e.Mentions {
			if len(mention) > len(longest) && phraseOf(mention).isIn(words) {
				longest, c.Cause, c.Path, c.Mentioned = mention, e.Cause, PathIn(message), true
			}
		}
	}
	return c
}
