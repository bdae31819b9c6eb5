package mockupstream

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolcert/toolcert/wire"
)

const fence = "```"

// fencedTexts copies each fenced text of the user's messages and of the results.
func fencedTexts(req *wire.Request) string {
	var copies []string
	for _, passage := range passages(req) {
		pieces := strings.Split(passage.text, fence)
		for i := 1; i < len(pieces)-1 && passage.writer != "assistant"; i += 2 {
			copies = append(copies, fence+pieces[i]+fence)
		}
	}
	return strings.Join(copies, "\n")
}

// counting asks for a long answer. Its bounds keep that answer below 300 KB.
var counting = regexp.MustCompile(`the numbers from 1 to (\d{1,3}), each on a line of its own and followed by "([^"]{1,200})"`)

// count is that answer. It is empty if the prompt asks for none.
func count(prompt string) string {
	match := counting.FindStringSubmatch(prompt)
	if match == nil {
		return ""
	}
	last, _ := strconv.Atoi(match[1]) // it has only digits
	var text strings.Builder
	for i := range last {
		fmt.Fprintln(&text, i+1, match[2])
	}
	return text.String()
}

// withinLimit ends a text at the request's limit on output tokens.
func withinLimit(req *wire.Request, text string) Reply {
	for member, limit := range numericSettings(req) {
		if isTokenLimit(member) && limit >= 1 && limit < float64(tokensIn(text)) {
			written := wire.Prefix(text, int(limit)*bytesPerToken)
			// A failure strikes halfway through the text.
			return Reply{Text: written + written, Failure: &Failure{Mode: FailLength}}
		}
	}
	return Reply{Text: text}
}
