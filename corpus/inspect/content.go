package inspect

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolcert/toolcert/internal/base/secret"
	"github.com/toolcert/toolcert/wire"
)

// content is what the messages of a turn say, apart from their errors.
type content struct {
	texts []string
	names []string // of tools, and ids
}

// nameMembers hold names and ids, and protocolMembers the API's own words.
var (
	nameMembers     = strings.Fields("name namespace id call_id tool_call_id item_id model")
	protocolMembers = strings.Fields("type role status object finish_reason tool_choice execution required effort include")
)

func contentOf(exchange wire.Exchange) *content {
	c := new(content)
	for _, message := range exchange.Messages() {
		switch {
		case message.Status >= http.StatusMultipleChoices:
		case wire.IsStream(message.Body):
			for _, event := range wire.Events(message.Body) {
				c.read(event.Data)
			}
		default:
			c.read(message.Body)
		}
	}
	return c
}

// read collects the strings of a JSON text, as far as it is valid.
func (c *content) read(body string) {
	decoder := wire.NewDecoder(body)
	member := ""
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return
		}
		if token.Kind() != '"' {
			continue
		}
		kind, count := decoder.StackIndex(decoder.StackDepth())
		switch isKey := kind == '{' && count%2 == 1; {
		case isKey && token.String() == "error":
			_ = decoder.SkipValue() // the next read reports any error
		case isKey:
			member = token.String()
		case slices.Contains(nameMembers, member):
			c.names = append(c.names, token.String())
		case !slices.Contains(protocolMembers, member) && member != "message":
			c.texts = append(c.texts, token.String())
		}
	}
}

// isName reports whether a token is a tool's name or an id, or is cut or joined from them.
func (c *content) isName(token string) bool {
	const minNameFragment = 12 // a shorter token is inside a name by chance
	return slices.ContainsFunc(c.names, func(name string) bool {
		return name == token || len(token) >= minNameFragment && strings.Contains(name, token) || name != "" && strings.HasSuffix(token, "__"+name)
	})
}

const (
	// An error shares this many words in a row with a text only if it quotes it.
	echoWords = 4
	// A text of one shorter word, such as "ok", is in an error by chance.
	minEchoedWord = 6
)

// textWord is a word, or an escape, which errors write in many ways.
var textWord = regexp.MustCompile(`\\[nrt]|[\pL\pN_-]+`)

// withoutEchoes takes out of an error what it quotes of the content: several words in a
// row, a whole short text, or one word that is mixed with digits.
func (c *content) withoutEchoes(text string) string {
	spans := slices.DeleteFunc(textWord.FindAllStringIndex(text, -1), func(span []int) bool { return text[span[0]] == '\\' })
	words := make([]string, len(spans))
	starts := map[string][]int{} // where each word stands
	for i, span := range spans {
		words[i] = text[span[0]:span[1]]
		starts[words[i]] = append(starts[words[i]], i)
	}
	echoed := make([]bool, len(words))
	for _, said := range c.texts {
		c.markEchoes(wordsOf(said), words, starts, echoed)
	}
	var edits []wire.Edit
	for i := 0; i < len(words); i++ {
		if !echoed[i] {
			continue
		}
		start := spans[i][0]
		for i+1 < len(words) && echoed[i+1] {
			i++
		}
		edits = append(edits, wire.Edit{Offset: start, Old: text[start:spans[i][1]], New: "[text]"})
	}
	return wire.Splice(text, edits)
}

var withoutEscapes = strings.NewReplacer(`\n`, " ", `\r`, " ", `\t`, " ")

func wordsOf(text string) []string {
	return strings.FieldsFunc(withoutEscapes.Replace(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && r != '-' })
}

func (c *content) markEchoes(said, words []string, starts map[string][]int, echoed []bool) {
	for from, word := range said {
		for _, start := range starts[word] {
			size := 1
			for from+size < len(said) && start+size < len(words) && said[from+size] == words[start+size] {
				size++
			}
			whole := size == len(said) && (size > 1 || len(word) >= minEchoedWord)
			if size < echoWords && !whole && secret.CouldBeWord(word) {
				continue
			}
			for i := start; i < start+size; i++ {
				echoed[i] = echoed[i] || !c.isName(words[i])
			}
		}
	}
}
