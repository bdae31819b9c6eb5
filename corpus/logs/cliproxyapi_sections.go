package logs

import (
	"net/http"
	"regexp"
	"strings"
)

// section is what stands under one === TITLE n === line.
type section struct {
	title, number, text string
	line                int
}

var sectionTitle = regexp.MustCompile(`^=== (HEADERS|REQUEST BODY|API REQUEST|API ERROR RESPONSE|API RESPONSE|RESPONSE|(?:API )?WEBSOCKET TIMELINE) ?(\d*) ===[ \t]*(?:\n|$)`)

func splitSections(text string, line int) []section {
	sections := []section{{title: "REQUEST INFO", line: line}}
	start, at := len(logMark), len(logMark)
	for {
		last := &sections[len(sections)-1]
		// A retry's section follows the last reply with no line break.
		next := strings.Index(text[at:], "=== ")
		if next < 0 || last.title == "RESPONSE" { // which is last, whatever its body says
			last.text = text[start:]
			return sections
		}
		at += next
		match := sectionTitle.FindStringSubmatch(text[at:])
		if match == nil || !opens(match[1], len(sections), text[at+len(match[0]):]) {
			at++
			continue
		}
		last.text = text[start:at]
		line += strings.Count(last.text, "\n")
		sections = append(sections, section{title: match[1], number: match[2], line: line})
		at += len(match[0])
		start, line = at, line+1
	}
}

// opens tells a title from a line of a body that looks like one, by where it
// stands and by what follows it.
func opens(title string, index int, rest string) bool {
	rest = strings.TrimLeft(rest, "\n")
	switch title {
	case "HEADERS":
		return index == 1
	case "REQUEST BODY":
		return index <= 2
	case "RESPONSE":
		return strings.HasPrefix(rest, "Status: ")
	}
	return true
}

// fields reads the "Name: value" lines at the start of text.
func fields(text string) (header http.Header, rest string) {
	header, rest = http.Header{}, strings.TrimLeft(text, "\n")
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		name, value, ok := strings.Cut(line, ":")
		if !ok || name == "" || name[0] < 'A' || name[0] > 'Z' && name[0] < 'a' || name[0] > 'z' || name == "data" || name == "event" {
			break
		}
		header.Add(name, strings.TrimSpace(value))
		rest = after
	}
	return header, strings.TrimLeft(rest, "\n")
}

// attemptParts splits an upstream section into its facts, headers and body.
func attemptParts(text string) (facts map[string]string, header http.Header, body string) {
	front, body, labelled := strings.Cut("\n"+text, "\nBody:\n")
	front, headers, _ := strings.Cut(front, "\nHeaders:\n")
	header, rest := fields(headers)
	if !labelled && headers == "" {
		_, body = fields(front)
	}
	facts = map[string]string{}
	for line := range strings.Lines(front + "\n" + rest) {
		name, value, _ := strings.Cut(line, ": ")
		facts[name] = strings.TrimSpace(value)
	}
	return facts, header, body
}
